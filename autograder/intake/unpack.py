"""Walk one attempt's folders and archives, within the limits, and read the files that matter."""

import posixpath
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from autograder.intake.archives import MAX_ENTRIES, archive_format, open_archive
from autograder.intake.course import CourseIndex
from autograder.intake.nodes import MB, Node, Unreadable, read_document
from autograder.kit.files import code, names
from autograder.kit.files.data import OtherFile, is_named
from autograder.kit.files.documents import MAX_LINES, Document
from autograder.kit.files.index import may_hold_an_item
from autograder.kit.files.text import listed

MAX_FOLDER_DEPTH = 40
MAX_FILES = 1000
MAX_ARCHIVES = 50
WORTH_A_NOTE = ("__MACOSX", ".ipynb_checkpoints", ".venv", "venv")


class OverLimit(Exception):
    """The attempt as a whole is past a limit."""


@dataclass
class Unpacked:
    documents: list[Document] = field(default_factory=list)
    files: dict[str, OtherFile] = field(default_factory=dict)  # by path
    paths: list[str] = field(default_factory=list)  # every file and archive that was seen
    repairs: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    archives: frozenset[str] = frozenset()  # the paths of those among `files`


def unpack(nodes: Sequence[Node], course: CourseIndex, stack: ExitStack) -> Unpacked:
    """Its files can be read until `stack` closes.

    An archive or a PDF with the name of one of the course's own is not opened: what it holds, or that it can't be read,
    is nothing to the student, even in an older version. But if the work is nowhere else, it may be in there.
    """
    walk = _Walk(course, stack)
    found = walk.through(nodes)
    if walk.changed_copies and not any(_is_work(document, course) for document in found.documents):
        return _Walk(course, stack, walk.changed_copies).through(nodes)
    return found


def is_only_data(paths: Iterable[str], course: CourseIndex) -> bool:
    return not any(may_hold_an_item(posixpath.basename(path), course.file_names) for path in paths)


def _is_work(document: Document, course: CourseIndex) -> bool:
    if document.form == "notebook" or (names.kind(document.name) == "code" and document.key in course.file_names):
        return True
    return any(code.written(document.code, index.functions) for index in course.indexes)


class _Walk:
    def __init__(self, course: CourseIndex, stack: ExitStack, open_anyway: Collection[str] = ()) -> None:
        self.course, self.limits, self.stack, self.open_anyway = course, course.limits, stack, open_anyway
        self.changed_copies: set[str] = set()  # the paths of the course's files that are not as they were released
        self.found = Unpacked()
        self.clutter: list[str] = []
        self.as_they_came: dict[str, Node] = {}  # the archives, by path, since code may open one
        self.unopened: dict[str, str] = {}  # why, by path
        self.bytes = self.entries = self.archives = 0

    def through(self, nodes: Sequence[Node]) -> Unpacked:
        try:
            self.read(self.files(nodes, "", "", 0))
        except OverLimit as cause:
            self.found.documents.clear()
            self.found.problems.append(f"{listed(node.name for node in nodes)} was not read: it holds {cause}.")
        if self.unopened:
            text = "\n".join(document.code for document in self.found.documents)
            not_data = [why for path, why in self.unopened.items() if not is_named(posixpath.basename(path), text)]
            self.found.problems[:0] = not_data
        if self.clutter:
            self.found.repairs.append(f"Left out as no part of the work: {listed(self.clutter)}.")
        return self.found

    def files(
        self, nodes: Sequence[Node], archive: str, folder: str, depth: int, beside_code: bool = False
    ) -> list[tuple[str, Node]]:
        """The files under `nodes`, which lie in `folder` of the archive at path `archive`, `depth` archives in.

        `beside_code` says that a folder above them holds code.
        """
        self._count(entries=0 if depth else len(nodes))
        found: list[tuple[str, Node]] = []
        beside_code = beside_code or any(names.kind(node.name) == "code" for node in nodes)
        for node in nodes:
            path = archive + folder + node.name
            if node.is_clutter:
                if node.name in WORTH_A_NOTE:
                    self.clutter.append(node.name)
            elif node.escapes or _leads_outside(folder, node.link):
                cause = f"link to {node.link}" if node.link else "path"
                if depth:
                    raise Unreadable(f"was refused: {folder}{node.name} is a {cause}, which leads outside the archive")
                self.found.problems.append(f"{path} was not read: it is a {cause}, which leads outside the submission.")
            elif node.is_folder:
                found += self._folder(node, archive, folder, depth, beside_code)
            else:
                self.found.paths.append(path)
                if _is_archive(node, depth):
                    found += self._archive(node, path, depth, beside_code)
                else:
                    found.append((path, node))
        return found

    def _folder(self, node: Node, archive: str, parent: str, depth: int, beside_code: bool) -> list[tuple[str, Node]]:
        try:
            if parent.count("/") >= MAX_FOLDER_DEPTH:
                raise Unreadable(f"lies more than {MAX_FOLDER_DEPTH} folders deep")
            children = node.children()
        except Unreadable as cause:
            self.found.problems.append(f"The folder {archive}{parent}{node.name} {cause}.")
            return []
        inside = {child.name for child in children}
        if inside & {"pyvenv.cfg", "conda-meta"}:  # an environment, perhaps made in the very folder of the work
            children = [child for child in children if not child.is_folder and names.kind(child.name)]
            if not children:
                self.clutter.append(node.name)
        return self.files(children, archive, f"{parent}{node.name}/", depth, beside_code)

    def _archive(self, node: Node, path: str, depth: int, beside_code: bool) -> list[tuple[str, Node]]:
        """The files in it, unless it is only data."""
        self.as_they_came[path] = node
        if self._is_course_file(node, path):
            return []
        self.archives += 1
        if self.archives > MAX_ARCHIVES:
            raise OverLimit(f"more than {MAX_ARCHIVES} archives")
        try:
            if depth >= self.limits.archive_depth:
                raise Unreadable(f"was not opened: archives may be nested only {self.limits.archive_depth} deep")
            archive = open_archive(node, self.limits.file_mb if depth else self.limits.submission_mb, self.stack)
            # The first is not counted, so that a student's ZIP has the same room in a zipped download as on disk.
            self._count(archive.size if self.archives > 1 else 0, archive.entries)
            found = self.files(archive.root.children(), f"{path}/", "", depth + 1)
        except Unreadable as cause:
            self.unopened[path] = f"{path} {cause}."
            return []
        if beside_code and is_only_data((each.name for _, each in found), self.course):
            return []
        if depth:
            self.found.repairs.append(f"{path} is an archive inside an archive; it was opened too.")
        if archive.format != "zip":
            self.found.repairs.append(f"{path} is a .{archive.format} archive; it was opened like a ZIP.")
        if archive.backslashes:
            self.found.repairs.append(f"{path} has backslashes in its paths; they were read as folders.")
        return found

    def _is_course_file(self, node: Node, path: str) -> bool:
        ours = [file for file in self.course.given if file.name == node.name]
        if not ours or path in self.open_anyway:
            return False
        if all(file.stat().st_size != node.size for file in ours):
            self.changed_copies.add(path)
        return True

    def _count(self, size: int = 0, entries: int = 0) -> None:
        self.bytes += size
        self.entries += entries
        if self.entries > MAX_ENTRIES:
            raise OverLimit(f"more than {MAX_ENTRIES:,} files")
        if self.bytes > self.limits.submission_mb * MB:
            raise OverLimit(f"more than the limit of {self.limits.submission_mb} MB")

    def read(self, files: list[tuple[str, Node]]) -> None:
        files = [(path, node) for path, node in files if names.key(node.name) not in self.course.ours]
        any_code = any(names.kind(node.name) == "code" for _, node in files)
        wanted = [(path, node) for path, node in files if self._is_wanted(node, path, any_code)]
        if len(wanted) > MAX_FILES:
            raise OverLimit(f"more than {MAX_FILES:,} files of code or text")
        read = [node for _, node in wanted if names.kind(node.name) != "foreign"]
        self._count(sum(node.size for node in read if node.size <= self.course.limit_for(node.name) * MB))
        self.found.archives = frozenset(self.as_they_came)
        every = [*files, *self.as_they_came.items()]
        self.found.files = {path: OtherFile(node.size, partial(node.head, node.size)) for path, node in every}
        lines = characters = 0
        for path, node in wanted:
            self.found.documents.append(document := read_document(path, node, self.course.limit_for(node.name)))
            lines += document.text.count("\n") + len(document.cells)
            characters += len(document.text)
            if lines > 5 * MAX_LINES or characters > self.limits.file_mb * MB:
                raise OverLimit(f"more than {5 * MAX_LINES:,} lines or {self.limits.file_mb} MB of code and text")

    def _is_wanted(self, node: Node, path: str, any_code: bool) -> bool:
        kind = names.kind(node.name)
        if kind == "foreign":
            return not self._is_course_file(node, path)
        might_be_code = not any_code and (kind == "text" or "." not in node.name)
        return might_be_code or may_hold_an_item(node.name, self.course.file_names)


def _leads_outside(folder: str, link: str) -> bool:
    target = posixpath.normpath(posixpath.join(folder, link.replace("\\", "/")))
    return bool(link and re.match(r"/|[A-Za-z]:|\.\.(/|$)", target))


def _is_archive(node: Node, depth: int) -> bool:
    kind = names.kind(node.name)
    if not depth and (kind == "code" or "." not in node.name):  # an archive may have lost its name on the way
        with suppress(Unreadable):
            return bool(archive_format(node))
    return kind == "archive"
