"""Tells a template that nobody has worked on."""

import re
from functools import lru_cache

from autograder.kit.records.plan import HEADER_FIELDS
from autograder.model import Assignment, Submission

HEADER = tuple(f"{field}:" for field in HEADER_FIELDS)
PLACEHOLDER = re.compile(r"pass|\.\.\.")
PLACEHOLDER_OR_TRIAL = re.compile(r"pass|\.\.\.|\w+\(.*\)")  # where functions are asked for, a call alone is none


def is_blank(submission: Submission, assignment: Assignment) -> bool:
    """Has it no line of the student's own? A filled header is no work, nor are comments, `pass` and saved output."""
    released, answer_ids = _released(assignment)
    idle = PLACEHOLDER_OR_TRIAL if all(p.functions or p.kind == "text" for p in assignment.items) else PLACEHOLDER
    for file in submission.files:
        answers = {number for number, cell_id in file.ids if cell_id in answer_ids}
        for cell in file.cells:
            if cell.kind != "code" and answers and cell.number not in answers:
                continue  # a lesson, which may have been mended since the release
            own = (line for line in map(str.strip, cell.text.splitlines()) if line and line not in released)
            if any(not line.startswith(("#", *HEADER)) and not idle.fullmatch(line) for line in own):
                return False
    return True


@lru_cache(maxsize=16)
def _released(assignment: Assignment) -> tuple[frozenset[str], frozenset[str]]:
    """The release's lines, and the ids of its answer cells."""
    lines = (line.strip() for book in assignment.notebooks for cell in book.cells for line in cell.text.splitlines())
    return frozenset(lines), frozenset(cell_id for book in assignment.notebooks for cell_id in book.answer_ids)
