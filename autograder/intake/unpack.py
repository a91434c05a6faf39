"""Walk one attempt's folders and archives, within the limits, and read the files that matter."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

from autograder.intake.archives import MAX_ENTRIES, archive_format, open_archive
from autograder.intake.course import CourseIndex
from autograder.intake.nodes import MB, Node, Unreadable, read_document
from autograder.kit.files import names
from autograder.kit.files.data import OtherFile, is_named
from autograder.kit.files.documents import MAX_LINES, Document
from autograder.kit.files.index import may_hold_a_part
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
    """Its files can be read until `stack` closes."""
    walk = _Walk(course, stack)
    try:
        walk.read(walk.files(nodes, "", "", 0))
    except OverLimit as cause:
        walk.found.documents.clear()
        walk.found.problems.append(f"{listed(node.name for node in nodes)} was not read: it holds {cause}.")
    code = "\n".join(document.code for document in walk.found.documents) if walk.unopened else ""
    data = {path for path in walk.unopened if is_named(posixpath.basename(path), code)}
    walk.found.problems[:0] = [problem for path, problem in walk.unopened.items() if path not in data]
    if walk.clutter:
        walk.found.repairs.append(f"Left out as no part of the work: {listed(walk.clutter)}.")
    return walk.found


class _Walk:
    def __init__(self, course: CourseIndex, stack: ExitStack) -> None:
        self.course, self.limits, self.stack = course, course.limits, stack
        self.found = Unpacked()
        self.clutter: list[str] = []
        self.as_they_came: dict[str, Node] = {}  # the archives, by path, since code may open one
        self.unopened: dict[str, str] = {}  # why, by path
        self.bytes = self.entries = self.archives = 0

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
                self.clutter += [node.name] * (node.name in WORTH_A_NOTE)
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
            self.clutter += [node.name] * (not children)
        return self.files(children, archive, f"{parent}{node.name}/", depth, beside_code)

    def _archive(self, node: Node, path: str, depth: int, beside_code: bool) -> list[tuple[str, Node]]:
        """The files in it, unless it is only data."""
        self.as_they_came[path] = node
        if self._was_released(node):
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
        holds_work = any(may_hold_a_part(each.name, self.course.file_names) for _, each in found)
        if beside_code and not holds_work:
            return []
        if depth:
            self.found.repairs.append(f"{path} is an archive inside an archive; it was opened too.")
        if archive.format != "zip":
            self.found.repairs.append(f"{path} is a .{archive.format} archive; it was opened like a ZIP.")
        if archive.backslashes:
            self.found.repairs.append(f"{path} has backslashes in its paths; they were read as folders.")
        return found

    def _was_released(self, node: Node) -> bool:
        paths = (each.folder / path for each in self.course.assignments.values() for path in each.files)
        return any(path.name == node.name and path.stat().st_size == node.size for path in paths)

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
        wanted = [(path, node) for path, node in files if self._is_wanted(node.name, any_code)]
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

    def _is_wanted(self, name: str, any_code: bool) -> bool:
        might_be_code = not any_code and (names.kind(name) == "text" or "." not in name)
        return might_be_code or names.kind(name) == "foreign" or may_hold_a_part(name, self.course.file_names)


def _leads_outside(folder: str, link: str) -> bool:
    target = posixpath.normpath(posixpath.join(folder, link.replace("\\", "/")))
    return bool(link and re.match(r"/|[A-Za-z]:|\.\.(/|$)", target))


def _is_archive(node: Node, depth: int) -> bool:
    kind = names.kind(node.name)
    if not depth and (kind == "code" or "." not in node.name):  # an archive may have lost its name on the way
        with suppress(Unreadable):
            return bool(archive_format(node))
    return kind == "archive"
