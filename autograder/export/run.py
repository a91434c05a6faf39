"""One run of `highcard export`."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from autograder.batch.call import last_run
from autograder.batch.output import STATE, lock
from autograder.batch.runner import Progress
from autograder.errors import UsageError
from autograder.export.columns import choose_column, known_titles, other_assignment
from autograder.export.current import current_results, read_page
from autograder.export.files import Destination
from autograder.export.fill import fill
from autograder.export.pages import named_by_id, named_for_upload
from autograder.export.report import ExportReport
from autograder.export.rows import match_rows
from autograder.export.sheets import read_lms_sheet
from autograder.model import Result
from autograder.reports.wording import display_name
from autograder.spreadsheet import fold


def export(
    sheet: Path,
    grades: Path,
    out: Path | None = None,
    assignment: str | None = None,
    column: str | None = None,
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
        results = _of_one_assignment(everything, assignment)
        name = results[0].assignment
        titles = known_titles(run.call.course if run else None, {each.assignment for each in everything} - {""})
        chosen = choose_column(sheet, layout.columns, column, name, titles)
        report.column = chosen.title
        if layout.lms == "Moodle" and (other := other_assignment(sheet.stem, name, titles)):  # its column has no name
            report.notes.append(f"The worksheet's file is named for {other}, but these marks are for {name}.")
        destination = Destination(sheet, layout, source, name, out, report)
        matches = match_rows(results, layout)
        if not matches.placed:
            example, why = matches.unplaced[0]
            raise UsageError(
                f"No row of {sheet} can take a mark ({display_name(example)}: {why}). "
                "Is it the sheet of this class and assignment?"
            )
        fill(table, layout, chosen, results, matches, report)
        finished = [each for each in results if each.status == "graded" and each.assignment]
        content = {each.student: read_page(source, each) for each in finished}
        pages, upload = (
            {file: content[result.student] for file, result in named.items()}
            for named in (named_by_id(finished, matches.placed), named_for_upload(matches.placed, report))
        )
        report.pages = len(pages)
        destination.write(table.to_bytes(), pages, upload)
    return report


def _of_one_assignment(results: list[Result], wanted: str | None) -> list[Result]:
    """Work of no known assignment comes along, so that its author is listed as unreadable, not as missing."""
    names = sorted({result.assignment for result in results} - {""})
    found = [name for name in names if wanted is None or fold(name) == fold(wanted)]
    if not names:
        raise UsageError("The results hold no graded work to export.")
    if len(found) != 1:
        raise UsageError(f"The results are for {', '.join(names)}. Name one of those with --assignment.")
    own = [result for result in results if result.assignment == found[0]]
    students = {result.student for result in own}
    return own + [result for result in results if not result.assignment and result.student not in students]
