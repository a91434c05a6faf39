"""The notebook as a restart would find it, for a test of a script. A kernel keeps nothing of a cell but its text."""

from autograder.kit.execute.program import Program
from autograder.kit.files.documents import Document
from autograder.kit.notebook.folder import Saved
from autograder.kit.notebook.history import CellRun, History, statements_in
from autograder.kit.notebook.restart import StandingCell, standing_cells
from autograder.kit.records.plan import ItemPlan
from autograder.kit.records.source import Cell, SourceFile


class ScriptRuns:
    """An editor may not say which cell it runs. Then an unsaved cell that is run just before a test is its script."""

    def __init__(self, history: History) -> None:
        self.history, self.plan = history, history.folder.plan
        self.guessed: dict[str, CellRun] = {}  # by item

    def program(self, saved: Saved, item: ItemPlan, notebook: Document | None) -> Program:
        standing = standing_cells(self.history, notebook)
        unsaved = {cell.run: cell for cell in standing if not cell.is_saved}
        self.guessed = {name: run for name, run in self.guessed.items() if run in unsaved}
        if notebook and any(cell.is_saved for cell in standing):
            name, cells = notebook.path, self._as_edited(notebook, standing)
        else:
            name, cells = f"{item.notebook}.ipynb", [*self.plan.notebook_of(item.name).cells]
        knows_cells = notebook and self.history.runs[-1].id in {cell.editor_id for cell in notebook.cells} - {""}
        if not knows_cells:
            self._guess(item.name, cells, standing)
        texts = {cell.id: run.text for each, run in self.guessed.items() if (cell := self.plan.answer_cell(each))}
        cells = [cell._replace(text=texts.get(cell.id, cell.text)) for cell in cells]
        others = [cell.text for run, cell in unsaved.items() if run not in self.guessed.values()]
        cells += [Cell("code", text, number) for number, text in enumerate(others, len(cells) + 1)]
        files = saved.program.files | {name: SourceFile(name, item.notebook, tuple(cells))}
        here = {each.name: name for each in self.plan.items.values() if each.notebook == item.notebook}
        return Program(self.plan, files.values(), {**saved.work.items, **here})

    def _as_edited(self, notebook: Document, standing: list[StandingCell]) -> list[Cell]:
        answers, texts = self.history.folder.index.answers, (cell.text for cell in standing)
        cells = []
        for cell in notebook.cells:
            text, is_answer = next(texts) if cell.kind == "code" else cell.text, cell.id in answers
            cells.append(Cell(cell.kind, text, cell.number, is_answer, cell.id if is_answer else ""))
        return cells

    def _guess(self, item: str, cells: list[Cell], standing: list[StandingCell]) -> None:
        answer = self.plan.answer_cell(item)
        own = (run for run in self.history.runs[::-1] if run.text not in self.plan.given and _is_no_test(run))
        if answer is None or (last := next(own, None)) is None:
            return
        if any(cell.id == answer.id and cell.text == last.text for cell in cells):
            self.guessed.pop(item, None)
        elif last not in self.guessed.values() and any(cell.run is last and not cell.is_saved for cell in standing):
            self.guessed[item] = last


def _is_no_test(run: CellRun) -> bool:
    """A cell that Python cannot read has no statements either, but it is the student's."""
    return bool(statements_in(run.text) or run.stopped_at) and "with check(" not in run.text
