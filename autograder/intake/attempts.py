"""One student's hand-in -> the attempt that counts for each assignment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from types import MappingProxyType

from autograder.errors import UsageError
from autograder.intake.course import CourseIndex, course_index
from autograder.intake.hand_in import Attempt, HandIn
from autograder.intake.reading import read_attempt, separated
from autograder.model import Assignment, Submission
from autograder.selection.text import listed

UNDECIDED = "nothing tells which is the latest"


@dataclass(frozen=True)
class Reading:
    """One attempt at one assignment, as plain data."""

    submission: Submission
    label: str
    download: str = ""
    file_id: int = 0
    zipped: bool = False
    saved: float = 0  # when its files were last changed, where that can tell two downloads apart
    batch: int = 0  # rises with each download that is added to an output folder
    listed_time: datetime | None = None  # from a sheet of times
    beside: tuple[str, ...] = ()  # the other assignments that came in the same upload

    @property
    def time(self) -> datetime | None:
        return self.listed_time or self.submission.time

    @property
    def content(self) -> object:
        """The same for copies of one attempt."""
        return self.submission.time, self.files or self.label

    @property
    def files(self) -> frozenset[object]:
        return frozenset([*(file.cells for file in self.submission.files), *self.submission.data])

    def is_left_over_from(self, earlier: "Reading") -> bool:
        """Does it only repeat that attempt's files, in an upload that is for another assignment?"""
        return bool({*self.beside} - {*earlier.beside}) and self.files <= earlier.files


def read_hand_in(
    hand_in: HandIn, assignments: Sequence[Assignment], attempts: Mapping[str, int] = MappingProxyType({})
) -> list[Submission]:
    """One Submission an assignment. Work that can't be read gives one with no files, and the cause in `problems`.

    The latest attempt counts, unless `attempts` maps the assignment's name (or "") to another, counted from 1.
    """
    by_name = {assignment.name: assignment for assignment in assignments}
    return [
        choose_attempt(hand_in, readings, by_name.get(name), attempts.get(name, attempts.get("")))
        for name, readings in read_attempts(hand_in, assignments).items()
    ]


def read_attempts(hand_in: HandIn, assignments: Sequence[Assignment]) -> dict[str, list[Reading]]:
    """By assignment, or all under "" if none is recognised."""
    readings = _readings(hand_in, course_index(*assignments))
    found = {reading.submission.assignment for reading in readings}
    # An attempt that tells nothing is still an attempt: an earlier one must not take its place unseen.
    return {
        name: [reading for reading in readings if reading.submission.assignment in (name, "")]
        for name in [each.name for each in assignments if each.name in found] or found
    }


def choose_attempt(
    hand_in: HandIn, readings: list[Reading], assignment: Assignment | None, choice: int | None
) -> Submission:
    own, name = in_order(readings, assignment), assignment.name if assignment else ""
    if choice is not None and not 1 <= choice <= len(own):
        count = f"{len(own)} attempt{'s' * (len(own) > 1)}{f' at {name}' * bool(name)}"
        raise UsageError(f"{hand_in.student} has {count}, so attempt {choice} can't be graded.")
    number = choice or len(own)
    work = replace(hand_in.as_author_of(own[number - 1].submission), time=own[number - 1].time)
    problems = (*work.problems, *(() if choice else _warnings(own, assignment)))
    return replace(work, assignment=name, attempt=number, attempts=len(own), problems=problems)


def _readings(hand_in: HandIn, course: CourseIndex) -> list[Reading]:
    readings, unrecognised = [], []
    for whole in hand_in.attempts:
        for attempt in separated(whole, course):
            with ExitStack() as stack:
                submissions, recognised = read_attempt(hand_in.student, attempt, course, stack)
            found = [_reading(attempt, submission, submissions) for submission in submissions]
            if attempt.origin == "collected" and not recognised and not attempt.hint:
                unrecognised += found  # most likely an assignment of the instructor's own
            else:
                readings += found
    return readings or unrecognised


def _reading(attempt: Attempt, submission: Submission, together: Sequence[Submission]) -> Reading:
    zipped = attempt.origin == "upload" and not submission.not_zipped
    saved = max((node.modified for node in attempt.nodes), default=0) if attempt.download else 0
    beside = tuple(each.assignment for each in together if each is not submission)
    return Reading(submission, attempt.label, attempt.download, attempt.file_id, zipped, saved, beside=beside)


def in_order(readings: list[Reading], assignment: Assignment | None) -> list[Reading]:
    """Oldest first, by time, file id or download. Else what can be read comes last, and an upload after a folder.

    Copies are one attempt, which keeps the time that a sheet gave to any of them. It also keeps its place when it comes
    again in a later download, unless a new file id shows that the student sent it again.
    """
    timed, numbered = all(each.submission.time for each in readings), all(each.file_id for each in readings)

    def age(reading: Reading) -> tuple[object, ...]:
        work = reading.submission
        time = _zoned(work.time, assignment) if work.time else datetime.min.replace(tzinfo=UTC)
        copy = [int(number) for number in re.findall(r"\((\d+)\)", reading.download)]  # a browser's count
        guesses = copy, work.late, bool(work.files), reading.zipped, reading.saved, _label(reading)
        return timed and time, numbered and reading.file_id, reading.batch, time, reading.file_id, guesses

    distinct: dict[object, Reading] = {}
    for reading in sorted(readings, key=age):
        if any(map(reading.is_left_over_from, distinct.values())):
            continue
        same = distinct.pop(reading.content, reading)
        batch = same.batch if same.file_id == reading.file_id else reading.batch
        distinct[reading.content] = replace(reading, batch=batch, listed_time=reading.listed_time or same.listed_time)
    ordered = sorted(distinct.values(), key=age)
    times = {id(each): _zoned(each.time, assignment) for each in ordered if each.time}
    return sorted(ordered, key=lambda each: times[id(each)]) if len(times) == len(ordered) else ordered


def _warnings(readings: list[Reading], assignment: Assignment | None) -> Iterator[str]:
    """What the instructor should know about the choice of the last attempt."""
    *earlier, last = readings
    if not earlier:
        return
    submission, rivals = last.submission, [each for each in readings if each.batch == last.batch]
    if rivals[1:] and not all(each.submission.time for each in rivals) and not all(each.file_id for each in rivals):
        labels = listed(f"{_label(each)} (attempt {number})" for number, each in enumerate(readings, 1))
        yield f"{labels} differ, and {UNDECIDED}; {_label(last)} was graded."
    on_time = [number for number, each in enumerate(earlier, 1) if not _is_late(each, assignment)]
    if on_time and _is_late(last, assignment):
        yield f"Attempt {len(readings)} is late, and was graded in place of attempt {on_time[-1]}, which was on time."
    lacking = [[part for part in each.submission.parts if part not in submission.parts] for each in earlier]
    most, number = max((len(parts), number) for number, parts in enumerate(lacking, 1))
    if most:
        yield (
            f"Attempt {len(readings)}, the latest, holds {len(submission.parts)} parts that can be read, "
            f"and attempt {number} holds {len(earlier[number - 1].submission.parts)}, "
            f"including {listed(lacking[number - 1])}; attempts are never mixed."
        )


def _label(reading: Reading) -> str:
    return f"{reading.label} in {reading.download}" if reading.download else reading.label


def _is_late(reading: Reading, assignment: Assignment | None) -> bool:
    if reading.submission.late or not (reading.time and assignment and assignment.due):
        return reading.submission.late
    return _zoned(reading.time, assignment) > assignment.due


def _zoned(time: datetime, assignment: Assignment | None) -> datetime:
    course_zone = assignment and (assignment.timezone or (assignment.due.tzinfo if assignment.due else None))
    return time.replace(tzinfo=time.tzinfo or course_zone or UTC)
