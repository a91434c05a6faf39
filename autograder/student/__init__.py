"""The student's side: `check()` in a notebook, and `hand_in()`. Standard library only."""
