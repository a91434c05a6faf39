"""Finds submissions that look like copies of each other. It never changes a mark."""
