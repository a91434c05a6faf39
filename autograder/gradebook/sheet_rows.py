"""The roster's way of finding someone among the rows of an LMS's sheet: by id or login, and never by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.gradebook.roster_file import Person
from autograder.lms.moodle import as_folder
from autograder.lms.records import Layout, Row
from autograder.model import Author
from autograder.spreadsheet import fold, fold_id


class Found(NamedTuple):
    rows: list[Row]
    team: bool = False
    doubt: str = ""

    @property
    def sure(self) -> list[Row]:
        """The rows, unless there is a doubt or two people fit."""
        return [] if self.doubt or (len(self.rows) > 1 and not self.team) else self.rows


class RowIndex:
    def __init__(self, layout: Layout, authors: Sequence[Author]) -> None:
        self.lms = layout.lms
        self.by_id: dict[str, list[Row]] = defaultdict(list)
        self.by_login: dict[str, list[Row]] = defaultdict(list)
        self.by_group: dict[str, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        # A roster has been through a spreadsheet, which may have made 7 of 007.
        self._by_folded_id: dict[str, list[Row]] = defaultdict(list)
        self._by_folded_login: dict[str, list[Row]] = defaultdict(list)
        for student in layout.rows:
            self._by_folded_id[fold_id(student.id)].append(student)
            self.by_id[fold(student.id)].append(student)
            for login in {key for each in map(fold, student.logins) for key in (each, each.partition("@")[0])}:
                self.by_login[login].append(student)
                self._by_folded_login[fold_id(login)].append(student)
            for group in student.groups:
                self.by_group[as_folder(group)][group].append(student)
        self.has_teams = any(self._groups(author) for author in authors)

    def find_with(self, author: Author, people: Sequence[Person], assignment: str) -> Found:
        """By the author's id in this LMS. Where there is none, also by what the roster knows of the people."""
        found = self.find(author)
        if found.team or (author.lms == self.lms and len(people) == 1 and (found.rows or found.doubt)):
            return found
        rows = [self._rows_of(person, assignment) for person in people]
        if len(people) > 1:
            return Found([own[0] for own in rows if len(own) == 1], team=True)
        return Found(sorted({*found.rows, *(row for own in rows for row in own)}), doubt=found.doubt)

    def _rows_of(self, person: Person, assignment: str) -> list[Row]:
        rows: set[Row] = set()
        for scope, key in person.ids:
            if not scope:
                rows.update(self._by_folded_login.get(key, ()))
            if scope == assignment or (not scope and self.lms != "Moodle"):
                rows.update(self._by_folded_id.get(key, ()))
        return sorted(rows)

    def find(self, author: Author) -> Found:
        if self._is_from_moodle(author):
            return self._in_moodle(author)
        # Each LMS has its own numbers. A Blackboard username is no number, and is a login anywhere.
        own_ids = self.by_id if author.lms in ("", self.lms) or self.lms == "Blackboard" else {}
        if author.lms_id not in ("", author.student):  # `student` is then made from a name, and is nobody's login
            rows = own_ids.get(fold(author.lms_id), []) if author.lms in ("", self.lms) else []
            # Version 0.1 took the 1 of a Canvas group named team_1 for a user's id.
            suspect = not author.lms and self.lms == "Canvas" and len(author.lms_id) < 3
            if suspect and rows and not any(word in author.student for word in name_words(rows[0].name)):
                return Found([], doubt=f"user {author.lms_id} is {rows[0].name}")
            return Found(rows)
        key = fold(author.student)
        if author.lms_id and self.lms == "Blackboard" and key in own_ids:
            return Found(own_ids[key])
        return Found(sorted({*own_ids.get(key, []), *self.by_login.get(key, [])}))

    def _is_from_moodle(self, author: Author) -> bool:
        """Results stored by version 0.1 do not name their LMS."""
        numbered = bool(author.name) and author.lms_id not in ("", author.student)
        return self.lms == "Moodle" and (author.lms == "Moodle" or (not author.lms and numbered))

    def _groups(self, author: Author) -> dict[str, list[Row]]:
        own_row = any(name_words(row.name) == name_words(author.name) for row in self.by_id.get(author.lms_id, []))
        return self.by_group.get(as_folder(author.name), {}) if self._is_from_moodle(author) and not own_row else {}

    def _in_moodle(self, author: Author) -> Found:
        """A team's folder looks like a person's, but its number is the group's. So the name has to agree too."""
        if groups := self._groups(author):
            doubt = f"the groups {' and '.join(groups)} both match" if len(groups) > 1 else ""
            return Found([student for members in groups.values() for student in members], True, doubt)
        rows, name = self.by_id.get(author.lms_id, []) if author.lms_id else [], name_words(author.name)
        for row in rows:
            theirs = name_words(row.name)
            if (
                author.name
                and name not in (theirs, name_words(row.identifier))
                and (self.has_teams or not theirs & name)
            ):
                return Found([], doubt=f"no group has that name, and participant {row.id} is {row.name}")
        return Found(rows)


def name_words(name: str) -> set[str]:
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", fold(name)))
    return set(re.findall(r"[^\W\d_]+", plain))
