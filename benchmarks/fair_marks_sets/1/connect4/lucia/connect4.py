# Name: Lucia Ferrandi
# Course: Introduction to Programming
# Assignment: Connect 4
# Email: lucia@example.org

ROW = 6
COLUMN = 7


def c4_draw_game(board):
    """Return whether the board is full."""
    total = 0
    for line in board:
        total = total + sum(line)
    if total == 63:
        return True
    return False


def c4_input_checker(answer):
    """Ask again until the answer is a whole number from 1 to 7, and return that number."""
    while not answer.isdigit() or int(answer) < 1 or int(answer) > 7:
        print("That is not a column.")
        answer = input("Column: ")
    return int(answer)


def c4_column_valid(board, column):
    """Ask again while the column is full, and return one that has room."""
    while board[0][column - 1] > 0:
        print("No room there.")
        typed = input("Different column: ")
        column = c4_input_checker(typed)
    return column


def c4_row_finder(board, column):
    """Return the index of the lowest free row in the column."""
    row = 5
    while board[row][column - 1] != 0:
        row = row - 1
    return row


def c4_update_board(board, row, column, player):
    """Return the board with the player's coin at that row and column."""
    index = column - 1
    board[row][index] = player
    return board


def c4_winner_winner(board, player):
    """Return whether the player has four in a row, a column or a diagonal."""
    four = [player, player, player, player]
    for row in range(ROW):
        for col in range(COLUMN):
            if col <= 3:
                if board[row][col:col + 4] == four:
                    return True
            if row <= 2:
                if [board[row + s][col] for s in range(4)] == four:
                    return True
            if row <= 2 and col <= 3:
                if [board[row + s][col + s] for s in range(4)] == four:
                    return True
            if row >= 3 and col <= 3:
                if [board[row - s][col + s] for s in range(4)] == four:
                    return True
    return False


def main():
    """Play one game of Connect 4."""
    print("===== CONNECT 4 =====")
    print("Hello! Choose a column from 1 to 7 and your coin falls down it.")
    print("Four across, down or diagonally wins. If the board fills up it is a draw.")
    start = ""
    while start != "Y":
        start = input("Are you ready? (Y) ")

    board = []
    for _ in range(ROW):
        board.append([0, 0, 0, 0, 0, 0, 0])
    turn = 1
    game_over = False
    while not game_over:
        print("It is player " + str(turn) + "'s go.")
        choice = input("Which column? ")
        choice = c4_input_checker(choice)
        choice = c4_column_valid(board, choice)
        landing = c4_row_finder(board, choice)
        board = c4_update_board(board, landing, choice, turn)

        for r in range(ROW):
            print("|", end=" ")
            for c in range(COLUMN):
                print(board[r][c], end=" ")
            print("|")
        print("-----------------")
        print("  1 2 3 4 5 6 7")

        if c4_winner_winner(board, turn):
            print("Player " + str(turn) + " wins")
            game_over = True
        elif c4_draw_game(board):
            print("The game is a draw")
            game_over = True
        turn = 3 - turn
    print("Thank you for playing.")


main()
