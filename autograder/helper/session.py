"""Names that courses copied from the first release import."""

from autograder.kit.testing.session import *  # noqa: F403
