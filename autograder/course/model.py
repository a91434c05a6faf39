"""What an assignment is, once its rubric and source notebooks have been read."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidateAs

from autograder.runtime.source import Notebook as Notebook

PartKind = Literal["function", "game", "text"]
LoopSetting = Literal["intentional", "caught", "strict"]
Amount = Annotated[Decimal, Field(ge=0, le=10**6)]
Limit = Annotated[int, ValidateAs(Annotated[Decimal, Field(ge=1, le=10**6)], int)]  # a fraction is rounded down


@dataclass(frozen=True)
class Check:
    """One nbgrader grade cell: a test, or an answer that a person marks."""

    id: str  # the cell's grade_id
    title: str
    part: str
    points: Decimal
    source: str  # with its hidden region; for a manual check, the released template
    visible: str  # as students see it
    manual: bool = False


@dataclass(frozen=True)
class Part:
    """One item of the rubric. Several parts may share a notebook."""

    name: str
    notebook: str  # without ".ipynb"
    kind: PartKind
    functions: tuple[str, ...]  # what the student must define: ("main",) for a game, () for text
    uses: tuple[str, ...]  # earlier parts that the reference stands in for on a second try
    points: Decimal
    seconds: float  # CPU for one call, or one step between two prompts
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Deductions:
    """The rubric's `[deductions]` table."""

    style: Amount = Decimal(1)  # the most for one file
    zip: Amount = Decimal(2)
    loop_percent: Amount = Decimal(10)  # of the assignment, for each loop
    loops: LoopSetting = "intentional"
    late_per_day: Amount = Decimal(0)  # points for each day begun after the due time


@dataclass(frozen=True)
class Limits:
    """The rubric's `[limits]` table."""

    check_seconds: Limit = 30
    memory_mb: Limit = 512
    output_mb: Limit = 1
    file_mb: Limit = 50
    submission_mb: Limit = 200
    archive_depth: Limit = 3


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    course_name: str
    course: Path  # holds assignments/ and solutions/
    zip_name: str
    parts: tuple[Part, ...]
    notebooks: tuple[Notebook, ...]
    deductions: Deductions = Deductions()
    limits: Limits = Limits()
    due: datetime | None = None  # always with a zone
    timezone: tzinfo | None = None  # the course's, for times that an LMS gives without one
    race: str = ""  # the module in the assignment's folder that sets up its leaderboard, if it has one
    files: tuple[str, ...] = ()  # other files in its folder that students get

    @property
    def folder(self) -> Path:
        return self.course / "assignments" / self.name

    @property
    def helper(self) -> str:
        """The module name of the student's helper file."""
        return f"highcard_{self.name}"

    @property
    def points(self) -> Decimal:
        return sum((part.points for part in self.parts), Decimal(0))

    @property
    def checks(self) -> tuple[Check, ...]:
        return tuple(check for part in self.parts for check in part.checks)
