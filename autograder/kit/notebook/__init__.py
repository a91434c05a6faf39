"""The student's side: visible tests in a kernel, and `hand_in()`."""
