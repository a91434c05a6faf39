# Name: Tobiah Okonkwo-Reyes
# Course: Intro to Programming, section 4
# Assignment: Project 3 (Connect Four)
# Email: tokonkwo@example.edu

ROW = 6
COLUMN = 7
STEPS = [(0, 1), (1, 0), (1, 1), (-1, 1)]


def c4_draw_game(board):
    """True when there is no space left."""
    return 0 not in board[0]


def c4_input_checker(answer):
    """Turn the typed text into a column number, asking again if needed."""
    while True:
        try:
            number = int(answer)
            if 1 <= number <= COLUMN:
                return number
            print("Out of range.")
        except ValueError:
            print("Whole numbers only.")
        answer = input("Column (1-7)? ")


def c4_column_valid(board, column):
    """Return a column that still has room."""
    while board[0][column - 1] > 0:
        print(f"No room in column {column}.")
        again = input("Column (1-7)? ")
        column = c4_input_checker(again)
    return column


def c4_row_finder(board, column):
    """Return the row where the coin stops."""
    row = ROW - 1
    while board[row][column - 1] != 0:
        row -= 1
    return row


def c4_update_board(board, row, column, player):
    """Return a copy of the board with the new coin."""
    fresh = [old[:] for old in board]
    fresh[row][column - 1] = player
    return fresh


def line_from(board, row, col, step, player):
    for k in range(4):
        y = row + k * step[0]
        x = col + k * step[1]
        if y < 0 or y >= ROW or x >= COLUMN:
            return False
        if board[y][x] != player:
            return False
    return True


def c4_winner_winner(board, player):
    """True when the player has a line of four."""
    for row in range(ROW):
        for col in range(COLUMN):
            for step in STEPS:
                if line_from(board, row, col, step, player):
                    return True
    return False


def print_board(board):
    print("  1 2 3 4 5 6 7")
    print("+---------------+")
    for row in board:
        print("| " + " ".join(str(spot) for spot in row) + " |")
    print("+---------------+")


def intro():
    print("*** CONNECT FOUR ***")
    print("Welcome! Drop coins by column number. The first to line up four wins; a full board is a draw.")
    while input("Ready? (Y) ") != "Y":
        print("I need a capital Y.")


def main():
    """Run the game."""
    intro()
    grid = [[0 for _ in range(COLUMN)] for _ in range(ROW)]
    print_board(grid)
    turn = 0
    while True:
        player = turn % 2 + 1
        print(f"Your turn, Player {player}")
        choice = c4_input_checker(input("Column (1-7)? "))
        choice = c4_column_valid(grid, choice)
        grid = c4_update_board(grid, c4_row_finder(grid, choice), choice, player)
        print_board(grid)
        if c4_winner_winner(grid, player):
            print(f"PLAYER {player} WINS")
            break
        if c4_draw_game(grid):
            print("DRAW")
            break
        turn += 1
    print("Thanks for playing.")


if __name__ == "__main__":
    main()
