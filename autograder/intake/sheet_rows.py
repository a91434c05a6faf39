"""Finds the author of a piece of work among the rows of an LMS's sheet, by id or login and never by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.intake.hand_in import Author
from autograder.intake.sheets import Layout, Student
from autograder.spreadsheet import fold


class Found(NamedTuple):
    rows: list[Student]
    team: bool = False
    doubt: str = ""

    @property
    def sure(self) -> list[Student]:
        """The rows, unless there is a doubt or two people fit."""
        return [] if self.doubt or (len(self.rows) > 1 and not self.team) else self.rows


def worksheet_assignment(layout: Layout, authors: Mapping[str, Sequence[Author]]) -> str:
    """The assignment whose authors a Moodle worksheet numbers. Empty if they fit several equally well."""

    def fit(group: Sequence[Author]) -> float:
        index = RowIndex(layout, group)
        found = [(each, index.find(each)) for each in group if each.lms == "Moodle"]
        same = sum(
            rows.team or any(_words(row.label) == _words(each.name) for row in rows.sure) for each, rows in found
        )
        return same / max(1, len(found))

    fits = {name: fit(group) for name, group in authors.items()}
    best = [name for name in fits if fits[name] == max(fits.values())]
    return best[0] if len(best) == 1 else ""


class RowIndex:
    def __init__(self, layout: Layout, authors: Sequence[Author]) -> None:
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
        self.has_teams = any(self._groups(author) for author in authors)

    def find(self, author: Author) -> Found:
        if self._is_from_moodle(author):
            return self._in_moodle(author)
        # Each LMS has its own numbers. A Blackboard username is no number, and is a login anywhere.
        own_ids = self.by_id if author.lms in ("", self.lms) or self.lms == "Blackboard" else {}
        if author.lms_id not in ("", author.student):  # `student` is then made from a name, and is nobody's login
            rows = own_ids.get(fold(author.lms_id), []) if author.lms in ("", self.lms) else []
            # Version 0.1 took the 1 of a Canvas group named team_1 for a user's id.
            suspect = not author.lms and self.lms == "Canvas" and len(author.lms_id) < 3
            if suspect and rows and not any(word in author.student for word in _words(rows[0].label)):
                return Found([], doubt=f"user {author.lms_id} is {rows[0].label}")
            return Found(rows)
        key = fold(author.student)
        if author.lms_id and self.lms == "Blackboard" and key in own_ids:
            return Found(own_ids[key])
        return Found(sorted({*own_ids.get(key, []), *self.by_login.get(key, [])}))

    def _is_from_moodle(self, author: Author) -> bool:
        """Results stored by version 0.1 do not name their LMS."""
        numbered = bool(author.name) and author.lms_id not in ("", author.student)
        return self.lms == "Moodle" and (author.lms == "Moodle" or (not author.lms and numbered))

    def _groups(self, author: Author) -> dict[str, list[Student]]:
        own_row = any(_words(row.label) == _words(author.name) for row in self.by_id.get(author.lms_id, []))
        return self.by_group.get(_as_folder(author.name), {}) if self._is_from_moodle(author) and not own_row else {}

    def _in_moodle(self, author: Author) -> Found:
        """A team's folder looks like a person's, but its number is the group's. So the name has to agree too."""
        if groups := self._groups(author):
            doubt = f"the groups {' and '.join(groups)} both match" if len(groups) > 1 else ""
            return Found([student for members in groups.values() for student in members], True, doubt)
        rows, name = self.by_id.get(author.lms_id, []), _words(author.name)
        for row in rows:
            theirs = _words(row.label)
            if author.name and name not in (theirs, _words(row.identifier)) and (self.has_teams or not theirs & name):
                return Found([], doubt=f"no group has that name, and participant {row.id} is {row.label}")
        return Found(rows)


def _as_folder(name: str) -> str:
    """Without what Moodle leaves out of a folder's name."""
    return re.sub(r"""&?amp;|[\s_&<>"`|':\\/]""", "", fold(name))


def _words(name: str) -> set[str]:
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", fold(name)))
    return set(re.findall(r"[^\W\d_]+", plain))
