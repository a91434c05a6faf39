"""Writes the gradebook afresh from one run's findings, carrying over every mark that the old one holds."""

import hashlib
import json
import re
import shutil
import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from alembic.script import ScriptDirectory
from nbgrader.api import Base
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine

from autograder.errors import UsageError
from autograder.gradebook.answers import Answers, ReleasedCell, is_same_answer, released_cells
from autograder.gradebook.by_hand import OUR_TABLE, StoredMark, StoredMarks
from autograder.gradebook.folder import GRADEBOOK
from autograder.marking.copies import marker_copy
from autograder.model import Assignment, CheckResult, Findings, Mark, Submission
from autograder.reports.wording import one_line
from autograder.storage import write_atomically

COURSE = "default_course"  # nbgrader's own default
CONFIG = b"""# Written by `highcard mark`. An empty exchange keeps the formgrader's buttons away from any real one.
c.Exchange.root = "exchange"
"""


def folder_name(student: str) -> str:
    """nbgrader puts a student's id into paths, patterns and scripts as it stands, so only a plain one is kept."""
    if re.fullmatch(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[a-z0-9][a-z0-9_-]{0,59}", student):
        return student
    return f"{'-'.join(re.findall('[a-z0-9]+', student.lower()))[:40] or 'student'}.{_id(student)[:12]}"


def _id(*names: str) -> str:
    """The same in every run, so that a page's address and a flag outlast the rewrite."""
    return hashlib.sha256(ascii(names).encode()).hexdigest()[:32]


def _prepare(gradebook: Path) -> None:
    """Empties what is made anew in each run, once it is sure that the folder is ours."""
    root, config = gradebook.parent, gradebook.with_name("nbgrader_config.py")
    ours = gradebook.exists() or (config.is_file() and config.read_bytes() == CONFIG)
    if root.exists() and not ours and (root.is_file() or any(root.iterdir())):
        raise UsageError(f"{root} is where the gradebook goes, but something else is there. Move it away.")
    write_atomically(config, CONFIG)
    for made in ("autograded", "exchange", "source", "submitted"):
        shutil.rmtree(root / made, ignore_errors=True)
        (root / made).mkdir(exist_ok=True)


class GradebookWriter:
    """The old gradebook stays as it is until `finish`."""

    def __init__(self, out: Path, course: Iterable[Assignment], marks: StoredMarks) -> None:
        self.path = out / GRADEBOOK
        self.course = {assignment.name: assignment for assignment in course}
        self.left = marks  # each mark is taken out as it is written
        self.flagged = self._flagged()
        self.assignments: set[str] = set()  # those with any work written
        _prepare(self.path)
        self.database = sqlite3.connect(":memory:")
        self._engine = create_engine("sqlite://", creator=lambda: self.database)
        Base.metadata.create_all(self._engine)
        self.database.execute(OUR_TABLE)
        self.database.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        self._insert("alembic_version", version_num=ScriptDirectory(ALEMBIC_DIR).get_current_head())
        self._insert("course", id=COURSE)

    def add(self, submission: Submission, findings: Findings, marks: Mapping[str, Mark]) -> None:
        if not findings.checks:  # unreadable
            return
        name, student = submission.assignment, submission.student
        assignment = self.course[name]
        if name not in self.assignments:
            self._add_assignment(assignment)
        answers, checks = Answers(assignment, submission), {check.id: check for check in findings.checks}
        self._add_student(submission)
        work = _id(name, student, "work")
        self._insert("submitted_assignment", id=work, assignment_id=_id(name), student_id=folder_name(student))
        submitted, folder = (
            self.path.parent / top / folder_name(student) / name for top in ("submitted", "autograded")
        )
        submitted.mkdir(parents=True)  # the formgrader counts these
        folder.mkdir(parents=True)
        for notebook, slots in released_cells(assignment).items():
            copy = _id(name, student, "notebook", notebook)
            links = {"assignment_id": work, "notebook_id": _id(name, notebook)}
            self._insert("submitted_notebook", id=copy, flagged=copy in self.flagged, **links)
            for slot in (slot for slot in slots if slot.part):
                key = slot.cell.id
                self._add_mark(submission, copy, slot, answers.digest(key), checks.get(key), marks.get(key, Mark()))
            (folder / f"{notebook}.ipynb").write_text(json.dumps(marker_copy(slots, answers, checks)), encoding="utf-8")

    def finish(self) -> None:
        for (name, student), cells in self.left.items():
            for cell, given in cells.items():
                self._record(name, student, cell, given, given.answer)
        self.database.commit()
        with closing(sqlite3.connect(self.path, timeout=30)) as file:
            self.database.backup(file)  # one transaction: all or nothing

    def close(self) -> None:
        self._engine.dispose()

    def _flagged(self) -> set[str]:
        if not self.path.exists():
            return set()
        with closing(sqlite3.connect(self.path, timeout=30)) as old:
            return {row[0] for row in old.execute("SELECT id FROM submitted_notebook WHERE flagged")}

    def _insert(self, table: str, **row: Any) -> None:
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        self.database.execute(statement, list(row.values()))

    def _add_assignment(self, assignment: Assignment) -> None:
        name = assignment.name
        self.assignments.add(name)
        (self.path.parent / "source" / name).mkdir(parents=True)  # the formgrader lists assignments by these
        self._insert("assignment", id=_id(name), name=name, course_id=COURSE)
        for notebook, slots in released_cells(assignment).items():
            self._insert("notebook", id=_id(name, notebook), name=notebook, assignment_id=_id(name))
            for cell in (slot.cell for slot in slots):
                base = {"name": cell.id, "notebook_id": _id(name, notebook)}
                if cell.points is not None:
                    key = _id(name, cell.id, "grade")
                    self._insert("base_cell", id=key, type="GradeCell", **base)
                    self._insert("grade_cells", id=key, max_score=float(cell.points), cell_type=cell.kind)
                if cell.answer or cell.task:
                    key = _id(name, cell.id, "answer")
                    self._insert("base_cell", id=key, type="SolutionCell", **base)
                    self._insert("solution_cells", id=key)

    def _add_student(self, submission: Submission) -> None:
        folder = folder_name(submission.student)
        names = [submission.name, submission.student] if submission.name else [submission.student, folder]
        # The formgrader shows "last, first" without escaping it.
        shown = [re.sub(r"[^\w .,'@+-]", "?", one_line(name)) for name in (names[0], names[1] * (names[0] != names[1]))]
        row = (folder, *shown)
        self.database.execute("INSERT OR IGNORE INTO student (id, last_name, first_name) VALUES (?, ?, ?)", row)

    def _add_mark(
        self,
        submission: Submission,
        copy: str,
        slot: ReleasedCell,
        shown: str,
        check: CheckResult | None,
        counted: Mark,
    ) -> None:
        """What markers' sheets gave stands where an automatic score would, so that it is not marked twice."""
        name, cell = submission.assignment, slot.cell
        given = self.left.get((name, submission.student), {}).pop(cell.id, StoredMark(answer=shown))
        stale = not is_same_answer(given.answer, shown)
        key = self._record(name, submission.student, cell.id, given if stale else given._replace(answer=shown), shown)
        if check:
            automatic = None if check.state in ("open", "error") else float(check.earned)
            automatic = automatic if given.score is not None or counted.score is None else float(counted.score)
            self._insert(
                "grade",
                id=key,
                notebook_id=copy,
                cell_id=_id(name, cell.id, "grade"),
                auto_score=automatic,
                manual_score=given.score,
                extra_credit=given.extra,
                needs_manual_grade=stale or (automatic is None and given.score is None),
            )
        if cell.answer or cell.task:
            link = _id(name, cell.id, "answer")
            comments = {
                "manual_comment": given.comment,
                "auto_comment": None if given.comment else counted.comment or None,
            }
            self._insert("comment", id=key, notebook_id=copy, cell_id=link, **comments)

    def _record(self, assignment: str, student: str, cell: str, given: StoredMark, shown: str) -> str:
        key = _id(assignment, student, "cell", cell)
        row = (key, assignment, student.encode("utf-8", "surrogatepass"), cell, *given, shown)
        self.database.execute("INSERT INTO highcard_mark VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        return key
