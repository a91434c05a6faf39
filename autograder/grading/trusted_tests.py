"""Runs the instructor's copy of a test cell, in the trusted process."""

import contextlib
import io
import traceback
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from types import ModuleType

from autograder.grading.plain_results import scored
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.execute.scores import compile_steps, last_value, score_of
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Place
from autograder.kit.records.values import shorten
from autograder.kit.testing.given_names import with_given_names
from autograder.kit.testing.runs import CannotRun, CheckFailed, FeedbackRow, Run, Unreached
from autograder.kit.testing.session import Session
from autograder.kit.testing.verbs import remote_function
from autograder.model import Check, CheckResult, CheckState


class TestCell:
    def __init__(self, check: Check, helper: ModuleType, plan: Plan, folder: Path | None, leaves_open: bool) -> None:
        """`folder` holds the assignment's data files, if it has any."""
        self.check, self.helper, self.plan, self.folder, self.leaves_open = check, helper, plan, folder, leaves_open
        self.steps = compile_steps(parse_cell(check.source)[0].body, check.id)

    def run(self, session: Session) -> CheckResult:
        calls: list[Run] = []
        names = {**vars(self.helper), **{name: remote_function(name, calls) for name in self.plan.functions}}
        beside_the_data = contextlib.chdir(self.folder) if self.folder else contextlib.nullcontext()
        try:
            with session.active(), contextlib.redirect_stdout(io.StringIO()), beside_the_data:
                names = with_given_names(names, self.plan, session, self.check.source, self.check.visible)
                value = last_value(self.steps, names)
        except CannotRun as cause:
            return self._result("error", cause.lines, cause.place)
        except Exception as error:
            found = self._failure(error, session, calls[-1] if calls else None)
        else:
            found = scored(self.check, score_of(value))
        if found.state == "failed" and session.refused:
            return self._result("error", CannotRun(session.refused).lines, session.refused.place)
        return found

    def _failure(self, error: Exception, session: Session, run: Run | None) -> CheckResult:
        failure = error if isinstance(error, CheckFailed) else error.__cause__
        if not isinstance(failure, CheckFailed) and run:
            # A plain test tripped over what the student's function gave it.
            gave = ("It raised", run.problem.detail) if run.problem else ("It returned", shorten(repr(run.value)))
            said = str(error) if isinstance(error, AssertionError) else ""
            failure = CheckFailed([("You called", run.called), gave, ("Problem", said or "That is not what is asked.")])
        elif not isinstance(failure, CheckFailed) and isinstance(error, AssertionError):
            failure = CheckFailed([("Problem", str(error) or "The test did not pass.")])
        if isinstance(failure, CheckFailed):
            state: CheckState = "open" if self.leaves_open and isinstance(failure, Unreached) else "failed"
            return replace(self._result(state, failure.lines, failure.place), symptom=failure.symptom)
        where = traceback.extract_tb(error.__traceback__)[-1]
        session.review.append(
            f"The test {self.check.id} broke at {where.filename}:{where.lineno}: {shorten(repr(error))}"
        )
        return self._result("error")

    def _result(self, state: CheckState, lines: Iterable[FeedbackRow] = (), place: Place | None = None) -> CheckResult:
        check = self.check
        return CheckResult(
            check.id, check.title, check.item, state, Decimal(0), check.points, tuple(lines), place=place
        )
