"""One run of `highcard export`."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from autograder.batch.call import Run, last_run
from autograder.batch.output import STATE, STORE, lock
from autograder.batch.runner import Progress
from autograder.batch.store import open_store
from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.export.columns import choose_columns, known_titles, other_assignment
from autograder.export.current import current_results, read_page
from autograder.export.files import Destination
from autograder.export.fill import fill
from autograder.export.pages import named_by_id, named_for_upload
from autograder.export.report import ExportReport
from autograder.export.rows import match_rows
from autograder.intake.sheets import Layout, read_lms_sheet
from autograder.marks.people import links_in
from autograder.model import Result
from autograder.reports.notices import missing_times
from autograder.reports.wording import display_name


def export(
    sheet: Path,
    grades: Path,
    out: Path | None = None,
    assignment: str | Sequence[str] | None = None,
    column: str | Sequence[str] | None = None,
    say: Callable[[str], None] = print,
    progress: Progress = lambda done, total: None,
) -> ExportReport:
    """`grades` is the output folder of `autograde`, or its results.json. The copy goes there, or to `out`."""
    is_file = grades.is_file() or (grades.suffix == ".json" and not grades.exists())
    source = grades if is_file else grades / "results.json"
    table, layout = read_lms_sheet(sheet)
    report = ExportReport(layout.lms)
    with lock(source.parent, say) if (source.parent / STATE).is_dir() else nullcontext():
        run = last_run(source.parent)
        everything = current_results(source, run, report, say, progress)
        titles = known_titles(run.call.course if run else None, {each.assignment for each in everything} - {""})
        columns = choose_columns(sheet, layout, everything, _listed(assignment), _listed(column), titles, report)
        if run and _learn_people(source.parent, layout, everything, next(iter(columns))):
            everything = current_results(source, last_run(source.parent), report, say, progress)  # slip days may move
        # Each filled column has a report of its own, and a folder of its own in the ZIP of pages.
        several = len(columns) > 1
        parts = {name: ExportReport(layout.lms) if several else report for name in columns}
        pages, uploads, faults = {}, {}, []
        for name, part in parts.items():
            results, part.column = _of_one_assignment(everything, name), columns[name].title
            if layout.lms == "Moodle" and (other := other_assignment(sheet.stem, name, titles)):  # no named column
                part.notes.append(f"The worksheet's file is named for {other}, but these marks are for {name}.")
            matches = match_rows(results, layout)
            faults += [] if matches.placed else matches.unplaced[:1]
            fill(table, layout, columns[name], results, matches, part)
            part.notes += _missing_times(run, name, results)
            finished = [each for each in results if each.status == "graded" and each.assignment]
            content = {each.student: read_page(source, each) for each in finished}
            for file, result in named_by_id(finished, matches.placed).items():
                pages[f"{name}/{file}" if several else file] = content[result.student]
            if upload := named_for_upload(matches.placed, part):
                uploads[name * several] = {file: content[result.student] for file, result in upload.items()}
        if len(faults) == len(parts):
            raise UsageError(
                f"No row of {sheet} can take a mark ({display_name(faults[0][0])}: {faults[0][1]}). "
                "Is it the sheet of this class and assignment?"
            )
        report.pages, report.parts = len(pages), list(parts.values()) * several
        report.notes = list(dict.fromkeys(report.notes))
        destination = Destination(sheet, layout, source, "term" if several else next(iter(columns)), out, report)
        destination.write(table.to_bytes(), pages, uploads)
        for name, part in parts.items():
            part.upload = destination.files.upload_for(name * several) if name * several in uploads else None
    return report


def _listed(option: str | Sequence[str] | None) -> list[str]:
    return [option] if isinstance(option, str) else list(option or ())


def _of_one_assignment(results: list[Result], name: str) -> list[Result]:
    """Work of no known assignment comes along, so that its author is listed as unreadable, not as missing."""
    own = [result for result in results if result.assignment == name]
    students = {result.student for result in own}
    return own + [result for result in results if not result.assignment and result.student not in students]


def _learn_people(out: Path, layout: Layout, results: list[Result], name: str) -> bool:
    """Keeps who is behind the numbers of a Moodle worksheet. Was any of that new?"""
    if layout.lms != "Moodle" or not (out / STORE).exists() or all(each.lms != "Moodle" for each in results):
        return False
    with open_store(out) as store:
        return store.add_links(links_in(layout, [each for each in results if each.assignment == name], name))


def _missing_times(run: Run | None, name: str, results: list[Result]) -> list[str]:
    with suppress(UsageError):  # the course may be gone
        return list(missing_times(load_course(run.call.course, name)[0], results)) if run else []
    return []
