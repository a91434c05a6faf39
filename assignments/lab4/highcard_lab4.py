"""The helper file of lab 4."""

from autograder.helper import call, check, expect, expect_refusal, hand_in, start  # noqa: F401

start(__name__)
