"""The formgrader's marks move in with the totals that they gave. The frozen terms try the file as it really was."""

import json
import shutil
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from autograder.errors import UsageError
from tests.by_hand.small_term import Term, comments, notes
from tests.files import write_files
from tests.small_course import DOUBLE

TABLES = """
CREATE TABLE highcard_mark (id, assignment, student, cell, score, extra, comment, given_on, shown);
CREATE TABLE grade (id, manual_score, extra_credit, needs_manual_grade);
CREATE TABLE comment (id, manual_comment);
"""


def as_an_earlier_release_left_it(term, *marks):
    """Each mark is a student, a cell, a score, extra credit and a comment. All are on an answer that has changed."""
    term.grade()
    for folder in (".highcard", "backups"):
        shutil.rmtree(term.out / folder)
    call = {"path": str(term.call.path), "course": str(term.call.course)}
    write_files(term.out, {".highcard/call.json": json.dumps(call), "marking/gradebook.db": b""})
    with closing(sqlite3.connect(term.out / "marking/gradebook.db")) as database, database:
        database.executescript(TABLES)
        for number, (student, *mark) in enumerate(marks):
            row = number, student.encode(), *mark
            database.execute("INSERT INTO highcard_mark VALUES (?, 'twice', ?, ?, ?, ?, ?, 'a b', 'a b')", row)


def test_scores_comments_and_extra_credit_count_as_they_did_and_then_follow_the_one_rule(tmp_path):
    term = Term(tmp_path)
    as_an_earlier_release_left_it(
        term,
        ("ada", "essay-why", 4.1, 0.5, "Très clair."),
        ("ada", "code", None, None, "Name it better."),
        ("ada", "signs", 1, None, None),
        ("bo", "essay-why", 60, None, None),
        ("cy", "essay-why", 2, None, "Kept for her return."),
    )
    graded = term.grade()
    assert "given before the answer changed still count, for ada (twice)" in "\n".join(term.said)
    assert (graded["ada"].total, comments(graded["ada"])) == (Decimal("8.6"), ["Name it better.", "Très clair."])
    assert graded["bo"].total == 65
    term.give("ada", "2")
    term.hand_in("bo", DOUBLE, "Another answer.")
    term.hand_in("cy", DOUBLE, "Back again.")
    graded = term.grade()
    assert (graded["ada"].total, graded["bo"].status) == (6, "pending")
    assert "before the answer changed" in notes(graded["cy"])


def test_marks_beside_a_markers_file_count_or_disagree_as_they_did(tmp_path):
    term = Term(tmp_path)
    as_an_earlier_release_left_it(term, ("ada", "essay-why", None, 1, "See me."), ("bo", "essay-why", 2, None, None))
    term.send("ann.csv", "ada,essay-why,4,Good.", "bo,essay-why,3")
    graded = term.grade()
    assert (graded["ada"].total, comments(graded["ada"])) == (8, ["See me.\n\nGood."])
    assert graded["bo"].status == "pending" and "disagree" in notes(graded["bo"])


@pytest.mark.parametrize("damage", [b"", b"not a database" * 100])
def test_a_damaged_one_stops_the_upgrade_and_is_left_alone(tmp_path, damage):
    term = Term(tmp_path)
    as_an_earlier_release_left_it(term)
    write_files(term.out, {"marking/gradebook.db": damage})
    with pytest.raises(UsageError, match=r"gradebook\.db.*cannot be read"):
        term.grade()
    assert (term.out / "marking/gradebook.db").read_bytes() == damage
