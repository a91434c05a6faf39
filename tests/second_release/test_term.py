"""What the second release left on an instructor's disk opens whole. Only commands are used here."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.commands import run
from tests.files import edited, table, write_files
from tests.first_release.test_term import marks


@pytest.fixture(scope="module")
def frozen(tmp_path_factory):
    """With its course upgraded, and its output folder as it was."""
    folder = tmp_path_factory.mktemp("frozen")
    shutil.unpack_archive(Path(__file__).with_name("term.tar.xz"), folder, filter="data")
    run("highcard", "upgrade", "course", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def upgraded(frozen, tmp_path_factory):
    folder = shutil.copytree(frozen, tmp_path_factory.mktemp("upgraded") / "term")
    said = run("highcard", "export", "canvas.csv", cwd=folder)
    assert said.startswith("Course: CS 2, in course\nUpgrading") and "Changed" not in said
    return folder


@pytest.fixture
def term(upgraded, tmp_path):
    return shutil.copytree(upgraded, tmp_path / "term")


def test_every_mark_sheet_and_decision_is_as_it_was(frozen, upgraded):
    assert marks(upgraded / "grades") == marks(frozen / "grades")
    same = ("grades.csv", "term.csv", "canvas-filled.csv", "adjustments.csv", "roster.csv", "marking/gradebook.db")
    for name in (*same, "backups/before-upgrade-1/.highcard/work.db"):
        before = frozen / "grades" / name.removeprefix("backups/before-upgrade-1/")
        assert (upgraded / "grades" / name).read_bytes() == before.read_bytes(), name


def test_the_term_goes_on_and_its_uploaded_marks_are_ours_to_change(term):
    with (term / "grades/adjustments.csv").open("a") as sheet:
        sheet.write("cwu,poker,attempt,1,The first counts.\n")
    uploaded = edited((term / "grades/canvas-filled.csv").read_text(), "bruiz,A,28.25", "bruiz,A,0")
    run("highcard", "export", write_files(term, {"canvas.csv": uploaded}) / "canvas.csv", cwd=term)
    assert [row["Poker (77120)"] for row in table(term / "grades/canvas-filled.csv")[1:]] == ["50", "0", "15", "50"]


def test_add_is_still_accepted_and_each_old_download_can_be_taken_back(term):
    write_files(term, {"email/zm/dealcard.py": (term / "course/solutions/poker/dealcard.py").read_text()})
    assert "zm, poker: new, 5" in run("autograde", "email", "--add", cwd=term)
    for left in (7, 6, 4):
        run("highcard", "undo", cwd=term)
        assert len(marks(term / "grades")) == left


def test_work_that_was_set_aside_comes_back_by_undo(frozen, tmp_path):
    term = shutil.copytree(frozen, tmp_path / "term")
    with closing(sqlite3.connect(term / "grades/.highcard/work.db")) as store, store:
        store.execute("UPDATE work SET aside = assignment != 'poker'")
    stored = json.loads((term / "grades/results.json").read_bytes())
    stored["results"] = [each for each in stored["results"] if each["assignment"] == "poker"]
    (term / "grades/results.json").write_text(json.dumps(stored))
    assert "`highcard undo` brings that back" in run("autograde", cwd=term)
    assert {name for name, _ in marks(term / "grades")} == {"poker"}
    for _ in range(2):  # poker came in two downloads
        run("highcard", "undo", cwd=term)
    assert {name for name, _ in marks(term / "grades")} == {"blackjack", "connect4"}


def test_without_its_store_the_marks_and_late_charges_are_kept(frozen, tmp_path):
    term = shutil.copytree(frozen, tmp_path / "term")
    (term / "grades/.highcard/work.db").write_bytes(b"not a database" * 100)
    assert "move it away" in run("autograde", cwd=term, status=2)
    (term / "grades/.highcard/work.db").unlink()
    run("autograde", cwd=term)
    assert marks(term / "grades") == marks(frozen / "grades")
