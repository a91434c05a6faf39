"""Names that courses copied from the first release import."""

from autograder.checks.verbs import *  # noqa: F403
from autograder.checks.verbs import play_script

play_errand = play_script
