"""A student's files as plain text, and places in them."""

import contextlib
import functools
import json
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

LIVE_NOTEBOOK = "this notebook"  # the cells run in a kernel, numbered as Jupyter shows them
HEADING = r"def[ \t]+(\w+)[ \t]*\(|class[ \t]+(\w+)|(\w+)[ \t]*=[ \t]*lambda\b"
DEFINITION = re.compile(rf"^(?:{HEADING}).*(?:\n(?:[ \t)#].*)?$)*+", re.MULTILINE)


class Cell(NamedTuple):
    """One notebook cell, or the whole of a `.py` or `.md` file."""

    kind: str  # "code" or "markdown"
    text: str
    number: int = 0  # counted from 1 over all of a notebook's cells; 0 outside a notebook
    answer: bool = False  # released for an answer, or the student's copy of such a cell
    id: str = ""  # such a cell's grade_id


class SourceFile(NamedTuple):
    name: str  # as the student would recognise it, and unique within a submission
    module: str  # what `import` calls it, such as "tools.cards"
    cells: tuple[Cell, ...]
    ids: tuple[tuple[int, str], ...] = ()  # the number and grade_id of each cell that had one, with the tests
    tags: tuple[tuple[int, str], ...] = ()  # each of Jupyter's cell tags, with its cell's number

    @property
    def path(self) -> str:
        """Where it lies, seen from the folder that the code runs in."""
        name = self.name.rpartition("/")[2]
        return "/".join([*self.module.split(".")[: None if name == "__init__.py" else -1], name])


class DataFile(NamedTuple):
    """A file that the student's code may open."""

    path: str  # seen from the folder that the code runs in
    content: bytes


class Notebook(NamedTuple):
    """A notebook as it is released."""

    name: str  # without ".ipynb"
    cells: tuple[Cell, ...]
    answer_ids: frozenset[str]  # grade_ids of the cells that students fill in
    test_ids: frozenset[str]


class Place(NamedTuple):
    file: str
    cell: int
    line: int

    def __str__(self) -> str:
        if self.file == LIVE_NOTEBOOK:
            return f"cell [{self.cell}], line {self.line}"
        if self.cell:
            return f"{self.file}, cell {self.cell}, line {self.line}"
        return f"{self.file}:{self.line}"


def shared_id(notebook: str, grade_id: str) -> str:
    """What we call a cell whose grade_id another notebook has too."""
    return f"{re.sub(r'[^A-Za-z0-9_-]', '_', notebook)}--{grade_id}"


def own_id(notebook: str, id: str) -> str:
    """The grade_id that the cell has in its notebook."""
    return id.removeprefix(shared_id(notebook, ""))


def as_saved(file: SourceFile) -> DataFile:
    """Its code as a file again, for a notebook that imports it or has `%run`."""
    code = [cell.text for cell in file.cells if cell.kind == "code"]
    if not file.name.endswith(".ipynb"):
        return DataFile(
            file.module.replace(".", "/") + ".py" if "__init__" not in file.name else file.path,
            "\n".join(code).encode(),
        )
    cells: list[dict[str, object]] = [
        {"cell_type": "code", "source": text, "metadata": {}, "outputs": [], "execution_count": None} for text in code
    ]
    return DataFile(
        file.path, json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).encode()
    )


def write_data(files: Iterable[DataFile]) -> None:
    """Puts them in the working folder."""
    for path, content in files:
        with contextlib.suppress(OSError):  # the student's own `open` will then say what is wrong
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            with open(path, "wb") as file:
                file.write(content)


def definition_in(file: SourceFile, name: str) -> Place | None:
    """The last line that defines this function, method or class. The code need not parse."""
    for cell in reversed(file.cells):
        for number, line in reversed([*enumerate(cell.text.split("\n"), 1)]):
            if cell.kind == "code" and re.match(rf"\s*(?:def|class) +{re.escape(name)}\b", line):
                return Place(file.name, cell.number, number)
    return None


def writes_function(text: str, name: str) -> bool:
    """Does this code define the function or class as more than the released stub? It need not parse."""
    return name in _written(text)


@functools.lru_cache(64)
def _written(text: str) -> frozenset[str]:
    return frozenset(match[1] or match[2] or match[3] for match in DEFINITION.finditer(text) if not _is_stub(match[0]))


def _is_stub(definition: str) -> bool:
    code = re.sub(r'(?s:""".*?""")|""|#.*', "", definition)
    lines = [line.strip() for line in code.splitlines()[1:] if line.strip()]
    if definition.startswith("class"):
        lines = [*{line for line in lines if not line.startswith("def ")}]
    return lines in (["raise NotImplementedError()"], ["raise NotImplementedError"])
