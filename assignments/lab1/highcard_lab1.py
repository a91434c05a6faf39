"""The helper file of lab 1."""

from autograder.helper import check, expect, hand_in, play, start  # noqa: F401

start(__name__)
