# Name: Yewande Okoro
# Course: COMP 1100
# Assignment: connect4
# Email: yokoro@example.edu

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
    while not answer.isdigit() or int(answer) < 1 or int(answer) > 7:
        print("Sorry, that isn't allowed.")
        answer = input("Please enter a number between 1 and 7: ")
    return int(answer)


def count_coins(board, column):
    """Counts the coins in one column."""
    coins = 0
    for i in range(ROW):
        if board[i][column - 1] != 0:
            coins = coins + 1
    return coins


def c4_column_valid(board, column):
    """Makes sure the column is not full."""
    while count_coins(board, column) == ROW:
        print("Sorry, that one is full.")
        column = c4_input_checker(input("Please enter another column: "))
    return column


def c4_row_finder(board, column):
    """Finds the row where the coin lands."""
    return ROW - 1 - count_coins(board, column)


def c4_update_board(board, row, column, player):
    """Adds the coin to the board."""
    index = column - 1
    board[row][index] = player
    return board


def c4_winner_winner(board, player):
    """Turns every line into a string and looks for four of the player's number."""
    rows = [""] * ROW
    columns = [""] * COLUMN
    rising = [""] * (ROW + COLUMN - 1)
    falling = [""] * (ROW + COLUMN - 1)
    for i in range(ROW):
        for j in range(COLUMN):
            coin = str(board[i][j])
            rows[i] += coin
            columns[j] += coin
            rising[i + j] += coin
            falling[i - j + COLUMN - 1] += coin
    for text in rows + columns + rising + falling:
        if str(player) * 4 in text:
            return True
    return False


def display(board):
    """Prints the board one row at a time."""
    for i in range(ROW):
        print(board[i])


def new_board():
    """Makes an empty board."""
    board = []
    for _ in range(ROW):
        board.append([0] * COLUMN)
    return board


def take_turn(board, player):
    """Lets one player drop a coin."""
    print("It is your turn, Player", player)
    typed = input("Which column? ")
    choice = c4_input_checker(typed)
    choice = c4_column_valid(board, choice)
    spot = c4_row_finder(board, choice)
    return c4_update_board(board, spot, choice, player)


def main():
    """Plays Connect 4."""
    print("Hello and welcome to my Connect 4 game.")
    print("Rules: pick a column from 1 to 7 on your turn and try to connect four of your coins.")
    start = ""
    while start != "Y":
        start = input("Enter Y when you want to begin: ")
    board = new_board()
    moves = 0
    result = ""
    while result == "":
        player = moves % 2 + 1
        board = take_turn(board, player)
        moves = moves + 1
        display(board)
        if c4_winner_winner(board, 1):
            result = "Player 1 wins, congratulations!"
        elif c4_winner_winner(board, 2):
            result = "Player 2 wins, congratulations!"
        elif c4_draw_game(board):
            result = "No spaces left, so it's a draw."
    print(result)


if __name__ == "__main__":
    main()
