"""Names that courses copied from the first release import."""

from autograder.checks.manuals import *  # noqa: F403
