"""One student's hand-in -> the attempt that counts for each assignment."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from types import MappingProxyType
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.intake.course import CourseIndex, course_index
from autograder.intake.hand_in import Attempt, HandIn
from autograder.intake.reading import read_attempt, separated
from autograder.model import Assignment, Submission
from autograder.selection.text import listed

UNDECIDED = "nothing tells which is the latest"


class Reading(NamedTuple):
    attempt: Attempt
    submission: Submission


def read_hand_in(
    hand_in: HandIn, assignments: Sequence[Assignment], attempts: Mapping[str, int] = MappingProxyType({})
) -> list[Submission]:
    """One Submission an assignment. Work that can't be read gives one with no files, and the cause in `problems`.

    The latest attempt counts, unless `attempts` maps the assignment's name (or "") to another, counted from 1.
    """
    readings = _readings(hand_in, course_index(*assignments))
    found = {reading.submission.assignment for reading in readings}
    submissions = []
    by_name = {assignment.name: assignment for assignment in assignments}
    for name in [name for name in by_name if name in found] or found:
        # An attempt that tells nothing is still an attempt: an earlier one must not take its place unseen.
        own = _in_order([reading for reading in readings if reading.submission.assignment in (name, "")])
        choice = attempts.get(name, attempts.get(""))
        if choice is not None and not 1 <= choice <= len(own):
            count = f"{len(own)} attempt{'s' * (len(own) > 1)}{f' at {name}' * bool(name)}"
            raise UsageError(f"{hand_in.student} has {count}, so attempt {choice} can't be graded.")
        number = choice or len(own)
        work = hand_in.as_author_of(own[number - 1].submission)
        problems = (*work.problems, *(() if choice else _warnings(own, by_name.get(name))))
        submissions.append(replace(work, assignment=name, attempt=number, attempts=len(own), problems=problems))
    return submissions


def _readings(hand_in: HandIn, course: CourseIndex) -> list[Reading]:
    readings, unrecognised = [], []
    for whole in hand_in.attempts:
        for attempt in separated(whole, course):
            with ExitStack() as stack:
                submissions, recognised = read_attempt(hand_in.student, attempt, course, stack)
            found = [Reading(attempt, submission) for submission in submissions]
            if attempt.origin == "collected" and not recognised and not attempt.hint:
                unrecognised += found  # most likely an assignment of the instructor's own
            else:
                readings += found
    return readings or unrecognised


def _in_order(readings: list[Reading]) -> list[Reading]:
    """Oldest first, by time, file id or download. Else what can be read comes last, and an upload after a folder.

    Copies are one attempt.
    """

    def age(reading: Reading) -> tuple[object, ...]:
        attempt, submission = reading
        time = attempt.time or datetime.min
        copy = [int(number) for number in re.findall(r"\((\d+)\)", attempt.download)]  # a browser's count
        zipped = attempt.origin == "upload" and not submission.not_zipped
        saved = max((node.modified for node in attempt.nodes), default=0) if attempt.download else 0
        guesses = copy, attempt.late, bool(submission.files), zipped, saved, _label(attempt)
        return time.replace(tzinfo=time.tzinfo or UTC), attempt.file_id, guesses

    def work(reading: Reading) -> object:
        attempt, submission = reading
        cells = [*sorted(file.cells for file in submission.files), *submission.data]
        return attempt.time, tuple(cells) or attempt.label

    distinct = {work(reading): reading for reading in sorted(readings, key=age)}
    return sorted(distinct.values(), key=age)


def _warnings(readings: list[Reading], assignment: Assignment | None) -> Iterator[str]:
    """What the instructor should know about the choice of the last attempt."""
    *earlier, (last, submission) = readings
    if not earlier:
        return
    if not all(each.attempt.time for each in readings) and not all(each.attempt.file_id for each in readings):
        labels = listed(f"{_label(each.attempt)} (attempt {number})" for number, each in enumerate(readings, 1))
        yield f"{labels} differ, and {UNDECIDED}; {_label(last)} was graded."
    on_time = [number for number, each in enumerate(earlier, 1) if not _is_late(each.attempt, assignment)]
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


def _label(attempt: Attempt) -> str:
    return f"{attempt.label} in {attempt.download}" if attempt.download else attempt.label


def _is_late(attempt: Attempt, assignment: Assignment | None) -> bool:
    if attempt.late or not (attempt.time and assignment and assignment.due):
        return attempt.late
    zone = attempt.time.tzinfo or assignment.timezone or assignment.due.tzinfo
    return attempt.time.replace(tzinfo=zone) > assignment.due
