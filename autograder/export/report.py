"""What an export did, and whom it left out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.reports.terminal import say
from autograder.reports.wording import count

if TYPE_CHECKING:
    from rich.console import Console

UPLOAD_PAGES = {"Canvas": "Re-Upload Submissions", "Moodle": "Upload multiple feedback files in a zip"}
NOT_UPLOADED = {
    "Canvas": "it needs a ZIP, notebook or text file of theirs from Canvas, to be named after",
    "Moodle": "in a team assignment, Moodle takes feedback only for a numbered group",
}


@dataclass
class ExportReport:
    lms: str = ""
    column: str = ""
    sheet: Path = Path()  # the filled copy
    feedback: Path = Path()  # the ZIP of pages
    upload: Path | None = None  # the ZIP of pages that the LMS takes
    filled: int = 0
    pages: int = 0
    left: list[str] = field(default_factory=list)  # cells that hold what a person put there
    unmatched: list[str] = field(default_factory=list)  # graded, but with no one row in the sheet
    missing: list[str] = field(default_factory=list)  # in the sheet, but with no result
    pending: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)
    not_uploaded: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # marks that are in doubt, or were scaled, capped or replaced
    kept: list[str] = field(default_factory=list)  # files that were in the way
    parts: list["ExportReport"] = field(default_factory=list)  # one for each column, if several were filled


def print_export(console: "Console", report: ExportReport) -> None:
    for part in report.parts or [report]:
        say(console, f'Filled {count(part.filled, "mark")} into the {part.lms} column "{part.column}".', "bold")
        _print_lists(console, part)
    if report.parts:
        _print_lists(console, report)
    for line in report.kept:
        say(console, line)
    say(console, f"Sheet to upload: {report.sheet}")
    say(console, f"{count(report.pages, 'feedback page')}: {report.feedback}")
    for part in (part for part in report.parts or [report] if part.upload):
        say(console, f'For {part.lms}\'s "{UPLOAD_PAGES[part.lms]}": {part.upload}')


def _print_lists(console: "Console", report: ExportReport) -> None:
    lists = {
        "Kept (not as we last wrote them; left with no page, unless you add --overwrite)": report.left,
        "Unmatched (graded, but not placed in the sheet)": report.unmatched,
        "Missing (in the sheet, but no work was graded; left as it was)": report.missing,
        "Pending (marks are still to be given; left as it was, with no page)": report.pending,
        "Unreadable (left as it was, with no page)": report.unreadable,
        f"Not in the ZIP to upload ({NOT_UPLOADED.get(report.lms)})": report.not_uploaded,
        "Not up to date": report.outdated,
        "Check before you upload": report.notes,
    }
    for title, lines in lists.items():
        if lines:
            say(console, f"{title}: {len(lines):,}", "yellow")
        for line in lines:
            say(console, line, indent=2)


def label(name: str, key: str) -> str:
    return f"{name} ({key})" if name and key and name != key else name or key
