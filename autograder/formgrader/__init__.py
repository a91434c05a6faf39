"""Marking by hand: our results as an nbgrader course, shown in nbgrader's formgrader."""
