"""A name or key that is spelt otherwise throughout is one mistake for the whole submission, with one fix."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.course.policy_text import SPELLING_SHARE
from autograder.grading.fixes.edited import as_fix, edited
from autograder.grading.fixes.trials import SearchOver, ask
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.execute.cell_orders import AS_IT_STANDS
from autograder.kit.records.source import writes_function
from autograder.model import Assignment, CheckResult, Fix, Submission
from autograder.sandbox.edits.candidates import Rewrite
from autograder.sandbox.edits.spellings import SPELLING

NOTE = "One name or key is spelt otherwise than in the assignment. That costs a tenth of the points that it blocks."


def respellings(run: SubmissionRun) -> list[Rewrite]:
    """From a child in which no student code has run."""
    run.child.close()
    with contextlib.closing(run.child.host.child(AS_IT_STANDS)) as child, contextlib.suppress(SearchOver):
        return ask(child, list[Rewrite], "respell")
    return []


def respelt(assignment: Assignment, submission: Submission, edits: Sequence[Rewrite]) -> Submission:
    """An item whose function now turns up has that file."""
    new, parts = edited(submission, edits), dict(submission.parts)
    for part in (part for part in assignment.parts if part.kind == "function"):
        for edit in edits:
            if writes_function(edit.text, part.functions[0]) and not _has(submission, part.functions[0]):
                parts[part.name] = edit.top.file
    return replace(new, parts=parts)


def _has(submission: Submission, function: str) -> bool:
    return any(writes_function(cell.text, function) for file in submission.files for cell in file.cells)


def spelling_fix(
    assignment: Assignment,
    submission: Submission,
    edits: Sequence[Rewrite],
    before: Mapping[str, CheckResult],
    after: Mapping[str, CheckResult],
) -> Fix | None:
    """Its item is the first that it mends. None if it mends nothing, or costs any check points."""
    mended = [check for check in after.values() if check.earned > before[check.id].earned]
    if not mended or any(check.earned < before[check.id].earned for check in after.values()):
        return None
    part = next(part for part in assignment.parts if part.name == mended[0].part)
    whole = all(after[check.id].state == "passed" for check in part.checks if not check.manual)
    return replace(as_fix(part, submission, edits, [check.id for check in mended], whole), kinds=(SPELLING,))


def charged(before: CheckResult, after: CheckResult, fix: Fix) -> CheckResult:
    """A check that the spelling held back, with all but a share of those points."""
    back = (after.earned - before.earned) * (1 - SPELLING_SHARE)
    shown = before if after.state == "passed" else after
    note = f"{NOTE} {shown.note}".strip()
    return replace(shown, state="failed", earned=before.earned + back, given_back=back, note=note, place=fix.lines[0])
