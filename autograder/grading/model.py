"""What grading finds, and the marks that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from autograder.runtime.source import Place

# "open" waits for a person's mark. "error" is a fault of ours, so its points stay open too.
CheckState = Literal["passed", "failed", "open", "error"]
Status = Literal["graded", "pending", "unreadable"]


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    part: str
    state: CheckState
    earned: Decimal
    max: Decimal
    lines: tuple[tuple[str, str], ...] = ()  # label and text: ("You called", "..."), ("Hint", "..."); may span lines
    place: Place | None = None  # the student's own line, for a crash or a loop
    note: str = ""  # such as that the reference stood in for an earlier part
    comment: str = ""  # from the person who marked it


@dataclass(frozen=True)
class Deduction:
    kind: str  # style, zip, loop or late
    points: Decimal
    where: str
    reason: str
    places: tuple[Place, ...] = ()
    waived: str = ""  # the instructor's reason; `points` is then 0


@dataclass(frozen=True)
class Findings:
    """All that comes of running a submission. It depends on the files alone, so it can be cached."""

    checks: tuple[CheckResult, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    review: tuple[str, ...] = ()
    unreadable: str = ""  # why no check could be run
    speed: float | None = None


@dataclass(frozen=True)
class Mark:
    """A person's mark or comment on one check."""

    score: Decimal | None = None
    comment: str = ""
    extra: Decimal = Decimal(0)  # nbgrader's extra credit
    stale: bool = False  # the student's answer has changed since


@dataclass(frozen=True)
class Change:
    """An instructor's adjustment, as the student sees it."""

    action: str
    points: Decimal  # added to the total; 0 for an action that works some other way
    reason: str


@dataclass(frozen=True)
class Item:
    earned: Decimal
    max: Decimal


@dataclass(frozen=True)
class Result:
    student: str
    assignment: str
    status: Status
    total: Decimal | None  # None when unreadable
    max: Decimal
    open: Decimal  # points that a person has yet to give
    items: Mapping[str, Item]
    checks: tuple[CheckResult, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    adjustments: tuple[Change, ...] = ()
    repairs: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    review: tuple[str, ...] = ()  # for the instructor alone
    name: str = ""
    lms_id: str = ""
    time: datetime | None = None
    late: bool = False
    feedback: str = ""  # the page's path within the output folder
    speed: float | None = None  # leaderboard time as a multiple of the reference's
    lms: str = ""  # whose download the work came in
    lms_file: str = ""  # the student's newest entry in that download

    @property
    def is_credited(self) -> bool:
        """Is this a teammate's work, credited by an adjustment?"""
        return any(change.action == "teammate" for change in self.adjustments)
