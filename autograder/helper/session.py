"""Names that courses copied from the first release import."""

from autograder.checks.session import *  # noqa: F403
