"""What one entry of a folder holds, as far as it tells whose work that is."""

import posixpath
import re
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property

from autograder.intake.course import CourseIndex
from autograder.intake.nodes import Node
from autograder.intake.recognise import recognise
from autograder.intake.unpack import is_only_data, unpack
from autograder.kit.files import code, names
from autograder.kit.files.documents import Document
from autograder.kit.files.text import bare
from autograder.kit.testing.deductions import header_value

HEADER_CHARACTERS = 4000


@dataclass(frozen=True)
class Contents:
    documents: list[Document]
    paths: list[str]
    answers: frozenset[tuple[str, str]]  # an assignment, and a function, a file or a test cell of it
    is_sealed: bool  # something in it could not be opened, so it may answer anything
    is_data: bool

    @property
    def assignments(self) -> frozenset[str]:
        return frozenset(assignment for assignment, _ in self.answers)

    @property
    def has_only_other_files(self) -> bool:
        """Such as pictures or tables: nothing that anyone would hand in as their work."""
        return self.is_data and bool(self.paths) and all(each.form == "text" for each in self.documents)

    @cached_property
    def code(self) -> str:
        return "\n".join(document.code for document in self.documents)

    @cached_property
    def author(self) -> tuple[str, str]:
        """The name and the email address in the first header that is filled in."""
        for document in self.documents:
            start = "\n".join(line[:300] for line in document.text[:HEADER_CHARACTERS].split("\n"))
            name, email = header_value("Name", start), header_value("Email", start)
            if name or email:
                return name, email
        return "", ""

    def is_signed(self, name: str) -> bool:
        """Could Ada Kim's header be meant by `name`, as by `ada`, `Kim, Ada`, `adakim` or her address's `akim7`?"""
        full_name, email = _words(self.author[0]), self.author[1]
        logins = map(names.squeezed, re.findall(r"([\w.+-]+)@", email))
        whole = {"".join(full_name), "".join(reversed(full_name)), *logins} - {""}
        words = _words(name)
        return "".join(words) in whole or (bool(words) and set(words) <= set(full_name))

    def has_identifier(self, name: str, released: str) -> bool:
        """Does its code, or the `released` code, use `name` for something, as cards.py speaks of `cards`?"""
        words = _words(name)
        is_in_own_code = bool(words) and set(words) <= set(_words(_variables(self.code)))
        return is_in_own_code or name.casefold() in re.findall(r"\w+", _variables(released))

    def uses(self, other: "Contents") -> bool:
        """Does the code import or open something that it lacks, and the other has?"""
        files = other.file_names - self.file_names
        return bool(self._imported & (other._modules - self._modules)) or any(file in self.code for file in files)

    @cached_property
    def file_names(self) -> set[str]:
        return {name for name in map(posixpath.basename, self.paths) if "." in name}

    @cached_property
    def _imported(self) -> set[str]:
        return {step for name in code.imported(self.code) for step in name.split(".")}

    @cached_property
    def _modules(self) -> set[str]:
        return {names.module(name) for name in self.file_names if names.kind(name) == "code"}


def read_contents(node: Node, course: CourseIndex) -> Contents:
    with ExitStack() as stack:
        unpacked = unpack([node], course, stack)
    answers = set()
    recognised = recognise(unpacked.documents, course, "")  # a manual alone may be for any assignment
    for index, documents in (recognised or dict.fromkeys(course.indexes, unpacked.documents)).items():
        test_ids = {id for book in index.plan.notebooks for id in book.test_ids}
        for document in documents:
            found = code.written(document.code, index.functions or index.entry_points) | (document.marks & test_ids)
            if document.key in index.file_names:
                found.add(document.key)
            answers |= {(index.name, each) for each in found}
    is_sealed = bool(unpacked.problems)
    is_data = not is_sealed and is_only_data(unpacked.paths, course)
    return Contents(unpacked.documents, unpacked.paths, frozenset(answers), is_sealed, is_data)


def _variables(code: str) -> str:
    """The code without its strings, comments, attributes and calls: `max(` is Python's name."""
    return re.sub(r"\.\w+|(?<!def )(?<!class )\b\w+\(", " ", bare(code))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
