"""One run of `highcard export`."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from autograder.batch.run import Call, Run, no_progress, open_run
from autograder.batch.runner import Batch, Progress
from autograder.course.titles import known_titles
from autograder.errors import UsageError
from autograder.export.columns import choose_columns
from autograder.export.files import Destination
from autograder.export.fill import fill
from autograder.export.pages import named_by_id, named_for_upload
from autograder.export.report import ExportReport
from autograder.export.rows import match_rows
from autograder.export.written import WrittenCells
from autograder.gradebook.deadlines import in_course_zone
from autograder.gradebook.folder import RESULTS
from autograder.gradebook.roster import Roster
from autograder.gradebook.term import roster_of
from autograder.gradebook.time_sheets import check_extensions, worksheet_times
from autograder.gradebook.worksheets import keep_worksheet
from autograder.kit.files.text import listed
from autograder.lms.records import Column, Feedback, Layout
from autograder.lms.sheets import read_lms_sheet
from autograder.model import Result
from autograder.reports.feedback import feedback_text
from autograder.reports.notices import missing_times
from autograder.reports.wording import display_name
from autograder.spreadsheet import Sheet
from autograder.storage import Content
from autograder.workbook import is_workbook


def export(
    sheet: Path,
    grades: Path,
    out: Path | None = None,
    assignments: Sequence[str] = (),
    columns: Sequence[str] = (),
    overwrite: bool = False,
    course: Path | None = None,
    say: Callable[[str], None] = print,
    progress: Progress = no_progress,
) -> ExportReport:
    """`grades` is the output folder of `autograde`, or its results.json. The copy goes there, or to `out`."""
    if grades.is_file() and grades.name != RESULTS:
        raise UsageError(f"--grades takes an output folder, as marks are brought up to date first. {grades} is a file.")
    grades = grades.parent if grades.name == RESULTS else grades
    table, layout = read_lms_sheet(sheet)
    if is_workbook(sheet.read_bytes()):
        raise UsageError(f"{sheet} is a workbook, and {layout.lms} takes text. Save the sheet as CSV.")
    report = ExportReport(layout.lms)
    with open_run(Call(out=grades, course=course), say) as run:
        roster = roster_of(run.store, run.course)
        titles = known_titles(run.course.values(), roster.assignments)
        chosen = choose_columns(sheet, layout, roster, assignments, columns, titles, report)
        for name in sorted(chosen.keys() & run.drafts.keys()):  # its marks cannot be brought up to date
            del chosen[name]
            if assignments or not chosen:
                raise UsageError(run.drafts[name].error)
            report.notes.append(f"The column for {name} was not filled, since that assignment cannot be read.")
        if layout.lms == "Moodle":
            _learn_from(sheet, layout, run, roster, next(iter(chosen)))
        batch = run.update(progress)
        # Each filled column has a report of its own, and a folder of its own in the ZIP of pages.
        several = len(chosen) > 1
        parts = {name: ExportReport(layout.lms) if several else report for name in chosen}
        filled = {}
        for name, column in chosen.items():
            written = WrittenCells(table, layout, column, run.store.cells(name), overwrite)
            filled[name] = FilledColumn(grades, batch, name, table, layout, column, written, parts[name])
        if layout.lms == "Moodle":
            report.notes += _time_notes(sheet, table, layout, batch, *filled.values())
        if not any(each.matches.placed for each in filled.values()):
            result, why = next(fault for each in filled.values() for fault in each.matches.unplaced)
            raise UsageError(
                f"No row of {sheet} can take a mark ({display_name(result)}: {why}). "
                "Is it the sheet of this class and assignment?"
            )
        pages = {
            f"{name}/{file}" if several else file: page for name in filled for file, page in filled[name].pages.items()
        }
        uploads = {name if several else "": each.upload for name, each in filled.items() if each.upload}
        report.pages, report.parts = len(pages), list(parts.values()) if several else []
        report.notes = list(dict.fromkeys(report.notes))
        destination = Destination(sheet, layout, grades / RESULTS, "term" if several else min(chosen), out, report)
        destination.write(table.to_bytes(), pages, uploads)
        with run.store.transaction():
            for name, each in filled.items():
                run.store.add_cells(name, each.written.new)
                parts[name].upload = destination.files.upload_for(name if several else "") if each.upload else None
    return report


class FilledColumn:
    """One assignment's marks, put in the sheet, with the feedback that goes with them."""

    def __init__(
        self,
        grades: Path,
        batch: Batch,
        name: str,
        table: Sheet,
        layout: Layout,
        column: Column,
        written: WrittenCells,
        report: ExportReport,
    ) -> None:
        results, assignment = _of_one_assignment(batch.results, name), batch.assignments.get(name)
        if not results:
            raise UsageError(f"The course has no assignment {name}, and {grades / RESULTS} holds no results for it.")
        report.column, self.written = column.title, written
        self.matches = match_rows(results, layout, batch.roster, name)
        filled = fill(table, layout, column, results, self.matches, written, report)
        if assignment:
            report.notes += missing_times(assignment, results, batch.on_time)
        # Where a person's mark stands, our page would give the student another.
        overruled = {each.student for _, each in self.matches.placed} - {each.student for _, each in filled}
        finished = [each for each in results if each.status == "graded" and each.assignment]
        finished = [each for each in finished if each.student not in overruled]
        title = assignment.title if assignment else name
        feedback = {
            each.student: Feedback(_page(grades, each), partial(feedback_text, each, title)) for each in finished
        }
        self.pages = {file: feedback[each.student].page for file, each in named_by_id(finished, filled).items()}
        self.upload = named_for_upload(filled, feedback, self.matches.has_teams, report)


def _of_one_assignment(results: list[Result], name: str) -> list[Result]:
    """Work of no known assignment comes along, so that its author is listed as unreadable, not as missing."""
    own = [result for result in results if result.assignment == name]
    students = {result.student for result in own}
    return own + [result for result in results if not result.assignment and result.student not in students]


def _page(grades: Path, result: Result) -> Content:
    path = grades / "feedback" / Path(result.feedback).name
    if not path.is_file():
        raise UsageError(f"{path} is missing, and its result cannot be made again. Import its download again.")
    return path.read_bytes


def _time_notes(sheet: Path, table: Sheet, layout: Layout, batch: Batch, column: FilledColumn) -> Iterator[str]:
    """The worksheet's times may be those of work that we have not seen, so they are only compared."""
    try:
        times = worksheet_times(sheet, table, layout)
    except UsageError:
        return
    late = []
    for row, result in column.matches.placed:
        if row.position in times and (assignment := batch.assignments.get(result.assignment)):
            shown = in_course_zone(times[row.position].time, assignment)
            if result.time and shown.timestamp() > result.time.timestamp():
                yield f"{row.name}: Moodle has work of {shown:%Y-%m-%d %H:%M}, later than what was graded."
            elif not result.time and assignment.deductions.late_per_day and assignment.due and shown > assignment.due:
                late.append(row.name)
    if late:
        yield f"This worksheet shows {listed(late)} as late. To count that, run: autograde --times {sheet}"


def _learn_from(sheet: Path, layout: Layout, run: Run, roster: Roster, assignment: str) -> None:
    """A worksheet says who is behind its numbers, and who has an extension. Either can move a total."""
    if any(found.sure for found in roster.rows_in(layout, assignment).values()):
        check_extensions(sheet, layout)
        with run.store.transaction():
            keep_worksheet(run.store, run.store.first_imports()[assignment], assignment, layout)
