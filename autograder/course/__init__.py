"""Notebooks and rubric -> Assignment."""
