# Name: Declan Foyle
# Course: CS 101
# Assignment: Connect 4
# Email: dfoyle@example.edu

ROW = 6
COLUMN = 7

board = [[0] * COLUMN for _ in range(ROW)]


def c4_draw_game():
    """checks if the board is full"""
    for x in range(COLUMN):
        if board[0][x] == 0:
            return False
    return True


def c4_input_checker(answer):
    """checks the input"""
    good = ["1", "2", "3", "4", "5", "6", "7"]
    while answer not in good:
        answer = input("bad input, type 1 to 7: ")
    return int(answer)


def c4_column_valid(column):
    """checks the column"""
    while board[0][column - 1] > 0:
        column = c4_input_checker(input("full, type a different column: "))
    return column


def c4_row_finder(column):
    """finds the row"""
    found = 0
    for y in range(ROW):
        if board[y][column - 1] == 0:
            found = y
    return found


def c4_update_board(row, column, player):
    """updates the board"""
    board[row][column - 1] = player


def c4_winner_winner(player):
    """checks for a winner"""
    four = [player, player, player, player]
    for y in range(6):
        for x in range(7):
            if board[y][x:x + 4] == four:
                return True
            if y < 3 and [board[y][x], board[y + 1][x], board[y + 2][x], board[y + 3][x]] == four:
                return True
            if y < 3 and x < 4:
                if [board[y][x], board[y + 1][x + 1], board[y + 2][x + 2], board[y + 3][x + 3]] == four:
                    return True
            if y < 3 and x > 2:
                if [board[y][x], board[y + 1][x - 1], board[y + 2][x - 2], board[y + 3][x - 3]] == four:
                    return True
    return False


def main():
    """the game"""
    print("welcome to connect 4. take turns picking columns, you need 4 in a line")
    go = input("start? Y/N ")
    while go != "Y":
        go = input("start? Y/N ")
    player = 1
    playing = True
    while playing:
        column = c4_column_valid(c4_input_checker(input(f"player {player} column: ")))
        c4_update_board(c4_row_finder(column), column, player)
        for line in board:
            print(*line)
        if c4_winner_winner(player):
            print("player", player, "wins")
            playing = False
        elif c4_draw_game():
            print("draw")
            playing = False
        elif player == 1:
            player = 2
        else:
            player = 1


if __name__ == "__main__":
    main()
