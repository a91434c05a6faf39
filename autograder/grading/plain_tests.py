"""An assignment's plain nbgrader test cells, which run in the sandbox beside the student's code."""

import re
from dataclasses import replace
from decimal import Decimal
from types import ModuleType

from autograder.course.notebooks import SourceCell
from autograder.course.prepared_cells import imports_of, runnable_cells, worth_preloading
from autograder.grading.notebook_order import added_beside, places_in, steps
from autograder.grading.notebook_run import NotebookRun
from autograder.grading.plain_results import judged, result
from autograder.grading.shared_folder import SharedFolder
from autograder.kit.records.messages import INTERFERED, CellOutcome, ProblemKind
from autograder.kit.records.source import Place, SourceFile
from autograder.kit.testing.plain_cells import is_plain, run_plain
from autograder.kit.testing.runs import CannotRun
from autograder.kit.testing.session import Session
from autograder.model import Assignment, Check, CheckResult, Item
from autograder.sandbox.box import Host
from autograder.storage import from_plain


class PlainTests:
    def __init__(self, assignment: Assignment, helper: ModuleType) -> None:
        self.cells = runnable_cells(assignment)
        sources = {cell.id: cell.source for found in self.cells.values() for cell in found}
        checks = (replace(check, source=sources[check.id]) for check in assignment.checks if not check.manual)
        kinds = {item.name: item.kind for item in assignment.items}
        self.checks = {check.id: check for check in checks if is_plain(check.source, helper, kinds[check.item])}
        self.preloads = worth_preloading(imports_of(assignment, self.cells)) if self.checks else []
        self.ignored_stderr, self.skip_tag = assignment.nbgrader.ignored_stderr, assignment.nbgrader.skip_tag

    def run_notebook(
        self, host: Host, notebook: str, file: SourceFile, caught: dict[Place, ProblemKind], folder: SharedFolder
    ) -> tuple[dict[str, CheckResult], bool]:
        """The results of the notebook's plain tests, and whether every other cell ran without trouble."""
        ordered = [step for step in steps(file, notebook, self.cells[notebook], self.skip_tag) if self._runs(step.ours)]
        seconds = max(item.seconds for item in host.plan.items.values() if item.notebook == notebook)
        outcomes = NotebookRun(host, file.name, ordered, seconds, caught, folder).outcomes
        done = [*zip(ordered, map(self._read, outcomes), strict=False)]
        results = {
            step.ours.id: judged(self.checks[step.ours.id], outcome, file, done[:index])
            for index, (step, outcome) in enumerate(done)
            if step.ours and step.ours.id in self.checks
        }
        return results, not any(outcome.problem for step, outcome in done if not (step.ours and step.ours.is_test))

    def _runs(self, cell: SourceCell | None) -> bool:
        return cell is None or not cell.is_test or cell.id in self.checks

    def _read(self, outcome: CellOutcome) -> CellOutcome:
        if self.ignored_stderr and re.search(self.ignored_stderr, outcome.stderr):
            outcome = outcome._replace(stderr="")
        if outcome.problem and (need := self._out_of_reach(outcome.problem.detail)):
            return outcome._replace(problem=outcome.problem._replace(kind="unavailable", detail=need))
        return outcome

    def _out_of_reach(self, error: str) -> str:
        """What the course itself names is no student's mistake, if it is out of reach here."""
        path = re.fullmatch(r"FileNotFoundError: .* '((?:\.\.)?/[^/']+(?:/[^/']+)?)(.*)'", error)
        if path is None:
            return ""
        is_ours = any(path[1] in cell.source for found in self.cells.values() for cell in found)
        return f"{path[1]}{path[2]}, which is outside the assignment's folder" if is_ours else ""

    def is_answered(self, check: Check, item: Item, file: SourceFile) -> bool | None:
        """Is there anything for a person to mark? None where only the file as a whole can tell."""
        cells = self.cells[item.notebook]
        index = next(index for index, cell in enumerate(cells) if cell.id == check.id)
        if cells[index].task or added_beside(file, item.notebook, cells, index):
            return True
        number = places_in(file, item.notebook, cells).get(index) if item.kind == "notebook" else None
        own = next((cell.text.strip() for cell in file.cells if cell.number == number), None)
        return None if own is None else own != check.source.strip()


class PlainCell:
    """Runs a plain test on the program as the loader reads it, for work that does not run from top to bottom."""

    def __init__(self, check: Check, tests: PlainTests, notebook: str) -> None:
        ids = [cell.id for cell in tests.cells[notebook]]
        self.check = check
        self.earlier = [tests.checks[id].source for id in ids[: ids.index(check.id)] if id in tests.checks]

    def run(self, session: Session) -> CheckResult:
        try:
            run = run_plain(session, self.check.source, self.earlier)
            outcome = CellOutcome(run.problem) if run.problem else from_plain(CellOutcome, run.value)
        except CannotRun as cause:
            return result(self.check, "error", Decimal(0), cause.lines, cause.place)
        except ValueError:
            outcome = CellOutcome(INTERFERED)
        if session.refused:
            outcome = outcome._replace(blocked=((0, session.refused.detail),))
        return judged(self.check, outcome, SourceFile("", "", ()))
