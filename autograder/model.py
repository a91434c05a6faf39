"""The records that pass between packages: Assignment + Submission -> Findings -> Result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, ValidateAs

from autograder.kit.records.plan import helper_name
from autograder.kit.records.source import DataFile, Notebook, Place, SourceFile
from autograder.notes import Note, StoredNote

RubricKind = Literal["function", "script", "game", "text"]
ItemKind = RubricKind | Literal["notebook"]  # the last is a notebook's plain cells, graded as nbgrader does
LoopSetting = Literal["intentional", "caught", "strict"]
UnreachedSetting = Literal["open", "zero"]
Amount = Annotated[Decimal, Field(ge=0, le=10**6)]
Limit = Annotated[int, ValidateAs(Annotated[Decimal, Field(ge=1, le=10**6)], int)]  # a fraction is rounded down
StoredPlace = Annotated[Place, PlainSerializer(Place._asdict)]  # an object in JSON, not a list
# "open" waits for a person's mark. "error" is a fault of ours, so its points stay open too.
CheckState = Literal["passed", "failed", "open", "error"]
Status = Literal["graded", "pending", "unreadable"]


@dataclass(frozen=True)
class Check:
    """One nbgrader grade cell: a test, or an answer that a person marks."""

    id: str  # the cell's grade_id
    title: str
    item: str
    points: Decimal
    source: str  # with its hidden region; for a manual check, the released template
    visible: str  # as students see it
    manual: bool = False


@dataclass(frozen=True)
class Item:
    """One item of the rubric. Several items may share a notebook."""

    name: str
    notebook: str  # without ".ipynb"
    kind: ItemKind
    functions: tuple[str, ...]  # what the student must define: ("main",) for a game, () for text
    uses: tuple[str, ...]  # earlier items that the reference replaces on a second try
    points: Decimal
    seconds: float  # CPU for one call, or one step between two prompts
    checks: tuple[Check, ...]
    one_slip: Decimal | None = None  # the most that one small slip may cost, in per cent of the points
    forbid: tuple[str, ...] = ()  # built-ins, methods and modules that the answer may not use
    methods: tuple[str, ...] = ()  # as "Account.deposit", if it is about only these of its class
    answers: tuple[str, ...] = ()  # the grade_ids of its answer cells, where the notebook shows which those are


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
class NbgraderSettings:
    """What we follow of a course's nbgrader config, with nbgrader's defaults. Paths start at the course's folder."""

    course_id: str = ""
    root: str = ""
    structure: str = "{nbgrader_step}/{student_id}/{assignment_id}"
    source_directory: str = "source"
    submitted_directory: str = "submitted"
    ignore: tuple[str, ...] = (".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback")
    exclude_overwriting: tuple[tuple[str, tuple[str, ...]], ...] = ()  # an assignment, and the students' own files
    header: str = ""
    footer: str = ""
    timeout: Limit = 30
    skip_tag: str = "skip-execution"
    ignored_stderr: str = ""
    # What opens and closes each kind of region, and what takes a solution's place.
    solution: tuple[str, str] = ("BEGIN SOLUTION", "END SOLUTION")
    hidden_tests: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    mark_scheme: tuple[str, str] = ("BEGIN MARK SCHEME", "END MARK SCHEME")
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"
    autotest_file: str = "autotests.yml"
    autotest_word: str = "AUTOTEST"
    hashed_word: str = "HASHED"
    passed_over: tuple[str, ...] = ()  # the settings that could change a mark under nbgrader, and do not here


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    course_name: str
    course: Path
    folder: Path  # holds its source notebooks
    zip_name: str
    items: tuple[Item, ...]
    notebooks: tuple[Notebook, ...]
    deductions: Deductions = Deductions()
    limits: Limits = Limits()
    due: datetime | None = None  # always with a zone
    timezone: tzinfo | None = None  # the course's, for times that an LMS gives without one
    race: str = ""  # the module in the assignment's folder that sets up its leaderboard, if it has one
    files: tuple[str, ...] = ()  # its data files, which students get too
    hidden_files: tuple[tuple[str, str], ...] = ()  # those that they don't: each one's path here, and beside the code
    unreached: UnreachedSetting = "open"  # what becomes of a check that the player cannot get to
    slip_days: int = 0  # the course's free late days, for each student and the whole term
    rules: tuple[tuple[str, object], ...] = ()  # the rubric's `[rules]`; pairs, since an Assignment is hashed
    nbgrader: NbgraderSettings = NbgraderSettings()
    has_hidden_tests: bool = True  # False for a copy whose test cells are as students have them

    @property
    def helper(self) -> str:
        """The module name of the student's helper file."""
        return helper_name(self.name)

    @property
    def has_notebook_items(self) -> bool:
        """Is any of it graded as nbgrader would grade it?"""
        return any(item.kind == "notebook" for item in self.items)

    @property
    def points(self) -> Decimal:
        return sum((item.points for item in self.items), Decimal(0))

    @property
    def checks(self) -> tuple[Check, ...]:
        return tuple(check for item in self.items for check in item.checks)


@dataclass(frozen=True)
class Author:
    """Whoever handed work in, as a download names them: a student, or a team."""

    student: str  # the key in our reports
    name: str = ""
    lms_id: str = ""
    lms: str = ""  # whose download it came in
    lms_file: str = ""  # their newest entry in that download, which a feedback upload is named after
    former_keys: tuple[str, ...] = ()  # what stored marks and adjustments may call them

    def also_known_as(self, others: Iterable["Author"]) -> "Author":
        """With the keys of those who are the same author, and a name if this one has none."""
        name, keys = self.name, set(self.former_keys)
        for other in others:
            name = name or other.name
            keys |= {other.student, *other.former_keys}
        return replace(self, name=name, former_keys=tuple(sorted(keys - {self.student})))


@dataclass(frozen=True)
class Submission:
    """One student's work on one assignment, as text."""

    student: str  # unique within a batch, and the same from run to run
    assignment: str  # "" when no file tells
    files: tuple[SourceFile, ...] = ()  # the items' files and the helper files that they import; none if unreadable
    # Item name -> file name; a missing item is left out. Stored work has it under the alias.
    items: Annotated[Mapping[str, str], Field(alias="parts")] = field(default_factory=dict)
    name: str = ""  # the person's name, where the LMS gives it
    lms_id: str = ""
    lms: str = ""  # whose download it came in
    lms_file: str = ""  # the student's newest entry in that download
    attempt: int = 1  # which attempt this is, oldest first
    attempts: int = 1
    time: datetime | None = None  # naive where the LMS gives no zone
    late: bool = False  # the LMS's own mark
    not_zipped: str = ""  # what came instead, when it is known not to have been one ZIP
    repairs: tuple[str, ...] = ()  # what was mended, for the student and the instructor
    problems: tuple[str, ...] = ()  # what could not be, each with its file and cause
    data: tuple[DataFile, ...] = ()  # the other files that the code names
    undecided: str = ""  # the one of `problems` which says that another attempt may be the latest

    def by(self, author: Author) -> "Submission":
        return replace(
            self,
            student=author.student,
            name=author.name,
            lms_id=author.lms_id,
            lms=author.lms,
            lms_file=author.lms_file,
        )


@dataclass(frozen=True)
class CriterionScore:
    text: str  # Markdown
    earned: Decimal
    max: Decimal


@dataclass(frozen=True)
class CheckResult:
    id: str
    title: str
    item: Annotated[str, Field(alias="part")]  # its key in results.json
    state: CheckState
    earned: Decimal
    max: Decimal
    lines: tuple[tuple[str, str], ...] = ()  # label and text: ("You called", "..."), ("Hint", "..."); may span lines
    place: StoredPlace | None = None  # the student's own line, for a crash or a loop
    note: str = ""  # such as that the reference took an earlier item's place
    comment: str = ""  # from the person who marked it
    given_back: Decimal = Decimal(0)  # how much of `earned` is there because one slip costs once
    criteria: tuple[CriterionScore, ...] = ()  # how a person's score is made up
    symptom: str = ""  # what is wrong, where that shows whatever the check is about: "returns None"

    @property
    def is_open(self) -> bool:
        """Do its points wait for a person?"""
        return self.state in ("open", "error")

    @property
    def broke(self) -> bool:
        """Was it a bug of ours? Any other error names what the grader lacks."""
        return self.state == "error" and not self.lines


@dataclass(frozen=True)
class Fix:
    """A few small edits that mend some of an item's checks."""

    item: str
    whole: bool  # it mends all of the item's failed checks
    lines: tuple[StoredPlace, ...]  # for the student to look at
    diff: str  # a unified diff, for the instructor alone
    checks: tuple[str, ...]  # the ids of those that it mends
    kinds: tuple[str, ...]  # of mistake, one for each edit, in words for the student: "a wrong operator"

    def changed(self, sign: Literal["-", "+"]) -> str:
        """The code that it takes out, or puts in."""
        lines = (line for line in self.diff.split("\n") if line.startswith(sign) and not line.startswith(sign * 3))
        return "\n".join(line[1:].strip() for line in lines)


@dataclass(frozen=True)
class Deduction:
    kind: str  # style, zip, loop or late
    points: Decimal
    where: str
    reason: str
    places: tuple[StoredPlace, ...] = ()
    waived: str = ""  # the instructor's reason; `points` is then 0


@dataclass(frozen=True)
class Findings:
    """All that comes of running a submission. It depends on the files alone, so it can be cached."""

    checks: tuple[CheckResult, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    review: tuple[str, ...] = ()
    unreadable: str = ""  # why no check could be run
    speed: float | None = None
    fixes: tuple[Fix, ...] = ()


@dataclass(frozen=True)
class Mark:
    """What counts of the marks that people gave on one check."""

    score: Decimal | None = None
    comment: str = ""
    extra: Decimal = Decimal(0)  # extra credit
    criteria: tuple[CriterionScore, ...] = ()
    doubts: tuple[str, ...] = ()  # why marks that were given do not count


@dataclass(frozen=True)
class Change:
    """An instructor's adjustment, as the student sees it."""

    action: str
    points: Decimal  # added to the total; 0 for an action that works some other way
    reason: str


@dataclass(frozen=True)
class ItemScore:
    earned: Decimal
    max: Decimal


@dataclass(frozen=True)
class SlipDays:
    """A student's free late days, as they stand after one assignment."""

    used: int  # on this assignment
    left: int
    allowed: int  # for the term


@dataclass(frozen=True)
class Result:
    student: str
    assignment: str
    status: Status
    total: Decimal | None  # None when unreadable
    max: Decimal
    open: Decimal  # points that a person has yet to give
    items: Mapping[str, ItemScore]
    checks: tuple[CheckResult, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    adjustments: tuple[Change, ...] = ()
    repairs: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    review: tuple[StoredNote, ...] = ()  # for the instructor alone
    name: str = ""
    lms_id: str = ""
    time: datetime | None = None
    late: bool = False
    feedback: str = ""  # the page's path within the output folder
    speed: float | None = None  # leaderboard time as a multiple of the reference's
    lms: str = ""  # whose download the work came in
    lms_file: str = ""  # the student's newest entry in that download
    slip_days: SlipDays | None = None  # None where the course gives none
    section: str = ""  # from the roster
    fixes: tuple[Fix, ...] = ()

    @property
    def is_credited(self) -> bool:
        """Is this a teammate's work, credited by an adjustment?"""
        return any(change.action == "teammate" for change in self.adjustments)

    def noted(self, *notes: Note) -> "Result":
        """With these added to its review."""
        return replace(self, review=(*self.review, *notes))
