"""Folders, archives, LMS downloads and notebooks -> Submission."""

from autograder.intake.hand_in import HandIn
from autograder.intake.listing import find_hand_ins
from autograder.intake.uploads import read_hand_in

__all__ = ["HandIn", "find_hand_ins", "read_hand_in"]
