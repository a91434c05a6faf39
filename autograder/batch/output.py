"""The output folder: one run at a time, and the files that a run writes for the class."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.batch.runner import Batch
from autograder.errors import UsageError
from autograder.gradebook.folder import RESULTS, STATE
from autograder.model import Result
from autograder.reports.class_page import write_class_page
from autograder.reports.grades import write_grades
from autograder.reports.results import read_results, write_results
from autograder.reports.similar import ListedPair, write_similar
from autograder.reports.term import write_term

EARLIER_PAGES = "feedback.earlier"


def lock(out: Path, say: Callable[[str], None]) -> AbstractContextManager[object]:
    try:
        (out / STATE).mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"Cannot use {out} as the output folder: {error.strerror}") from None
    file = FileLock((out / STATE / "lock").resolve())
    try:
        return file.acquire(blocking=False)
    except Timeout:
        say(f"Another run is using {out}. Waiting for it to finish.")
        return file.acquire()


def earlier_results(out: Path) -> list[Result]:
    """Raises UsageError if `results.json` is damaged."""
    path = out / RESULTS
    return read_results(path) if path.exists() else []


def write_reports(
    out: Path, batch: Batch, run: Mapping[str, str], pairs: Sequence[ListedPair], notices: Sequence[str]
) -> None:
    results, assignments = batch.results, batch.assignments
    write_results(out / RESULTS, [batch.lines[each.student, each.assignment] for each in results], run, notices)
    write_grades(out / "grades.csv", results)
    write_term(out / "term.csv", results, assignments, batch.roster)
    write_similar(out, pairs)
    write_class_page(out, results, assignments, run, pairs, notices)
    pages = {f"feedback/{name}" for name in (os.listdir(out / "feedback") if (out / "feedback").is_dir() else ())}
    for page in pages.difference(result.feedback for result in results):
        if page.endswith(".html"):
            (out / EARLIER_PAGES).mkdir(exist_ok=True)
            os.replace(out / page, out / EARLIER_PAGES / Path(page).name)
