"""Writes the released notebooks just as nbgrader would, without the seconds that it takes to import."""

import hashlib
import json
from pathlib import Path
from typing import Any

from autograder.course.notebooks import SourceCell
from autograder.course.prepared_cells import runnable_cells
from autograder.course.release_mark import release_mark
from autograder.errors import UsageError
from autograder.kit.files.documents import RELEASE_KEY
from autograder.model import Assignment
from autograder.release.validation import refuse_invalid

Json = dict[str, Any]
IDS_SINCE = 5  # the minor version of the notebook format that gave each cell an id
NOT_RELEASED = ("celltoolbar", "orig_nbformat", "orig_nbformat_minor", "signature")  # of a notebook's metadata


def released_notebooks(assignment: Assignment) -> dict[str, bytes]:
    """By file name."""
    try:
        cells = runnable_cells(assignment)
    except RuntimeError as error:
        raise UsageError(f"{assignment.folder} cannot be released. {error}") from None
    return {f"{name}.ipynb": _released(assignment, name, found) for name, found in cells.items()}


def write_in_rubric(notebook: Json, cells: list[SourceCell], assignment: Assignment) -> None:
    """Gives a saved notebook, with its header and footer, the cells that the rubric adds, its points and the mark."""
    for number, cell in enumerate(cells):
        if cell.added:
            own_id = {"id": "highcard-rules"} if notebook["nbformat_minor"] >= IDS_SINCE else {}
            notebook["cells"].insert(number, {"cell_type": "markdown", "metadata": {}, "source": ""} | own_id)
        role = notebook["cells"][number]["metadata"].get("nbgrader")
        if cell.points is not None and float(cell.points) != float(role["points"]):
            role["points"] = float(cell.points)
    notebook["metadata"][RELEASE_KEY] = release_mark(assignment)


def _released(assignment: Assignment, name: str, cells: list[SourceCell]) -> bytes:
    settings, path = assignment.nbgrader, assignment.folder / f"{name}.ipynb"
    header = _read(assignment.course / settings.header)["cells"] if settings.header else []
    footer = _read(assignment.course / settings.footer)["cells"] if settings.footer else []
    notebook = _read(path)
    notebook["cells"] = [*header, *notebook["cells"], *footer]
    write_in_rubric(notebook, cells, assignment)
    for saved, cell in zip(notebook["cells"], cells, strict=True):
        _release_cell(saved, cell)
    if notebook["nbformat_minor"] >= IDS_SINCE:
        _mend_ids(notebook["cells"])
    for key in NOT_RELEASED:
        notebook["metadata"].pop(key, None)
    refuse_invalid(path, notebook, cells, settings)
    for saved in notebook["cells"]:
        _add_checksum(saved)
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def _read(path: Path) -> Json:
    """Loading the course has shown that it has cells."""
    notebook: Json = json.loads(path.read_bytes())
    if not isinstance(notebook.get("nbformat_minor"), int) or not all(
        "metadata" in each for each in [notebook, *notebook["cells"]]
    ):
        raise UsageError(f"{path}: it lacks its metadata or its format's version. Open it in Jupyter, and save it.")
    return notebook


def _release_cell(saved: Json, cell: SourceCell) -> None:
    metadata = saved["metadata"]
    saved["source"] = cell.released.splitlines(keepends=True)
    metadata.pop("trusted", None)
    if cell.answer:
        metadata["deletable"] = False
    elif _is_locked(metadata.get("nbgrader", {})):
        metadata.update(deletable=False, editable=False)
    if saved["cell_type"] == "code":
        saved.update(outputs=[], execution_count=None)
        metadata.pop("collapsed", None)
        metadata.pop("scrolled", None)


def _is_locked(role: Json) -> bool:
    return not role.get("solution") and bool(role.get("grade") or role.get("locked"))


def _add_checksum(saved: Json) -> None:
    """By this nbgrader tells that a student has changed the cell."""
    role = saved["metadata"].get("nbgrader", {})
    if role.get("solution") or _is_locked(role):
        facts = [*saved["source"], saved["cell_type"], role["grade"], role["solution"], _is_locked(role)]
        facts += [role["grade_id"], float(role["points"]) if role["grade"] else ""]
        checksum = hashlib.md5("".join(map(str, facts)).encode(), usedforsecurity=False).hexdigest()
        role.update(checksum=checksum, cell_type=saved["cell_type"])


def _mend_ids(cells: list[Json]) -> None:
    """A header's cells may have none, or the notebook's own. Ours are not random, so that a release can be repeated."""
    seen = set()
    for number, cell in enumerate(cells, 1):
        if "id" not in cell or str(cell["id"]) in seen:
            cell["id"] = f"highcard-cell-{number}"
        seen.add(str(cell["id"]))
