"""The work of one run: a batch read into the output folder's store, with all else that the folder keeps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.batch.call import Call
from autograder.batch.store import Store
from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.intake import HandIn, find_hand_ins
from autograder.intake.attempts import Reading, choose_attempt, read_attempts
from autograder.intake.hand_in import Entry, key_finder
from autograder.marks.adjustment_rows import read_adjustments
from autograder.marks.adjustments import Adjustments
from autograder.marks.people import ROSTER, People
from autograder.marks.time_sheets import read_times
from autograder.model import Assignment, Result, Submission
from autograder.spreadsheet import fold


class Work:
    """Grading can start while the batch is still being read, unless one student's mark may depend on other work."""

    def __init__(
        self,
        call: Call,
        course: Mapping[str, Assignment],
        hand_ins: Sequence[HandIn],
        store: Store,
        say: Callable[[str], None],
    ) -> None:
        self.course, self.store = course, store
        self.hand_ins = hand_ins
        self.entries: list[Entry] = []  # empty while the batch is unread
        self.people = People(call.out / ROSTER, course, store.links())
        wanted = [each for each in course.values() if call.assignment in (None, each.name)]
        self._unread = _read_into(store, hand_ins, wanted, call.path)
        joins_work = self.people.listed or self.people.links or any(each.slip_days for each in course.values())
        has_teams = any(row.action == "teammate" for row in read_adjustments(call.out / "adjustments.csv"))
        if call.add or call.times or joins_work or has_teams or store.has_times():
            self._read_all(call, say)

    def __len__(self) -> int:
        return len(self.entries or self.hand_ins)

    def submissions(self, adjustments: Adjustments) -> Iterator[Submission]:
        """The attempts that count. Work that a teammate's replaces is left out."""
        held = ((author, name, self.store.readings(author.student, name)) for author, name in self.entries)
        for author, name, readings in held if self.entries else self._unread:
            chosen = adjustments.attempts(author.student)
            submission = choose_attempt(author, readings, self.course.get(name), chosen.get(fold(name), chosen.get("")))
            if not adjustments.is_replaced(author.student, name):
                yield submission

    def _read_all(self, call: Call, say: Callable[[str], None]) -> None:
        names = {name for _, name, _ in self._unread}
        self.entries = [(author, name) for author, name in self.store.entries() if name in ("", *self.course)]
        self.hand_ins = authors_of(self.entries)
        for sheet in call.times if names else ():
            times, links = read_times(sheet, [each for each in self.entries if each[1] in names], self.people, say)
            self.store.add_links(links)
            for (student, name), time in times.items():
                if not self.store.set_time(student, name, call.path, time):
                    say(
                        f"{sheet}: the time for {student} was not used, as their work came in another download and "
                        "has a time. To change it, add that download again with this sheet, or give a `late` row."
                    )
        self.people = People(call.out / ROSTER, self.course, self.store.links())


def authors_of(entries: Sequence[Entry]) -> list[HandIn]:
    found: dict[str, HandIn] = {}
    for author, _ in entries:
        other = found.get(author.student, author)
        keys = tuple(sorted({*author.former_keys, *other.former_keys}))
        found[author.student] = replace(author if author.lms else other, former_keys=keys)
    return list(found.values())


def take_in_earlier_work(store: Store, call: Call, results: Sequence[Result]) -> None:
    """Version 0.1 kept results alone. Their work is read again if it is still where `call` found it."""
    with suppress(UsageError):
        course = load_course(call.course, call.assignment)
        with find_hand_ins(call.path, course, skip=call.out) as hand_ins:
            present_key = key_finder(hand_ins)
            graded = {(present_key(each.student), each.assignment): each.student for each in results}
            for author, assignment, readings in _read(hand_ins, course):
                if key := graded.get((author.student, assignment.name if assignment else "")):
                    store.put(replace(author, former_keys=(key, *author.former_keys)), assignment, call.path, readings)


def _read_into(
    store: Store, hand_ins: Sequence[HandIn], course: Sequence[Assignment], source: Path
) -> Iterator[tuple[HandIn, str, list[Reading]]]:
    for author, assignment, readings in _read(hand_ins, course):
        store.put(author, assignment, source, readings)
        yield author, assignment.name if assignment else "", readings


def _read(
    hand_ins: Sequence[HandIn], course: Sequence[Assignment]
) -> Iterator[tuple[HandIn, Assignment | None, list[Reading]]]:
    by_name, seen, unrecognised = {each.name: each for each in course}, set(), []
    for hand_in in hand_ins:
        for name, readings in read_attempts(hand_in, course).items():
            if name:
                seen.add(name)
                yield hand_in, by_name[name], readings
            else:
                unrecognised.append((hand_in, readings))
    only = by_name[seen.pop()] if len(seen) == 1 else None  # in a class of one assignment, it can only be that one
    for hand_in, readings in unrecognised:
        yield hand_in, only, readings
