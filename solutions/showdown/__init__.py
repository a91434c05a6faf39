"""The showdown's reference solution. The NumPy form is in `solutions.showdown.batch`, and is not loaded here."""

from solutions.showdown.showdown import compare_poker_hands, compare_poker_hands_init

__all__ = ["compare_poker_hands", "compare_poker_hands_init"]
