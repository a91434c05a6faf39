"""A name or key that is spelt otherwise throughout is one mistake for the whole submission, with one fix."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from autograder.course.policy_text import SPELLING_SHARE
from autograder.grading.fixes.edited import as_fix, edited
from autograder.grading.fixes.trials import SearchOver, Start, T, ask
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.execute.cell_orders import AS_IT_STANDS
from autograder.kit.records.source import writes_function
from autograder.model import Assignment, CheckResult, Fix, Item, Submission
from autograder.sandbox.edits.candidates import Rewrite
from autograder.sandbox.edits.spellings import SPELLING, Guesses, Words

NOTE = "One name or key is spelt otherwise than in the assignment. That costs a tenth of the points that it blocks."


class Respelling:
    """The sandbox guesses at the student's words. Where it has several guesses, the items' checks decide."""

    def __init__(self, start: Start, submission: Submission, run: SubmissionRun) -> None:
        self.start, self.submission, self.run = start, submission, run
        self.items = [item for item in run.assignment.items if item.kind == "function"]

    def find(self) -> list[Rewrite]:
        self.run.child.close()
        with contextlib.suppress(SearchOver):
            guesses = self._ask(Guesses, "guess")
            names, keys = guesses.names, self._best_keys(guesses)
            for wanted, stand_ins in guesses.stand_ins.items():
                items = [item for item in self.items if item.functions[0] == wanted]
                options = (names | {name: wanted} for name in stand_ins if name not in names)
                half = sum(check.points for item in items for check in item.checks) / Decimal(2)
                names = next((each for each in options if self._loss(each, keys, items, half) < half), names)
            return self._edits(names, keys) if names or keys else []
        return []

    def _best_keys(self, guesses: Guesses) -> Words:
        if len(guesses.keys) < 2:
            return next(iter(guesses.keys), {})
        best, least = guesses.keys[0], self.run.assignment.points
        for keys in guesses.keys:
            if least and (loss := self._loss(guesses.names, keys, self.items, least)) < least:
                best, least = keys, loss
        return best

    def _loss(self, names: Words, keys: Words, items: Sequence[Item], enough: Decimal) -> Decimal:
        """What these items lose once the work is respelt. The checks stop when that is `enough`."""
        loss = Decimal(0)
        with self.start(respelt(self.run.assignment, self.submission, self._edits(names, keys))) as run:
            if run is None:
                raise SearchOver
            run.student.caught.update(self.run.student.caught)
            for check in (check for item in items for check in run.run_item(item)):
                if (loss := loss + check.max - check.earned) >= enough:
                    break
        return loss

    def _edits(self, names: Words, keys: Words) -> list[Rewrite]:
        return self._ask(list[Rewrite], "respell", names, keys)

    def _ask(self, kind: type[T], action: str, *arguments: object) -> T:
        """Of a child in which no student code has run."""
        with contextlib.closing(self.run.child.host.child(AS_IT_STANDS)) as child:
            return ask(child, kind, action, *arguments)


def respelt(assignment: Assignment, submission: Submission, edits: Sequence[Rewrite]) -> Submission:
    """An item whose function now turns up has that file."""
    new, items = edited(submission, edits), dict(submission.items)
    for item in (item for item in assignment.items if item.kind == "function"):
        for edit in edits:
            if writes_function(edit.text, item.functions[0]) and not _has(submission, item.functions[0]):
                items[item.name] = edit.top.file
    return replace(new, items=items)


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
    item = next(item for item in assignment.items if item.name == mended[0].item)
    whole = all(after[check.id].state == "passed" for check in item.checks if not check.manual)
    return replace(as_fix(item, submission, edits, [check.id for check in mended], whole), kinds=(SPELLING,))


def charged(before: CheckResult, after: CheckResult, fix: Fix) -> CheckResult:
    """A check that the spelling held back, with all but a share of those points."""
    back = (after.earned - before.earned) * (1 - SPELLING_SHARE)
    shown = before if after.state == "passed" else after
    note = f"{NOTE} {shown.note}".strip()
    return replace(shown, state="failed", earned=before.earned + back, given_back=back, note=note, place=fix.lines[0])
