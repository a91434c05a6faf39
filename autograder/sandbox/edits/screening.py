"""Searches a notebook for a fix, and searches again while the one that it found is wrong on some variation."""

from collections.abc import Sequence

from autograder.sandbox.edits.beam import Beam, Task
from autograder.sandbox.edits.candidates import Candidate
from autograder.sandbox.edits.notebook import HELD, WRONG, Notebook, NotebookCell, Runner

MOST_SEARCHES = 5
MOST_WRONG = 0.15  # of the variations. With more wrong results than that, a fix passes the tests by luck
VARIATIONS = "variations of the tests"  # no check has this id


def best_edits(notebook: Notebook, runner: Runner, task: Task, variations: Sequence[str]) -> tuple[Candidate, ...]:
    beam = Beam(notebook, runner, task)
    edits = beam.search()
    if not (beam.is_whole and variations):
        return edits
    best: tuple[Candidate, ...] = ()
    fewest, cells = len(variations) + 1, [*notebook.cells]
    for searches in range(1, MOST_SEARCHES + 1):
        verdicts = _verdicts(variations, notebook, edits, runner, beam.turns)
        wrong = [variation for variation, verdict in zip(variations, verdicts, strict=False) if verdict != HELD]
        # An error may only mean that the exercise rules such an input out.
        if len(wrong) < fewest and verdicts.count(WRONG) <= MOST_WRONG * len(variations):
            best, fewest = edits, len(wrong)
        if not wrong or searches == MOST_SEARCHES or runner.spent > task.budget:
            break
        cells.append(NotebookCell(wrong[0], test=f"{VARIATIONS} {searches}"))
        task = task._replace(failed=[*task.failed, cells[-1].test], passed=[*task.passed, cells[-1].test])
        beam = Beam(Notebook(notebook.candidates, notebook.file, cells), runner, task)
        edits = beam.search()
        if not beam.is_whole:
            break
    return best


def _verdicts(
    variations: Sequence[str], notebook: Notebook, edits: Sequence[Candidate], runner: Runner, turns: int
) -> list[str]:
    cell = NotebookCell("\n".join(variations), test=VARIATIONS)
    notebook = Notebook(notebook.candidates, notebook.file, [*notebook.cells, cell])
    for edit in edits:
        notebook = notebook.rewritten(edit)
    return [case.verdict for case in runner.run(notebook, notebook.steps_for((VARIATIONS,)), turns).get(VARIATIONS, ())]
