"""Which pieces of work are one person's, where an LMS gives them another id in each assignment. Never by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.intake.hand_in import Author, Entry
from autograder.intake.sheet_rows import RowIndex
from autograder.intake.sheets import Layout
from autograder.spreadsheet import fold, fold_id, read_table

ROSTER = "roster.csv"  # within the output folder
ID_COLUMNS = ("student", "id", "lms_id", "email", "login", "username")


class Person(NamedTuple):
    id: str
    name: str = ""


Links = dict[tuple[str, str], tuple[Person, ...]]  # by student and assignment; a team has several people


def links_in(layout: Layout, authors: Sequence[Author], assignment: str) -> Links:
    """Who is behind each piece of work, going by the email address or login in a Moodle worksheet."""
    index = RowIndex(layout, authors)
    links = {}
    for author in authors:
        rows = index.find(author).sure
        if rows and all(row.logins for row in rows):
            links[author.student, assignment] = tuple(Person(fold(row.logins[0]), row.label) for row in rows)
    return links


class People:
    def __init__(self, roster: Path, assignments: Iterable[str], links: Links) -> None:
        self.links = links
        self.listed: dict[str, Person] = {}  # the roster, by folded id
        self._by_id: dict[tuple[str, str], Person] = {}  # by assignment ("" for any) and id, both folded
        self._by_login = {student: people for (student, _), people in links.items() if not student.isdigit()}
        if roster.exists():
            self._read_roster(roster, set(map(fold, assignments)))

    def of(self, author: Author, assignment: str) -> tuple[Person, ...]:
        """One person, or a team's members."""
        return self._joined(author, assignment) or (Person(author.student, author.name),)

    def ids(self, author: Author, assignment: str) -> tuple[str, ...]:
        """Equal for work of the same person."""
        joined = tuple(fold(person.id) for person in self._joined(author, assignment))
        return joined or (author.student,)

    def is_unjoined(self, author: Author, assignment: str) -> bool:
        """Is this work under a number that the same person has in no other assignment?"""
        return author.lms == "Moodle" and not self._joined(author, assignment)

    def work_by_id(self, entries: Iterable[Entry]) -> Mapping[str, list[Entry]]:
        """Each person's work, under every folded id that the roster or a worksheet has for them."""
        work = defaultdict(list)
        for author, assignment in entries:
            for person in self._joined(author, assignment):
                work[fold_id(person.id)].append((author, assignment))
        return {key: work[fold_id(person.id)] for (scope, key), person in self._by_id.items() if not scope} | work

    def _joined(self, author: Author, assignment: str) -> tuple[Person, ...]:
        linked = self.links.get((author.student, assignment), ())
        if not linked and author.lms != "Moodle":
            linked = self._by_login.get(author.student, ())
        keys = [(scope, fold_id(key)) for scope in (fold(assignment), "") for key in (author.student, author.lms_id)]
        listed = next((self._by_id[key] for key in keys if key in self._by_id), None)
        if listed and len(linked) < 2:  # a team's number can also be a person's
            return (listed,)
        return tuple(self._by_id.get(("", fold_id(person.id)), person) for person in linked)

    def _read_roster(self, path: Path, assignments: set[str]) -> None:
        for number, cells in read_table(path, ["student"], [*ID_COLUMNS, "name", *assignments]):
            if not cells["student"]:
                raise UsageError(f"{path}, row {number}: the student is empty.")
            person = self.listed.setdefault(fold(cells["student"]), Person(cells["student"], cells["name"]))
            for title, text in cells.items():
                if text and title != "name":
                    key = "" if title in ID_COLUMNS else title, fold_id(fold(text).removeprefix("participant "))
                    if (other := self._by_id.setdefault(key, person)) != person:
                        raise UsageError(f'{path}, row {number}: the {title} "{text}" is also given for {other.id}.')
