"""How an attempt is known when it comes again."""

import hashlib
import json
from dataclasses import replace

from autograder.intake.attempts import Attempt
from autograder.model import Assignment


def rubric_items(assignment: Assignment | None) -> str:
    """What decides which of an upload's files are picked."""
    return json.dumps(sorted((item.name, item.functions) for item in assignment.items) if assignment else [])


def with_digest(attempt: Attempt, items: str) -> Attempt:
    work = attempt.submission
    facts = attempt.file_id, str(work.time), work.late, bool(work.not_zipped), _texts(attempt)
    return replace(attempt, digest=hashlib.sha256(json.dumps(facts).encode()).hexdigest(), items=items)


def is_read_again(new: Attempt, old: Attempt) -> bool:
    """Under a rubric with other items, the same upload gives more files, or fewer."""
    if new.items == old.items or (new.file_id, new.submission.time) != (old.file_id, old.submission.time):
        return False
    if not (new.submission.files and old.submission.files):
        return new.label == old.label and not old.submission.files
    ours, theirs = set(_texts(new)), set(_texts(old))
    return ours <= theirs or theirs <= ours


def _texts(attempt: Attempt) -> list[str]:
    work = attempt.submission
    cells = [cell.text for file in work.files for cell in file.cells]
    data = [hashlib.sha256(file.content).hexdigest() for file in work.data]
    return [*cells, *data] or [attempt.label, *work.problems]
