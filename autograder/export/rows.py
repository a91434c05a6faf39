"""Which rows of the sheet each result belongs in. A mark in the wrong row is worse than an empty cell."""

import re
import unicodedata
from collections import Counter, defaultdict
from typing import NamedTuple

from autograder.export.report import label
from autograder.export.sheets import Layout, Student
from autograder.model import Result
from autograder.spreadsheet import fold


class Matches(NamedTuple):
    placed: list[tuple[Student, Result]]
    unplaced: list[tuple[Result, str]]  # each with the reason
    missing: list[Student]


class Found(NamedTuple):
    rows: list[Student]
    team: bool = False
    doubt: str = ""


def match_rows(results: list[Result], layout: Layout) -> Matches:
    index = _Index(layout, results)
    found = list(map(index.find, results))
    # A `teammate` row is the instructor's own word, so it wins over the Group column.
    credited = {row for result, each in zip(results, found, strict=True) if result.is_credited for row in each.rows}
    found = [each._replace(rows=[row for row in each.rows if not (each.team and row in credited)]) for each in found]
    claims = Counter(_person(student) for each in found for student in each.rows)
    matches = Matches([], [], [each for each in layout.students if each.id and _person(each) not in claims])
    for result, (rows, team, doubt) in zip(results, found, strict=True):
        if len(rows) > 1 and not team:
            doubt = f"rows {' and '.join(str(student.row + 1) for student in rows)} both match"
        if result.status == "graded" and not result.assignment:  # by a `points` row, which may be meant for another
            doubt = "nothing tells which assignment this work is for"
        if doubt or not rows:
            matches.unplaced.append((result, doubt or "no row matches"))
            continue
        for student in rows:
            if claims[_person(student)] == 1:
                matches.placed.append((student, result))
            else:
                why = f"other work also matches row {student.row + 1}, {label(student.label, student.id)}"
                matches.unplaced.append((result, why))
    return matches


def _person(student: Student) -> str | int:
    """Someone in two teams may have two rows."""
    return student.id or student.row


class _Index:
    def __init__(self, layout: Layout, results: list[Result]) -> None:
        self.lms = layout.lms
        self.by_id: dict[str, list[Student]] = defaultdict(list)
        self.by_login: dict[str, list[Student]] = defaultdict(list)
        self.by_group: dict[str, dict[str, list[Student]]] = defaultdict(lambda: defaultdict(list))
        for student in layout.students:
            self.by_id[fold(student.id)].append(student)
            for login in {key for each in map(fold, student.logins) for key in (each, each.partition("@")[0])}:
                self.by_login[login].append(student)
            for group in student.groups:
                self.by_group[_as_folder(group)][group].append(student)
        self.has_teams = any(self._groups(result) for result in results)

    def find(self, result: Result) -> Found:
        if self._is_from_moodle(result):
            return self._in_moodle(result)
        # Each LMS has its own numbers. A Blackboard username is no number, and is a login anywhere.
        own_ids = self.by_id if result.lms in ("", self.lms) or self.lms == "Blackboard" else {}
        if result.lms_id not in ("", result.student):  # `student` is then made from a name, and is nobody's login
            rows = own_ids.get(fold(result.lms_id), []) if result.lms in ("", self.lms) else []
            # Version 0.1 took the 1 of a Canvas group named team_1 for a user's id.
            suspect = not result.lms and self.lms == "Canvas" and len(result.lms_id) < 3
            if suspect and rows and not any(word in result.student for word in _words(rows[0].label)):
                return Found([], doubt=f"user {result.lms_id} is {rows[0].label}")
            return Found(rows)
        key = fold(result.student)
        if result.lms_id and self.lms == "Blackboard" and key in own_ids:
            return Found(own_ids[key])
        return Found(sorted({*own_ids.get(key, []), *self.by_login.get(key, [])}))

    def _is_from_moodle(self, result: Result) -> bool:
        """Results stored by version 0.1 do not name their LMS."""
        numbered = bool(result.name) and result.lms_id not in ("", result.student)
        return self.lms == "Moodle" and (result.lms == "Moodle" or (not result.lms and numbered))

    def _groups(self, result: Result) -> dict[str, list[Student]]:
        own_row = any(_words(row.label) == _words(result.name) for row in self.by_id.get(result.lms_id, []))
        return self.by_group.get(_as_folder(result.name), {}) if self._is_from_moodle(result) and not own_row else {}

    def _in_moodle(self, result: Result) -> Found:
        """A team's folder looks like a person's, but its number is the group's. So the name has to agree too."""
        if groups := self._groups(result):
            doubt = f"the groups {' and '.join(groups)} both match" if len(groups) > 1 else ""
            return Found([student for members in groups.values() for student in members], True, doubt)
        rows, name = self.by_id.get(result.lms_id, []), _words(result.name)
        for row in rows:
            theirs = _words(row.label)
            if result.name and name not in (theirs, _words(row.identifier)) and (self.has_teams or not theirs & name):
                return Found([], doubt=f"no group has that name, and participant {row.id} is {row.label}")
        return Found(rows)


def _as_folder(name: str) -> str:
    """Without what Moodle leaves out of a folder's name."""
    return re.sub(r"""&?amp;|[\s_&<>"`|':\\/]""", "", fold(name))


def _words(name: str) -> set[str]:
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", fold(name)))
    return set(re.findall(r"[^\W\d_]+", plain))
