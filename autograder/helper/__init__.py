"""The public import for tests and helper files."""

from autograder.kit.notebook.entry import check, hand_in, start
from autograder.kit.testing.amounts import amounts_on
from autograder.kit.testing.manuals import expect_functions_described, expect_section
from autograder.kit.testing.pictures import Picture, row_of_tiles
from autograder.kit.testing.player.declarations import Ask, Fed, Round, Stacked
from autograder.kit.testing.player.game import Game
from autograder.kit.testing.player.play import Play
from autograder.kit.testing.player.search import Sample
from autograder.kit.testing.runs import CheckFailed, Run, fail
from autograder.kit.testing.script import BadAnswer
from autograder.kit.testing.session import once_a_check, once_a_program
from autograder.kit.testing.verbs import (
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

__all__ = [
    "Ask",
    "BadAnswer",
    "CheckFailed",
    "Fed",
    "Game",
    "Picture",
    "Play",
    "Round",
    "Run",
    "Sample",
    "Stacked",
    "amounts_on",
    "ask_for_review",
    "attempt",
    "call",
    "call_many",
    "check",
    "expect",
    "expect_functions_described",
    "expect_refusal",
    "expect_section",
    "fail",
    "fail_call",
    "filled",
    "functions_defined",
    "hand_in",
    "once_a_check",
    "once_a_program",
    "passes",
    "play",
    "returned",
    "row_of_tiles",
    "set_up",
    "start",
    "writing",
]
