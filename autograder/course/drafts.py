"""What can still be told of an assignment that does not load: enough to know work that is meant for it."""

import contextlib
import json
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from autograder.course.nbgrader import notebooks_in
from autograder.model import Assignment, NbgraderSettings, Part
from autograder.runtime.source import Cell, Notebook


class Draft(NamedTuple):
    """Without it, its hand-ins would be taken for poor attempts at some other assignment."""

    outline: Assignment  # a part for each notebook, with no checks; it is never graded
    error: str


def outline(course: Path, name: str, folder: Path, config: NbgraderSettings | None) -> Assignment:
    notebooks = tuple(map(_notebook, notebooks_in(folder)))
    return Assignment(
        name=name,
        title=name,
        course_name="",
        course=course,
        zip_name=f"{name}.zip",
        parts=tuple(Part(each.name, each.name, "notebook", (), (), Decimal(0), 0, ()) for each in notebooks),
        notebooks=notebooks,
        nbgrader_source=folder if config else None,
        nbgrader=config or NbgraderSettings(),
    )


def _notebook(path: Path) -> Notebook:
    cells: list[Cell] = []
    answers, tests = set(), set()
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # it may break off anywhere
        for number, cell in enumerate(json.loads(path.read_bytes())["cells"], 1):
            cells.append(Cell("code" if cell["cell_type"] == "code" else "markdown", "".join(cell["source"]), number))
            flags = cell.get("metadata", {}).get("nbgrader", {})
            if flags.get("solution"):
                answers.add(str(flags.get("grade_id")))
            elif flags.get("grade"):
                tests.add(str(flags.get("grade_id")))
    return Notebook(path.stem, tuple(cells), frozenset(answers), frozenset(tests))
