"""What one student handed in, before any of it is read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from autograder.intake.nodes import Node
from autograder.model import Result, Submission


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
    file_id: int = 0  # Canvas's, of its newest file
    download: str = ""  # the archive or folder that it was in, where the batch has several


@dataclass(frozen=True, slots=True)
class HandIn:
    student: str
    name: str = ""
    lms_id: str = ""
    attempts: tuple[Attempt, ...] = ()
    lms: str = ""  # whose download it came in
    lms_file: str = ""  # its newest entry in that download, which a feedback upload is named after
    former_keys: tuple[str, ...] = ()  # what version 0.1 called this student, where it misread the name

    def may_have_been(self, key: str) -> bool:
        """For a key with this id. Moodle gives a number to others too, so there, part of the name must stay."""
        return self.lms != "Moodle" or bool({*self.student.split("-")[:-1]} & {*key.split("-")[:-1]})

    def as_author_of(self, work: Submission) -> Submission:
        return replace(
            work, student=self.student, name=self.name, lms_id=self.lms_id, lms=self.lms, lms_file=self.lms_file
        )


Author = HandIn | Submission | Result  # each has a student's key, name, LMS and id there
Entry = tuple[HandIn, str]  # someone's work on the assignment of that name


def key_finder(hand_ins: Sequence[HandIn]) -> Callable[[str], str]:
    """Gives today's key for a student's key that was stored earlier. In `kimada-48213`, only the id is lasting."""
    known = {key: each.student for each in hand_ins for key in each.former_keys}
    known |= {each.student: each.student for each in hand_ins}
    by_id: dict[str, list[HandIn]] = {}
    for each in hand_ins:
        if each.lms_id.isdigit() and each.student.endswith(f"-{each.lms_id}"):
            by_id.setdefault(each.lms_id, []).append(each)

    def find(key: str) -> str:
        same_id = by_id.get(key.rpartition("-")[2], []) if "-" in key else []
        fitting = [each.student for each in same_id if each.may_have_been(key)]
        return known.get(key) or (fitting[0] if len(fitting) == 1 else key)

    return find
