# Name: Oscar Delahunt
# Course: Introduction to Programming
# Assignment: Connect 4
# Email: oscar@example.org

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """Return whether the board is full."""
    return 0 not in board[0]


def c4_input_checker(answer):
    """Ask again until the answer is a whole number from 1 to 7, and return that number."""
    while answer not in ["1", "2", "3", "4", "5", "6", "7"]:
        answer = input("Please type a column from 1 to 7: ")
    return int(answer)


def c4_column_valid(board, column):
    """Ask again while the column is full, and return one that has room."""
    while board[0][column - 1] != 0:
        column = c4_input_checker(input("That column is full. Pick another: "))
    return column


def c4_row_finder(board, column):
    """Return the index of the lowest free row in the column."""
    for row in range(ROW - 1, -1, -1):
        if board[row][column - 1] == 0:
            return row


def c4_update_board(board, row, column, player):
    """Return the board with the player's coin at that row and column."""
    board[row][column - 1] = player
    return board


def c4_winner_winner(board, player):
    """Return whether the player has four in a row, a column or a diagonal."""
    # rows
    for r in range(ROW):
        for c in range(4):
            if board[r][c] == board[r][c + 1] == board[r][c + 2] == board[r][c + 3] == player:
                return True
    # columns
    for r in range(3):
        for c in range(COLUMN):
            if board[r][c] == board[r + 1][c] == board[r + 2][c] == board[r + 3][c] == player:
                return True
    # falling
    for r in range(3):
        for c in range(4):
            if board[r][c] == board[r + 1][c + 1] == board[r + 2][c + 2] == board[r + 3][c + 3] == player:
                return True
    # rising
    for r in range(3, ROW):
        for c in range(4):
            if board[r][c] == board[r - 1][c + 1] == board[r - 2][c + 2] == board[r - 3][c + 3] == player:
                return True
    return False


def show_board(board):
    """Print the board."""
    for spaces in board:
        print(" ".join([str(space) for space in spaces]))


def wait_for_start():
    """Ask until the answer is Y."""
    ready = input("Type Y to start: ")
    while ready != "Y":
        ready = input("Please type a capital Y: ")


def take_turn(board, player):
    """Play one move and return the board."""
    answer = input(f"Player {player}, your column: ")
    column = c4_input_checker(answer)
    column = c4_column_valid(board, column)
    row = c4_row_finder(board, column)
    return c4_update_board(board, row, column, player)


def main():
    """Play one game of Connect 4."""
    print("Welcome to Connect 4!")
    print("Take turns to drop a coin in a column. The first to get four in a line is the winner.")
    wait_for_start()
    board = [[0] * COLUMN for _ in range(ROW)]
    player = 1
    while True:
        board = take_turn(board, player)
        show_board(board)
        if c4_winner_winner(board, player):
            print(f"Player {player} wins!")
            break
        if c4_draw_game(board):
            print("It's a draw!")
            break
        if player == 1:
            player = 2
        else:
            player = 1


if __name__ == "__main__":
    main()
