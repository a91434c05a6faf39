"""A student's own folder, as it is saved."""

import json
import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from autograder.kit.execute.facts import StaticFacts, static_facts
from autograder.kit.execute.program import Program
from autograder.kit.files import names
from autograder.kit.files.assemble import Selection, assemble
from autograder.kit.files.cells import own_code
from autograder.kit.files.data import OtherFile
from autograder.kit.files.documents import Document, Unreadable, parse_document
from autograder.kit.files.index import AssignmentIndex, may_hold_an_item
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import DataFile
from autograder.kit.testing.session import Student


class Saved(NamedTuple):
    """What the folder held at one moment."""

    documents: list[Document]
    files: dict[str, OtherFile]  # all of them, by path
    work: Selection
    program: Program
    student: Student


class Folder:
    def __init__(self, path: Path, plan: Plan, helper: ModuleType, data: Sequence[DataFile] = ()) -> None:
        """`data` are the instructor's own copies of the data files, or of some of them."""
        self.data = data
        self.path, self.plan, self.helper, self.index = path, plan, helper, AssignmentIndex(plan)
        self.documents: dict[str, tuple[tuple[int, int], Document]] = {}  # a notebook full of output is slow to read
        self.program: Program | None = None  # as it was last compiled

    def read(self, facts: Callable[[Program], StaticFacts] = static_facts) -> Saved:
        """Only subfolders that the code names are opened, as the work may lie among a whole computer's files."""
        entries = dict(self._entries(self.path))
        documents = self._documents(entries)
        words = set(re.findall(r"[\w-]+", "\n".join(own_code(document, self.index) for document in documents)))
        waiting = deque(path for path in entries if words.issuperset(re.findall(r"[\w-]+", path)))
        while waiting:
            path = waiting.popleft()
            if entries[path].is_dir(follow_symlinks=False) and not (self.path / path / "pyvenv.cfg").exists():
                entries |= (inside := dict(self._entries(self.path / path)))
                documents += self._documents(inside)
                waiting.extend(inside)
        files = {path: self._other(path) for path, entry in entries.items() if entry.is_file()}
        work = assemble(documents, files, self.index)
        program = self._compiled(work)
        writing = {item: self.plan.own_writing(item, program.files[name]) for item, name in work.items.items()}
        return Saved(documents, files, work, program, Student(facts(program), writing, {}))

    def _compiled(self, work: Selection) -> Program:
        last = self.program
        if not (last and [*last.files.values()] == [*work.files.values()] and last.items == work.items):
            last = self.program = Program(self.plan, work.files.values(), work.items)
        return last.copy()

    def data_files(self) -> list[DataFile]:
        """The assignment's. One that is too large for the helper file to carry is taken from the folder."""
        others = (path for path in self.plan.files if all(file.path != path for file in self.data))
        here = [path for path in others if (self.path / path).is_file()]
        return [*(DataFile(path, (self.path / path).read_bytes()) for path in here), *self.data]

    def top_documents(self) -> list[Document]:
        """Far quicker than `read`."""
        return self._documents(dict(self._entries(self.path)))

    def save_times(self) -> dict[str, int]:
        """Of each file at the top, and each other one that was read."""
        paths = [self.path / path for path in {*os.listdir(self.path), *self.documents} if names.kind(path) == "code"]
        return {path.name: path.stat().st_mtime_ns for path in paths if path.exists()}

    def _entries(self, folder: Path) -> Iterator[tuple[str, "os.DirEntry[str]"]]:
        ours = (names.squeezed(self.plan.helper), names.squeezed(f"test_{self.plan.name}"))
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if not names.is_clutter(entry.name) and names.key(entry.name) not in ours:
                yield Path(entry).relative_to(self.path).as_posix(), entry

    def _documents(self, entries: dict[str, "os.DirEntry[str]"]) -> list[Document]:
        files = {path: entry.name for path, entry in entries.items() if entry.is_file()}
        return [self._document(path) for path, name in files.items() if may_hold_an_item(name, self.index.file_names)]

    def _document(self, path: str) -> Document:
        status = (self.path / path).stat()
        version = status.st_mtime_ns, status.st_size
        if path not in self.documents or self.documents[path][0] != version:
            try:
                document = parse_document(path, text_of(self._other(path).read()), status.st_mtime, [])
            except Unreadable as cause:
                document = Document(path, fault=str(cause))
            self.documents[path] = version, document
        return self.documents[path][1]

    def _other(self, path: str) -> OtherFile:
        def read() -> bytes:
            try:
                return (self.path / path).read_bytes()
            except OSError as error:
                raise Unreadable(f"could not be read ({error.strerror})") from None

        return OtherFile((self.path / path).stat().st_size, read)


def text_of(data: bytes) -> str:
    """The grader's own decoder needs a library, which students do not have."""
    return data.decode(json.detect_encoding(data), "replace")
