import re
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.gradebook.settle import feedback_path, settle
from autograder.model import Deductions, Findings, ItemScore, Mark
from autograder.notes import Note, NoteKind
from tests.reports.records import DICE, LOOP, PROJECT, STYLE, findings, result, row, submission

PACIFIC = ZoneInfo("America/Los_Angeles")
DUE = datetime(2026, 10, 30, 23, 59, tzinfo=PACIFIC)  # the clocks go back on 1 November
TIMED = replace(DICE, due=DUE, timezone=PACIFIC, deductions=Deductions(late_per_day=Decimal(5)))
SECOND_LOOP = replace(LOOP, where="dice.ipynb, cell 2, line 31", places=())


def kinds(settled):
    return [note.kind for note in settled.review]


def test_total_is_items_less_deductions():
    settled = result("ada", "refuses", deductions=[LOOP, STYLE], not_zipped="loose files", repairs=("Renamed.",))
    assert settled.items == {"roll": ItemScore(30, 50), "game": ItemScore(50, 50)}
    assert [(each.kind, each.points) for each in settled.deductions] == [("loop", 10), ("style", 0.5), ("zip", 2)]
    assert (settled.status, settled.total, settled.open) == ("graded", 67.5, 0)
    assert kinds(settled) == [NoteKind.LOOP, NoteKind.REPAIR]


@pytest.mark.parametrize(("given", "total"), [("0", 0), ("5", 5), ("-5", 0)])
def test_total_stops_at_zero_and_added_points_still_count(given, total):
    assert result("ada", "range", "refuses", "plays", deductions=[LOOP], rows=[row("points", given)]).total == total


def test_unreadable_work_has_no_total_until_the_instructor_gives_one():
    broken = {"files": (), "problems": ("work.rar cannot be read.",), "not_zipped": "a RAR file"}
    settled = result(**broken)
    assert (settled.status, settled.total, settled.deductions) == ("unreadable", None, ())
    assert settled.review == (Note(NoteKind.UNREADABLE, "work.rar cannot be read."),)
    by_hand = result(**broken, rows=[row("points", "71")])
    assert (by_hand.status, by_hand.total) == ("graded", 71)


def test_work_that_could_not_be_run_or_recognised_is_unreadable():
    too_big = settle(DICE, submission(), Findings(unreadable="Too large."), {}, [])
    assert (too_big.total, too_big.problems) == (None, ("Too large.",))
    assert settle(None, submission(assignment=""), Findings(), {}, []).status == "unreadable"


def test_a_check_that_did_not_run_stays_open_until_marked():
    partial = Findings(findings().checks[:2])
    settled = settle(DICE, submission(), partial, {}, [])
    assert (settled.status, settled.total, settled.open, kinds(settled)) == ("pending", 50, 50, [NoteKind.FAULT])
    assert settle(DICE, submission(), partial, {"plays": Mark(Decimal(50))}, []).total == 100


@pytest.mark.parametrize(
    ("marks", "status", "total", "review"),
    [
        ({}, "pending", 100, [NoteKind.TO_MARK]),
        ({"clear": Mark(comment="Later.")}, "pending", 100, [NoteKind.TO_MARK]),
        ({"clear": Mark(Decimal(0))}, "graded", 100, []),
        ({"clear": Mark(Decimal("4.5"), doubts=("has a doubt.",))}, "graded", 104.5, [NoteKind.MARK]),
        ({"clear": Mark(Decimal(6), extra=Decimal(1)), "range": Mark(Decimal(10))}, "graded", 87, []),
        ({"clear": Mark(Decimal(6)), "removed": Mark(doubts=("is no check.",))}, "graded", 106, [NoteKind.MARK]),
    ],
)
def test_marks(marks, status, total, review):
    settled = result(assignment=PROJECT, marks=marks)
    assert (settled.status, settled.total, kinds(settled)) == (status, total, review)


@pytest.mark.parametrize(
    ("time", "extension", "days"),
    [
        (datetime(2026, 10, 30, 23, 59), None, 0),
        (datetime(2026, 10, 30, 23, 59, 1), None, 1),
        (datetime(2026, 10, 31, 23, 59), None, 1),
        (datetime(2026, 11, 1, 0, 0), None, 2),
        (datetime(2026, 10, 31, 6, 59, tzinfo=UTC), None, 0),
        (datetime(2026, 10, 31, 7, 0, tzinfo=UTC), None, 1),
        (datetime(2026, 11, 2, 23, 59), "3", 0),
        (datetime(2026, 11, 2, 23, 59), "2026-11-02", 0),
        (datetime(2026, 11, 2, 23, 59), "2 Nov 2026 5:00 PM", 1),
        (datetime(2026, 10, 31, 11, 0), "12 hours", 0),
    ],
)
def test_each_day_begun_is_charged(time, extension, days):
    settled = result(assignment=TIMED, time=time, rows=[row("extend", extension)] if extension else [])
    assert (settled.total, settled.late, settled.review) == (100 - 5 * days, days > 0, ())


@pytest.mark.parametrize("due", [DUE, DUE.replace(month=3, day=7)], ids=["clocks go back", "clocks go forward"])
@pytest.mark.parametrize(
    ("late", "extension", "days"),
    [("2", "", 2), ("2", "2", 0), ("3", "2", 1), ("36 hours", "36 hours", 0), ("49 hours", "2", 1), ("1", "2", 0)],
)
def test_a_late_row_and_an_extension_of_one_length_cancel_out(due, late, extension, days):
    rows = [row("late", late), *([row("extend", extension)] if extension else [])]
    assert result(assignment=replace(TIMED, due=due), rows=rows).total == 100 - 5 * days


def test_a_time_with_no_zone_is_on_the_course_clock_else_the_due_time_s():
    evening, due = datetime(2026, 10, 30, 20, 0), datetime(2026, 10, 30, 23, 0, tzinfo=UTC)
    assert result(assignment=replace(TIMED, due=due), time=evening).total == 95
    assert result(assignment=replace(TIMED, due=due, timezone=None), time=evening).total == 100


def test_late_mark_with_no_time_is_listed_and_not_charged():
    settled = result(assignment=TIMED, late=True)
    assert (settled.total, settled.late, kinds(settled)) == (100, True, [NoteKind.LATE])


@pytest.mark.parametrize(
    ("value", "total"),
    [("loop", 99.5), ("Loop dice.ipynb", 99.5), ("loop dice.ipynb, cell 2, line 3", 89.5), ("style", 80)],
)
def test_waiver_takes_only_the_deductions_it_names(value, total):
    settled = result(deductions=[LOOP, SECOND_LOOP, STYLE], rows=[row("waive", value, "On appeal.")])
    assert settled.total == total
    assert {each.waived for each in settled.deductions if not each.points} == {"On appeal."}


@pytest.mark.parametrize(
    ("action", "value"), [("waive", "zip"), ("waive", "loop other.py"), ("attempt", "2"), ("extend", "2026-10-01")]
)
def test_row_that_changes_nothing_is_listed_and_not_shown_to_the_student(action, value):
    settled = result(assignment=TIMED, deductions=[LOOP], rows=[row(action, value)])
    assert (settled.total, settled.adjustments) == (90, ())
    assert str(settled.review[-1]).startswith(f"Unused adjustment: row 2 ({action} {value}) changed nothing")


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.tuples(st.text(), st.sampled_from(["", "dice", "b-dice", "Dice"]))))
def test_feedback_names_are_safe_and_distinct_on_any_disk(pairs):
    awkward = ["ada", "Ada", "ada.", "ada-b", "../ada", "con", "nul.x", "é", "e\u0301", "李", "\udc80", "a" * 300]
    pairs = {*pairs, *((name, assignment) for name in awkward for assignment in ("dice", "b-dice"))}
    paths = {feedback_path(*pair) for pair in pairs}
    assert len(paths) == len(pairs)
    assert all(re.fullmatch(r"feedback/[a-z0-9_-]+-[a-z0-9_-]+(\.[0-9a-f]+)?\.html", path) for path in paths)
    assert max(map(len, paths)) < 120
    assert feedback_path("ada", "dice") == "feedback/ada-dice.html"
