"""The work that an output folder holds, as it was read. With it, `--add` needs none of the earlier downloads."""

import base64
import errno
import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.batch.output import STORE
from autograder.course.load import BUILT_IN
from autograder.errors import UsageError
from autograder.intake.attempts import Reading, in_order
from autograder.intake.hand_in import Entry, HandIn
from autograder.marks.people import Links, Person
from autograder.model import Assignment
from autograder.runtime.source import DataFile
from autograder.storage import from_plain, to_json

# Text that came from a file name is kept as JSON, since it need not be valid Unicode.
TABLES = """
CREATE TABLE IF NOT EXISTS work (  -- one student's attempts at one assignment, in one download
    batch INTEGER PRIMARY KEY AUTOINCREMENT,
    student TEXT, assignment TEXT, source TEXT, digest TEXT,
    author TEXT, lms TEXT, lms_id TEXT, file_id REAL,
    course TEXT, parts TEXT,  -- the course's folder unless it is built in, and the rubric's items, when it was read
    listed_time TEXT,
    aside INTEGER DEFAULT 0,  -- left out by a run without --add, which the next run can undo
    readings BLOB
);
CREATE INDEX IF NOT EXISTS by_student ON work (student, assignment);
CREATE INDEX IF NOT EXISTS by_lms_id ON work (lms_id);
CREATE TABLE IF NOT EXISTS link (work TEXT PRIMARY KEY, people TEXT);
CREATE TABLE IF NOT EXISTS known (name TEXT PRIMARY KEY);
"""
OWN = "student = ? AND assignment = ?"


@contextmanager
def open_store(out: Path) -> Iterator["Store"]:
    """What is changed within the block is kept only if the block ends well."""
    path = out / STORE
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.executescript(TABLES)
            yield Store(database)
    except (sqlite3.DatabaseError, zlib.error) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            raise OSError(errno.ENOSPC, "No space left on device", str(path)) from None
        raise UsageError(
            f"{path} holds the work graded so far, but cannot be used ({error}). "
            "Restore it from a backup, or move it away and grade each download again with --add."
        ) from None


class Store:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute

    def put(self, author: HandIn, assignment: Assignment | None, source: Path, readings: list[Reading]) -> None:
        """Work that came from this source before keeps its place among the attempts. Any other comes last."""
        name = assignment.name if assignment else ""
        self._follow_new_name(author, name)
        texts = [(each.file_id, str(each.submission.time), _texts(each)) for each in readings]
        digest = hashlib.sha256(json.dumps(texts).encode()).hexdigest()
        key = (json.dumps(author.student), name, json.dumps(str(source)))
        self._run(f"DELETE FROM work WHERE {OWN} AND source = ?", (key[0], "", key[2]))  # it may be recognised now
        columns = "batch, listed_time, digest, parts, readings"
        before = self._run(f"SELECT {columns} FROM work WHERE {OWN} AND source = ? ORDER BY batch DESC", key).fetchone()
        same = before and (before[2] == digest or (before[3] != _parts(assignment) and _nested(before[4], readings)))
        batch, time = before[:2] if same else (None, None)
        identity = [author.student, author.name, author.lms_id, author.lms, author.lms_file, author.former_keys]
        about = json.dumps(identity), author.lms, json.dumps(author.lms_id), float(max(r.file_id for r in readings))
        course = json.dumps(str(assignment.course)) if assignment and assignment.course != BUILT_IN else None
        row = (batch, *key, digest, *about, course, _parts(assignment), time, _packed(readings))
        self._run("REPLACE INTO work VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)", row)

    def entries(self) -> list[Entry]:
        """Each under the author's identity in the newest download from an LMS."""
        query = "SELECT student, assignment, author FROM work WHERE NOT aside ORDER BY lms != '', file_id, batch"
        found: dict[tuple[str, str], HandIn] = {}
        for stored, assignment, author in self._run(query):
            student, (key, name, lms_id, lms, lms_file, former) = json.loads(stored), json.loads(author)
            older = found.get((student, assignment), HandIn(student))
            former = {key, *former, *older.former_keys} - {student}
            found[student, assignment] = HandIn(student, name or older.name, lms_id, (), lms, lms_file, (*former,))
        return [(found[key], key[1]) for key in sorted(found)]

    def readings(self, student: str, assignment: str) -> list[Reading]:
        """Every attempt held. A sheet's time is that of the newest attempt in its download."""
        query = f"SELECT batch, listed_time, readings FROM work WHERE {OWN} AND NOT aside"
        found = []
        for batch, time, packed in self._run(query, (json.dumps(student), assignment)):
            readings = [replace(each, batch=batch) for each in _unpacked(packed)]
            if time:
                newest = readings.index(in_order(readings, None)[-1])
                readings[newest] = replace(readings[newest], listed_time=datetime.fromisoformat(time))
            found += readings
        return found

    def set_time(self, student: str, assignment: str, source: Path, time: datetime) -> bool:
        """For the work from this source. Else for the newest, unless that has another time already: then False."""
        query = f"SELECT digest, listed_time, source = ? AS own FROM work WHERE {OWN} AND NOT aside"
        values = json.dumps(str(source)), json.dumps(student), assignment
        digest, held, own = self._run(f"{query} ORDER BY own DESC, batch DESC", values).fetchone()
        if held and not own:
            return datetime.fromisoformat(held) == time
        update = f"UPDATE work SET listed_time = ? WHERE {OWN} AND digest = ?"  # its copies in other downloads too
        self._run(update, (time.isoformat(), *values[1:], digest))
        return True

    def has_times(self) -> bool:
        return bool(self._run("SELECT 1 FROM work WHERE listed_time IS NOT NULL").fetchone())

    def read_under_other_rubric(self, assignment: Assignment) -> set[str]:
        """The students whose newest files were picked when the rubric had other items."""
        query = "SELECT student, parts, max(batch) FROM work WHERE assignment = ? AND NOT aside GROUP BY student"
        rows = self._run(query, (assignment.name,))
        return {json.loads(student) for student, parts, _ in rows if parts != _parts(assignment)}

    def assignments(self) -> set[str]:
        return {name for (name,) in self._run("SELECT DISTINCT assignment FROM work WHERE NOT aside")}

    def course(self) -> Path | None:
        query = "SELECT course FROM work WHERE course IS NOT NULL AND NOT aside ORDER BY batch DESC"
        found = self._run(query).fetchone()
        return Path(json.loads(found[0])) if found else None

    def set_aside(self) -> None:
        self._run("UPDATE work SET aside = 1")

    def aside(self) -> set[tuple[str, str]]:
        return {(json.loads(key), name) for key, name in self._run("SELECT student, assignment FROM work WHERE aside")}

    def bring_back(self) -> None:
        self._run("UPDATE work SET aside = 0 WHERE aside")

    def drop_aside(self) -> None:
        self._run("DELETE FROM work WHERE aside")

    def links(self) -> Links:
        rows = ((json.loads(work), json.loads(people)) for work, people in self._run("SELECT * FROM link"))
        return {(student, name): tuple(Person(*each) for each in people) for (student, name), people in rows}

    def add_links(self, links: Links) -> bool:
        """Was any of them new?"""
        held = self.links()
        new = {work: people for work, people in links.items() if held.get(work) != people}
        for work, people in new.items():
            self._run("REPLACE INTO link VALUES (?, ?)", (json.dumps(work), json.dumps(people)))
        return bool(new)

    def remember(self, names: Iterable[str]) -> set[str]:
        """Returns every name that the folder has been given so far."""
        for name in names:
            self._run("INSERT OR IGNORE INTO known VALUES (?)", (json.dumps(name),))
        return {json.loads(name) for (name,) in self._run("SELECT name FROM known")}

    def _follow_new_name(self, author: HandIn, assignment: str) -> None:
        """A student's key holds their name, which can change."""
        if not (author.lms_id and author.student.endswith(f"-{author.lms_id}")):
            return
        same = "lms = ? AND lms_id = ? AND (lms != 'Moodle' OR assignment = ?) AND student != ?"
        key = json.dumps(author.student)
        values = author.lms, json.dumps(author.lms_id), assignment, key
        for batch, old in self._run(f"SELECT batch, student FROM work WHERE {same}", values).fetchall():
            if author.may_have_been(json.loads(old)):
                self._run("UPDATE work SET student = ? WHERE batch = ?", (key, batch))


def _parts(assignment: Assignment | None) -> str:
    return json.dumps(sorted((part.name, part.functions) for part in assignment.parts) if assignment else [])


def _texts(reading: Reading) -> list[str]:
    work = reading.submission
    cells = [cell.text for file in work.files for cell in file.cells]
    return [*cells, *(hashlib.sha256(file.content).hexdigest() for file in work.data)] or [reading.label]


def _nested(packed: bytes, readings: list[Reading]) -> bool:
    """Under a rubric with other items, the same hand-in gives more files, or fewer."""
    old, new = ({text for each in found for text in _texts(each)} for found in (_unpacked(packed), readings))
    return old <= new or new <= old


def _packed(readings: list[Reading]) -> bytes:
    lines = []
    for each in readings:
        data = [(path, base64.b64encode(content).decode()) for path, content in each.submission.data]
        lines.append(f"[{to_json(replace(each, submission=replace(each.submission, data=())))}, {json.dumps(data)}]")
    return zlib.compress("\n".join(lines).encode(), 1)


def _unpacked(packed: bytes) -> Iterator[Reading]:
    for plain, files in map(json.loads, zlib.decompress(packed).splitlines()):
        reading = from_plain(Reading, plain)
        data = tuple(DataFile(path, base64.b64decode(content)) for path, content in files)
        yield replace(reading, submission=replace(reading.submission, data=data))
