"""Whatever happened to the folder before, an export is current or is refused."""

import csv
import json
import os
import random
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from autograder.batch.run import grade_batch
from autograder.errors import UsageError
from autograder.export.run import export
from autograder.marks.by_hand import GRADEBOOK
from tests.instructor.kit import DOUBLE, RUBRIC, run, small_course
from tests.instructor.test_marks import WRONG, Term
from tests.intake.kit import write, zipped

IDS = {"ada": "11", "bo": "12", "cy": "13"}
SHEET = "Student,ID,SIS Login ID,Twice (1)\nPoints Possible,,,10\n" + "".join(f"{n},{i},{n},\n" for n, i in IDS.items())


class Killed(BaseException):
    pass


class Class(Term):
    def __init__(self, folder):
        super().__init__(folder)
        self.folder, self.sheet = folder, write(folder, {"sheet.csv": SHEET}) / "sheet.csv"
        self.rows = []
        self.grade()

    def adjust(self, *rows):
        self.rows = list(rows)
        write(self.call.out, {"adjustments.csv": "\n".join(["student,action,value,reason", *rows])})

    def export(self, grades=None):
        """The marks by id, once it is shown that the pages give the same."""
        self.report = export(self.sheet, grades or self.call.out)
        rows = csv.DictReader(self.report.sheet.read_text(encoding="utf-8").splitlines())
        marks = {row["ID"]: row["Twice (1)"] for row in rows if row["ID"] and row["Twice (1)"]}
        with zipfile.ZipFile(self.report.feedback) as archive:
            self.pages = {name.removesuffix(".html"): archive.read(name).decode() for name in archive.namelist()}
        assert {id: re.search(r'class="total"><b>(.*?)<', page)[1] for id, page in self.pages.items()} == marks
        return marks

    def killed(self, step, after):
        """Stops it just before its nth file is put in place. A kill anywhere else leaves what one of these does."""
        real, left = os.replace, iter(range(after))

        def replace_or_die(*paths):
            if next(left, None) is None:
                raise Killed
            real(*paths)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed, UsageError):
            patch.setattr(os, "replace", replace_or_die)
            step()

    def as_first_release_left_it(self):
        record = self.call.out / ".highcard/call.json"
        saved = json.loads(record.read_bytes())
        record.write_text(json.dumps({key: saved[key] for key in ("path", "course", "assignment", "require_sandbox")}))


@pytest.fixture
def term(tmp_path):
    return Class(tmp_path)


def test_export_settles_new_marks_adjustments_work_and_rubric(term):
    term.give("ada", 4)
    assert term.export() == {"11": "7"}
    assert (term.report.pending, term.report.changed) == (["bo (12)"], ["ada, twice: was pending, now 7"])
    term.adjust("nobody,points,2,Appeal")
    with pytest.raises(UsageError, match="matches no student"):
        term.export()
    term.adjust("ada,points,2,Appeal")
    assert term.export(term.call.out / "results.json") == {"11": "9"}
    term.hand_in("ada", DOUBLE, "Another answer.")
    assert term.export() == {"11": "11"}
    assert ["answer changed" in term.report.notes[0], "11/10" in term.report.notes[1]] == [True, True]
    assert "Why does it work?" in term.pages["11"]  # the criteria
    small_course(term.call.course, RUBRIC.replace("style = 0", "style = 1"))
    assert float(term.export()["11"]) == float(term.grade()["ada"].total) < 11


def test_an_unfinished_run_is_refused_with_a_command_that_works(term):
    term.give("ada", 4)
    term.killed(term.grade, after=2)
    said = run("highcard", "export", "sheet.csv", cwd=term.folder, status=2)
    assert "did not finish" in said and not list(term.call.out.glob("*filled*"))
    run(*said.partition("First run: ")[2].split(), cwd=term.folder)
    assert term.export() == {"11": "7"}


@pytest.mark.parametrize("first_release", [False, True])
def test_without_the_submissions_only_unchanged_results_leave(term, first_release):
    term.give("ada", 4)
    term.grade()
    if first_release:
        term.as_first_release_left_it()
    term.call.path.rename(term.folder / "away")
    assert term.export() == {"11": "7"} and "no longer at" in term.report.notes[0]
    page = term.call.out / "feedback/ada-twice.html"
    page.write_bytes(page.read_bytes().replace(b"<b>7</b>", b"<b>9</b>"))
    with pytest.raises(UsageError, match="different totals"):
        term.export()
    term.adjust("ada,points,2,Appeal")
    with pytest.raises(UsageError, match=r"adjustments\.csv has changed.*autograde"):
        term.export()


def test_only_autograde_drops_a_student_and_their_page_is_moved_aside(term):
    shutil.rmtree(term.call.path / "bo")
    with pytest.raises(UsageError, match="no longer holds the work of bo"):
        term.export()
    term.grade()
    assert os.listdir(term.call.out / "feedback") == ["ada-twice.html"]
    assert os.listdir(term.call.out / "feedback.earlier") == ["bo-twice.html"]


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
    term.give("ada", 4)
    with closing(sqlite3.connect(term.call.out / GRADEBOOK)) as database, database:
        database.execute("UPDATE highcard_mark SET student = ? WHERE student = ?", (stored_key.encode(), b"ada"))
    shutil.rmtree(term.call.path / "ada")
    write(term.call.path, {file: zipped({"double.py": WRONG, "essay.md": "It adds twice."})})
    term.adjust(f"{stored_key},points,1,Appeal")
    assert term.grade()[key].total == 8
    term.give(key, None)  # the formgrader shows that same mark, so clearing it leaves none
    assert term.grade()[key].status == "pending"


@pytest.mark.parametrize("seed", range(4))
def test_any_history_exports_as_a_clean_run_does_or_not_at_all(term, seed):
    rng, away = random.Random(seed), term.folder / "away"
    term.give("ada", 3)

    def someone():
        return rng.choice(sorted(os.listdir(term.call.path)))

    def clean_export():
        call = replace(term.call, path=away if away.exists() else term.call.path, out=term.folder / "clean")
        shutil.rmtree(call.out, ignore_errors=True)
        kept = [name for name in ("adjustments.csv", GRADEBOOK) if (term.call.out / name).exists()]
        write(call.out, {str(name): (term.call.out / name).read_bytes() for name in kept})
        grade_batch(call)
        return term.export(call.out), term.pages

    def check():
        try:
            marks = term.export()
        except UsageError as refusal:
            assert "autograde" in str(refusal)
            return False
        assert (marks, term.pages) == clean_export()
        return True

    def check_with_the_submissions_away():
        term.grade()
        rng.choice([lambda: None, *changes[:2], changes[3]])()
        term.call.path.rename(away)
        check()
        away.rename(term.call.path)

    changes = [
        lambda: term.adjust(*term.rows[rng.randrange(2) :], f"{someone()},points,{rng.randint(-2, 3)},Appeal"),
        lambda: term.give(someone(), rng.choice([None, 0, 2, 5]), rng.choice([None, "Good."])),
        lambda: term.hand_in(rng.choice(list(IDS)), rng.choice([DOUBLE, WRONG]), rng.choice(["One.", "Two."])),
        lambda: small_course(term.call.course, RUBRIC.replace("style = 0", f"style = {rng.randrange(2)}")),
    ]
    runs = [
        term.grade,
        check,
        check_with_the_submissions_away,
        lambda: term.killed(term.grade, rng.randrange(9)),
        lambda: term.killed(term.export, rng.randrange(12)),
    ]
    for _ in range(5):
        for step in (*rng.choices(changes, k=2), *rng.choices(runs, k=rng.randrange(2))):
            step()
        if not check():
            term.grade()
            assert check()


def test_a_credit_that_was_withdrawn_is_listed_as_a_change(term):
    term.give("ada", 4)
    term.adjust("ada,teammate,cy,Pair")
    assert term.export() == {"11": "7", "13": "7"}
    term.adjust()
    assert term.export() == {"11": "7"}
    assert term.report.changed == ["cy, twice: was 7, now no work"]
