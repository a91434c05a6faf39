"""One student's work on one assignment, as text."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from autograder.runtime.source import DataFile, SourceFile


@dataclass(frozen=True)
class Submission:
    student: str  # unique within a batch, and the same from run to run
    assignment: str  # "" when no file tells
    files: tuple[SourceFile, ...] = ()  # the parts' files and the helper files that they import; none if unreadable
    parts: Mapping[str, str] = field(default_factory=dict)  # part name -> file name; a missing part is left out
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
