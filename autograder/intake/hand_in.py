"""What one student handed in, before any of it is read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from autograder.intake.nodes import Node


@dataclass(frozen=True, slots=True)
class Attempt:
    label: str  # what the instructor sees it as, in the folder or the download
    nodes: tuple[Node, ...]  # under the names that the student gave them
    # "upload": just as the student sent it. "folder": someone may have unpacked it. "collected": by nbgrader.
    origin: Literal["upload", "folder", "collected"]
    time: datetime | None = None
    late: bool = False
    hint: str = ""  # the assignment that its folder is named for
    problems: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class HandIn:
    student: str
    name: str = ""
    lms_id: str = ""
    attempts: tuple[Attempt, ...] = ()
