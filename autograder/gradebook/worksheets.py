"""Moodle's grading worksheets: which assignment one is for, and keeping what it says of people and extensions."""

from collections.abc import Collection, Mapping
from pathlib import Path

from autograder.course.titles import assignments_named_in
from autograder.errors import UsageError
from autograder.gradebook.roster import Roster
from autograder.gradebook.sheet_rows import RowIndex, name_words
from autograder.gradebook.store import Store
from autograder.lms.records import Layout, Row
from autograder.spreadsheet import fold


def worksheet_assignment(
    path: Path, layout: Layout, roster: Roster, wanted: Collection[str], titles: Mapping[str, str]
) -> str:
    """Which of the wanted it is for, or "" if nothing tells. It has no title, so another's would fit without a word."""
    agreement = {name: _agreement(layout, roster, name) for name in roster.assignments}
    named = assignments_named_in(path.stem, titles)
    objections = {name: _objection(layout, roster, name, agreement, named) for name in wanted}
    fitting = [name for name in wanted if not objections[name]]
    if not fitting and wanted:
        name = max(wanted, key=lambda each: agreement.get(each, 0))
        raise UsageError(f"{path} is not the worksheet of {name}: {objections[name]}.")
    best = [name for name in fitting if agreement.get(name, 0) > 0] or fitting
    return best[0] if len(best) == 1 else ""


def _objection(layout: Layout, roster: Roster, name: str, agreement: Mapping[str, int], named: Collection[str]) -> str:
    if named and name not in named:
        return f"its file is named for {min(named)}. If it is the right one, rename it"
    own = agreement.get(name, 0)
    if own <= 0 and (others := [other for other, count in agreement.items() if count > 0]):
        return f"its participants' numbers are those of {others[0]}"
    found = roster.rows_in(layout, name)
    from_moodle = [found[work.author.student] for work in roster.of(name) if work.author.lms == "Moodle"]
    if own < 0:
        doubts = (each.doubt for each in from_moodle if each.doubt)
        return next(doubts, "its participants have other numbers there")
    rows = [row for each in from_moodle for row in each.sure]
    if rows and all(row.status == "none" for row in rows):
        return "it shows no submission from those who have one. If it is just old, download it again"
    return ""


def _agreement(layout: Layout, roster: Roster, assignment: str) -> int:
    """People who have their number of that assignment in this sheet, less those who have another."""
    authors = [work.author for work in roster.of(assignment) if work.author.lms == "Moodle"]
    index, count = RowIndex(layout, authors), 0
    for author in authors:
        found = index.find(author)
        if found.sure and not found.team:
            count += bool(name_words(found.sure[0].name) & name_words(author.name))
        elif found.doubt and not index.has_teams:
            is_named = any(row.name not in ("", row.identifier) for row in index.by_id.get(author.lms_id, ()))
            count += -1 if is_named else 1
    numbers = {fold(row.logins[0]): row.id for row in roster.worksheets.get(assignment, ()) if row.logins and row.id}
    for row in layout.rows:
        if row.logins and (number := numbers.get(fold(row.logins[0]))):
            count += 1 if number == row.id else -2  # more than a namesake under that number has added
    return count


def keep_worksheet(store: Store, number: int, assignment: str, layout: Layout) -> None:
    """Adds it to what earlier ones said. One that shows no extension takes none away: it may be the older."""
    before = store.worksheets().get(assignment, [])
    extensions = {row.id: row.extension for row in before}
    new = [
        row._replace(position=0, status="", extension=row.extension or extensions.get(row.id, ""))
        for row in layout.rows
    ]
    replaced = {key for row in new for key in _identities(row)}
    rows = sorted([*(row for row in before if replaced.isdisjoint(_identities(row))), *new])
    if rows != before:
        store.set_worksheet(number, assignment, rows)


def _identities(row: Row) -> list[str]:
    return [key for key in (row.id, *map(fold, row.logins[:1])) if key]
