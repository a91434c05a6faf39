"""The summary that ends a run. Everything goes through `Text`, so that no name is read as markup."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from autograder.gradebook.moves import Settled, short_digest
from autograder.gradebook.roster import WorkKey
from autograder.model import Assignment, Result
from autograder.notes import NoteKind
from autograder.reports.overview import Overview, overviews, review_list, students_in
from autograder.reports.wording import adjusted, count, deducted, display_name, one_line, points, signed

if TYPE_CHECKING:
    from rich.console import Console

MAX_ROWS = 40  # a larger class gets its distribution instead
MAX_NOTES = 5
SPELLED_OUT = (
    NoteKind.FAULT,
    NoteKind.UNREADABLE,
    NoteKind.UNUSED,
    NoteKind.KEPT,
    NoteKind.PASSED_OVER,
    NoteKind.RELEASE,
    NoteKind.MARK,
)
COLOURS = {"graded": "", "pending": "yellow", "unreadable": "red"}


def print_summary(
    console: "Console",
    results: Sequence[Result],
    assignments: Mapping[str, Assignment],
    before: Mapping[WorkKey, Settled],
) -> None:
    """The summary of an assignment that is mostly new, and the notes that the last run did not have."""
    is_new = Counter((each.assignment, (each.student, each.assignment) not in before) for each in results)
    mostly_new = [each for each in results if is_new[each.assignment, True] > is_new[each.assignment, False]]
    _print_totals(console, mostly_new, assignments)
    new, old = [], []
    for result in (each for each in results if each.review):
        record = before.get((result.student, result.assignment))
        seen = [note for note in result.review if record and short_digest(str(note)) in record.notes]
        new.append(replace(result, review=tuple(note for note in result.review if note not in seen)))
        old.append(replace(result, review=tuple(seen)))
    _print_review(console, new)
    if standing := [
        f"{kind} ({students_in(notes):,})" for kind, notes in review_list(old).items() if kind != NoteKind.REPAIR
    ]:
        say(console, f"Still to review: {', '.join(standing)}")


def _print_totals(console: "Console", results: Sequence[Result], assignments: Mapping[str, Assignment]) -> None:
    for overview in overviews(results, assignments):
        console.line()
        say(console, f"{overview.title}: {count(len(overview.results), 'submission')}", "bold")
        if len(overview.results) <= MAX_ROWS:
            _print_table(console, overview)
        else:
            _print_distribution(console, overview)
        say(console, ", ".join(f"{number:,} {status}" for status, number in sorted(overview.statuses().items())))
        if len(overview.totals()) > 1:
            say(
                console, ", ".join(f"{name} {points(value)}" for name, value in overview.figures().items()).capitalize()
            )


def say(console: "Console", text: str, style: str = "", indent: int = 0) -> None:
    """One line of untrusted text. The terminal wraps it, so that a path in it can be copied whole."""
    from rich.text import Text

    console.print(Text(" " * indent + _printable(console, text), style), soft_wrap=True)


def _printable(console: "Console", text: str) -> str:
    """Output that is piped on Windows may lack some of a name's letters."""
    return one_line(text).encode(console.encoding, "backslashreplace").decode(console.encoding)


def _print_table(console: "Console", overview: Overview) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.table import Table
    from rich.text import Text

    results = overview.results
    names = {"Student": [_printable(console, display_name(result)) for result in results]}
    items = {
        _printable(console, name): [points(each.items[name].earned) if name in each.items else "" for each in results]
        for name in overview.items
    }
    changes = {
        "Deducted": [signed(-deducted(each)) if deducted(each) else "" for each in results],
        "Adjusted": [signed(adjusted(each)) if adjusted(each) else "" for each in results],
    }
    changes = {title: cells for title, cells in changes.items() if any(cells)}
    totals = {"Total": [_total(result) for result in results]}
    for columns in ([names, items, changes, totals], [names, changes, totals], [names, totals]):  # the most that fits
        shown = [column for group in columns for column in group.items()]
        widths = [min(30, max(map(cell_len, [title, *cells]))) for title, cells in shown]
        if sum(widths) + 2 * (len(widths) - 1) <= console.width:
            break
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    width = max(4, min(widths[0], console.width - widths[-1] - 2))
    table.add_column(
        "Student", no_wrap=True, width=width, overflow="crop" if console.options.ascii_only else "ellipsis"
    )
    for title, _ in shown[1:]:
        table.add_column(Text(title), justify="right", no_wrap=True)
    for index, result in enumerate(results):
        table.add_row(*(Text(cells[index]) for _, cells in shown), style=COLOURS[result.status])
    console.print(table)


def _total(result: Result) -> str:
    if result.total is None:
        return "unreadable"
    return f"{points(result.total)} (+{points(result.open)} open)" if result.open else points(result.total)


def _print_distribution(console: "Console", overview: Overview) -> None:
    from rich.text import Text

    bars = overview.distribution()
    most = max([1, *(bar.students for bar in bars)])
    room, block = min(40, console.width - 15), "#" if console.options.ascii_only else "█"
    for label, students in reversed(bars):
        console.print(Text(f"{label:>6} {students:>6,} {block * -(-students * room // most)}"))


def _print_review(console: "Console", results: Sequence[Result]) -> None:
    if not (review := review_list(results)):
        return
    console.line()
    say(console, "To review (the class page lists it all)", "bold")
    for kind, notes in review.items():
        say(console, f"{kind}: {count(students_in(notes), 'student')}", "red" * (kind in SPELLED_OUT), indent=2)
        if kind in SPELLED_OUT:
            for text, shared in list(notes.items())[:MAX_NOTES]:
                who = display_name(shared[0]) + (f" and {len(shared) - 1:,} more" if shared[1:] else "")
                say(console, f"{who:.60}: {text:.300}", indent=4)
            if len(notes) > MAX_NOTES:
                say(console, f"and {len(notes) - MAX_NOTES:,} more", indent=4)
