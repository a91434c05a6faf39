"""Names that courses copied from the first release import."""

from autograder.kit.testing.manuals import *  # noqa: F403
