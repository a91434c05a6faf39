# Name: Kwame Boakye
# Course: Introduction to Programming
# Assignment: Connect 4
# Email: kwame@example.org

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """True when there is no free space left."""
    for spaces in board:
        if 0 in spaces:
            return False
    return True


def c4_input_checker(answer):
    """Turn the answer into a column, asking again if it is bad."""
    try:
        number = int(answer)
    except ValueError:
        return c4_input_checker(input("Whole numbers only, try again: "))
    if number < 1 or number > COLUMN:
        return c4_input_checker(input("Between 1 and 7, try again: "))
    return number


def c4_column_valid(board, column):
    """Give back a column that is not full."""
    if board[0][column - 1] == 0:
        return column
    other = c4_input_checker(input(f"Column {column} is full, try again: "))
    return c4_column_valid(board, other)


def c4_row_finder(board, column):
    """Find the row where the coin stops."""
    for row in [5, 4, 3, 2, 1, 0]:
        if board[row][column - 1] == 0:
            return row


def c4_update_board(board, row, column, player):
    """Make a copy of the board with the new coin in it."""
    new_board = [spaces.copy() for spaces in board]
    new_board[row][column - 1] = player
    return new_board


def is_line(board, player, row, col, down, right):
    """Check four places from one start."""
    for steps in range(4):
        r = row + steps * down
        c = col + steps * right
        if r < 0 or r >= ROW or c >= COLUMN:
            return False
        if board[r][c] != player:
            return False
    return True


def c4_winner_winner(board, player):
    """True when the player has a line of four."""
    for row in range(ROW):
        for col in range(COLUMN):
            for down, right in [(0, 1), (1, 0), (1, 1), (-1, 1)]:
                if is_line(board, player, row, col, down, right):
                    return True
    return False


def print_board(board):
    """Show each row of the board."""
    print()
    for spaces in board:
        print(spaces)


def intro():
    """Show the welcome and the rules."""
    print("Welcome to my Connect 4 game.")
    print("Rules: two players drop coins in turn, and try to line up four of their own.")


def get_ready():
    """Wait for a Y."""
    if input("Enter Y when you are ready: ") != "Y":
        get_ready()


def main():
    """Run one game."""
    intro()
    get_ready()
    grid = [[0] * COLUMN for _ in range(ROW)]
    print_board(grid)
    moves = 0
    ending = ""
    while ending == "":
        player = moves % 2 + 1
        text = input(f"Player {player}, drop your coin in column: ")
        column = c4_column_valid(grid, c4_input_checker(text))
        row = c4_row_finder(grid, column)
        grid = c4_update_board(grid, row, column, player)
        print_board(grid)
        if c4_winner_winner(grid, player):
            ending = f"Player {player} wins!"
        elif c4_draw_game(grid):
            ending = "Draw!"
        moves += 1
    print(ending)


if __name__ == "__main__":
    main()
