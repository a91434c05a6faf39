"""`term.csv`: a row for each person, and a column for each assignment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.gradebook.deadlines import in_due_order
from autograder.gradebook.roster import Roster
from autograder.model import Assignment, Result
from autograder.reports.wording import cell_text, points
from autograder.spreadsheet import write_table

OWN_TITLES = ("student", "name", "slip_days_left", "section")


@dataclass
class Row:
    student: str
    name: str
    section: str
    results: dict[str, list[Result]] = field(default_factory=lambda: defaultdict(list))  # by assignment


def write_term(path: Path, results: Sequence[Result], assignments: Mapping[str, Assignment], roster: Roster) -> None:
    graded = {result.assignment for result in results} - {""}
    names = [each.name for each in in_due_order(assignments.values()) if each.name in graded]
    names += sorted(graded - set(names))
    allowed = max((each.slip_days for each in assignments.values()), default=0)
    titles = [f"{name} (assignment)" if name in OWN_TITLES else cell_text(name) for name in names]
    header = ["student", "name", *titles]
    if allowed:
        header.append("slip_days_left")
    if has_sections := any(person.section for person in roster.listed):
        header.append("section")
    table = [header]
    for row in _rows(results, roster):
        cells = [cell_text(row.student), cell_text(row.name), *(_cell(row.results[name]) for name in names)]
        if allowed:
            used = sum(each.slip_days.used for own in row.results.values() for each in own if each.slip_days)
            cells.append(str(allowed - used))
        if has_sections:
            cells.append(cell_text(row.section))
        table.append(cells)
    write_table(path, table)


def conflicts(results: Sequence[Result], roster: Roster) -> Iterator[tuple[str, str, list[str]]]:
    """Each person who has several results for one assignment, with its name and their ids in it."""
    for row in _rows(results, roster):
        for name, own in row.results.items():
            if name and own[1:]:
                yield row.student, name, [each.student for each in own]


def _rows(results: Sequence[Result], roster: Roster) -> list[Row]:
    rows = {person.key: Row(person.id, person.name, person.section) for person in roster.listed}
    for result in results:
        team = roster.works[result.student, result.assignment].people
        for person in team:
            row = rows.setdefault(person.key, Row(person.id, person.name, person.section))
            row.name = row.name or (result.name if len(team) == 1 else "")
            row.results[result.assignment].append(result)
    return sorted(rows.values(), key=lambda row: (row.student.casefold(), row.student))


def _cell(results: list[Result]) -> str:
    """Only a final total is a number."""
    if len(results) != 1:
        return "several" if results else ""
    return points(results[0].total) if results[0].status == "graded" else results[0].status
