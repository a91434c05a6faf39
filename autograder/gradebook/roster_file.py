"""`roster.csv` as a file: a row for each person, with their ids, section and groups."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.folder import ROSTER
from autograder.gradebook.own_sheets import read_own_sheet
from autograder.spreadsheet import fold, fold_id

ID_COLUMNS = ("student", "id", "lms_id", "email", "login", "username")


@dataclass(frozen=True)
class Person:
    id: str
    name: str = ""
    section: str = ""
    ids: tuple[tuple[str, str], ...] = ()  # each is an assignment ("" for any) and a folded id in it
    groups: tuple[tuple[str, str], ...] = ()  # each is an assignment ("" for any) and a group's name
    past_groups: tuple[tuple[str, str], ...] = ()  # in the assignments that are over

    @property
    def key(self) -> str:
        """Where only a download names someone, `Ada` and `ada` may be two people."""
        return fold(self.id) if self.ids else self.id

    def group_in(self, assignment: str) -> str:
        groups = dict(self.groups)
        return groups.get(assignment) or dict(self.past_groups).get(assignment, groups.get("", ""))


def read_roster(out: Path, assignments: Iterable[str], had_rows: bool) -> list[Person]:
    id_columns = dict.fromkeys(ID_COLUMNS, "") | {fold(name): name for name in assignments}
    group_columns = {"group": ""} | {f"{title} group": name for title, name in id_columns.items() if name}
    path, table = read_own_sheet(out, ROSTER, ["student"], [*id_columns, *group_columns, "name", "section"], had_rows)
    owners: dict[tuple[str, str], Person] = {}
    for number, cells in table:
        if not cells["student"]:
            raise UsageError(f"{path}, row {number}: the student is empty.")
        ids = {title: (scope, _folded(cells[title])) for title, scope in id_columns.items() if cells[title]}
        groups = tuple((scope, cells[title]) for title, scope in group_columns.items() if cells[title])
        person = Person(cells["student"], cells["name"], cells["section"], tuple(ids.values()), groups)
        for title, key in ids.items():
            if (other := owners.setdefault(key, person)) != person:
                whose = "in an earlier row" if title == "student" else f"for {other.id}"
                raise UsageError(f'{path}, row {number}: the {title} "{cells[title]}" is also given {whose}.')
    return list(dict.fromkeys(owners.values()))


def _folded(text: str) -> str:
    return fold_id(fold(text).removeprefix("'").removeprefix("participant "))
