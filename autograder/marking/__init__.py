"""`highcard mark`: the page on which people give marks, served for the class or written for each marker."""
