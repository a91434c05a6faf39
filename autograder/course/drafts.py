"""What can still be told of an assignment that does not load: enough to know work that is meant for it."""

import contextlib
import json
import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.course.sources import RUBRIC, notebooks_in
from autograder.kit.records.source import Cell, Notebook
from autograder.model import Assignment, Item, NbgraderSettings

SOLUTION = re.compile(r"(?s)BEGIN SOLUTION.*?(?:END SOLUTION|\Z)")


class Draft(NamedTuple):
    """Without it, its hand-ins would be taken for poor attempts at some other assignment."""

    outline: Assignment  # an item for each notebook, with no checks; it is never graded
    error: str


def outline(course: Path, name: str, folder: Path, config: NbgraderSettings) -> Assignment:
    notebooks = tuple(map(_notebook, notebooks_in(folder)))
    return Assignment(
        name=name,
        title=name,
        course_name="",
        course=course,
        folder=folder,
        zip_name=f"{name}.zip",
        items=tuple(_item(each, (folder / RUBRIC).exists()) for each in notebooks),
        notebooks=notebooks,
        nbgrader=config,
    )


def _item(notebook: Notebook, has_rubric: bool) -> Item:
    """Work that may come as Python files is also known by the functions whose headings students are given."""
    item = Item(notebook.name, notebook.name, "notebook", (), (), Decimal(0), 0, ())
    if not (has_rubric or any("with check(" in cell.text for cell in notebook.cells)):
        return item
    given = "\n".join(SOLUTION.sub("", cell.text) for cell in notebook.cells if cell.answer)
    return replace(item, kind="function", functions=tuple(re.findall(r"(?m)^def (?!main\b)(\w+)", given)))


def _notebook(path: Path) -> Notebook:
    cells: list[Cell] = []
    answers, tests = set(), set()
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # it may break off anywhere
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
            flags = cell.get("metadata", {}).get("nbgrader", {})
            kind = "code" if cell["cell_type"] == "code" else "markdown"
            cells.append(Cell(kind, "".join(cell["source"]), number, bool(flags.get("solution"))))
            if flags.get("solution"):
                answers.add(str(flags.get("grade_id")))
            elif flags.get("grade"):
                tests.add(str(flags.get("grade_id")))
    return Notebook(path.stem, tuple(cells), frozenset(answers), frozenset(tests))
