"""Searches for a few small edits that mend a student's program."""
