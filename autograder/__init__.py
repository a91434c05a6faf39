"""The highcard autograder and its instructor tools."""
