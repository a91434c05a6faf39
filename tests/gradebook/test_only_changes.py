"""A run does only what has changed, and still writes just what a run from scratch would."""

import os
import random
import shutil
from contextlib import suppress

import pytest

from autograder.batch import cache, copies, runner
from autograder.batch.run import Call, open_run
from autograder.gradebook.given_marks import GivenMark
from benchmarks.copies import independent_programs
from tests.files import edited, write_files
from tests.gradebook.term_folder import Folder, assert_as_from_scratch, work, written

STUDENTS = ("ada", "bo", "cy", "di")
NAMES = ("twice", "thrice", "fivefold")
DUE = {"twice": "2026-09-10", "thrice": "2026-09-20", "fivefold": "2026-10-01"}
# Long enough for the search for copies. They are never called.
EXTRAS = [files["calchand.py"][0] for files in list(independent_programs("poker").values())[:2]]


class Killed(BaseException):
    pass


class Meddler:
    """Changes one thing at a time, of all that a result or a page rests on."""

    def __init__(self, root, seed, monkeypatch):
        self.folder, self.rng, self.monkeypatch = Folder(root, slip_days=1), random.Random(seed), monkeypatch
        self.rows, self.number = {}, 0
        for name in NAMES:
            self.hand_in(name, STUDENTS)

    def hand_in(self, name=None, students=()):
        name, self.number = name or self.rng.choice(NAMES), self.number + 1
        files = {}
        for who in students or [self.rng.choice([*STUDENTS, "ed"])]:
            time = f"{DUE[name]}-{self.rng.choice([9, 23]):02}-{self.number:02}-00"
            more = self.rng.choice(["", *EXTRAS])
            files[f"HW_{who}_attempt_{time}_work.zip"] = work(name, self.rng.random() < 0.5, more=more)
        self.folder.grade(files, assignment=name)

    def edit_course(self, path, one, other):
        """To and fro."""
        file = self.folder.call.course / path
        text = file.read_text()
        file.write_text(edited(text, one, other) if one in text else edited(text, other, one))

    def change_due_time(self):
        self.edit_course("assignments/twice/rubric.toml", "T17:00", "T08:00")

    def change_slip_days(self):
        self.edit_course("course.toml", "slip_days = 1", "slip_days = 2")

    def change_rubric(self):
        self.edit_course("assignments/thrice/rubric.toml", "late_per_day = 2", "late_per_day = 3")

    def change_solution(self):
        self.edit_course("solutions/twice/twice.py", "2 * n", "2 * abs(n)")

    def change_kit(self):
        version = str(self.rng.random())
        self.monkeypatch.setattr(cache, "kit_digest", lambda: version)

    def change_roster(self):
        rows = [f"{who},{who} {self.rng.choice('XY')},{self.rng.choice('AB')}" for who in STUDENTS]
        write_files(self.folder.out, {"roster.csv": "\n".join(["student,name,section", *rows])})

    def adjust(self):
        who, name = self.rng.choice([*STUDENTS, "*"]), self.rng.choice(NAMES)
        action, value = self.rng.choice([("points", 2), ("late", 0), ("late", 2), ("extend", 1), ("waive", "late")])
        self.set_row(action, f"{who},{name},{action},{value},Reason {self.rng.random()}")

    def choose_attempt(self):
        self.set_row("attempt", f"{self.rng.choice(STUDENTS)},{self.rng.choice(NAMES)},attempt,1,Asked for")

    def credit(self):
        self.set_row("teammate", f"{self.rng.choice(STUDENTS)},{self.rng.choice(NAMES)},teammate,flo,A pair")

    def set_row(self, action, row):
        self.rows[action] = row
        self.folder.adjust(*self.rows.values())

    def mark_in_a_file(self):
        row = f"fivefold,{self.rng.choice(STUDENTS)},essay-why,{self.rng.randint(0, 6)}"
        write_files(self.folder.out, {"marks/ann.csv": f"assignment,student,check,score\n{row}"})

    def mark_on_the_page(self):
        mark = GivenMark("fivefold", self.rng.choice(STUDENTS), "essay-why", score=str(self.rng.randint(0, 6)))
        with open_run(Call(out=self.folder.out), str) as run:
            run.store.set_mark(mark)

    def spoil(self, pattern):
        for path in self.rng.sample(found := sorted(self.folder.out.glob(pattern)), min(2, len(found))):
            before, content = path.stat(), path.read_bytes()
            if self.rng.random() < 0.5:
                path.unlink()
            else:  # its size and its time stay
                path.write_bytes(content.swapcase())
                os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def spoil_pages(self):
        self.spoil("feedback/*")
        self.spoil("similar/*")

    def spoil_cache(self):
        self.spoil(".highcard/cache/*/*")
        shutil.rmtree(self.folder.out / ".highcard/cache" / copies.SEARCHES)

    def undo(self):
        self.hand_in()
        self.folder.undo()

    def stop_and_go_back(self):
        """The stopped run leaves pages of a decision that is then taken back."""
        real, left = os.replace, iter(range(self.rng.randrange(1, 16)))

        def replace_or_die(*arguments):
            if next(left, None) is None:
                raise Killed
            real(*arguments)

        self.folder.adjust(*self.rows.values(), "*,,points,1,For all")
        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(os, "replace", replace_or_die)
            self.folder.update()
        self.set_row("points", "ada,twice,points,1,For one")


@pytest.mark.parametrize("seed", range(int(os.environ.get("TERM_SEEDS", 1))))
def test_after_any_change_the_reports_are_those_of_a_run_from_scratch(tmp_path, monkeypatch, seed):
    me = Meddler(tmp_path, seed, monkeypatch)
    assert any(path.startswith("similar/") for path in written(me.folder.out))
    steps = [me.change_due_time, me.change_slip_days, me.change_rubric, me.change_solution, me.change_kit]
    steps += [me.change_roster, me.choose_attempt, me.credit, me.mark_in_a_file, me.mark_on_the_page, me.undo]
    steps += [me.hand_in, me.adjust, me.adjust, me.spoil_pages, me.spoil_cache, me.stop_and_go_back] * 2
    me.rng.shuffle(steps)
    for step in steps:
        print(step.__name__)
        step()
        me.folder.update()
        assert_as_from_scratch(me.folder.out)


def test_a_run_settles_only_the_work_that_a_change_reaches(tmp_path, monkeypatch):
    folder, pages, searched = Folder(tmp_path, slip_days=1), [], []
    for name in ("twice", "thrice"):
        folder.grade({f"HW_{who}_attempt_{DUE[name]}-23-00-00_work.zip": work(name) for who in ("ada", "bo")})
    write, search = runner.write_feedback, copies.pairs_in
    monkeypatch.setattr(runner, "write_feedback", lambda *given: pages.append(given[1].feedback) or write(*given))
    monkeypatch.setattr(copies, "pairs_in", lambda *given: searched.append(given[1].name) or search(*given))

    assert folder.update()["bo", "thrice"] == 8 and not pages
    folder.adjust("bo,twice,extend,1,Ill")  # which frees a slip day for the next assignment
    assert folder.update()["bo", "thrice"] == 10
    assert (pages, searched) == (["feedback/bo-thrice.html", "feedback/bo-twice.html"], [])
    folder.grade({"cy.zip": work("twice")})
    assert (pages[2:], searched) == (["feedback/cy-twice.html"], ["twice"])
