"""Answers that have been run but not saved. Each notebook has its own kernel, so they leave a note for `hand_in()`."""

import ast
import contextlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.runtime.names import DEFINITIONS, needed
from autograder.runtime.plan import PartPlan
from autograder.selection.text import listed
from autograder.student.folder import Folder, Saved
from autograder.student.history import CellRun, History, statements_in

NOTES = ".ipynb_checkpoints"  # Jupyter's own folder, which nobody sees or hands in


def leave_notes(history: History, run: CellRun) -> None:
    """After a cell has run: of each part whose answer it had a hand in."""
    folder = history.folder
    for part in folder.plan.parts.values():
        latest = _latest(history.runs, part)
        if not any(each is run for _, each in latest.values()):
            continue
        texts = (cell.text for document in folder.top_documents() for cell in document.cells if cell.kind == "code")
        on_disk = {ast.dump(statement) for text in texts for statement in statements_in(text)}
        unsaved = {name: each.save_times for name, (node, each) in latest.items() if ast.dump(node) not in on_disk}
        with contextlib.suppress(OSError):  # then no notebook can be saved here either
            if unsaved:
                _note(folder, part).parent.mkdir(exist_ok=True)
                _note(folder, part).write_text(json.dumps(unsaved), encoding="utf-8")
            elif _note(folder, part).exists():
                _note(folder, part).unlink()


def unsaved_changes(folder: Folder, saved: Saved) -> Iterator[str]:
    """A note holds until the part's file is saved again."""
    now = folder.save_times()
    for part in folder.plan.parts.values():
        with contextlib.suppress(OSError, ValueError):
            noted = json.loads(_note(folder, part).read_bytes())
            own = f"{part.notebook}.ipynb"
            files = {own, saved.work.parts.get(part.name, own)}
            if names := [name for name, then in noted.items() if all(then.get(f) == now.get(f) for f in files)]:
                yield f"Your changes to {listed(names)} are not saved in {own}."


def _note(folder: Folder, part: PartPlan) -> Path:
    return folder.path / NOTES / f"{folder.plan.helper}-{part.name}.json"


def _latest(runs: Iterable[CellRun], part: PartPlan) -> dict[str, tuple[ast.stmt, CellRun]]:
    """The last definition or assignment of the part's functions, and of each name that they need."""
    ran = [(each, run) for run in runs for each in run.finished if isinstance(each, (*DEFINITIONS, ast.Assign))]
    last_run = dict[ast.stmt, CellRun](ran)
    found = needed([statement for statement, _ in ran], part.functions)
    return {name: (statements[-1], last_run[statements[-1]]) for name, statements in found.items()}
