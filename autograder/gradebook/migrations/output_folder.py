"""Opens an output folder of an earlier format, once, as today's store.

Format 1 kept only results, and a record of the last call. Format 2 also kept the work, in other tables.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.course.choice import is_course
from autograder.course.load import BUILT_IN
from autograder.course.settings import read_course_settings
from autograder.errors import UsageError
from autograder.gradebook.accounts import may_have_been
from autograder.gradebook.backups import back_up
from autograder.gradebook.digests import rubric_items, with_digest
from autograder.gradebook.folder import ADJUSTMENTS, STATE
from autograder.gradebook.migrations.formgrader import GRADEBOOK, take_marks
from autograder.gradebook.moves import settled, write_settled
from autograder.gradebook.sheet_rows import name_words
from autograder.gradebook.store import SCHEMA, Cell, Request, Store, unpack_attempt
from autograder.gradebook.term import HAD_ROWS, Term
from autograder.intake import find_hand_ins
from autograder.intake.attempts import Attempt, in_order
from autograder.intake.course import course_index
from autograder.intake.uploads import read_uploads
from autograder.lms.records import Row
from autograder.model import Assignment, Author, Result
from autograder.storage import from_plain

LAST_CALL = f"{STATE}/call.json"
Earlier = tuple[frozenset[object], set[str]]  # an attempt's files, and the other assignments in its upload


@dataclass(frozen=True)
class LastCall:
    path: Path | None = None
    assignment: str | None = None
    course: Path | None = None
    require_sandbox: bool = False
    times: tuple[Path, ...] = ()
    against: tuple[Path, ...] = ()
    finished: bool = True


class OldWork(NamedTuple):
    """A row of format 2: one student's attempts at one assignment, in one download."""

    batch: int
    student: str
    assignment: str
    source: str
    identity: str
    items: str
    time: str | None
    aside: int  # left out by a run without --add

    def author(self) -> Author:
        student, (key, name, lms_id, lms, lms_file, former_keys) = json.loads(self.student), json.loads(self.identity)
        return Author(student, name, lms_id, lms, lms_file, tuple(sorted({key, *former_keys} - {student})))


class Migration:
    """A new folder is one with nothing to take in."""

    def __init__(self, store: Store, results: Sequence[Result]) -> None:
        self.store, self.out, self.results = store, store.out, results
        self.has_work = bool(store.run("SELECT 1 FROM sqlite_master WHERE name = 'work'").fetchone())
        self.call = LastCall()
        with suppress(OSError, ValueError):
            self.call = from_plain(LastCall, json.loads((self.out / LAST_CALL).read_bytes()))
        self.held: set[tuple[str, str]] = set()  # each student's keys, with an assignment that they have work for

    def course(self) -> Path | None:
        """The one that the folder was graded with."""
        if not (self.results or self.call.path):
            return None
        if not self.call.course or self.call.course == BUILT_IN:
            return BUILT_IN
        course, around = self._moved(self.call.course, is_course), self.out.resolve().parent
        if around == BUILT_IN or not is_course(around) or course.is_relative_to(around):
            return course
        # The output folder often lies in its course, and the copy of that has another folder name.
        is_same = not is_course(course) or read_course_settings(course) == read_course_settings(around)
        return around if is_same else course

    def run(self, folder: Path, course: Mapping[str, Assignment], say: Callable[[str], None]) -> None:
        store = self.store
        if self.results or self.has_work:
            backup = back_up(self.out, "upgrade")
            say(f"Upgrading {self.out} from an earlier highcard. The folder as it was is kept in {backup}.")
        with store.transaction():
            for statement in SCHEMA:
                store.run(statement)
            first = self._take_work(folder, say) if self.has_work else 0
            if self.results and not first:
                store.finish_import(first := store.begin_import(Request(self._download()), folder))
                self._read_download(first, course)
            self._take_results(first)
            if not self.call.finished and (path := self._download()) and path.exists():
                times = tuple(self._moved(each, Path.exists) for each in self.call.times)
                store.begin_import(Request(path, self.call.assignment, times), folder)
            if (self.out / GRADEBOOK).exists():
                take_marks(Term(store, course, {}), say)
            store.set("require_sandbox", self.call.require_sandbox)
            store.set("against", [store.relative(self._moved(each, Path.exists)) for each in self.call.against])
        (self.out / LAST_CALL).unlink(missing_ok=True)

    def _download(self) -> Path | None:
        return self.call.path and self._moved(self.call.path, Path.exists)

    def _moved(self, path: Path, is_it: Callable[[Path], bool]) -> Path:
        """Paths were stored whole. If the term's folder has been copied, the one in the copy is meant."""
        out = self.out.resolve()
        if path.is_absolute() and out.parent in (path, *path.parents):
            return path
        steps = path.parts[path.is_absolute() :]
        nearby = (out.parent.joinpath(*steps[start:]) for start in range(len(steps)))
        return next(filter(is_it, nearby), out.parent / path)

    def _take_work(self, folder: Path, say: Callable[[str], None]) -> int:
        """Makes an import of each download. Returns the first that counts."""
        store, first = self.store, 0
        query = "SELECT batch, student, assignment, source, author, parts, listed_time, aside FROM work"
        rows = [OldWork(*row) for row in store.run(f"{query} ORDER BY aside DESC, batch")]
        has_aside = any(row.aside for row in rows)
        earlier: dict[tuple[str, str, int], list[Earlier]] = defaultdict(list)
        for download in _downloads(rows):
            is_first = not (first or download[0].aside)
            source = self._moved(Path(json.loads(download[0].source)), Path.exists)
            number = store.begin_import(Request(source, replace=is_first and has_aside), folder)
            store.finish_import(number)
            first = number if is_first else first
            for row in download:
                (packed,) = store.run("SELECT readings FROM work WHERE batch = ?", (row.batch,)).fetchone()
                author, attempts = row.author(), []
                for attempt in _without_left_overs(packed, earlier[row.student, row.assignment, row.aside]):
                    on_time = bool(attempt.file_id) and not attempt.submission.late
                    attempt = replace(attempt, submission=attempt.submission.by(author), on_time=on_time)
                    attempts.append(with_digest(attempt, row.items))
                time = datetime.fromisoformat(row.time) if row.time else None
                self._add(number, author, row.assignment, attempts, time, counts=not row.aside)
        self._take_links(first)
        for table in ("work", "link"):
            store.run(f"DROP TABLE {table}")
        if has_aside:
            say("The folder also holds work that a run without --add left out. `highcard undo` brings that back.")
        return first

    def _take_links(self, number: int) -> None:
        """Format 2 kept who is behind each piece of work, and not the worksheet that told it."""
        authors = {(author.student, name): author for author, name in self.store.authors()}
        rows = defaultdict(list)
        for work, people in self.store.run("SELECT * FROM link").fetchall():
            student, assignment = json.loads(work)
            if (author := authors.get((student, assignment))) is None:
                continue
            members = json.loads(people)
            for login, name in members:
                if author.lms != "Moodle":
                    rows[assignment].append(Row(0, "", (login, student), name))
                elif len(members) > 1 or not name_words(name) & name_words(author.name):  # a team
                    rows[assignment].append(Row(0, "", (login,), name, (author.name,)))
                else:
                    rows[assignment].append(Row(0, author.lms_id, (login,), name))
        for assignment, own in rows.items():
            self.store.set_worksheet(number, assignment, own)

    def _read_download(self, number: int, course: Mapping[str, Assignment]) -> None:
        """The work behind the results is read again, if it is still where the last call found it."""
        if not (path := self._download()):
            return
        wanted = [each for each in course.values() if self.call.assignment in (None, each.name)] or [*course.values()]
        index, graded = course_index(*wanted), defaultdict(list)
        for result in (each for each in self.results if not each.is_credited):
            graded[result.student].append(result)
        by_number = {key.rpartition("-")[2]: key for key in graded}
        with suppress(UsageError), find_hand_ins(path, wanted, skip=self.out) as hand_ins:
            for hand_in in hand_ins:
                author, old_key = hand_in.author, by_number.get(hand_in.author.lms_id, "")
                keys = {author.student, *author.former_keys, *([old_key] if may_have_been(author, old_key) else [])}
                found = [each for _, attempts in read_uploads(hand_in, index, index) for each in attempts]
                for result in (each for key in sorted(keys) for each in graded.get(key, ())):
                    self._add_read(number, author, result, found, course.get(result.assignment))

    def _add_read(
        self, number: int, author: Author, result: Result, found: list[Attempt], assignment: Assignment | None
    ) -> None:
        own = [each for each in found if each.submission.assignment in (result.assignment, "")]
        if result.items and not any(each.submission.files for each in own):
            return
        attempts = [with_digest(each, rubric_items(assignment)) for each in own]
        time = None if any(each.submission.time for each in own) else result.time  # it came from a sheet
        who = author.also_known_as([Author(result.student)])
        self._add(number, who, result.assignment, attempts, time, counts=True)

    def _add(
        self, number: int, author: Author, assignment: str, attempts: list[Attempt], time: datetime | None, counts: bool
    ) -> None:
        for attempt in attempts:
            if attempt.digest not in self.store.digests(author.student, assignment):
                self.store.add_attempt(number, author, assignment, attempt)
        if attempts and time:
            self.store.add_time(number, assignment, in_order(attempts, None)[-1], time)
        if attempts and counts:
            self.held |= {(key, assignment) for key in (author.student, *author.former_keys)}

    def _take_results(self, number: int) -> None:
        store = self.store
        lacking = [each for each in self.results if (each.student, each.assignment) not in self.held]
        authors = {(each.assignment, each.checks) for each in lacking if not each.is_credited}
        for result in lacking:
            if (result.assignment, result.checks) in authors:
                page = self.out / "feedback" / Path(result.feedback).name
                store.keep(number, result, page.read_bytes() if page.is_file() else b"")
        for result in self.results:
            store.remember([result.student, result.name, result.lms_id, result.assignment])
            if result.status == "graded":  # nothing recorded what export wrote, but this is what it would have
                store.add_cells(result.assignment, [Cell(0, "", result.student, str(result.total))])
        write_settled(store, {}, {(each.student, each.assignment): settled(each) for each in self.results})
        store.set(HAD_ROWS, [ADJUSTMENTS] if any(each.adjustments for each in self.results) else [])


def _without_left_overs(packed: bytes, earlier: list[Earlier]) -> Iterator[Attempt]:
    """Format 2 stored an old assignment's unchanged files in the next one's ZIP, but did not count them."""
    for plain, files in map(json.loads, zlib.decompress(packed).splitlines()):
        attempt, beside = unpack_attempt(plain, files), set(plain.get("beside", ()))
        if not any(beside - old_beside and attempt.files <= old_files for old_files, old_beside in earlier):
            earlier.append((attempt.files, beside))
            yield attempt


def _downloads(rows: Sequence[OldWork]) -> list[list[OldWork]]:
    """One path often held download after download, so its name alone does not tell where the next began."""
    downloads: list[list[OldWork]] = []
    in_this: set[tuple[str, str]] = set()
    assignments: set[str] = set()
    for before, row in zip([None, *rows], rows, strict=False):
        same_path = before and (before.source, before.aside) == (row.source, row.aside)
        is_next = before and row.author().lms and row.assignment not in assignments and row.student != before.student
        if not same_path or is_next or (row.student, row.assignment) in in_this:
            downloads.append([])
            in_this = set()
        downloads[-1].append(row)
        in_this.add((row.student, row.assignment))
        assignments.add(row.assignment)
    return downloads
