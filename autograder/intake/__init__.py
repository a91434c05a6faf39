"""Folders, archives, LMS downloads and notebooks -> Submission."""

from autograder.intake.attempts import read_hand_in
from autograder.intake.hand_in import HandIn
from autograder.intake.listing import find_hand_ins

__all__ = ["HandIn", "find_hand_ins", "read_hand_in"]
