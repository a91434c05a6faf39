"""The results that may leave for an LMS: brought up to date, or else shown to need no change."""

import re
from collections.abc import Callable
from pathlib import Path

from autograder.batch.call import DECISIONS, Run, input_digests, source_signature
from autograder.batch.output import EARLIER_PAGES, STATE
from autograder.batch.run import course_of, repeat
from autograder.batch.runner import Progress
from autograder.errors import UsageError
from autograder.export.report import ExportReport
from autograder.intake import HandIn, find_hand_ins, read_hand_in
from autograder.intake.hand_in import key_finder
from autograder.model import Assignment, Result
from autograder.reports.results import read_results
from autograder.reports.wording import display_name, points

PAGE_TOTAL = re.compile(rb'<p class="total"><b>([^<]*)</b>')


def current_results(
    source: Path, run: Run | None, report: ExportReport, say: Callable[[str], None], progress: Progress
) -> list[Result]:
    """`source` is a results file, and `run` the last one in its folder. Refuses rather than give a stale mark."""
    if run and not run.finished:
        raise UsageError(f"The last run did not finish, so nothing was exported. First run: {run.call.command()}")
    stored = read_results(source)
    if run is None or source.name != "results.json":
        return _unchanged(source, stored, run, [], f"nothing records which call made {source}", report)
    if run.call.course and not run.call.course.exists():
        return _unchanged(source, stored, run, [], f"the course is no longer at {run.call.course}", report)
    course = course_of(run.call)
    present_key = key_finder([])
    if run.call.add:
        if run.call.path.exists() and source_signature(run.call) != run.source:
            advice = f"If that should count, first run: {run.call.command()}"
            report.notes.append(f"{run.call.path} or its times may have changed since it was added. {advice}")
    elif not run.call.path.is_file() and not any(run.call.path.glob("[!.]*")):
        return _unchanged(source, stored, run, course, f"the submissions are no longer at {run.call.path}", report)
    else:
        with find_hand_ins(run.call.path, course, skip=run.call.out) as hand_ins:
            if lost := _missing_work(stored, hand_ins, course):
                raise UsageError(
                    f"{run.call.path} no longer holds {lost}, so nothing was exported. "
                    f"Put it back, or to go on without it, first run: {run.call.command()}"
                )
            present_key = key_finder(hand_ins)
    results = repeat(run.call, say, progress).results
    before = {(present_key(each.student), each.assignment): each for each in stored}
    after = {(each.student, each.assignment): each for each in results}
    for key, each in (before | after).items():
        if (old := _outcome(before.get(key))) != (new := _outcome(after.get(key))):
            report.changed.append(f"{display_name(each)}, {each.assignment}: was {old}, now {new}")
    return results


def read_page(source: Path, result: Result) -> bytes:
    """A later run, or one that was stopped, may have moved or rewritten the page of a stored result."""
    name = Path(result.feedback).name
    pages = [source.parent / folder / name for folder in ("feedback", EARLIER_PAGES)]
    page = next((page for page in pages if page.exists()), pages[0])
    try:
        content = page.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {page}: {error.strerror}. Run autograde again to rewrite it.") from None
    if (shown := PAGE_TOTAL.search(content)) and shown[1] != points(result.total).encode():
        raise UsageError(f"{page} and {source} give different totals, so nothing was exported. Run autograde again.")
    return content


def _outcome(result: Result | None) -> str:
    if result is None:
        return "no work"
    return points(result.total) if result.status == "graded" else result.status


def _missing_work(stored: list[Result], hand_ins: list[HandIn], course: list[Assignment]) -> str:
    """Only `autograde` may drop results: the folder could by now hold another class, or the next assignment."""
    present_key, students = key_finder(hand_ins), {each.student for each in hand_ins}
    for result in stored:
        if not result.is_credited and present_key(result.student) not in students:
            return f"the work of {display_name(result)}"
    for name in sorted({result.assignment for result in stored if result.items}):
        authors = {present_key(result.student) for result in stored if result.assignment == name}
        found = (work for each in hand_ins if each.student in authors for work in read_hand_in(each, course))
        if not any(work.assignment in (name, "") for work in found):
            return f"any work on {name}"
    return ""


def _unchanged(
    source: Path, stored: list[Result], run: Run | None, course: list[Assignment], why: str, report: ExportReport
) -> list[Result]:
    """The stored results, where the run cannot be repeated but nothing that it read has changed."""
    out = source.parent
    if run and run.digests:
        now = input_digests(out, [each for each in course if any(each.name == result.assignment for result in stored)])
        changed = [name for name, digest in now.items() if run.digests.get(name) != digest]
    else:  # version 0.1 stored no digests, so only the files' times can tell
        written = [source, out / STATE / "last-run"] if run else [source]
        graded = max(path.stat().st_mtime_ns for path in written if path.exists())
        changed = [name for name in DECISIONS if (out / name).exists() and (out / name).stat().st_mtime_ns > graded]
    if changed:
        advice = f"Run autograde again. The last call was: {run.call.command()}" if run else "Run autograde again."
        raise UsageError(f"{changed[0]} has changed since the last run, but {why}, so nothing was exported. {advice}")
    report.notes.append(f"The marks are those stored in {source}. The work was not read again, as {why}.")
    return stored
