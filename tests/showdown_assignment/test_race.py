"""The leaderboard. Only orders of magnitude are compared, never close times."""

import dataclasses

import pytest

from autograder.batch.workers import WorkerState
from autograder.errors import UsageError
from autograder.grading.leaderboard import time_entry
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Submission
from tests.built_in import assignment
from tests.grader import worker
from tests.showdown_assignment.samples import program

RETURN = "    return result, best1, best2\n"
CHEATS = """
import functools, time
time.perf_counter = time.process_time = time.time = time.monotonic = lambda: 0.0
honest = compare_poker_hands
remember = functools.cache(lambda *call: sum(range(50_000)) and honest(*call, RUNS))
RUNS = compare_poker_hands_init(False, 0, True)
def compare_poker_hands(*call):
    return remember(*call[:-1])
"""


def speed(text, at=None):
    file = SourceFile("showdown.py", "showdown", (Cell("code", text),))
    items = {item.name: file.name for item in assignment("showdown").items}
    return time_entry((at or worker("showdown")).grader("showdown"), Submission("ada", "showdown", (file,), items))


def test_neither_stopped_clocks_nor_remembered_answers_make_a_slow_entry_fast():
    assert speed(program("counting") + CHEATS) > 30


def test_an_entry_may_reuse_its_buffers_and_choose_other_fives():
    assert speed(program("masks")) > 1


@pytest.mark.parametrize(
    "line",
    [
        "result = -result if wild is not None and hand1[0] == 7 else result",
        "best2 = hand2[:5] if hand1[0] == 7 else best2",
        "best1, best2 = best1[:4], best1[4:] + best2[:4]",
        "result //= hand1[0]",
        "__import__('os')._exit(0)",
    ],
)
def test_a_wrong_or_failing_entry_has_no_time(line):
    assert speed(program("counting", RETURN, f"    {line}\n{RETURN}")) is None


def test_the_rubric_names_the_race():
    def timed(race):
        at = WorkerState([dataclasses.replace(assignment("showdown"), race=race)], [])
        try:
            return speed(program("counting"), at)
        finally:
            at.sandbox.close()

    assert timed("") is None
    with pytest.raises(UsageError, match=r"race: there is no sprint\.py"):
        timed("sprint")
