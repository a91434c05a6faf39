"""Tells where a kernel holds something else than a restart, and a run of the notebook as it stands, would give."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from autograder.kit.analysis.names import names_set, reachable
from autograder.kit.files.documents import Document
from autograder.kit.notebook.history import CellRun, History, statements_in, trimmed
from autograder.kit.notebook.recipes import Recipes, Versions, imported_versions, reads_at_once
from autograder.kit.records.values import shorten


@dataclass(eq=False)
class StandingCell:
    """As it was saved, or as it has been run since."""

    text: str
    ids: set[str] = field(default_factory=set)
    is_saved: bool = True  # if not, its place in the notebook is unknown
    run: CellRun | None = None  # the last, of this very text

    @property
    def statements(self) -> list[ast.stmt]:
        return self.run.finished if self.run else statements_in(self.text)


def out_of_date(
    history: History, notebook: Document | None, documents: Sequence[Document], names: set[str]
) -> list[str]:
    """What to do about each of these names, and each that they need, if a restart would leave it otherwise.

    The last cell that ran is the test. The cells below it may count or not, as the grader takes the better order.
    """
    held = Recipes()
    for run in history.runs:
        for statement in run.finished:
            held.run(statement, run.imported)
    cells = standing_cells(history, notebook)
    versions = imported_versions((each for cell in cells for each in cell.statements), documents)
    test = next((n for n, cell in enumerate(cells) if cell.run is history.runs[-1]), len(cells))
    above = [cell for n, cell in enumerate(cells) if n < test or not cell.is_saved]
    whole, to_the_test = _after_restart(cells, versions), _after_restart(above, versions)
    ran_below = {name: recipe for name, recipe in whole.items() if name in held}
    orders = Recipes(ran_below | to_the_test), whole
    return min(([*_differences(held, fresh, cells, names)] for fresh in orders), key=len)


def standing_cells(history: History, notebook: Document | None) -> list[StandingCell]:
    saved = notebook.cells if notebook else ()
    cells = [StandingCell(trimmed(cell.text), {cell.editor_id} - {""}) for cell in saved if cell.kind == "code"]
    if not any(statements_in(run.text) and _cell_of(run, cells) for run in history.runs):
        cells, notebook = [], None  # this kernel is another notebook's
    now = history.folder.save_times()
    for run in history.runs:
        saved_since = notebook is not None and run.save_times.get(notebook.name) != now.get(notebook.name)
        cell = _cell_of(run, cells)
        if cell is None and not saved_since:
            cells.append(cell := StandingCell(run.text, is_saved=False))
        if cell and not cell.is_saved:  # of two that set one name, the one run last is the likelier to be meant
            cells.append(cells.pop(cells.index(cell)))
        if cell and (cell.text == run.text or not saved_since):
            cell.text, cell.run = run.text, run
            cell.ids |= {run.id} - {""}
    return cells


def _cell_of(run: CellRun, cells: Sequence[StandingCell]) -> StandingCell | None:
    """By its id, or else by its text. Of two cells with one text, the one that has not run yet."""
    alike = sorted((cell for cell in cells if cell.text == run.text), key=lambda cell: cell.run is not None)
    return next((cell for cell in cells if run.id in cell.ids), alike[0] if alike else None)


def _after_restart(cells: Iterable[StandingCell], versions: Versions) -> Recipes:
    fresh, waiting = Recipes(), list(cells)

    def run(cell: StandingCell) -> None:
        waiting.remove(cell)
        for statement in cell.statements:
            for name in sorted(fresh.reached(reads_at_once(statement))):
                # A cell whose place is unknown is taken to stand where the notebook works.
                movable = (other for other in waiting if not (other.is_saved and cell.is_saved))
                if name not in fresh and (first := next((each for each in movable if _sets(each.text, name)), None)):
                    run(first)
            fresh.run(statement, versions)

    while waiting:
        run(waiting[0])
    return fresh


def _sets(text: str, name: str) -> bool:
    return any(name in names_set(statement) for statement in statements_in(text))


def _differences(held: Recipes, fresh: Recipes, cells: Sequence[StandingCell], names: set[str]) -> Iterator[str]:
    for name in sorted(fresh.reached(names)):
        if _is_behind(name, held, fresh):
            yield _run_again(name, held, fresh)
        elif name in held and name not in fresh:
            yield _why_gone(name, cells)


def _is_behind(name: str, held: Recipes, fresh: Recipes) -> bool:
    return name in fresh and (name not in held or held[name].digest != fresh[name].digest)


def _run_again(name: str, held: Recipes, fresh: Recipes) -> str:
    """Names the cells of whatever it is made from too, if that is also behind."""

    def steps_behind(step: ast.stmt) -> Iterator[ast.stmt]:
        for other in sorted(fresh.reached(reads_at_once(step))):
            if _is_behind(other, held, fresh):
                yield from fresh[other].steps

    steps = reachable(fresh[name].steps, steps_behind)
    lines = [shorten(ast.unparse(step).split("\n")[0], 70) for step in steps]
    which = "the cell with this line" if len(lines) == 1 else "the cells with these lines, from the top"
    state = "is out of date" if name in held else "has not been run"
    return "\n    ".join([f"{name} {state}. Run {which}:", *lines[:5]])


def _why_gone(name: str, cells: Sequence[StandingCell]) -> str:
    for cell in cells:
        if (
            cell.run
            and cell.run.stopped_at
            and (_sets(cell.text, name) or re.search(rf"(def|class) {name}\b", cell.text))
        ):
            return f"The cell that sets {name} stopped with an error before it got there. Mend it, and run it again."
    return f"{name} is gone: no cell sets it any more, and only this kernel remembers it. Was it renamed or deleted?"
