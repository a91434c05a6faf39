# Name: Reference solution
# Course: highcard
# Assignment: connect4
# Email: reference@example.org
ROW = 6
COLUMN = 7


def c4_draw_game(board: list[list[int]]) -> bool:
    """Return whether the board is full."""
    return 0 not in board[0]


def c4_input_checker(answer: str) -> int:
    """Ask again until the answer is a whole number from 1 to 7, and return that number."""
    while str(answer).strip() not in list("1234567"):
        answer = input("That is not a column. Type a number from 1 to 7: ")
    return int(answer)


def c4_column_valid(board: list[list[int]], column: int) -> int:
    """Ask again while the column is full, and return one that has room."""
    while board[0][column - 1]:
        column = c4_input_checker(input(f"Column {column} is full. Choose another: "))
    return column


def c4_row_finder(board: list[list[int]], column: int) -> int:
    """Return the index of the lowest free row in the column."""
    return max(row for row in range(ROW) if board[row][column - 1] == 0)


def c4_update_board(board: list[list[int]], row: int, column: int, player: int) -> list[list[int]]:
    """Return the board with the player's coin at that row and column."""
    updated = [spaces.copy() for spaces in board]
    updated[row][column - 1] = player
    return updated


def c4_winner_winner(board: list[list[int]], player: int) -> bool:
    """Return whether the player has four in a row, a column or a diagonal."""
    coins = {(row, index) for row in range(ROW) for index in range(COLUMN) if board[row][index] == player}
    for row, index in coins:
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
            length = 1
            while (row + down * length, index + right * length) in coins:
                length += 1
            if length >= 4:
                return True
    return False


def show_board(board: list[list[int]]) -> None:
    """Print the board in a frame, under the column numbers."""
    print("\n   1  2  3  4  5  6  7\n+-----------------------+")
    for spaces in board:
        print("|  " + "  ".join(map(str, spaces)) + "  |")
    print("+-----------------------+")


def take_turn(board: list[list[int]], player: int) -> list[list[int]]:
    """Ask the player for a column, and return the board with their coin dropped into it."""
    column = c4_input_checker(input(f"Player {player}, choose a column: "))
    column = c4_column_valid(board, column)
    return c4_update_board(board, c4_row_finder(board, column), column, player)


def main() -> None:
    """Play one game of Connect 4."""
    print(
        "Welcome to Connect 4!\n"
        "Take turns to drop a coin into a column. Your coins show as 1 or 2, and a free space as 0.\n"
        "Be the first to get four in a row, a column or a diagonal."
    )
    answer = input("Type Y to start: ")
    while answer != "Y":
        answer = input("Only a capital Y starts the game: ")

    board = [[0] * COLUMN for _ in range(ROW)]
    show_board(board)
    player = 1
    while not c4_draw_game(board):
        board = take_turn(board, player)
        show_board(board)
        if c4_winner_winner(board, player):
            print(f"Player {player} wins!")
            return
        player = 3 - player
    print("It is a draw.")


if __name__ == "__main__":
    main()
