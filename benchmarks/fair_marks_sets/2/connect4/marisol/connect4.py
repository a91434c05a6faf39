# Name: Marisol Quintero
# Course: CS 101
# Assignment: Connect 4
# Email: mquintero@example.edu

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """Return True when no free space is left."""
    for line in board:
        if 0 in line:
            return False
    return True


def c4_input_checker(answer):
    """Keep asking until the answer is 1 to 7 and return it as an int."""
    while answer not in ["1", "2", "3", "4", "5", "6", "7"]:
        answer = input("That is not a column. Enter 1-7: ")
    return int(answer)


def c4_column_valid(board, column):
    """Keep asking until the column has room and return it."""
    while board[0][column - 1] != 0:
        again = input("That column is full. Pick another one: ")
        column = c4_input_checker(again)
    return column


def c4_row_finder(board, column):
    """Return the lowest empty row of the column."""
    for row in range(ROW - 1, -1, -1):
        if board[row][column - 1] == 0:
            return row


def c4_update_board(board, row, column, player):
    """Put the coin on the board and return the board."""
    board[row][column - 1] = player
    return board


def c4_winner_winner(board, player):
    """Return True if the player has four in a line."""
    # across
    for r in range(ROW):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r][c + 1] == board[r][c + 2] == board[r][c + 3] == player:
                return True
    # up and down
    for r in range(ROW - 3):
        for c in range(COLUMN):
            if board[r][c] == board[r + 1][c] == board[r + 2][c] == board[r + 3][c] == player:
                return True
    # diagonal going down
    for r in range(ROW - 3):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r + 1][c + 1] == board[r + 2][c + 2] == board[r + 3][c + 3] == player:
                return True
    # diagonal going up
    for r in range(3, ROW):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r - 1][c + 1] == board[r - 2][c + 2] == board[r - 3][c + 3] == player:
                return True
    return False


def print_board(board):
    """Print the board."""
    for line in board:
        for space in line:
            print(space, end=" ")
        print()
    print()


def main():
    """Play one game of Connect 4."""
    print("Welcome to Connect 4!")
    print("Take turns dropping a coin in a column. Get four in a row, column or diagonal to win.")
    ready = input("Type Y to start: ")
    while ready != "Y":
        ready = input("Type Y to start: ")

    board = [[0] * COLUMN for _ in range(ROW)]
    player = 1
    game_over = False
    print_board(board)
    while not game_over:
        answer = input("Player " + str(player) + ", choose a column: ")
        column = c4_input_checker(answer)
        column = c4_column_valid(board, column)
        row = c4_row_finder(board, column)
        board = c4_update_board(board, row, column, player)
        print_board(board)
        if c4_winner_winner(board, player):
            print("Player " + str(player) + " wins!")
            game_over = True
        elif c4_draw_game(board):
            print("The game is a draw.")
            game_over = True
        if player == 1:
            player = 2
        else:
            player = 1


if __name__ == "__main__":
    main()
