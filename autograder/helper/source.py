"""A student's files as plain text, and places in them."""

import re
from typing import NamedTuple

LIVE_NOTEBOOK = "this notebook"  # the cells run in a kernel, numbered as Jupyter shows them


class Cell(NamedTuple):
    """One notebook cell, or the whole of a `.py` or `.md` file."""

    kind: str  # "code" or "markdown"
    text: str
    number: int = 0  # counted from 1 over all of a notebook's cells; 0 outside a notebook


class SourceFile(NamedTuple):
    name: str  # as the student would recognise it, and unique within a submission
    module: str  # what `import` calls it
    cells: tuple[Cell, ...]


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


def writes_function(text: str, name: str) -> bool:
    """Does this code define `name` as more than the released stub? It need not parse."""
    definition = rf"^(?:def[ \t]+{name}[ \t]*\(|{name}[ \t]*=[ \t]*lambda\b).*(?:\n(?:[ \t)#].*)?$)*+"
    return any(not _is_stub(match[0]) for match in re.finditer(definition, text, re.MULTILINE))


def _is_stub(definition: str) -> bool:
    code = re.sub(r'(?s:""".*?""")|#.*', "", definition)
    lines = [line.strip() for line in code.splitlines()[1:] if line.strip()]
    return lines in (["raise NotImplementedError()"], ["raise NotImplementedError"])
