"""Answers that have been run but not saved. Each notebook has its own kernel, so they leave a note for `hand_in()`."""

import ast
import contextlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.kit.analysis.names import DEFINITIONS, needed
from autograder.kit.files.text import listed
from autograder.kit.notebook.folder import Folder, Saved
from autograder.kit.notebook.history import CellRun, History, saved_statements, trimmed
from autograder.kit.records.plan import ItemPlan

NOTES = ".ipynb_checkpoints"  # Jupyter's own folder, which nobody sees or hands in


def leave_notes(history: History, run: CellRun) -> None:
    """After a cell has run: of each item whose answer it had a hand in."""
    folder, last_run = history.folder, _last_runs(history.runs)
    statements = [statement for each in history.runs for statement in each.finished if statement in last_run]
    for item in folder.plan.items.values():
        latest = {name: setters[-1] for name, setters in needed(statements, item.functions).items()}
        if any(last_run[statement] is run for statement in latest.values()):
            on_disk = {ast.dump(each) for document in folder.top_documents() for each in saved_statements(document)}
            unsaved = {
                name: last_run[each].save_times for name, each in latest.items() if ast.dump(each) not in on_disk
            }
            _write_note(_note(folder, item), unsaved)
    if run.id and folder.plan.scripts:
        _note_scripts(folder, run)


def _note_scripts(folder: Folder, run: CellRun) -> None:
    saved = {cell.id: cell for each in folder.top_documents() for cell in each.cells if cell.editor_id == run.id}
    for name in folder.plan.scripts:
        if (answer := folder.plan.answer_cell(name)) and answer.id in saved:
            is_saved = trimmed(saved[answer.id].text) == run.text
            _write_note(_note(folder, folder.plan.items[name]), {} if is_saved else {name: run.save_times})


def _write_note(path: Path, unsaved: dict[str, dict[str, int]]) -> None:
    with contextlib.suppress(OSError):  # then no notebook can be saved here either
        if unsaved:
            path.parent.mkdir(exist_ok=True)
            path.write_text(json.dumps(unsaved), encoding="utf-8")
        elif path.exists():
            path.unlink()


def unsaved_changes(folder: Folder, saved: Saved) -> Iterator[str]:
    """A note holds until the item's file is saved again."""
    now, unsaved = folder.save_times(), defaultdict[str, list[str]](list)
    for item in folder.plan.items.values():
        with contextlib.suppress(OSError, ValueError):
            noted = json.loads(_note(folder, item).read_bytes())
            own = f"{item.notebook}.ipynb"
            files = {own, saved.work.items.get(item.name, own)}
            unsaved[own] += [name for name, then in noted.items() if all(then.get(f) == now.get(f) for f in files)]
    for own, names in unsaved.items():
        if names:
            yield f"Your changes to {listed([*dict.fromkeys(names)])} are not saved in {own}."


def _note(folder: Folder, item: ItemPlan) -> Path:
    return folder.path / NOTES / f"{folder.plan.helper}-{item.name}.json"


def _last_runs(runs: Iterable[CellRun]) -> dict[ast.stmt, CellRun]:
    """Of each definition and assignment."""
    return {each: run for run in runs for each in run.finished if isinstance(each, (*DEFINITIONS, ast.Assign))}
