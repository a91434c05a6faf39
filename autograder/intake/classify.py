"""Tell one student's folder from a class's, and a section from a student.

A name that the course did not give may be a person's or a piece of work's, in any language, so names settle nothing.
The files do. Entries that answer the same item are rivals, and so two people's. Entries that use each other, or share
the items out, are one person's. So is a folder that bears the name in its files' headers.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import permutations

from autograder.intake.contents import Contents, read_contents
from autograder.intake.course import CourseIndex
from autograder.intake.entries import (
    bare_name,
    holds_work,
    is_archive,
    is_loose,
    is_named_as_download,
    is_named_for_work,
    is_work,
)
from autograder.intake.nodes import Node
from autograder.kit.files import names

MAX_INSPECTED = 24  # one student has no more entries than this with names of their own


class Classifier:
    def __init__(self, course: CourseIndex, inside: Callable[[Node], list[Node]]) -> None:
        """`inside` lists a folder or an archive."""
        self.course, self.inside = course, inside
        self.contents: Callable[[Node], Contents] = cache(partial(read_contents, course=course))

    def is_one_student(self, entries: Sequence[Node], parent: Node) -> bool:
        """Are these entries of `parent` the pieces of one submission?"""
        others = [node for node in entries if not self._is_own(node, parent)]
        if len(entries) < 2 or not others:
            return True
        if len(others) > MAX_INSPECTED:
            return False
        if self._is_signed(parent, entries):
            return True
        if own_files := [node for node in entries if is_loose(node) and node not in others]:
            return self._are_extras(others, len(own_files))
        if self._has_rivals(entries):
            return _may_be_upload(parent) and self._is_work_and_fragment(entries)
        return self._belong_together(entries, parent)

    def names_the_student(self, entry: Node, parent: Node) -> bool:
        """Is this only entry like `week 7/ada.py`, rather than `ada/cards.py` or `ada.zip/My work`?"""
        if is_named_as_download(parent):
            return is_loose(entry) or not is_named_for_work(entry, self.course)
        return parent.is_folder and self.is_hand_in(entry, parent)

    def is_hand_in(self, entry: Node, folder: Node) -> bool:
        """Is the only work under `folder` named for its student? It is, unless the files say otherwise."""
        if is_named_for_work(entry, self.course):
            return False
        if self.contents(entry).is_signed(bare_name(entry)):
            return True
        return not self._is_signed(folder, [entry]) and not self._is_named_by_its_code(entry)

    def sections(self, entries: Sequence[Node], candidates: Sequence[Node]) -> set[Node]:
        """Those of the `candidates`, among a class's `entries`, that hold several people's work.

        One student's drafts are rivals too. So the rivals have to outnumber the entries that are single students.
        """
        members = {entry: self._members(entry) for entry in candidates}
        crowds = self._without_drafts({entry: found for entry, found in members.items() if self._has_rivals(found)})
        # Like `late/bo.zip`, or like `bo/final.zip`: they are whatever the crowds are.
        doubtful = [entry for entry, found in members.items() if found and entry not in crowds]
        students = len(entries) - len(crowds) - len(doubtful)
        if sum(map(len, crowds.values())) <= 2 * students + sum(_doubt(each, crowds) for each in doubtful):
            return set()
        small = [entry for entry in doubtful if entry.is_folder and not self._is_signed(entry, members[entry])]
        return {*crowds, *small}

    def _is_own(self, node: Node, parent: Node) -> bool:
        return is_named_for_work(node, self.course) or names.key(node.name) == names.key(parent.name)

    def _is_named_by_its_code(self, node: Node) -> bool:
        if not is_loose(node):
            return False
        contents = self.contents(node)
        plans = (index.plan for index in self.course.indexes if index.name in contents.assignments)
        released = "\n".join(text for plan in plans for text, kind in plan.given.items() if kind == "code")
        return contents.has_identifier(names.module(node.name), released)

    def _is_signed(self, parent: Node, entries: Sequence[Node]) -> bool:
        """Do the headers name `parent`, and nobody else?"""
        signed = False
        for contents in map(self.contents, entries[:MAX_INSPECTED]):
            if any(contents.author):
                if not contents.is_signed(bare_name(parent)):
                    return False
                signed = True
        return signed

    def _has_rivals(self, entries: Sequence[Node]) -> bool:
        seen: set[tuple[str, str]] = set()
        for contents in map(self.contents, entries[:MAX_INSPECTED] if len(entries) > 1 else []):
            if seen & contents.answers:
                return True
            seen |= contents.answers
        return False

    def _are_extras(self, others: Sequence[Node], own_files: int) -> bool:
        """Beside files with the names that were asked for, one more version of the work is a draft. Two are a class."""
        archives = [node for node in others if is_archive(node) and not self.contents(node).is_data]
        if archives and own_files < 2:  # a hand-in, and a stray file
            return False
        items = tuple(self.course.file_names)
        copies = [node for node in others if is_loose(node) and names.key(node.name).startswith(items)]
        rest = [self.contents(node) for node in others if node not in archives and node not in copies]
        versions = Counter(answer for contents in rest for answer in contents.answers)
        unopened = sum(contents.is_sealed and not contents.answers for contents in rest)
        return len(archives) + unopened + max(versions.values(), default=0) < 2

    def _is_work_and_fragment(self, entries: Sequence[Node]) -> bool:
        """Two folders with one author, of which one has just a few of the other's files again."""
        work = [node for node in entries if self.contents(node).answers or is_archive(node)]
        if len(work) != 2 or not all(node.is_folder for node in work):
            return False
        less, more = sorted(map(self.contents, work), key=lambda contents: len(contents.answers))
        is_fragment = less.file_names < more.file_names and 2 * len(less.answers) < len(more.answers)
        return is_fragment and less.author == more.author

    def _belong_together(self, entries: Sequence[Node], parent: Node) -> bool:
        """For entries that are no rivals. With no sign that they do, each is listed, so that nobody goes missing."""
        held = {node: self.contents(node) for node in entries}
        work = [node for node in entries if held[node].answers or (is_archive(node) and not held[node].is_data)]
        if work and all(self._is_own(node, parent) or self._is_named_by_its_code(node) for node in work):
            return True
        if _may_be_upload(parent) and len(work or list(filter(holds_work, entries))) < 2:
            return True  # beside the work in a ZIP, there may be anything
        rest = [node for node in entries if node not in work]
        if len(work) == 1 and not is_archive(work[0]) and all(held[node].has_only_other_files for node in rest):
            return True  # src/ and images/
        if len(work) > 1 and self._share_out(work):
            return True
        return not any(map(is_archive, work)) and any(one.uses(other) for one, other in permutations(held.values(), 2))

    def _share_out(self, work: Sequence[Node]) -> bool:
        """Are they `hw6/` and `hw7/`, or the files of one assignment, or its code and its manuals?"""
        held = {node: self.contents(node) for node in work}
        if not all(contents.answers for contents in held.values()):
            return False
        stems = {re.sub(r"\d+", "", names.key(node.name)) for node in work}
        authors = {contents.author for contents in held.values() if any(contents.author)}
        if len(stems) == 1 and stems != {""} and len(authors) < 2:
            return True
        projects = [node for node in work if not is_loose(node) and held[node].code]
        assignments = frozenset.intersection(*(contents.assignments for contents in held.values()))
        return bool(assignments) and len(projects) < 2 and not any(map(is_archive, work))

    def _members(self, entry: Node) -> list[Node]:
        """The hand-ins that it holds if it is a section, one for each name. None if it is plainly a student's."""
        inside = [node for node in self.inside(entry) if is_work(node, self.course)]
        own_folders = [node for node in inside if node.is_folder and self._is_own(node, entry)]
        inside = [node for node in inside if node not in own_folders]
        inside += [node for folder in own_folders for node in folder.contents() if is_work(node, self.course)]
        owner = re.escape(bare_name(entry))
        members = {}
        for node in inside:
            bears_the_name = re.search(rf"(?<![^\W_]){owner}(?![^\W_])", node.name, re.IGNORECASE)
            if not self._is_own(node, entry) and not bears_the_name:
                members[bare_name(node)] = node
        own = len(inside) - len(members)
        return list(members.values()) if own < len(members) else []

    def _without_drafts(self, crowds: dict[Node, list[Node]]) -> dict[Node, list[Node]]:
        """Drafts have one author, whom no other entry has, or names that recur from student to student."""
        authors = {entry: {self.contents(node).author for node in found[:3]} for entry, found in crowds.items()}
        signatures = Counter(author for found in authors.values() for author in found)
        assignments = {entry: self.contents(found[0]).assignments for entry, found in crowds.items()}
        uses = Counter((bare_name(node), assignments[entry]) for entry, found in crowds.items() for node in found)
        kept = {}
        for entry, found in crowds.items():
            author, *more_authors = authors[entry]
            has_one_author = any(author) and not more_authors and signatures[author] == 1
            people = [node for node in found if uses[bare_name(node), assignments[entry]] == 1]
            if len(people) > 1 and not has_one_author:
                kept[entry] = people
        return kept


def _may_be_upload(node: Node) -> bool:
    return not node.is_folder and not is_named_as_download(node)


def _doubt(entry: Node, crowds: Iterable[Node]) -> int:
    """Its weight against sections: 2, as a student's, or 1 if it is named like one, as `lab A` is like `lab B`."""
    first, *others = (re.split(r"[\W\d_]", node.name.casefold())[0] for node in (entry, *crowds))
    return 1 if first and first in others else 2
