"""Gets an assignment's notebooks ready for their plain cells to be run, or to be released."""

import logging
import re
import shutil
import sys
from pathlib import Path

from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell, read_metadata, with_source
from autograder.course.sources import autotest_templates
from autograder.kit.files.code import imported
from autograder.model import Assignment
from autograder.temporary import temporary_folder

# Slow to import, and safe to import before a fork.
HEAVY = {"datascience", "matplotlib", "networkx", "nose", "numpy", "pandas", "PIL", "pytest", "scipy", "seaborn"}
HEAVY |= {"sklearn", "statsmodels", "sympy"}
ACTING = {"__hello__", "__phello__", "antigravity", "idlelib", "this", "tkinter", "turtle"}  # as they are imported


def runnable_cells(assignment: Assignment) -> dict[str, list[SourceCell]]:
    """By notebook, with each `### AUTOTEST` expanded."""
    cells = source_cells(assignment)
    for name, found in cells.items():
        if any(cell.has_autotests(assignment.nbgrader) for cell in found):
            texts = _expanded(assignment, assignment.folder / f"{name}.ipynb", found)
            cells[name] = [
                with_source(cell, text, assignment.nbgrader) if cell.points is not None else cell
                for cell, text in zip(found, texts, strict=True)
            ]
    return cells


def _expanded(assignment: Assignment, path: Path, cells: list[SourceCell]) -> list[str]:
    """nbgrader runs the solutions to find each test's expected values. They may write files, so it gets a copy."""
    import nbformat
    from nbgrader.preprocessors import InstantiateTests

    settings, metadata = assignment.nbgrader, read_metadata(path)
    kernel = metadata.get("kernelspec", {}).get("name", "")
    expander = InstantiateTests(
        log=logging.Logger("nbgrader", logging.CRITICAL),
        autotest_filename=str(autotest_templates(assignment.course, assignment.folder, settings)),
        autotest_delimiter=settings.autotest_word,
        hashed_delimiter=settings.hashed_word,
        enforce_metadata=False,
    )
    expander.comment_strs = {kernel: "#"}  # it is Python, whatever the course calls it
    expander.sanitizers = {kernel: expander.sanitizers["python3"]}
    written = [
        {"cell_type": cell.kind, "source": cell.source, "metadata": {"nbgrader": {"grade": cell.points is not None}}}
        for cell in cells
    ]
    notebook = nbformat.from_dict({"metadata": metadata, "cells": written})  # type: ignore[no-untyped-call]
    with temporary_folder() as scratch:
        folder = shutil.copytree(assignment.folder, scratch / "source")
        try:
            notebook, _ = expander.preprocess(notebook, {"metadata": {"path": str(folder)}})
        except Exception as error:
            if expander.kc:
                expander.kc.shutdown()
            # Like any test that breaks, this leaves the points open, and the other assignments are still graded.
            raise RuntimeError(f"{path.name}: nbgrader could not expand its AUTOTEST lines: {error}") from None
    return [cell.source for cell in notebook.cells]


def imports_of(assignment: Assignment, cells: dict[str, list[SourceCell]]) -> list[str]:
    """The dotted names that its notebooks and modules import, without those of its own files."""
    modules = [path for path in assignment.files if path.endswith(".py")]
    texts = [cell.source for found in cells.values() for cell in found if cell.kind == "code"]
    texts += [(assignment.folder / path).read_text(encoding="utf-8", errors="replace") for path in modules]
    names = imported(text := "\n".join(texts))
    if re.search(r"%matplotlib|\.(plot|hist)\b", text):
        names.append("matplotlib.pyplot")
    if re.search(r"\b(np|numpy)\.testing\b", text):
        names.append("numpy.testing")
    own = {re.split(r"[/.]", path)[0] for path in modules}
    return [name for name in names if name.partition(".")[0] not in own]


def worth_preloading(names: list[str]) -> list[str]:
    return [name for name in names if name.partition(".")[0] in (HEAVY | sys.stdlib_module_names) - ACTING]
