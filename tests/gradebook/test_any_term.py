"""Random terms, with no optional flag. A simple model says what each total and each exported cell must be."""

import csv
import json
import os
import random
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import pytest

from autograder.batch.run import Call, grade_batch, undo
from autograder.errors import UsageError
from autograder.export.run import export
from autograder.gradebook.store import Store
from tests.files import table, write_files, zipped
from tests.gradebook.term_folder import DUE, assert_as_from_scratch, code, template, term_course
from tests.small_course import cell, notebook

STUDENTS = {"ada": 11, "bo": 12, "cy": 13, "di": 14}
NAMES = ["twice", "thrice", "fivefold"]  # in the order of their due times; the last has an essay
MAXIMUM = {"twice": 10, "thrice": 10, "fivefold": 16}
SLIP_DAYS = 2


class Killed(BaseException):
    pass


@dataclass(frozen=True)
class Upload:
    student: str
    assignment: str
    kind: str  # right, faulty, blank, or for the wrong assignment
    number: int  # rises with time
    left_overs: tuple[str, ...] = ()

    @property
    def hours_late(self):
        return 3 * self.number - 20


class Model:
    """Knows nothing of highcard but its manual."""

    def __init__(self, lms):
        self.lms, self.imports, self.points, self.late, self.marks = lms, [], [], {}, {}

    def counted(self, student, assignment):
        own = [each for uploads in self.imports for each in uploads if each.student == student]
        own = [each for each in own if each.assignment == assignment]
        if self.lms != "Moodle":  # else only the order of the imports tells
            own.sort(key=lambda each: each.number)
        for kinds in (("right", "faulty"), ("blank",), ("wrong",)):
            if found := [each for each in own if each.kind in kinds]:
                return found[-1]
        return None

    def days_late(self, upload):
        by_time = max(0, -(-upload.hours_late // 24)) if self.lms == "Blackboard" else 0
        return self.late.get((upload.student, upload.assignment), by_time)

    def outcomes(self):
        """By student and assignment: the total, and whether it is final."""
        found = {}
        for student in STUDENTS:
            slip_days = SLIP_DAYS
            for name in NAMES:
                if not (upload := self.counted(student, name)):
                    continue
                given = [points for who, where, points in self.points if (who, where) == (student, name)]
                if upload.kind == "wrong":
                    found[student, name] = (max(0, sum(given)), True) if given else (None, False)
                    continue
                free = min(slip_days, self.days_late(upload))
                slip_days -= free
                mark = self.marks.get((student, name))
                earned = {"right": 10, "faulty": 6, "blank": 0}[upload.kind] + (mark or 0)
                total = max(0, max(0, earned - 2 * (self.days_late(upload) - free)) + sum(given))
                found[student, name] = total, name != "fivefold" or mark is not None or upload.kind == "blank"
        return found


class Instructor:
    def __init__(self, root, lms, seed, monkeypatch):
        self.root, self.lms, self.rng, self.monkeypatch = root, lms, random.Random(seed), monkeypatch
        self.model, self.numbers, self.downloads = Model(lms), count(1), []
        self.cells, self.by_person, self.met = {}, set(), set()  # the LMS's gradebook, and who wrote in it
        monkeypatch.chdir(term_course(root / "term", SLIP_DAYS))
        rows = (
            ",".join([who, str(id), *(str(self.participant(who, n)) for n in NAMES)]) for who, id in STUDENTS.items()
        )
        write_files("grades", {"roster.csv": "\n".join([f"student,lms_id,{','.join(NAMES)}", *rows])})

    @staticmethod
    def participant(student, name):
        return 100 * (NAMES.index(name) + 1) + STUDENTS[student]

    def file_name(self, upload):
        who, name = upload.student, upload.assignment
        time = datetime.fromisoformat(f"2026-{DUE[name]} 17:00") + timedelta(hours=upload.hours_late)
        return {
            "Blackboard": f"HW_{who}_attempt_{time:%Y-%m-%d-%H-%M-%S}_work.zip",
            "Canvas": f"{who}_{STUDENTS[who]}_{9000 + upload.number}_work.zip",
            "Moodle": f"{who} Kim_{self.participant(who, name)}_assignsubmission_file/work.zip",
        }[self.lms]

    def content(self, upload):
        name, version = upload.assignment, f"# Version {upload.number}\n"
        files = {f"{old}/{old}.py": code(old, upload.number % 2) + version for old in upload.left_overs}
        if upload.kind == "wrong":
            other = NAMES[NAMES.index(name) == 0]
            return zipped({f"{other}.py": code(other) + version})
        if upload.kind == "blank":
            files |= template(name, version)
        else:
            files[f"{name}/{name}.py"] = code(name, upload.kind == "right") + version
        if name == "fivefold":
            files["fivefold/essay.md"] = "YOUR ANSWER HERE" if upload.kind == "blank" else "It multiplies."
        return zipped(files | (template("tenfold") if upload.left_overs else {}))

    def new_uploads(self, name):
        """Most students do as they were asked, or nothing could tell what the download is for."""
        students = self.rng.sample(sorted(STUDENTS), self.rng.randint(1, 4))
        uploads = []
        for place, student in enumerate(students):
            kind = self.rng.choice(["blank", "wrong"] if place == 2 else ["right", "faulty"])
            earlier = [old for old in NAMES[: NAMES.index(name)] if self.model.counted(student, old)]
            left_overs = tuple(earlier) if self.rng.random() < 0.6 else ()
            uploads.append(Upload(student, name, kind, next(self.numbers), left_overs))
        return uploads

    def save(self, uploads):
        """Each download takes the place of the one before, as in a browser's folder."""
        shutil.rmtree("download", ignore_errors=True)
        for name in {each.assignment for each in uploads}:
            own = {self.file_name(each): self.content(each) for each in uploads if each.assignment == name}
            write_files("download", {f"submissions ({NAMES.index(name)}).zip": zipped(own)})
        return Call(Path("download"), jobs=1)

    def record(self, uploads):
        if uploads not in self.model.imports:
            self.model.imports.append(uploads)
            self.downloads.append(uploads)

    def import_one(self):
        uploads = self.new_uploads(self.rng.choice(NAMES))
        grade_batch(self.save(uploads), str)
        self.record(uploads)

    def import_mixed(self):
        uploads = [each for name in self.rng.sample(NAMES, 2) for each in self.new_uploads(name)]
        grade_batch(self.save(uploads), str)
        self.record(uploads)

    def import_again(self):
        plain = (uploads for uploads in self.downloads if not any(each.left_overs for each in uploads))
        uploads = self.rng.choice([*self.model.imports, *plain] or [self.new_uploads("twice")])
        grade_batch(self.save(uploads), str)
        self.record(uploads)

    def import_another_courses(self):
        book = json.loads(notebook(cell(code("twice", right=False), id="code", answer=True)))
        book["metadata"]["highcard"] = json.dumps({"course": "Day class", "assignment": "twice", "rules": {}})
        name = self.file_name(Upload("ada", "twice", "faulty", next(self.numbers)))
        write_files(".", {"other.zip": zipped({name: zipped({"twice.ipynb": json.dumps(book)})})})
        with pytest.raises(UsageError, match="another release"):
            grade_batch(Call(Path("other.zip"), jobs=1), str)
        self.update()

    def killed(self, step):
        """Stops it within the store's transaction, or just before one of its files is put in place."""
        owner, name = self.rng.choice([(Store, "add_attempt"), (os, "replace"), (os, "replace")])
        real, left = getattr(owner, name), iter(range(self.rng.randrange(1 if owner is Store else 6)))

        def call_or_die(*arguments):
            if next(left, None) is None:
                raise Killed
            return real(*arguments)

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            patch.setattr(owner, name, call_or_die)
            step()

    def import_killed(self):
        uploads = self.new_uploads(self.rng.choice(NAMES))
        self.killed(lambda: grade_batch(self.save(uploads), str))
        self.record(uploads)
        self.rng.choice([self.update, self.export, self.undo, self.copy])()

    def export_killed(self):
        self.killed(self.export)
        self.export()

    def undo(self):
        if self.model.imports:
            undo(Call(jobs=1), str)
            self.model.imports.pop()
        else:
            with pytest.raises(UsageError, match="no import to take back"):
                undo(Call(jobs=1), str)

    def update(self):
        grade_batch(Call(jobs=1), str)

    def adjust(self):
        model, key = self.model, (self.rng.choice(sorted(STUDENTS)), self.rng.choice(NAMES))
        self.rng.choice(
            [
                lambda: model.points.append((*key, self.rng.randint(-2, 3))),
                lambda: model.late.update({key: self.rng.randint(0, 3)}),
                lambda: model.points and model.points.pop(0),
            ]
        )()
        rows = [f"{who},{name},points,{points},Appeal" for who, name, points in model.points]
        rows += [f"{who},{name},late,{days},Seen in the LMS" for (who, name), days in model.late.items()]
        write_files("grades", {"adjustments.csv": "\n".join(["student,assignment,action,value,reason", *rows])})
        self.rng.choice([self.update, self.export])()

    def mark(self):
        self.model.marks[self.rng.choice(sorted(STUDENTS)), "fivefold"] = self.rng.randint(0, 6)
        rows = [f"{name},{who},essay-why,{score}" for (who, name), score in self.model.marks.items()]
        write_files("grades", {"marks/ann.csv": "\n".join(["assignment,student,check,score", *rows])})
        self.rng.choice([self.update, self.export])()

    def copy(self):
        """Goes on in a copy, from outside it, once the original's course has become another."""
        old, new = Path.cwd(), self.root / f"copy {next(self.numbers)}"
        shutil.copytree(old, new)
        write_files(old, {"course.toml": 'name = "Next year"\ntimezone = "UTC"\n'})
        self.monkeypatch.chdir(self.root)
        grade_batch(Call(out=new / "grades", jobs=1), str)
        self.monkeypatch.chdir(new)

    def decide_in_the_lms(self):
        key = self.rng.choice(sorted(self.cells) or [("ada", "twice")])
        self.cells[key] = self.rng.choice(["EX", "0.25", "9.75"])
        self.by_person.add(key)
        self.export()

    def sheets(self):
        """Each with the assignments that it has columns for."""
        if self.lms == "Moodle":
            for name in NAMES:
                rows = [
                    [f"Participant {self.participant(who, name)}", f"{who} Kim", f"{who}@x.edu"]
                    + [self.cells.get((who, name), ""), MAXIMUM[name]]
                    for who in STUDENTS
                ]
                yield {name: "Grade"}, [["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"], *rows]
            return
        is_canvas = self.lms == "Canvas"
        form = "{0} ({1})" if is_canvas else "{0} [Total Pts: {2} Score] |{1}"
        titles = {name: form.format(name, number, MAXIMUM[name]) for number, name in enumerate(NAMES, 1)}
        rows = [[who, id, who, *(self.cells.get((who, name), "") for name in NAMES)] for who, id in STUDENTS.items()]
        first = ["Student", "ID", "SIS Login ID"] if is_canvas else ["Last Name", "First Name", "Username"]
        yield titles, [[*first, *titles.values()], *rows]

    def export(self):
        outcomes = self.model.outcomes()
        if not outcomes:
            return self.update()
        for titles, rows in list(self.sheets()):
            if not any(name in titles for _, name in outcomes):
                continue
            with open("sheet.csv", "w", newline="") as file:
                csv.writer(file).writerows(rows)
            report = export(Path("sheet.csv"), Path("grades"), say=str)
            for (who, name), (total, is_final) in outcomes.items():
                if is_final and name in titles and (who, name) not in self.by_person:
                    self.cells[who, name] = str(min(total, MAXIMUM[name]) if self.lms == "Moodle" else total)
            for who, row in zip(STUDENTS, table(report.sheet), strict=True):  # which is then uploaded
                assert {name: row[title] for name, title in titles.items()} == {
                    name: self.cells.get((who, name), "") for name in titles
                }, who

    def check(self):
        results = json.loads(Path("grades/results.json").read_bytes())["results"]
        found = {
            (r["student"].partition("-")[0], r["assignment"]): (r["total"], r["status"] == "graded") for r in results
        }
        assert len(found) == len(results)
        assert found == self.model.outcomes()
        assert_as_from_scratch(Path("grades"))


@pytest.mark.journey
@pytest.mark.parametrize("seed", range(int(os.environ.get("TERM_SEEDS", 2))))
@pytest.mark.parametrize("lms", ["Blackboard", "Canvas", "Moodle"])
def test_the_model_predicts_every_total_and_every_exported_cell(tmp_path, monkeypatch, lms, seed):
    me = Instructor(tmp_path, lms, f"{lms} {seed}", monkeypatch)
    imports = [me.import_one, me.import_one, me.import_mixed, me.import_again, me.import_another_courses]
    steps = [
        *imports,
        me.import_killed,
        me.export_killed,
        me.undo,
        me.adjust,
        me.mark,
        me.copy,
        me.export,
        me.decide_in_the_lms,
    ] * 2
    me.rng.shuffle(steps)
    for step in (me.import_one, *steps, me.export):
        print(step.__name__)
        step()
        me.check()
