"""Lets stock nbgrader release and grade this course."""

from pathlib import Path

from autograder.release.stock import configure

configure(get_config(), Path(__file__).parent)  # noqa: F821
