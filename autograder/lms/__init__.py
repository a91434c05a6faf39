"""A file for each LMS: the names in its download, its grade sheet, and the feedback that it takes back."""
