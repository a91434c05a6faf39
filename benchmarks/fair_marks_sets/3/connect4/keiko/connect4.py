# Name: Keiko Vandersloot
# Course: COMP 1100
# Assignment: connect4
# Email: kvanders@example.edu

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """A full board adds up to 63."""
    total = 0
    for i in range(ROW):
        total = total + sum(board[i])
    if total == 63:
        return True
    else:
        return False


def c4_input_checker(answer):
    """Makes sure the answer is a number from 1 to 7."""
    while not answer.isdecimal() or int(answer) < 1 or int(answer) > 7:
        print("Oops, that won't work.")
        answer = input("Enter a number between 1 and 7: ")
    return int(answer)


def c4_column_valid(board, column):
    """Makes sure the column has space."""
    if board[0][column - 1] == 0:
        return column
    text = input("No space there! Enter a different column: ")
    return c4_column_valid(board, c4_input_checker(text))


def c4_row_finder(board, column):
    """Counts the empty spots to get the row."""
    empty = 0
    for i in range(ROW):
        if board[i][column - 1] == 0:
            empty = empty + 1
    return empty - 1


def c4_update_board(board, row, column, player):
    """Adds the coin."""
    board[row][column - 1] = player
    return board


def has_four(spots, player):
    streak = 0
    for spot in spots:
        if spot == player:
            streak = streak + 1
        else:
            streak = 0
        if streak == 4:
            return True
    return False


def c4_winner_winner(board, player):
    """Collects every line and looks for a streak of 4."""
    lines = []
    for i in range(ROW):
        lines.append(board[i])
    for j in range(COLUMN):
        lines.append([board[i][j] for i in range(ROW)])
    for d in range(3, 9):
        lines.append([board[i][d - i] for i in range(ROW) if 0 <= d - i < COLUMN])
    for d in range(-2, 4):
        lines.append([board[i][d + i] for i in range(ROW) if 0 <= d + i < COLUMN])
    for spots in lines:
        if has_four(spots, player):
            return True
    return False


def display(board):
    print()
    for i in range(ROW):
        for j in range(COLUMN):
            print(board[i][j], end=" ")
        print()


def take_turn(board, player):
    col = c4_input_checker(input("Where do you want to go, player {}? ".format(player)))
    col = c4_column_valid(board, col)
    row = c4_row_finder(board, col)
    board = c4_update_board(board, row, col, player)
    display(board)
    return board


def main():
    """Plays the game."""
    print("Hi and welcome to my Connect 4 game.")
    print("Rules: choose a column and your coin falls down it. You need 4 in a line.")
    start = ""
    while start != "Y":
        start = input("Enter Y when you want to begin: ")
    board = []
    for _ in range(ROW):
        board.append([0, 0, 0, 0, 0, 0, 0])
    result = ""
    while result == "":
        board = take_turn(board, 1)
        if c4_winner_winner(board, 1):
            result = "Player 1 wins"
        else:
            board = take_turn(board, 2)
            if c4_winner_winner(board, 2):
                result = "Player 2 wins"
            elif c4_draw_game(board):
                result = "The game is a draw"
    print(result)


if __name__ == "__main__":
    main()
