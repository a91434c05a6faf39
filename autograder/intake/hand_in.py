"""What one student handed in, before any of it is read."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from autograder.intake.nodes import Node
from autograder.model import Author


@dataclass(frozen=True, slots=True)
class Upload:
    """The files that were handed in at one time."""

    label: str  # what the instructor sees it as, in the folder or the download
    nodes: tuple[Node, ...]  # under the names that the student gave them
    # "upload": just as the student sent it. "folder": someone may have unpacked it. "collected": by nbgrader.
    origin: Literal["upload", "folder", "collected"]
    time: datetime | None = None
    late: bool | None = None  # None where the LMS does not say
    hint: str = ""  # the assignment that the instructor's folder is named for
    problems: tuple[str, ...] = ()
    file_id: int = 0  # Canvas's, of its newest file
    download: str = ""  # the archive or folder that it was in, where the path has several
    title: str = ""  # of the assignment in the LMS


@dataclass(frozen=True, slots=True)
class HandIn:
    author: Author
    uploads: tuple[Upload, ...] = ()
