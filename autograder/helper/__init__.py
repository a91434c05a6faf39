"""The public import for tests and helper files. The modules beside this one keep the first release's names working."""

from autograder.checks.amounts import amounts_on
from autograder.checks.game import Game
from autograder.checks.manuals import expect_functions_described, expect_section
from autograder.checks.pictures import Picture, row_of_tiles
from autograder.checks.play import Play
from autograder.checks.rules import Ask, Fed, Round, Sample, Stacked
from autograder.checks.runs import CheckFailed, Run, fail
from autograder.checks.script import BadAnswer
from autograder.checks.session import once_a_check, once_a_program
from autograder.checks.verbs import (
    ask_for_review,
    attempt,
    call,
    call_many,
    expect,
    expect_refusal,
    fail_call,
    filled,
    functions_defined,
    passes,
    play,
    returned,
    set_up,
    writing,
)
from autograder.helper.robots import asks_extra, expect_asked_again, play_past_extras
from autograder.student.entry import check, hand_in, start

__all__ = [
    "Ask",
    "Fed",
    "Game",
    "Play",
    "Round",
    "Sample",
    "Stacked",
    "once_a_program",
    "passes",
    "BadAnswer",
    "CheckFailed",
    "Picture",
    "Run",
    "amounts_on",
    "ask_for_review",
    "asks_extra",
    "attempt",
    "call",
    "call_many",
    "check",
    "expect",
    "expect_asked_again",
    "expect_functions_described",
    "expect_refusal",
    "expect_section",
    "fail",
    "fail_call",
    "filled",
    "functions_defined",
    "hand_in",
    "once_a_check",
    "play",
    "play_past_extras",
    "returned",
    "row_of_tiles",
    "set_up",
    "start",
    "writing",
]
