"""The student's copy, with its one helper file."""
