"""`highcard upgrade`: brings a course's copy of the built-in files up to date, and keeps the instructor's edits."""
