"""Who is this? The one answer for downloads, people's sheets and export.

People are joined by ids that an LMS or `roster.csv` gives, and never by name, since two can share one.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.accounts import may_have_been, under_newest_names
from autograder.gradebook.roster_file import Person
from autograder.gradebook.sheet_rows import Found, RowIndex, name_words
from autograder.kit.files.names import squeezed
from autograder.lms import canvas, moodle
from autograder.lms.records import Layout, Row
from autograder.model import Author
from autograder.spreadsheet import fold, fold_id

WorkKey = tuple[str, str]  # a student and an assignment


class Ambiguous(Exception):
    """Text that fits several people. The message follows that text."""


@dataclass(frozen=True)
class Work:
    """Whose one result is, and whose attempts it is made from."""

    author: Author
    assignment: str
    people: tuple[Person, ...]  # several for a Moodle team
    uploaders: tuple[str, ...]  # the keys under which the attempts are stored
    source: str = ""  # the student whose work this one is credited with
    group: str = ""  # the roster's group that it is shared in

    @property
    def key(self) -> WorkKey:
        return self.author.student, self.assignment

    @property
    def people_keys(self) -> tuple[str, ...]:
        return tuple(person.key for person in self.people)

    @property
    def section(self) -> str:
        return ", ".join(sorted({person.section for person in self.people} - {""}))


class Roster:
    def __init__(
        self,
        authors: Sequence[tuple[Author, str]],
        listed: Sequence[Person],
        worksheets: Mapping[str, list[Row]],
        known: Collection[str] = (),
    ) -> None:
        """`authors` each come with an assignment, the most telling last. `known` are folded names met before."""
        self.listed, self.worksheets, self.known = listed, worksheets, known
        self.works: dict[WorkKey, Work] = {}
        self._listed_by_id = {key: person for person in listed for key in person.ids}
        groups = sorted({name for person in listed for _, name in (*person.groups, *person.past_groups) if name})
        self._groups = {("Moodle", moodle.as_folder(name)): name for name in groups}  # as each LMS spells them
        self._groups |= {("Canvas", squeezed(name)): name for name in groups}
        self._members: dict[str, list[Person]] = defaultdict(list)  # by folded group, in any assignment
        for person in listed:
            for group in {fold(name) for _, name in (*person.groups, *person.past_groups)}:
                self._members[group].append(person)
        self._by_key: dict[str, set[WorkKey]] = defaultdict(set)
        self._by_id: dict[str, set[WorkKey]] = defaultdict(set)
        self._by_name: dict[str, set[WorkKey]] = defaultdict(set)
        by_assignment = under_newest_names(authors, lambda author: bool(self._named_group(author)))
        self._indexes = {
            name: RowIndex(Layout("Moodle", [], rows), [*by_assignment.get(name, {})])
            for name, rows in worksheets.items()
        }
        for assignment, uploaders in by_assignment.items():
            self._add_assignment(assignment, uploaders)

    # Questions

    def of(self, assignment: str) -> list[Work]:
        return [work for work in self.works.values() if work.assignment == assignment]

    @property
    def assignments(self) -> list[str]:
        return sorted({name for _, name in self.works} - {""})

    def find(self, text: str, assignment: str = "") -> list[Work]:
        """The work of whoever `text` names, in one assignment or in all. Raises Ambiguous."""
        text = text if text in self._by_key else text.removeprefix("'")
        exact = self._works(self._by_key.get(text, ()))
        found = self._works(self._by_id.get(fold_id(text), ()))
        if exact:  # an id in our own reports is never ambiguous
            people = {key for work in exact for key in work.people_keys}
            found = [work for work in found if work in exact or people.intersection(work.people_keys)]
        found = found or self._works(self._by_name.get(fold(text), ())) or self._renamed(text)
        found = [work for work in found if fold(assignment) in ("", fold(work.assignment))]
        if not exact and found[1:] and not set.intersection(*(set(work.people_keys) for work in found)):
            students = ", ".join(sorted({work.author.student for work in found}))
            raise Ambiguous(f"matches several students ({students}); use one of those ids")
        return found

    def student_of(self, text: str, assignment: str) -> str:
        """The key of the one result that `text` names in that assignment. Else `text` itself."""
        keys = self._by_key.get(text, ())
        if (text, assignment) in keys or any(fold(name) == fold(assignment) for _, name in keys):
            return text
        try:
            found = self.find(text, assignment)
        except Ambiguous:
            return text
        return found[0].author.student if len(found) == 1 else text

    def uploaders(self, author: Author, answered: str, assignment: str) -> tuple[str, ...]:
        """The keys under which the author of a new upload for `answered` has attempts at that assignment."""
        ids = [author.student, *(person.id for person in self._people(author, answered) if person.ids)]
        works = (self.works.get((self.student_of(text, assignment), assignment)) for text in ids)
        return next((work.uploaders for work in works if work), ())

    def knows(self, text: str) -> bool:
        """Is this anyone at all, if only someone whose work has been taken back?"""
        text = text.removeprefix("'")
        met = fold(text) in self.known or fold_id(text) in self._by_id or fold(text) in self._by_name
        return met or ("", fold_id(text)) in self._listed_by_id or bool(self._renamed(text))

    def is_former_name(self, text: str) -> bool:
        return fold_id(text) not in self._by_id and bool(self._renamed(text))

    def members(self, text: str) -> set[str]:
        """The keys of the people in "section A" or "group Team Red"."""

        def names(person: Person) -> set[str]:
            groups = (f"group {name}" for _, name in person.groups)
            return set(map(fold, [f"section {person.section}".strip(), *groups]))

        return {person.key for person in self.listed if " " in text and fold(text) in names(person)}

    def rows_in(self, layout: Layout, assignment: str) -> dict[str, Found]:
        """By student, the rows of an LMS's sheet that each result belongs in."""
        works = {work.author.student: work for name in ("", assignment) for work in self.of(name)}
        index = RowIndex(layout, [work.author for work in works.values()])
        return {student: index.find_with(work.author, work.people, assignment) for student, work in works.items()}

    def extensions(self, work: Work) -> list[str]:
        """The due times that Moodle has granted, as they are written."""
        index = self._indexes.get(work.assignment)
        rows = index.find_with(work.author, work.people, work.assignment).sure if index else []
        return [row.extension for row in rows if row.extension]

    def is_unjoined(self, work: Work) -> bool:
        """Is it under a number that the same person has in no other assignment?"""
        return work.author.lms == "Moodle" and not all(person.ids for person in work.people)

    # Shared work

    def teammate(self, text: str, assignment: str) -> tuple[Author, tuple[Person, ...]]:
        """Whom `id` or `Name (id)` names, even if they have handed in nothing."""
        named = re.fullmatch(r"(.+?) *\((.+)\)", text)
        name, key = named.groups() if named else ("", text)
        for wanted, scope in ((text, assignment), (key, assignment), (text, ""), (key, "")):
            if own := [work for work in self.find(wanted, scope) if len(work.people) == 1]:
                return replace(own[0].author, lms_file=own[0].author.lms_file if scope else ""), own[0].people
        author = Author(key, name, key)
        return author, self._people(author, assignment)

    def credit(self, source: Work, author: Author, people: tuple[Person, ...], group: str = "") -> None:
        """Gives them this work in place of their own, or of their team's."""
        for person in people:
            for team in self._works(self._by_id.get(fold_id(person.id), ())):
                if team.assignment == source.assignment and len(team.people) > 1:
                    self.works[team.key] = replace(team, people=tuple(each for each in team.people if each != person))
        self._add(Work(author, source.assignment, people, source.uploaders, source.author.student, group))

    def add_kept(self, author: Author, assignment: str) -> None:
        """For a teammate's result that is kept as it was."""
        self._add(Work(author, assignment, self._people(author, assignment), ()))

    # Building it

    def _add_assignment(self, assignment: str, uploaders: Mapping[Author, tuple[str, ...]]) -> None:
        alone: dict[tuple[str, ...], list[Work]] = defaultdict(list)
        shared: dict[str, list[Work]] = defaultdict(list)
        for author, keys in uploaders.items():
            work = Work(author, assignment, self._people(author, assignment), keys)
            if group := self._shared_in(work):
                shared[fold(group)].append(work)
            else:
                alone[work.people_keys].append(work)
        for works in alone.values():
            if sum(work.author.lms == "Moodle" for work in works) > 1:  # two numbers are two assignments there
                for work in works:
                    self._add(work)
            else:
                self._add(_pooled(works[-1], works))
        with_own_work = {key for keys in alone for key in keys}
        for works in shared.values():
            self._add_group(self._shared_in(works[0]), works, with_own_work)

    def _add_group(self, group: str, works: list[Work], with_own_work: set[str]) -> None:
        """The first to upload stays its author, whichever member's name a later upload bears."""
        first, assignment = works[0], works[0].assignment
        newest = replace(
            first.author, name=first.author.name or first.people[0].name, lms_file=works[-1].author.lms_file
        )
        self._add(source := replace(first, author=newest, uploaders=_pooled(first, works).uploaders, group=group))
        members = {person: Author(person.id, person.name) for person in self._in_group(group, assignment)}
        members |= {work.people[0]: work.author for work in works}
        for person, author in members.items():
            if person not in source.people and person.key not in with_own_work:
                self.credit(source, author, (person,), group)

    def _add(self, work: Work) -> None:
        author = work.author
        self.works[work.key] = work
        self._by_key[author.student].add(work.key)
        person_ids = (key for person in work.people for scope, key in person.ids if scope in ("", work.assignment))
        for key in filter(None, (author.student, author.lms_id, *author.former_keys, *person_ids)):
            self._by_id[fold_id(key)].add(work.key)
        for name in filter(None, (author.name, *(person.name for person in work.people))):
            self._by_name[fold(name)].add(work.key)

    def _people(self, author: Author, assignment: str) -> tuple[Person, ...]:
        found = self._indexes[assignment].find(author) if assignment in self._indexes else Found([])
        if not found.rows and author.lms != "Moodle" and not author.student.isdigit():  # a login holds anywhere
            found = next((each for index in self._indexes.values() if (each := index.find(author)).sure), found)
        linked = tuple(map(self._participant, found.sure)) if all(row.logins for row in found.sure) else ()
        if found.team and linked:
            return tuple(dict.fromkeys(linked))
        if author.lms == "Moodle" and not linked and (group := self._named_group(author)):
            linked = tuple(self._in_group(group, assignment))
            if linked:
                return linked
        if person := self._listed(author, assignment):
            return (person,)
        return linked or (Person(author.student, author.name),)

    def _participant(self, row: Row) -> Person:
        ids = tuple(("", fold_id(login)) for login in row.logins)
        listed = next((self._listed_by_id[key] for key in ids if key in self._listed_by_id), None)
        return listed or Person(fold(row.logins[0]), row.name, ids=ids)

    def _listed(self, author: Author, assignment: str) -> Person | None:
        for scope in (assignment, ""):
            for key in (author.student, *author.former_keys, author.lms_id):
                person = self._listed_by_id.get((scope, fold_id(key)))
                # Moodle's number holds for one assignment, so in a column for all it may be someone else's.
                is_number = author.lms == "Moodle" and key == author.lms_id and not scope
                if person and not (is_number and person.name and not name_words(person.name) & name_words(author.name)):
                    return person
        return None

    def _named_group(self, author: Author) -> str:
        """The roster's group whose name a Canvas or Moodle upload bears."""
        spelling = moodle.as_folder(author.name) if author.lms == "Moodle" else canvas.name_in(author)
        return self._groups.get((author.lms, spelling), "")

    def _shared_in(self, work: Work) -> str:
        """A group shares only what was handed in as a group's: the same people do other assignments alone."""
        if len(work.people) > 1 or not work.assignment:
            return ""
        own_column = dict(work.people[0].groups).get(work.assignment, "")
        return own_column or (self._named_group(work.author) if work.author.lms == "Canvas" else "")

    def _in_group(self, group: str, assignment: str) -> list[Person]:
        return [person for person in self._members[fold(group)] if fold(person.group_in(assignment)) == fold(group)]

    def _renamed(self, text: str) -> list[Work]:
        """In `kimada-48213`, only the number is lasting."""
        number = text.rpartition("-")[2] if "-" in text else ""
        return [work for work in self._works(self._by_id.get(fold_id(number), ())) if may_have_been(work.author, text)]

    def _works(self, keys: Iterable[WorkKey]) -> list[Work]:
        return [self.works[key] for key in sorted(keys)]


def _pooled(main: Work, works: Sequence[Work]) -> Work:
    if len(works) == 1:
        return main
    uploaders = tuple(dict.fromkeys(key for work in works for key in work.uploaders))
    return replace(main, author=main.author.also_known_as(work.author for work in works), uploaders=uploaders)
