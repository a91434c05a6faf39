"""The public import for tests and helper files. The modules beside this one keep the first release's names working."""

from autograder.checks.manuals import expect_functions_described, expect_section
from autograder.checks.pictures import Picture, row_of_tiles
from autograder.checks.robots import amounts_on, asks_extra, expect_asked_again, once_a_check, play_past_extras
from autograder.checks.runs import CheckFailed, Run, fail
from autograder.checks.script import BadAnswer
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
    play,
    returned,
    set_up,
    writing,
)
from autograder.student.entry import check, hand_in, start

__all__ = [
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
