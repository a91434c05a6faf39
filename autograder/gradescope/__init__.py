"""The autograder ZIP for Gradescope, and what runs inside it."""
