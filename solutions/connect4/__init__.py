"""Connect 4 for two players. `connect4.py` is also a valid hand-in, header and all."""

from .connect4 import (
    COLUMN,
    ROW,
    c4_column_valid,
    c4_draw_game,
    c4_input_checker,
    c4_row_finder,
    c4_update_board,
    c4_winner_winner,
    main,
)

__all__ = [
    "COLUMN",
    "ROW",
    "c4_column_valid",
    "c4_draw_game",
    "c4_input_checker",
    "c4_row_finder",
    "c4_update_board",
    "c4_winner_winner",
    "main",
]
