"""Names that courses copied from the first release import."""

from autograder.kit.testing.verbs import *  # noqa: F403
from autograder.kit.testing.verbs import play_script

play_errand = play_script
