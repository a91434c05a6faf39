"""Export brings the marks up to date first."""

import csv
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from autograder.errors import UsageError
from autograder.export.run import export
from autograder.gradebook.folder import STORE
from tests.by_hand.small_term import WRONG, Term
from tests.files import write_files, zipped
from tests.small_course import DOUBLE, RUBRIC, small_course

IDS = {"ada": "11", "bo": "12", "cy": "13"}
SHEET = "Student,ID,SIS Login ID,Twice (1)\nPoints Possible,,,10\n" + "".join(f"{n},{i},{n},\n" for n, i in IDS.items())


class Class(Term):
    def __init__(self, folder):
        super().__init__(folder)
        self.folder, self.sheet = folder, write_files(folder, {"sheet.csv": SHEET}) / "sheet.csv"
        self.grade()

    def adjust(self, *rows):
        write_files(self.call.out, {"adjustments.csv": "\n".join(["student,action,value,reason", *rows])})

    def export(self, grades=None):
        """The marks by id, once it is shown that the pages give the same."""
        self.said = []
        self.report = export(self.sheet, grades or self.call.out, say=self.said.append)
        rows = csv.DictReader(self.report.sheet.read_text(encoding="utf-8").splitlines())
        marks = {row["ID"]: row["Twice (1)"] for row in rows if row["ID"] and row["Twice (1)"]}
        with zipfile.ZipFile(self.report.feedback) as archive:
            self.pages = {name.removesuffix(".html"): archive.read(name).decode() for name in archive.namelist()}
        assert {id: re.search(r'class="total"><b>(.*?)<', page)[1] for id, page in self.pages.items()} == marks
        return marks


@pytest.fixture
def term(tmp_path):
    return Class(tmp_path)


def test_export_settles_new_marks_adjustments_work_and_rubric(term):
    term.give("ada", "4")
    assert term.export() == {"11": "7"}
    assert term.report.pending == ["bo (12)"]
    assert term.said[-1] == "  ada, twice: was pending with 3, now 7 (marks by hand changed)"
    term.adjust("nobody,points,2,Appeal")
    with pytest.raises(UsageError, match="matches no student"):
        term.export()
    term.adjust("ada,points,2,Appeal")
    assert term.export(term.call.out / "results.json") == {"11": "9"}
    term.hand_in("ada", DOUBLE, "Another answer.")
    term.grade()
    term.give("ada", "4")
    assert term.export() == {"11": "11"}
    assert "11/10" in term.report.notes[0]
    assert "Why does it work?" in term.pages["11"]  # the criteria
    small_course(term.call.course, RUBRIC.replace("points = 5", "points = 4", 1).replace("points = 5", "points = 6"))
    assert float(term.export()["11"]) == float(term.grade()["ada"].total) < 11


def test_it_needs_no_download_and_sends_no_page_that_was_changed(term):
    term.give("ada", "4")
    term.grade()
    shutil.rmtree(term.call.path)
    page = term.call.out / "feedback/ada-twice.html"
    page.write_bytes(page.read_bytes().replace(b"<b>7</b>", b"<b>9</b>"))
    assert term.export() == {"11": "7"}
    term.adjust("ada,points,1,Appeal")
    assert term.export() == {"11": "8"}


@pytest.mark.parametrize(
    ("stored_key", "file", "key"),
    [
        ("kimada-11", "parkada_11_900_a.zip", "parkada-11"),
        ("team-1", "team_1_11_900_a.zip", "team-1-11"),
        ("4aces_11_900_a", "4aces_11_900_a.zip", "4aces-11"),
        ("anon_aB3xZ_900_a", "anon_aB3xZ_900_a.zip", "anon-aB3xZ"),
        ("Default group_assignsubmission_file", "Default group_assignsubmission_file/a.zip", "default-group"),
    ],
)
def test_marks_and_adjustments_under_an_earlier_key_stay_attached(term, stored_key, file, key):
    term.give("ada", "4")
    with closing(sqlite3.connect(term.call.out / STORE)) as database, database:
        database.execute("UPDATE mark SET record = json_set(record, '$.student', ?)", (stored_key,))
    shutil.rmtree(term.call.path / "ada")
    write_files(term.call.path, {file: zipped({"double.py": WRONG, "essay.md": "It adds twice."})})
    term.adjust(f"{stored_key},points,1,Appeal")
    assert term.grade()[key].total == 8
    term.give(key, "")  # the page shows that same mark, so clearing it leaves none
    assert term.grade()[key].status == "pending"


def test_a_credit_that_was_withdrawn_is_listed_as_a_change(term):
    term.give("ada", "4")
    term.adjust("ada,teammate,cy,Pair")
    assert term.export() == {"11": "7", "13": "7"}
    term.adjust()
    assert term.export() == {"11": "7"}
    assert "cy, twice: was 7, now no result" in term.said[-1]
