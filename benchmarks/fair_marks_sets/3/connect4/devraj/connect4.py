# Name: Devraj Lindqvist
# Course: CS 101
# Assignment: Connect 4
# Email: dlindqvist@example.edu

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """checks if full"""
    if 0 in board:
        return False
    else:
        return True


def c4_input_checker(answer):
    """checks the input"""
    answer = int(answer)
    if answer < 1 or answer > 7:
        answer = int(input("wrong, try again: "))
    return answer


def c4_column_valid(board, column):
    """checks the column"""
    if board[0][column - 1] != 0:
        print("column is full")
    return column


def c4_row_finder(board, column):
    """finds the row"""
    for i in [5, 4, 3, 2, 1, 0]:
        if board[i][column - 1] == 0:
            return i


def c4_update_board(board, row, column, player):
    """updates the board"""
    board[row][column - 1] = player
    return board


def c4_winner_winner(board, player):
    """checks who won"""
    # ran out of time
    pass


def main():
    """the game"""
    print("Welcome to connect 4. Put four coins in a line before the other player does.")
    go = input("Press Y to play: ")
    while go != "Y":
        go = input("Press Y to play: ")
    board = [[0] * 7 for i in range(6)]
    player = 1
    for i in range(42):
        column = c4_input_checker(input("Player " + str(player) + " column: "))
        column = c4_column_valid(board, column)
        row = c4_row_finder(board, column)
        c4_update_board(board, row, column, player)
        for line in board:
            print(*line)
        player = 3 - player
        # TODO winner and tie
    print("game over")


if __name__ == "__main__":
    main()
