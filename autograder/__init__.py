"""The highcard autograder and its instructor tools."""

__version__ = "0.3.0"
