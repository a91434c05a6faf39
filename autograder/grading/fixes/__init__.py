"""Searches for a small edit that mends a student's program."""
