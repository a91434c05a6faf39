"""The loader and driver that students, stock nbgrader and the sandbox all run.

A release joins these modules into one file. So they use the standard library alone, with no fork, signals or
threads, and no two of them define the same name.
"""

from autograder.helper.errands import BadAnswer
from autograder.helper.handin import hand_in, start
from autograder.helper.manuals import expect_functions_described, expect_section
from autograder.helper.pictures import Picture, row_of_tiles
from autograder.helper.replays import play_once as play_once  # not public, but the sandbox must hold it
from autograder.helper.robots import amounts_on, asks_extra, expect_asked_again, once_a_check, play_past_extras
from autograder.helper.runs import CheckFailed, Run, fail
from autograder.helper.verbs import (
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
    writing,
)
from autograder.helper.workspace import check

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
    "start",
    "writing",
]
