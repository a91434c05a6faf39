"""The cells that a kernel has run, and how far each one got."""

import ast
import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.execute.program import is_ours
from autograder.kit.files.documents import Document
from autograder.kit.notebook.folder import Folder


@dataclass(eq=False)
class CellRun:
    text: str
    id: str  # the editor's, which stays when the cell is edited; "" if it sends none
    save_times: dict[str, int]  # of the files, when the cell ran
    stopped_at: int = 0  # the line at which it raised, if it did
    imported: dict[tuple[str, str], int] = field(default_factory=dict)  # each version that it took from a notebook

    @property
    def finished(self) -> list[ast.stmt]:
        """The statements that ran to their end."""
        every = statements_in(self.text)
        return [each for each in every if not self.stopped_at or (each.end_lineno or 0) < self.stopped_at]


class History:
    def __init__(self, folder: Folder, earlier: Iterable[str]) -> None:
        self.folder = folder
        times = folder.save_times()
        self.runs = [CellRun(trimmed(text), "", times) for text in earlier]

    def add(self, text: str, id: str) -> None:
        self.runs.append(CellRun(trimmed(text), id, self.folder.save_times()))

    def latest(self, text: str) -> CellRun | None:
        return next((run for run in reversed(self.runs) if run.text == trimmed(text)), None)

    def statements(self) -> list[ast.stmt]:
        return [statement for run in self.runs for statement in statements_in(run.text)]


def trimmed(text: str) -> str:
    """IPython counts a cell's lines from the first that is not blank."""
    return re.sub(r"\A\s*\n", "", text).rstrip()


def saved_statements(document: Document) -> list[ast.stmt]:
    return [each for cell in document.cells if cell.kind == "code" for each in statements_in(cell.text)]


@cache
def statements_in(text: str) -> list[ast.stmt]:
    """The student's own: no test, and no untouched stub."""
    with contextlib.suppress(SyntaxError, ValueError):
        return [statement for statement in parse_cell(text)[0].body if not is_ours(statement)]
    return []
