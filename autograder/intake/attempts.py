"""One student's attempts at one assignment: their order, and the one that counts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.intake.blank import is_blank
from autograder.intake.outputs import SavedOutput
from autograder.kit.files.text import listed
from autograder.model import Assignment, Author, Submission

NO_TIME = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Attempt:
    """What one upload holds for one assignment, as plain data."""

    submission: Submission
    label: str
    download: str = ""
    file_id: int = 0
    zipped: bool = False
    saved: float = 0  # when its files were last changed, where that can tell two downloads apart
    on_time: bool = False  # by the LMS's own word
    empty: bool = False  # nothing for the assignment was in it, readable or not
    release: str = ""  # the mark of the release that its notebooks were made from
    outputs: tuple[SavedOutput, ...] = ()
    # The gradebook fills in the rest.
    stored_as: str = ""
    place: int = 0  # rises with each import
    listed_time: datetime | None = None  # from a sheet of times
    digest: str = ""
    items: str = ""  # the rubric's, when its files were picked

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

    def is_blank(self, assignment: Assignment | None) -> bool:
        """Is there nothing of the student's in it? Work that cannot be read is not blank."""
        if self.submission.files and assignment:
            return is_blank(self.submission, assignment)
        return self.empty


def choose_attempt(
    author: Author, attempts: Sequence[Attempt], assignment: Assignment | None, choice: int | None = None
) -> Attempt:
    """The latest that is not blank, unless `choice` is another's number. Its Submission is ready to grade."""
    own, name = in_order(attempts, assignment), assignment.name if assignment else ""
    if choice is not None and not 1 <= choice <= len(own):
        count = "1 attempt" if len(own) == 1 else f"{len(own)} attempts"
        raise UsageError(f"{author.student} has {count} at {name or 'it'}, so attempt {choice} can't be graded.")
    number = choice or _latest_with_work(own, assignment)
    chosen = own[number - 1]
    undecided = "" if choice else _undecided(own[:number])
    warnings = () if choice else (undecided, *_warnings(own[:number], assignment), *_blanks_after(number, own))
    submission = replace(
        chosen.submission.by(author),
        assignment=name,
        time=chosen.time,
        attempt=number,
        attempts=len(own),
        problems=(*chosen.submission.problems, *filter(None, warnings)),
        undecided=undecided,
    )
    return replace(chosen, submission=submission)


def _latest_with_work(attempts: Sequence[Attempt], assignment: Assignment | None) -> int:
    """Where all are blank, the latest that has files."""
    if len(attempts) == 1:
        return 1
    numbered = list(enumerate(attempts, 1))
    with_work = [number for number, each in numbered if not each.is_blank(assignment)]
    return max(with_work or [number for number, each in numbered if each.submission.files] or [len(attempts)])


class _Age(NamedTuple):
    """The greater is the later. An earlier field outweighs the later ones, which are more and more of a guess."""

    sure_time: datetime  # only where every attempt has one
    sure_file_id: int  # likewise
    place: int
    time: datetime
    file_id: int
    copy_numbers: list[int]  # a browser's count of its downloads
    is_late: bool
    is_readable: bool
    is_zipped: bool
    saved: float
    label: str


def in_order(attempts: Sequence[Attempt], assignment: Assignment | None) -> list[Attempt]:
    """Oldest first, by time, file id or import. Else what can be read comes last, and an upload after a folder.

    Copies are one attempt, which keeps the time that a sheet gave to any of them. It also keeps its place when it comes
    again in a later download, unless a new file id shows that the student sent it again.
    """
    timed, numbered = all(each.submission.time for each in attempts), all(each.file_id for each in attempts)

    def age(attempt: Attempt) -> _Age:
        work = attempt.submission
        time = _zoned(work.time, assignment) if work.time else NO_TIME
        return _Age(
            sure_time=time if timed else NO_TIME,
            sure_file_id=attempt.file_id if numbered else 0,
            place=attempt.place,
            time=time,
            file_id=attempt.file_id,
            copy_numbers=[int(number) for number in re.findall(r"\((\d+)\)", attempt.download)],
            is_late=work.late,
            is_readable=bool(work.files),
            is_zipped=attempt.zipped,
            saved=attempt.saved,
            label=_label(attempt),
        )

    distinct: dict[object, Attempt] = {}
    for attempt in sorted(attempts, key=age):
        same = distinct.pop(attempt.content, attempt)
        place = same.place if same.file_id == attempt.file_id else attempt.place
        distinct[attempt.content] = replace(attempt, place=place, listed_time=attempt.listed_time or same.listed_time)
    ordered = sorted(distinct.values(), key=age)
    times = {id(each): _zoned(each.time, assignment) for each in ordered if each.time}
    return sorted(ordered, key=lambda each: times[id(each)]) if len(times) == len(ordered) else ordered


def _blanks_after(number: int, attempts: Sequence[Attempt]) -> Iterator[str]:
    for later, attempt in enumerate(attempts[number:], number + 1):
        cause = " ".join(attempt.submission.problems) if attempt.empty else ""
        yield f"Attempt {later} is blank, so attempt {number} was graded. {cause}".strip()


def _undecided(attempts: Sequence[Attempt]) -> str:
    """A warning, if the last attempt came together with others that may be later."""
    last = attempts[-1]
    rivals = [each for each in attempts if each.place == last.place]
    if len(rivals) == 1 or all(each.submission.time for each in rivals) or all(each.file_id for each in rivals):
        return ""
    labels = listed(f"{_label(each)} (attempt {number})" for number, each in enumerate(attempts, 1))
    return f"{labels} differ, and nothing tells which is the latest; {_label(last)} was graded."


def _warnings(attempts: Sequence[Attempt], assignment: Assignment | None) -> Iterator[str]:
    """What the instructor should know about the choice of the last attempt."""
    *earlier, last = attempts
    if not earlier:
        return
    submission = last.submission
    on_time = [number for number, each in enumerate(earlier, 1) if not _is_late(each, assignment)]
    if on_time and _is_late(last, assignment):
        yield f"Attempt {len(attempts)} is late, and was graded in place of attempt {on_time[-1]}, which was on time."
    lacking = [[item for item in each.submission.items if item not in submission.items] for each in earlier]
    most, number = max((len(items), number) for number, items in enumerate(lacking, 1))
    if most:
        yield (
            f"Attempt {len(attempts)}, the latest, holds {len(submission.items)} items that can be read, "
            f"and attempt {number} holds {len(earlier[number - 1].submission.items)}, "
            f"including {listed(lacking[number - 1])}; attempts are never mixed."
        )


def _label(attempt: Attempt) -> str:
    return f"{attempt.label} in {attempt.download}" if attempt.download else attempt.label


def _is_late(attempt: Attempt, assignment: Assignment | None) -> bool:
    if attempt.submission.late or not (attempt.time and assignment and assignment.due):
        return attempt.submission.late
    return _zoned(attempt.time, assignment) > assignment.due


def _zoned(time: datetime, assignment: Assignment | None) -> datetime:
    course_zone = assignment and (assignment.timezone or (assignment.due.tzinfo if assignment.due else None))
    return time.replace(tzinfo=time.tzinfo or course_zone or UTC)
