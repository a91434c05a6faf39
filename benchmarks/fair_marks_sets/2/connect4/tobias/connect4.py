# Name: Tobias Lindqvist
# Course: Intro to Programming
# Assignment: Project 3 - Connect Four
# Email: tlindqvist@example.edu

ROW = 6
COLUMN = 7
STEPS = [(0, 1), (1, 0), (1, 1), (-1, 1)]


def c4_draw_game(board):
    """The board is full once the top row is."""
    return 0 not in board[0]


def c4_input_checker(answer):
    """Turn typed text into a column number, asking again if needed."""
    while True:
        try:
            number = int(answer)
            if 1 <= number <= COLUMN:
                return number
            print("Out of range!")
        except ValueError:
            print("Whole numbers only!")
        answer = input("Column (1-7)? ")


def c4_column_valid(board, column):
    """Give back a column that still has space."""
    while True:
        if board[0][column - 1] == 0:
            return column
        print(f"No space left in column {column}.")
        column = c4_input_checker(input("Different column? "))


def c4_row_finder(board, column):
    """Walk up from the bottom to the first free row."""
    level = ROW - 1
    while board[level][column - 1] != 0:
        level -= 1
    return level


def c4_update_board(board, row, column, player):
    """Return a copy of the board with the new coin in it."""
    fresh = [cells[:] for cells in board]
    fresh[row][column - 1] = player
    return fresh


def owns(board, y, x, player):
    """Is this spot on the board and does the player have it?"""
    if y < 0 or y >= ROW or x < 0 or x >= COLUMN:
        return False
    return board[y][x] == player


def c4_winner_winner(board, player):
    """Try every direction from every spot."""
    for y in range(ROW):
        for x in range(COLUMN):
            for dy, dx in STEPS:
                matches = 0
                for k in range(4):
                    if owns(board, y + dy * k, x + dx * k, player):
                        matches += 1
                if matches == 4:
                    return True
    return False


def show(grid):
    """Show the grid in a frame."""
    print("  1   2   3   4   5   6   7")
    print("+---" * COLUMN + "+")
    for cells in grid:
        print("| " + " | ".join(str(cell) for cell in cells) + " |")
    print("+---" * COLUMN + "+")


def intro():
    """Explain the game and wait for Y."""
    print("=== CONNECT FOUR ===")
    print("Welcome! Coins fall to the bottom of the column you pick.")
    print("The first to line up four wins. If the grid fills up first, it is a draw.")
    while input("Ready to play? (Y) ") != "Y":
        print("I need a capital Y.")


def main():
    """Run the game."""
    intro()
    grid = [[0 for _ in range(COLUMN)] for _ in range(ROW)]
    turn = 1
    while True:
        pick = c4_input_checker(input(f"Player {turn}'s move: "))
        pick = c4_column_valid(grid, pick)
        level = c4_row_finder(grid, pick)
        grid = c4_update_board(grid, level, pick, turn)
        show(grid)
        if c4_winner_winner(grid, turn):
            print(f"*** PLAYER {turn} WINS ***")
            break
        if c4_draw_game(grid):
            print("*** DRAW ***")
            break
        turn = 3 - turn
    print("Thanks for playing.")


if __name__ == "__main__":
    main()
