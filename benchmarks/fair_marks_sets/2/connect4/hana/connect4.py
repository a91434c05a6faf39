# Name: Hana Petrak
# Course: CS 101
# Assignment: Connect 4
# Email: hpetrak@example.edu

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """Return whether the board is full."""
    if 0 in board[0]:
        return False
    else:
        return True


def c4_input_checker(answer):
    """Ask again until the answer is a whole number from 1 to 7, and return that number."""
    answer = int(answer)
    while answer < 1 or answer > 7:
        answer = int(input("Has to be 1 to 7, try again: "))
    return answer


def c4_column_valid(board, column):
    """Ask again while the column is full, and return one that has room."""
    while board[0][column - 1] != 0:
        column = c4_input_checker(input("Column full, try again: "))
    return column


def c4_row_finder(board, column):
    """Return the index of the lowest free row in the column."""
    for i in [5, 4, 3, 2, 1, 0]:
        if board[i][column - 1] == 0:
            return i


def c4_update_board(board, row, column, player):
    """Return the board with the player's coin at that row and column."""
    board[row][column - 1] = player
    return board


def c4_winner_winner(board, player):
    """Return whether the player has four in a row, a column or a diagonal."""
    # YOUR CODE HERE
    raise NotImplementedError()


def main():
    """Play one game of Connect 4."""
    # YOUR CODE HERE
    raise NotImplementedError()


if __name__ == "__main__":
    main()
