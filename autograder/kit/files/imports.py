"""Which of a student's files another one loads."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.kit.files import code, names
from autograder.kit.files.cells import own_code
from autograder.kit.files.documents import Document
from autograder.kit.files.index import AssignmentIndex


class _Fit(NamedTuple):
    """Which of several files an import means. The greater wins, and an earlier field outweighs the later ones."""

    is_worked_on: bool
    nearness: tuple[int, int]
    has_exact_name: bool
    is_script: bool
    modified: float
    path: str


def module_of(document: Document) -> str:
    module = names.module(document.name)
    return document.folders[-1] if module == "__init__" and document.folders else module


class Imports:
    def __init__(self, documents: Sequence[Document], index: AssignmentIndex) -> None:
        self.index = index
        self.modules: dict[str, list[Document]] = defaultdict(list)
        for document in documents:
            if document.form != "text" and names.kind(document.name) != "foreign":
                self.modules[module_of(document)].append(document)
        self._loaded: dict[Document, list[Document]] = {}  # a cached method would make a cycle, and keep the files

    def loaded_by(self, document: Document) -> list[Document]:
        if document not in self._loaded:
            self._loaded[document] = list(self._loaded_by(document))
        return self._loaded[document]

    def reach(self, document: Document) -> list[Document]:
        """The file and all that it loads, directly or not."""
        found, waiting = {document: None}, deque([document])
        while waiting:
            for other in self.loaded_by(waiting.popleft()):
                if other not in found:
                    found[other] = None
                    waiting.append(other)
        return list(found)

    def _loaded_by(self, document: Document) -> Iterator[Document]:
        def fit(other: Document) -> _Fit:
            return _Fit(
                is_worked_on=bool(own_code(other, self.index).strip()),
                nearness=document.nearness(other),
                has_exact_name=names.split(other.name)[0] == module_of(other),
                is_script=other.form == "script",
                modified=other.modified,
                path=other.path,
            )

        for name in code.imported(document.code):
            steps = name.split(".")
            if steps[:2] == ["ipynb", "fs"]:  # a library's way to import a notebook
                steps = steps[-1:]
            for depth, module in enumerate(steps):  # a package's own file runs first
                files = [each for each in self.modules.get(module, ()) if _lies_in(each, steps[:depth])]
                if files:
                    yield max(files, key=fit)


def _lies_in(document: Document, package: list[str]) -> bool:
    folders = document.folders[:-1] if document.name == "__init__.py" else document.folders
    return not package or folders[-len(package) :] == package
