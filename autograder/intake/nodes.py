"""Files and folders, on disk or in an archive, as one kind of tree that is read only on demand."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from autograder.kit.files import names
from autograder.kit.files.documents import MB as MB
from autograder.kit.files.documents import Document, parse_document
from autograder.kit.files.documents import Unreadable as Unreadable
from autograder.kit.files.text import printable
from autograder.text import decode


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    name: str
    size: int = 0
    modified: float = 0
    opener: Callable[[], IO[bytes]] | None = None  # for a regular file
    lister: Callable[[], list["Node"]] | None = None  # for a folder
    link: str = ""  # where a link leads; it is never followed
    escapes: bool = False  # its path in an archive leads outside

    @property
    def is_folder(self) -> bool:
        return self.lister is not None

    @property
    def is_clutter(self) -> bool:
        return not self.escapes and names.is_clutter(self.name)

    def children(self) -> list["Node"]:
        try:
            return sorted(self.lister(), key=lambda node: node.name) if self.lister else []
        except OSError as error:
            raise Unreadable(_cause(error)) from error

    def contents(self) -> list["Node"]:
        """The children, without clutter. An error is left for whoever reads the work."""
        try:
            return [child for child in self.children() if not child.is_clutter]
        except Unreadable:
            return []

    def open(self) -> IO[bytes]:
        if self.escapes:
            raise Unreadable("has a path that leads outside its archive")
        if self.link:
            raise Unreadable(f"is a link to {self.link}, and links are never followed")
        if self.opener is None:
            raise Unreadable("is not a regular file")
        try:
            return self.opener()
        except Unreadable:
            raise
        except Exception as error:
            raise Unreadable(_cause(error)) from error

    def head(self, size: int) -> bytes:
        with self.open() as stream:
            try:
                return stream.read(size)
            except Exception as error:  # each decompressor has errors of its own
                raise Unreadable(_cause(error)) from error

    def read(self, limit_mb: int) -> bytes:
        if self.size > limit_mb * MB:
            raise Unreadable(f"is larger than the limit of {limit_mb} MB")
        return self.head(self.size)


def on_disk(path: Path, skip: Path | None = None) -> Node:
    return _disk_node(str(path), str(skip or ""))


def _disk_node(path: str, skip: str) -> Node:
    name, status = printable(os.path.basename(path)), os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        return Node(name, link=printable(os.readlink(path)))
    if stat.S_ISDIR(status.st_mode):
        return Node(name, lister=partial(_disk_children, path, skip))
    if stat.S_ISREG(status.st_mode):
        return Node(name, status.st_size, status.st_mtime, lambda: open(path, "rb"))
    return Node(name)  # opening a pipe or a device could block for ever


def _disk_children(folder: str, skip: str) -> list[Node]:
    paths = (os.path.join(folder, name) for name in os.listdir(folder))
    return [_disk_node(path, skip) for path in paths if path != skip]


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"could not be read ({error.strerror})"
    return "is damaged or cut short"


def read_document(path: str, node: Node, limit_mb: int) -> Document:
    try:
        if names.kind(node.name) == "foreign":
            raise Unreadable(f"is {names.FOREIGN[names.split(node.name)[1][-1]]}, which can't be graded")
        decoded = decode(node.read(limit_mb))
        repairs = [f"was saved as {decoded.saved_as}, and was read as that"] if decoded.saved_as else []
        return parse_document(path, decoded.text, node.modified, repairs)
    except Unreadable as cause:
        return Document(path, fault=str(cause))
    except MemoryError:
        return Document(path, fault="needs too much memory to be read")
