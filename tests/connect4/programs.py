"""Right programs, each written in another way. The wrong ones are made from them."""

from tests.built_in import HEADER

PLAIN = (
    HEADER
    + '''
ROW = 6
COLUMN = 7

def c4_draw_game(board):
    """Full?"""
    total = 0
    for row in board:
        total += sum(row)
    return total == 63

def c4_input_checker(answer):
    """A column."""
    while not answer.isdigit() or int(answer) < 1 or int(answer) > 7:
        print("No such column")
        answer = input("Again: ")
    return int(answer)

def c4_column_valid(board, column):
    """One with room."""
    while board[0][column - 1] != 0:
        column = c4_input_checker(input("Full! Again: "))
    return column

def c4_row_finder(board, column):
    """Lowest free row."""
    for row in range(ROW - 1, -1, -1):
        if board[row][column - 1] == 0:
            return row

def c4_update_board(board, row, column, player):
    """Add the coin."""
    board[row][column - 1] = player
    return board

def c4_winner_winner(board, player):
    """Four?"""
    for r in range(6):
        for c in range(4):
            if board[r][c] == board[r][c + 1] == board[r][c + 2] == board[r][c + 3] == player:
                return True
    for r in range(3):
        for c in range(7):
            if board[r][c] == board[r + 1][c] == board[r + 2][c] == board[r + 3][c] == player:
                return True
    for r in range(3, 6):
        for c in range(0, 4):
            if board[r][c] == board[r - 1][c + 1] == board[r - 2][c + 2] == board[r - 3][c + 3] == player:
                return True
    for r in range(0, 3):
        for c in range(4):
            if board[r][c] == board[r + 1][c + 1] == board[r + 2][c + 2] == board[r + 3][c + 3] == player:
                return True
    return False

def show(board):
    for row in board:
        print(row)

def main():
    """The game."""
    print("Welcome to Connect 4. Get four coins in a line to win.")
    while input("Ready? ") != "Y":
        print("Type Y")
    board = [[0] * COLUMN for _ in range(ROW)]
    player = 1
    over = False
    while not over:
        column = c4_input_checker(input(f"Player {player}: "))
        column = c4_column_valid(board, column)
        board = c4_update_board(board, c4_row_finder(board, column), column, player)
        show(board)
        if c4_winner_winner(board, player):
            print(f"Player {player} wins")
            over = True
        elif c4_draw_game(board):
            print("Draw")
            over = True
        player = 3 - player

main()
'''
)

RECURSIVE = (
    HEADER
    + '''
import os, sys, time

RULES = """*** CONNECT FOUR ***
Player 1 wins
...with four 1s in a line, as here, and Player 2 wins with four 2s. A full board is a draw.
0 0 0 0 0 0 0
0 0 0 0 0 0 0
0 0 0 1 0 0 0
0 0 1 2 0 0 0
0 1 2 2 0 0 0
1 2 1 2 1 0 0
"""

def c4_draw_game(grid):
    "Is every space taken?"
    return all(all(line) for line in grid)

def c4_input_checker(text):
    "Keep asking."
    try:
        if int(text) in range(1, 8):
            return int(text)
    except:
        pass
    print("Oops!\\nThat will not do.\\nColumn?")
    return c4_input_checker(input())

def c4_column_valid(grid, col):
    "Keep asking."
    return c4_column_valid(grid, c4_input_checker(input())) if grid[0][col - 1] else col

def c4_row_finder(grid, col):
    "Count the gaps."
    return [line[col - 1] for line in grid].count(0) - 1

def c4_update_board(grid, r, col, who):
    "A new board."
    return [[who if (i, j + 1) == (r, col) else x for j, x in enumerate(line)] for i, line in enumerate(grid)]

def c4_winner_winner(grid, who):
    "The board as one string, with a wall after each row."
    flat = "".join("".join(map(str, line)) + "|" for line in grid)
    return sum(str(who) * 4 in flat[start::step] for step in (1, 7, 8, 9) for start in range(step))

def turn(grid, who):
    os.system("clear")
    print(RULES)
    for number, line in enumerate(grid):
        print(number, "|", "|".join(f"\\033[3{x};1m{x}\\033[0m" for x in line), "|")
    print("    1 2 3 4 5 6 7")
    print(sum(line.count(0) for line in grid), "moves left before a draw")
    if c4_winner_winner(grid, 3 - who):
        sys.exit(print(f"*** PLAYER {3 - who} WINS!!! No draw today ***"))
    if c4_draw_game(grid):
        print("The game is drawn.")
        quit()
    time.sleep(1)
    col = c4_column_valid(grid, c4_input_checker(input(f"\\nPlayer {who}\\n> ")))
    turn(c4_update_board(grid, c4_row_finder(grid, col), col, who), 3 - who)

def main():
    "Play."
    if input(RULES + "Y to go: ") != "Y":
        return main()
    turn([[0] * 7 for _ in range(6)], 1)

if __name__ == "__main__":
    main()
'''
)

NUMPY_SCRIPT = (
    HEADER
    + '''
import numpy as np

def c4_draw_game(board):
    """Full?"""
    return np.sum(board) == 63

def c4_input_checker(answer):
    """A column."""
    while True:
        if answer in [str(n) for n in range(1, 8)]:
            break
        answer = input()
    return np.int64(answer)

def c4_column_valid(board, column):
    """One with room."""
    while np.array(board)[:, column - 1].all():
        column = c4_input_checker(input())
    return column

def c4_row_finder(board, column):
    """Lowest free row."""
    return np.where(np.array(board)[:, column - 1] == 0)[0][-1]

def c4_update_board(board, row, column, player):
    """Add the coin."""
    board = np.array(board)
    board[row, column - 1] = player
    return board

def c4_winner_winner(board, player):
    """Slide the board over itself."""
    m = np.array(board) == player
    return ((m[:, :4] & m[:, 1:5] & m[:, 2:6] & m[:, 3:]).any() or (m[:3] & m[1:4] & m[2:5] & m[3:]).any()
            or any((k[:3, :4] & k[1:4, 1:5] & k[2:5, 2:6] & k[3:, 3:]).any() for k in (m, m[::-1])))

print("Connect 4! Line up four pieces before the other person does.")
go = ""
while go != "Y":
    go = input("Y? ")
b = np.zeros((6, 7))
print(b)
for move in range(42):
    p = move % 2 + 1
    c = c4_column_valid(b, c4_input_checker(input("Column: ")))
    b = c4_update_board(b, c4_row_finder(b, c), c, p)
    print("After player", p, "played:", b)
    if c4_winner_winner(b, p):
        print("player", p, "wins")
        break
else:
    print("It's a DRAW")
'''
)

# A game that checks answers and finds wins itself, so that its mistakes there cannot be mended by our functions.
OWN_LOGIC = (
    PLAIN[: PLAIN.index("def show")]
    + '''
def longest(piles, x, y):
    best = 0
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
        count = 1
        for sign in (1, -1):
            i, j = x + sign * dx, y + sign * dy
            while 0 <= i < 7 and 0 <= j < len(piles[i]) and piles[i][j] == piles[x][y]:
                count, i, j = count + 1, i + sign * dx, j + sign * dy
        best = max(best, count)
    return best

def main():
    """The game."""
    print("Hello! Four in a line wins; otherwise it is a draw.")
    while input("Y? ") != "Y":
        pass
    piles, moves, board = [[] for _ in range(7)], 0, [[0] * 7 for _ in range(6)]
    while True:
        typed = input("Column? ")
        if typed not in list("1234567"):
            continue
        x = int(typed) - 1
        if len(piles[x]) == 6:
            continue
        piles[x].append(moves % 2 + 1)
        board = c4_update_board(board, c4_row_finder(board, x + 1), x + 1, moves % 2 + 1)
        moves += 1
        print("1234567")
        for y in range(5, -1, -1):
            print("".join(str(pile[y]) if y < len(pile) else "0" for pile in piles))
        if longest(piles, x, len(piles[x]) - 1) >= 4:
            print("Player %d wins." % piles[x][-1])
            return
        if c4_draw_game(board):
            print("draw")
            return
'''
)
