"""The term's record, in SQLite. All that an import brings is tied to it, so undo is the removal of one row."""

import base64
import errno
import hashlib
import json
import os
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from autograder.course.load import BUILT_IN
from autograder.errors import UsageError
from autograder.gradebook.backups import keep_last_store, offer
from autograder.gradebook.folder import STORE
from autograder.gradebook.given_marks import GivenMark
from autograder.intake.attempts import Attempt
from autograder.intake.outputs import SavedOutput
from autograder.kit.records.source import DataFile
from autograder.lms.records import Row
from autograder.model import Author, Result
from autograder.spreadsheet import fold
from autograder.storage import from_plain, to_json

FORMAT = 3
IMPORT = "import INTEGER REFERENCES import ON DELETE CASCADE"
# Text that came from a file name is kept as JSON, since it need not be valid Unicode.
SCHEMA = [
    "CREATE TABLE import (id INTEGER PRIMARY KEY AUTOINCREMENT, request TEXT, course TEXT, fresh INT, finished INT)",
    "CREATE VIEW live AS SELECT id FROM import "  # a fresh start hides all before it
    "WHERE finished AND id >= (SELECT ifnull(max(id), 0) FROM import WHERE fresh AND finished)",
    "CREATE TABLE content (id TEXT PRIMARY KEY, packed BLOB, outputs BLOB)",
    f"CREATE TABLE attempt (id INTEGER PRIMARY KEY, {IMPORT}, student TEXT, assignment TEXT, author TEXT, lms TEXT, "
    "file_id REAL, digest TEXT, replaces TEXT, items TEXT, content TEXT)",
    "CREATE INDEX by_work ON attempt (student, assignment)",
    "CREATE INDEX by_digest ON attempt (digest)",
    f"CREATE TABLE time ({IMPORT}, student TEXT, assignment TEXT, digest TEXT, time TEXT)",
    "CREATE INDEX by_attempt ON time (student, assignment)",
    f"CREATE TABLE passed_over ({IMPORT}, record TEXT)",
    f"CREATE TABLE worksheet ({IMPORT}, assignment TEXT, rows TEXT)",
    f"CREATE TABLE kept ({IMPORT}, result TEXT, page BLOB)",  # results of an earlier format, whose files are gone
    "CREATE TABLE cell (export INT, sheet TEXT, assignment TEXT, row TEXT, mark TEXT)",
    "CREATE TABLE mark (subject TEXT PRIMARY KEY, time REAL, record TEXT)",  # from the marking page; no undo takes it
    "CREATE TABLE settled (work TEXT PRIMARY KEY, record TEXT)",
    "CREATE TABLE IF NOT EXISTS known (name TEXT PRIMARY KEY)",
    "CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT)",
    f"PRAGMA user_version = {FORMAT}",
]
OWN = "student = ? AND assignment = ? AND import IN live"


@dataclass(frozen=True)
class Request:
    """What one `autograde` asked to import."""

    path: Path | None = None
    assignment: str | None = None
    times: tuple[Path, ...] = ()
    replace: bool = False
    any_release: bool = False


class Import(NamedTuple):
    id: int
    request: Request
    finished: bool


@dataclass(frozen=True)
class PassedOver:
    """Files of one assignment, in an upload that was taken to answer another."""

    student: str
    assignment: str
    digest: str
    answered: str
    is_news: bool  # not just a copy of what the student has handed in


class StoredAttempt(NamedTuple):
    """All of an attempt but its content, which that key fixes."""

    content: str
    place: int
    listed_time: datetime | None
    digest: str
    items: str


class Cell(NamedTuple):
    """A mark that export wrote."""

    export: int  # counted from 1, within the assignment
    sheet: str  # a digest of the sheet that it was given
    row: str
    mark: str


@contextmanager
def open_store(out: Path) -> Iterator["Store"]:
    """The last good copy follows the store, but only while the store is sound."""
    path, damaged = out / STORE, False
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as database:
            store = Store(out, database)
            try:
                yield store
            except (sqlite3.DatabaseError, zlib.error):
                damaged = True
                raise
            finally:
                if not damaged and store.format == FORMAT:
                    keep_last_store(out)
    except (sqlite3.DatabaseError, zlib.error) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            raise OSError(errno.ENOSPC, "No space left on device", str(path)) from None
        advice = offer(out, STORE) or "Restore it, or move it away: the marks and times in results.json are then kept."
        raise UsageError(f"{path} is the term's record, but it cannot be used ({error}). {advice}") from None


def remembered_course(out: Path) -> Path | None:
    """For a command that does not change the folder, and so need not wait for it."""
    if not (out / STORE).is_file():
        return None
    with suppress(sqlite3.Error), closing(sqlite3.connect(out / STORE, timeout=30)) as database:
        return _course(database, out)
    return None


def _course(database: sqlite3.Connection, out: Path) -> Path | None:
    row = database.execute("SELECT course FROM import ORDER BY id DESC").fetchone()
    if row is None:
        return None
    return (out.resolve() / path).resolve() if (path := json.loads(row[0])) else BUILT_IN


class Store:
    def __init__(self, out: Path, database: sqlite3.Connection) -> None:
        self.out, self.run = out, database.execute
        self._database = database
        if self.run("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it is damaged")
        if self.format > FORMAT:
            raise UsageError(f"{out} was written by a newer highcard (format {self.format}). Upgrade highcard.")
        if offer(out, STORE) and not self.run("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it is missing or empty")
        self.run("PRAGMA foreign_keys = ON")

    @property
    def format(self) -> int:
        """0 for a new store, and for those from before there were numbers."""
        return int(self.run("PRAGMA user_version").fetchone()[0])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE")
        with self._database:
            yield

    # Imports

    def begin_import(self, request: Request, course: Path) -> int:
        paths = {"path": request.path and self.relative(request.path), "times": [*map(self.relative, request.times)]}
        record = json.dumps(json.loads(to_json(request)) | paths)
        values = record, self._course_text(course), request.replace
        return self.run("INSERT INTO import VALUES (NULL, ?, ?, ?, 0)", values).lastrowid or 0

    def finish_import(self, number: int) -> None:
        self.run("UPDATE import SET finished = 1 WHERE id = ?", (number,))

    def remove_import(self, number: int) -> None:
        self.run("DELETE FROM import WHERE id = ?", (number,))
        self.drop_unused_content()

    def imports(self) -> list[Import]:
        found = []
        for number, record, finished in self.run("SELECT id, request, finished FROM import ORDER BY id").fetchall():
            saved = from_plain(Request, json.loads(record))
            path, times = saved.path and self.absolute(saved.path), tuple(map(self.absolute, saved.times))
            found.append(Import(number, replace(saved, path=path, times=times), bool(finished)))
        return found

    def version(self) -> str:
        """It changes with each import and each undo."""
        return " ".join(str(number) for (number,) in self.run("SELECT id FROM import WHERE finished ORDER BY id"))

    def brought_anything(self, number: int) -> bool:
        tables = ("attempt", "time", "passed_over", "worksheet")
        return any(self.run(f"SELECT 1 FROM {name} WHERE import = ?", (number,)).fetchone() for name in tables)

    def first_imports(self) -> dict[str, int]:
        """By assignment."""
        found = dict(self.run("SELECT assignment, min(import) FROM attempt WHERE import IN live GROUP BY assignment"))
        for number, record in self.run("SELECT import, result FROM kept WHERE import IN live"):
            found[json.loads(record)["assignment"]] = number
        return found

    # The course, and other paths. They are relative, so that a copy of a term's folder uses its own.

    def course(self) -> Path | None:
        """None if nothing is imported."""
        return _course(self._database, self.out)

    def move_course(self, course: Path) -> None:
        if course != self.course():
            newest = "SELECT course FROM import ORDER BY id DESC"
            self.run(f"UPDATE import SET course = ? WHERE course = ({newest})", (self._course_text(course),))

    def _course_text(self, course: Path) -> str:
        return json.dumps("" if course == BUILT_IN else self.relative(course))

    def relative(self, path: Path) -> str:
        path, out = path.resolve(), self.out.resolve()
        return Path(os.path.relpath(path, out) if path.drive == out.drive else path).as_posix()

    def absolute(self, path: str | Path) -> Path:
        return (self.out.resolve() / path).resolve()

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.run("SELECT value FROM setting WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: object) -> None:
        if self.setting(name) != value:
            self.run("REPLACE INTO setting VALUES (?, ?)", (name, json.dumps(value)))

    # Attempts

    def add_content(self, attempt: Attempt) -> str:
        """Returns what `add_attempt` takes. It is dropped again unless that is called."""
        data = [(path, base64.b64encode(content).decode()) for path, content in attempt.submission.data]
        rest = replace(attempt, submission=replace(attempt.submission, data=()), digest="", items="")
        text = f"[{to_json(replace(rest, outputs=(), stored_as=''))}, {json.dumps(data)}]".encode()
        outputs = _packed_outputs(attempt)
        key = hashlib.sha256(text + outputs).hexdigest()
        if not self.run("SELECT 1 FROM content WHERE id = ?", (key,)).fetchone():
            self.run("INSERT INTO content VALUES (?, ?, ?)", (key, zlib.compress(text, 1), outputs))
        return key

    def content(self, key: str) -> Attempt:
        """Without its saved outputs, which are large, and which only a marker needs."""
        (packed,) = self.run("SELECT packed FROM content WHERE id = ?", (key,)).fetchone()
        return replace(unpack_attempt(*json.loads(zlib.decompress(packed))), stored_as=key)

    def content_with_outputs(self, key: str) -> Attempt:
        (packed,) = self.run("SELECT outputs FROM content WHERE id = ?", (key,)).fetchone()
        outputs = tuple(SavedOutput(*each) for each in json.loads(zlib.decompress(packed)))
        return replace(self.content(key), outputs=outputs)

    def lacks_outputs(self, student: str, assignment: str, attempt: Attempt) -> bool:
        """The same cells may come again after they have been run."""
        query = f"SELECT 1 FROM attempt JOIN content ON content.id = content WHERE {OWN} AND digest = ? AND outputs = ?"
        values = *_own(student, assignment), attempt.digest, _packed_outputs(attempt)
        return bool(attempt.outputs) and not self.run(query, values).fetchone()

    def drop_unused_content(self) -> None:
        self.run("DELETE FROM content WHERE id NOT IN (SELECT content FROM attempt)")

    def add_attempt(self, number: int, author: Author, assignment: str, attempt: Attempt, replaces: str = "") -> None:
        """`replaces` is the digest of the same upload as it was read under other rubric items."""
        who = json.dumps(author.student), assignment, to_json(author), author.lms
        what = float(attempt.file_id), attempt.digest, replaces, attempt.items, self.add_content(attempt)
        self.run("INSERT INTO attempt VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (number, *who, *what))
        self.remember([author.student, author.name, author.lms_id, assignment])

    def authors(self) -> list[tuple[Author, str]]:
        """Each with an assignment, the most telling last. Unrecognised work gives way to its author's next upload."""
        later = "SELECT 1 FROM attempt WHERE student = this.student AND assignment != '' AND import > this.import"
        query = (
            "SELECT author, assignment FROM attempt AS this WHERE import IN live "
            f"AND (assignment != '' OR NOT EXISTS ({later})) ORDER BY lms != '', file_id, id"
        )
        return [(from_plain(Author, json.loads(author)), assignment) for author, assignment in self.run(query)]

    def digests(self, student: str, assignment: str) -> dict[str, str]:
        """Of the student's attempts, each with the rubric's items when it was last read."""
        return dict(self.run(f"SELECT digest, items FROM attempt WHERE {OWN} ORDER BY id", _own(student, assignment)))

    def holds(self, assignment: str, digest: str) -> bool:
        """Has anyone handed that in? Moodle's numbers do not tell who."""
        query = "SELECT 1 FROM attempt WHERE digest = ? AND assignment = ? AND import IN live"
        return bool(self.run(query, (digest, assignment)).fetchone())

    def attempts(self, students: Iterable[str], assignment: str) -> list[Attempt]:
        listed = (self._listed(OWN, _own(student, assignment)) for student in students)
        return [self.read(attempt) for found in listed for own in found.values() for attempt in own]

    def all_attempts(self) -> dict[tuple[str, str], list[StoredAttempt]]:
        """By uploader and assignment."""
        return self._listed("import IN live", ())

    def read(self, stored: StoredAttempt) -> Attempt:
        key, place, time, digest, items = stored
        return replace(self.content(key), place=place, listed_time=time, digest=digest, items=items)

    def _listed(self, condition: str, values: tuple[str, ...]) -> dict[tuple[str, str], list[StoredAttempt]]:
        rows = self.run(f"SELECT student, assignment, digest, time FROM time WHERE {condition} ORDER BY rowid", values)
        times = {(student, name, digest): datetime.fromisoformat(time) for student, name, digest, time in rows}
        found: dict[tuple[str, str], dict[str, StoredAttempt]] = defaultdict(dict)
        columns = "student, assignment, import, digest, replaces, items, content"
        rows = self.run(f"SELECT {columns} FROM attempt WHERE {condition} ORDER BY id", values)
        for student, name, place, digest, replaces, items, key in rows:
            own, time = found[student, name], times.get((student, name, digest))
            if old := own.pop(replaces, None):
                place, time = old.place, time or old.listed_time
            own[digest] = StoredAttempt(key, place, time, digest, items)
        return {(json.loads(student), name): [*own.values()] for (student, name), own in found.items()}

    def add_time(self, number: int, assignment: str, attempt: Attempt, time: datetime) -> None:
        own = _own(attempt.submission.student, assignment)
        self.run("INSERT INTO time VALUES (?, ?, ?, ?, ?)", (number, *own, attempt.digest, time.isoformat()))

    def pass_over(self, number: int, files: PassedOver) -> None:
        self.run("INSERT INTO passed_over VALUES (?, ?)", (number, to_json(files)))

    def passed_over(self) -> list[tuple[int, PassedOver]]:
        rows = self.run("SELECT import, record FROM passed_over WHERE import IN live")
        return [(number, from_plain(PassedOver, json.loads(record))) for number, record in rows]

    def last_import_of(self, students: Iterable[str], assignment: str) -> int:
        query = f"SELECT ifnull(max(import), 0) FROM attempt WHERE {OWN}"
        return max((self.run(query, _own(each, assignment)).fetchone()[0] for each in students), default=0)

    # Who is who

    def worksheets(self) -> dict[str, list[Row]]:
        """By assignment, all that Moodle's worksheets have said."""
        rows = self.run("SELECT assignment, rows FROM worksheet WHERE import IN live ORDER BY rowid")
        return {assignment: from_plain(list[Row], json.loads(text)) for assignment, text in rows}

    def set_worksheet(self, number: int, assignment: str, rows: Sequence[Row]) -> None:
        self.run("INSERT INTO worksheet VALUES (?, ?, ?)", (number, assignment, json.dumps(rows)))

    def remember(self, names: Iterable[str]) -> None:
        """These outlast an undo, so that a row which names one is unused and no mistake."""
        for name in filter(None, names):
            self.run("INSERT OR IGNORE INTO known VALUES (?)", (json.dumps(fold(name)),))

    def known(self) -> frozenset[str]:
        return frozenset(json.loads(name) for (name,) in self.run("SELECT name FROM known"))

    # Marks from the marking page

    def marks(self) -> list[GivenMark]:
        return [from_plain(GivenMark, json.loads(record)) for (record,) in self.run("SELECT record FROM mark")]

    def set_mark(self, mark: GivenMark) -> None:
        """Unless a newer one is there: a tab that lost touch sends its marks late."""
        subject = json.dumps([mark.assignment, mark.student, mark.check, mark.answer])
        if not self.run("SELECT 1 FROM mark WHERE subject = ? AND time > ?", (subject, mark.time)).fetchone():
            self.run("REPLACE INTO mark VALUES (?, ?, ?)", (subject, mark.time, to_json(mark)))

    # Results

    def keep(self, number: int, result: Result, page: bytes) -> None:
        self.run("INSERT INTO kept VALUES (?, ?, ?)", (number, to_json(result), zlib.compress(page, 1)))

    def kept(self) -> list[tuple[Result, bytes]]:
        rows = self.run("SELECT result, page FROM kept WHERE import IN live")
        return [(from_plain(Result, json.loads(result)), zlib.decompress(page)) for result, page in rows]

    def settled(self) -> dict[tuple[str, str], str]:
        """A record of each result as the last run left it, by student and assignment."""
        return {(*json.loads(work),): record for work, record in self.run("SELECT * FROM settled")}

    def set_settled(self, changed: Mapping[tuple[str, str], str], gone: Iterable[tuple[str, str]]) -> None:
        for work in gone:
            self.run("DELETE FROM settled WHERE work = ?", (json.dumps(work),))
        for work, record in changed.items():
            self.run("REPLACE INTO settled VALUES (?, ?)", (json.dumps(work), record))

    def cells(self, assignment: str) -> list[Cell]:
        rows = self.run("SELECT export, sheet, row, mark FROM cell WHERE assignment = ? ORDER BY rowid", (assignment,))
        return [Cell(export, sheet, json.loads(row), mark) for export, sheet, row, mark in rows]

    def add_cells(self, assignment: str, cells: Iterable[Cell]) -> None:
        for export, sheet, row, mark in cells:
            self.run("INSERT INTO cell VALUES (?, ?, ?, ?, ?)", (export, sheet, assignment, json.dumps(row), mark))


def unpack_attempt(plain: object, files: list[list[str]]) -> Attempt:
    attempt = from_plain(Attempt, plain)
    data = tuple(DataFile(path, base64.b64decode(content)) for path, content in files)
    return replace(attempt, submission=replace(attempt.submission, data=data))


def _packed_outputs(attempt: Attempt) -> bytes:
    return zlib.compress(json.dumps(attempt.outputs).encode(), 1)


def _own(student: str, assignment: str) -> tuple[str, str]:
    return json.dumps(student), assignment
