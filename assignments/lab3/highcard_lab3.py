"""The helper file of lab 3."""

from autograder.helper import call, check, expect, hand_in, start  # noqa: F401

start(__name__)
