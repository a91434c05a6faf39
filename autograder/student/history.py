"""Tells where the code that was run in a kernel differs from the code that is saved."""

import ast
import contextlib
from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from autograder.runtime.magics import parse_cell
from autograder.runtime.names import DEFINITIONS, needed
from autograder.runtime.plan import PartPlan
from autograder.runtime.program import is_ours
from autograder.selection.text import listed
from autograder.student.folder import Folder, Saved


class CellRun(NamedTuple):
    text: str
    save_times: dict[str, int]  # of the files, when the cell ran


class History:
    def __init__(self, folder: Folder, earlier: Iterable[str]) -> None:
        self.folder = folder
        times = folder.save_times()
        self.runs = [CellRun(text, times) for text in earlier]

    def add(self, text: str) -> None:
        self.runs.append(CellRun(text, self.folder.save_times()))

    def unsaved(self, saved: Saved) -> list[str]:
        """The names in the answers that were last run in a version that no file holds."""
        texts = (cell.text for document in saved.documents for cell in document.cells if cell.kind == "code")
        on_disk = {ast.dump(statement) for text in texts for statement in _parsed(text)}
        names = [
            name
            for part in self.folder.plan.parts.values()
            for name, statement in _latest((run.text for run in self.runs), part).items()
            if ast.dump(statement) not in on_disk and not is_ours(statement)
            if not self._saved_since(statement, saved.work.parts.get(part.name, ""))
        ]
        return list(dict.fromkeys(names))

    def not_run(self, saved: Saved, part: PartPlan, held: Container[str]) -> Iterator[str]:
        """Each reason why the kernel, which holds these names, may not have the student's latest answer."""
        ran = _latest((run.text for run in self.runs), part)
        if file := saved.program.files.get(saved.work.parts.get(part.name, "")):

            def is_behind(name: str, statement: ast.stmt) -> bool:
                if name not in held or name not in ran:
                    return name not in held
                if ast.dump(ran[name]) == ast.dump(statement):
                    return False
                return is_ours(ran[name]) or self._saved_since(ran[name], file.name)

            latest = _latest((cell.text for cell in file.cells if cell.kind == "code"), part)
            if names := [name for name, each in latest.items() if not is_ours(each) and is_behind(name, each)]:
                yield f"{listed(names)}: what is saved in {file.name} has not been run. Run its cell, and test again."
        for name in part.functions:
            if (last := [run.text for run in self.runs if f"def {name}" in run.text][-1:]) and not _parsed(last[0]):
                yield f"The cell with {name} had a syntax error when you last ran it, so that version was not tested."

    def statements(self) -> list[ast.stmt]:
        return [statement for run in self.runs for statement in _parsed(run.text) if not is_ours(statement)]

    def _saved_since(self, statement: ast.stmt, file: str) -> bool:
        run = next(run for run in reversed(self.runs) if statement in _parsed(run.text))
        return run.save_times.get(file) != self.folder.save_times().get(file)


def _latest(cells: Iterable[str], part: PartPlan) -> dict[str, ast.stmt]:
    """The last definition or assignment of the part's functions, and of each name that they need."""
    statements = [each for text in cells for each in _parsed(text) if isinstance(each, (*DEFINITIONS, ast.Assign))]
    return {name: found[-1] for name, found in needed(statements, part.functions).items()}


@cache
def _parsed(text: str) -> list[ast.stmt]:
    with contextlib.suppress(SyntaxError, ValueError):
        return parse_cell(text)[0].body
    return []
