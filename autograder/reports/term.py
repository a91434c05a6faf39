"""`term.csv`: a row for each person, and a column for each assignment."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.marks.deadlines import in_due_order
from autograder.marks.people import People
from autograder.model import Assignment, Result
from autograder.reports.wording import cell_text, points
from autograder.spreadsheet import write_table

OWN_TITLES = ("student", "name", "slip_days_left")


@dataclass
class Row:
    student: str
    name: str
    results: dict[str, list[Result]] = field(default_factory=lambda: defaultdict(list))  # by assignment


def write_term(path: Path, results: Sequence[Result], assignments: Mapping[str, Assignment], people: People) -> None:
    graded = {result.assignment for result in results} - {""}
    names = [each.name for each in in_due_order(assignments.values()) if each.name in graded]
    names += sorted(graded - set(names))
    allowed = max((each.slip_days for each in assignments.values()), default=0)
    titles = [f"{name} (assignment)" if name in OWN_TITLES else cell_text(name) for name in names]
    table = [["student", "name", *titles, *["slip_days_left"] * bool(allowed)]]
    for row in _rows(results, people):
        used = sum(each.slip_days.used for own in row.results.values() for each in own if each.slip_days)
        cells = [_cell(row.results[name]) for name in names]
        table.append([cell_text(row.student), cell_text(row.name), *cells, *[str(allowed - used)] * bool(allowed)])
    write_table(path, table)


def conflicts(results: Sequence[Result], people: People) -> Iterator[tuple[str, str, list[str]]]:
    """Each person who has several results for one assignment, with its name and their ids in it."""
    for row in _rows(results, people):
        for name, own in row.results.items():
            if name and own[1:]:
                yield row.student, name, [each.student for each in own]


def _rows(results: Sequence[Result], people: People) -> list[Row]:
    rows = {key: Row(*person) for key, person in people.listed.items()}
    for result in sorted(results, key=lambda each: not each.is_credited):
        team = people.of(result, result.assignment)
        for key, person in zip(people.ids(result, result.assignment), team, strict=True):
            row = rows.setdefault(key, Row(*person))
            row.name = row.name or (result.name if len(team) == 1 else "")
            # A `teammate` row is the instructor's own word, so it wins over Moodle's groups.
            if len(team) == 1 or not any(each.is_credited for each in row.results[result.assignment]):
                row.results[result.assignment].append(result)
    return sorted(rows.values(), key=lambda row: (row.student.casefold(), row.student))


def _cell(results: list[Result]) -> str:
    """Only a final total is a number."""
    if len(results) != 1:
        return "several" if results else ""
    return points(results[0].total) if results[0].status == "graded" else results[0].status
