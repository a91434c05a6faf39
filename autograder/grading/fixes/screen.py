"""Has the sandbox screen edits against an item's plain tests, which already run there."""

import contextlib
import functools
from collections.abc import Iterator, Mapping

from autograder.course.reference import reference_submission
from autograder.errors import UsageError
from autograder.grading.fixes.search import losses
from autograder.grading.fixes.trials import BACKSTOP_SECONDS, SearchOver, ask, rewrites
from autograder.grading.notebook_order import steps
from autograder.grading.plain_tests import PlainTests
from autograder.grading.reference_calls import ReferenceCalls
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.execute.cell_orders import AS_IT_STANDS
from autograder.kit.records.source import SourceFile
from autograder.model import Assignment, CheckResult, Item
from autograder.sandbox.edits.beam import Task
from autograder.sandbox.edits.candidates import Candidate, Rewrite
from autograder.sandbox.edits.notebook import NotebookCell

BUDGET = 900_000  # in the units of sandbox/edits/notebook.py
FEEDBACK_SECONDS = 3  # the backstop where no mark is at stake


def screen(
    run: SubmissionRun, item: Item, results: Mapping[str, CheckResult], most_edits: int, share: float
) -> list[Rewrite]:
    file = run.sources[item.name]
    passed = [test for test, result in results.items() if result.state == "passed"]
    seconds = BACKSTOP_SECONDS if item.one_slip else FEEDBACK_SECONDS
    task = Task([*losses(item, results)], passed, most_edits, BUDGET * share, seconds)
    run.child.close()
    # Where a mark is at stake, only the tests count, and nothing that the reference gave goes near the student's code.
    variations = [] if item.one_slip else _variations(run.assignment, item, run.plain, run.reference)
    with contextlib.closing(run.child.host.child(AS_IT_STANDS)) as child:
        edits = ask(child, list[Candidate], "screen", file.name, [*_cells(file, item, run.plain)], task, variations)
    return rewrites(run, AS_IT_STANDS, edits[:most_edits]) if edits else []


@functools.lru_cache(16)
def _variations(assignment: Assignment, item: Item, plain: PlainTests, reference: ReferenceCalls) -> list[str]:
    """The reference runs in a child of its own, whose files are gone before the student's starts."""
    try:
        solution = reference_submission(assignment)
        file = next(file for file in solution.files if file.name == solution.items[item.name])
        with contextlib.closing(reference.host().child(AS_IT_STANDS)) as child:
            return ask(child, list[str], "vary", file.name, [*_cells(file, item, plain)])
    except (UsageError, SearchOver):  # the course has no solution that runs
        return []


def _cells(file: SourceFile, item: Item, plain: PlainTests) -> Iterator[NotebookCell]:
    for step in steps(file, item.notebook, plain.cells[item.notebook], plain.skip_tag):
        if step.ours is None:
            yield NotebookCell(number=step.number)
        elif step.ours.id in plain.checks:
            yield NotebookCell(step.text, test=step.ours.id, points=float(plain.checks[step.ours.id].points))
        elif not step.ours.is_test:
            yield NotebookCell(step.text)
