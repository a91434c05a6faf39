"""Picks out a student's work from their files: the file for each item, what those import, and the data that they name.

The grader and `hand_in()` both use it, so that they agree. Standard library only.
"""
