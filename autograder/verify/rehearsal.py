"""Does what a right student will do: puts the solution into the release, and runs its own `hand_in()`."""

import json
import subprocess
import sys

from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.course.reference import solved
from autograder.kit.records.plan import is_header
from autograder.kit.records.source import own_id
from autograder.model import Assignment
from autograder.release.bundle import files_beside
from autograder.storage import write_atomically
from autograder.temporary import temporary_folder

SPARE_SECONDS = 60


def uses_helper(assignment: Assignment) -> bool:
    """An nbgrader assignment that has adopted nothing of ours has no `hand_in()` to try."""
    texts = (cell.text for book in assignment.notebooks for cell in book.cells)
    return any(item.kind != "notebook" for item in assignment.items) or any(assignment.helper in text for text in texts)


def hand_in_faults(assignment: Assignment) -> str:
    """What `hand_in()` says, if it finds anything wrong with the solution."""
    with temporary_folder() as folder:
        for name, data in files_beside(assignment).items():
            write_atomically(folder / name, data)
        for name, cells in source_cells(assignment).items():
            notebook = {"cells": [_as_saved(name, cell) for cell in cells], "metadata": {}, "nbformat": 4}
            write_atomically(folder / f"{name}.ipynb", json.dumps(notebook))
        seconds = SPARE_SECONDS + len(assignment.checks) * assignment.limits.check_seconds
        code = f"import {assignment.helper} as helper; raise SystemExit(not helper._hand_in())"
        command = [sys.executable, "-X", "utf8", "-c", code]
        try:
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return f"It was still running after {seconds} seconds."
    said = (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
    return "\n".join(line.rpartition("\r")[2] for line in said.split("\n") if line) if done.returncode else ""


def _as_saved(notebook: str, cell: SourceCell) -> dict[str, object]:
    text = solved(cell) if cell.answer or is_header(cell.source) else cell.released
    metadata = {"nbgrader": {"grade_id": own_id(notebook, cell.id)}} if cell.id else {}
    return {"cell_type": cell.kind, "metadata": metadata, "source": text}
