"""Runs the visible tests on the saved files, which it reads as the grader will."""

import contextlib
import random
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from autograder.kit.execute.cell_orders import CellOrder, TriedOrder, best_order, in_each_order
from autograder.kit.execute.driver import Driver
from autograder.kit.notebook.folder import Folder, Saved
from autograder.kit.notebook.memory import MemoryLimiter
from autograder.kit.records.messages import CellOutcome, Problem
from autograder.kit.records.plan import VisibleTest
from autograder.kit.records.source import DataFile, Place, write_data
from autograder.kit.testing.given_names import with_given_names
from autograder.kit.testing.plain_cells import is_plain, plain_failure, run_plain
from autograder.kit.testing.runs import CannotRun, CheckFailed
from autograder.kit.testing.session import Session, Student
from autograder.kit.testing.setups import Setups
from autograder.kit.testing.verbs import remote_function


class SavedTests:
    """Each outcome is what went wrong, or "" for a pass."""

    def __init__(self, folder: Folder, saved: Saved) -> None:
        self.folder, self.saved, self.setups = folder, saved, Setups(self._driver)

    def one(self, test: VisibleTest) -> str:
        first, *others = self.saved.student.facts.cell_orders[test.item]
        return self.of_item(test.item)[test.title] if others else self._outcome(test, first, self.saved.student)

    def of_item(self, item: str, progress: Callable[[str, int, int], None] = lambda *_: None) -> dict[str, str]:
        """By title, in the order of cells that passes most."""
        tests = [test for test in self.folder.plan.tests if test.item == item]

        def run(order: CellOrder) -> TriedOrder[tuple[dict[str, str], Student]]:
            student = self.saved.student._replace(caught={**self.saved.student.caught})
            outcomes = {}
            for number, test in enumerate(tests, 1):
                progress(item, number, len(tests))
                outcomes[test.title] = self._outcome(test, order, student)
            passed = list(outcomes.values()).count("")
            return TriedOrder((outcomes, student), score=passed, all_passed=passed == len(outcomes))

        outcomes, student = best_order(self.saved.student.facts.cell_orders[item], run)
        self.saved.student.caught.update(student.caught)
        return outcomes

    def _driver(self, order: CellOrder) -> Driver:
        return Driver(MemoryLimiter(in_each_order(self.saved.program)[order]), self.folder.helper)

    def _outcome(self, test: VisibleTest, order: CellOrder, student: Student) -> str:
        self.setups.order, outcome = order, ""
        session = Session(self.folder.plan.items[test.item], self._driver(order), student, setups=self.setups)
        try:
            with scratch_folder(self.folder, self.saved.work.data.values()), session.active():
                if self._is_plain(test):
                    self._run_plain(test, session)
                else:
                    names = names_for_tests(self.folder)
                    exec(test.source, with_given_names(names, self.folder.plan, session, test.source, test.source))
        except CheckFailed as failure:
            failure.title = test.title
            outcome = str(failure)
        except CannotRun as cause:
            outcome = f"Not run: {test.title}\n  {cause}"
        except Exception as error:
            outcome = f"Not yet: {test.title}\n  {type(error).__name__}: {error}"
        reused = self.setups.end_check(passed=not outcome)
        return self._outcome(test, order, student) if outcome and reused else outcome

    def _is_plain(self, test: VisibleTest) -> bool:
        return is_plain(test.source, self.folder.helper, self.folder.plan.items[test.item].kind)

    def _run_plain(self, test: VisibleTest, session: Session) -> None:
        plan = self.folder.plan
        above = (each for each in plan.tests[: plan.tests.index(test)] if self._is_plain(each))
        earlier = [each.source for each in above if plan.items[each.item].notebook == plan.items[test.item].notebook]
        run = run_plain(session, test.source, earlier)
        outcome = CellOutcome(run.problem) if run.problem else _as_outcome(run.value)
        if outcome.problem and outcome.problem.kind == "unavailable":
            raise CannotRun(outcome.problem)
        if outcome.problem:
            raise plain_failure(outcome.problem, outcome.line_in(test.source), outcome.compared)


def _as_outcome(fields: Any) -> CellOutcome:
    """A value comes back as bare tuples. The grader checks their types too, with a library that students lack."""
    outcome = CellOutcome(*fields)
    if outcome.problem is None:
        return outcome
    problem = Problem(*outcome.problem)
    return outcome._replace(problem=problem._replace(place=problem.place and Place(*problem.place)))


@contextlib.contextmanager
def scratch_folder(folder: Folder, own: Iterable[DataFile]) -> Iterator[None]:
    """Code runs in a folder that holds just what the grader will have: the student's `own` data files, and ours."""
    files = [*own, *folder.data_files()]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, contextlib.chdir(scratch):
        write_data(files)
        sys.path.append(scratch)  # a data file may be a module
        try:
            yield
        finally:
            sys.path.remove(scratch)
            unseed()


def names_for_tests(folder: Folder) -> dict[str, Any]:
    return {**vars(folder.helper), **{name: remote_function(name, []) for name in folder.plan.functions}}


def unseed() -> None:
    """Or the student's next game would always be the same one."""
    random.seed()
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
