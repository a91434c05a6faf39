"""Small edits to Python code: `highcard verify` makes mistakes with them, and the search for a fix undoes one.

It parses what it is given, so student code meets it only in the sandbox. Standard library only.
"""
