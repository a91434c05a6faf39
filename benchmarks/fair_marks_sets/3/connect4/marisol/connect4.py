# Name: Marisol Etxeberria
# Course: CS 101
# Assignment: Connect 4
# Email: metxeberria@example.edu

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """Return whether the board is full."""
    for line in board:
        if 0 in line:
            return False
    return True


def c4_input_checker(answer):
    """Keep asking until we get 1 to 7 and give it back as an int."""
    while answer not in ["1", "2", "3", "4", "5", "6", "7"]:
        answer = input("That is not a column. Type 1 to 7: ")
    return int(answer)


def c4_column_valid(board, column):
    """Keep asking while the column is full."""
    while board[0][column - 1] != 0:
        column = c4_input_checker(input("That one is full. Pick another: "))
    return column


def c4_row_finder(board, column):
    """Find the lowest free row."""
    for r in range(ROW - 1, -1, -1):
        if board[r][column - 1] == 0:
            return r


def c4_update_board(board, row, column, player):
    """Put the coin in and return the board."""
    board[row][column - 1] = player
    return board


def c4_winner_winner(board, player):
    """Check all four directions for this player."""
    # across
    for r in range(ROW):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r][c + 1] == board[r][c + 2] == board[r][c + 3] == player:
                return True
    # down
    for r in range(ROW - 3):
        for c in range(COLUMN):
            if board[r][c] == board[r + 1][c] == board[r + 2][c] == board[r + 3][c] == player:
                return True
    # rising
    for r in range(3, ROW):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r - 1][c + 1] == board[r - 2][c + 2] == board[r - 3][c + 3] == player:
                return True
    # falling
    for r in range(ROW - 3):
        for c in range(COLUMN - 3):
            if board[r][c] == board[r + 1][c + 1] == board[r + 2][c + 2] == board[r + 3][c + 3] == player:
                return True
    return False


def show(board):
    for line in board:
        print(line)


def main():
    """Play one game of Connect 4."""
    print("Welcome to Connect 4!")
    print("Take turns dropping coins. Get four across, down or diagonally to win.")
    ready = input("Type Y to start: ")
    while ready != "Y":
        ready = input("Type Y to start: ")
    board = [[0] * COLUMN for _ in range(ROW)]
    player = 1
    over = False
    while not over:
        answer = input("Player " + str(player) + ", pick a column: ")
        column = c4_input_checker(answer)
        column = c4_column_valid(board, column)
        row = c4_row_finder(board, column)
        board = c4_update_board(board, row, column, player)
        show(board)
        if c4_winner_winner(board, player):
            print("Player " + str(player) + " wins!")
            over = True
        elif c4_draw_game(board):
            print("It is a draw!")
            over = True
        if player == 1:
            player = 2
        else:
            player = 1


if __name__ == "__main__":
    main()
