"""Folders, archives, LMS downloads and notebooks -> Submission."""
