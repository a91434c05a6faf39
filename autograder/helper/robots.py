"""Names that courses copied from the first release import."""

from autograder.checks.robots import *  # noqa: F403
