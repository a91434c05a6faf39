"""The output folder: one run at a time, and nothing in it lost by accident."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from filelock import FileLock, Timeout

from autograder.errors import UsageError
from autograder.marks.people import People
from autograder.model import Assignment, Result
from autograder.reports.class_page import write_class_page
from autograder.reports.grades import write_grades
from autograder.reports.results import read_results, write_results
from autograder.reports.similar import write_similar
from autograder.reports.term import write_term
from autograder.similarity.pairs import Pair
from autograder.storage import write_atomically

STATE = ".highcard"  # the lock, the cache, the work and the last call
EARLIER_PAGES = "feedback.earlier"
CACHE = f"{STATE}/cache"
STORE = f"{STATE}/work.db"
WRITTEN = ("results.json", "grades.csv", "term.csv", "similar.csv", "similar", "index.html", "feedback", CACHE, STORE)


def lock(out: Path, say: Callable[[str], None]) -> AbstractContextManager[object]:
    try:
        (out / STATE).mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"Cannot use {out} as the output folder: {error.strerror}") from None
    file = FileLock((out / STATE / "lock").resolve(), is_singleton=True)  # so that a holder can start a run
    try:
        return file.acquire(blocking=False)
    except Timeout:
        say(f"Another run is using {out}. Waiting for it to finish.")
        return file.acquire()


def earlier_results(out: Path) -> list[Result]:
    """Raises UsageError if `results.json` is damaged, before any work is done."""
    path = out / "results.json"
    return read_results(path) if path.exists() else []


def back_up(out: Path) -> Path:
    """Keeps a copy of `results.json`, under the first free number."""
    copy = next(path for n in range(1, 10**6) if not (path := out / f"results.earlier-{n}.json").exists())
    write_atomically(copy, (out / "results.json").read_bytes())
    return copy


def write_reports(
    out: Path,
    results: Sequence[Result],
    assignments: Mapping[str, Assignment],
    run: Mapping[str, str],
    people: People,
    pairs: Sequence[Pair],
    notices: Sequence[str],
) -> None:
    write_results(out / "results.json", results, run)
    write_grades(out / "grades.csv", results)
    write_term(out / "term.csv", results, assignments, people)
    write_class_page(out, results, assignments, run, write_similar(out, pairs, assignments), notices)
    current = {result.feedback for result in results}
    for page in list(out.glob("feedback/*.html")):
        if f"feedback/{page.name}" not in current:
            (out / EARLIER_PAGES).mkdir(exist_ok=True)
            os.replace(page, out / EARLIER_PAGES / page.name)
