"""What every LMS's downloads and sheets are read into."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from autograder.model import Author


class Entry(NamedTuple):
    """What the name of one file or folder in a download says."""

    author: Author
    file: str = ""  # the student's own name for it; empty for a folder of their files
    when: str = ""  # the time as it is written, which tells their uploads apart
    time: datetime | None = None
    title: str = ""  # of the assignment in the LMS
    problem: str = ""
    is_receipt: bool = False
    file_id: int = 0  # Canvas's, which rises with time
    late: bool | None = None  # None where the LMS does not say


class Column(NamedTuple):
    position: int
    title: str  # as the sheet has it
    names: tuple[str, ...]  # what else it may be called: its name alone, and its id
    maximum: str | None  # None where the sheet does not say


class Row(NamedTuple):
    """One student in a grade sheet."""

    position: int
    id: str  # the one that the LMS puts in a download's file names
    logins: tuple[str, ...]  # what a plain folder might be named after
    name: str
    groups: tuple[str, ...] = ()  # Moodle's Group cell; under translated titles, each cell that may be it
    identifier: str = ""  # Moodle's "Participant 70412", which is also the name under anonymous marking
    status: Literal["", "none", "draft"] = ""  # Moodle's, where it is anything but submitted
    extension: str = ""  # the due time that Moodle has granted, as it is written


class Layout(NamedTuple):
    lms: str
    columns: list[Column]
    rows: list[Row]
    comments: int | None = None  # the column for them
    unmarked: tuple[str, ...] = ()  # what the LMS itself writes where there is no mark yet, in lower case


class Feedback(NamedTuple):
    """One result's feedback, in both of its forms. Each is made when it is asked for."""

    page: Callable[[], bytes]
    text: Callable[[], str]


def positions(titles: Sequence[str], *names: str) -> list[int]:
    return [titles.index(name) for name in names if name in titles]
