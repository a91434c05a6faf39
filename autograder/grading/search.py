"""Looks for the one small edit that mends most of a part's lost points, and breaks nothing."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from autograder.checks.session import Variant
from autograder.edits.candidates import SYNTAX, Candidate
from autograder.grading.retries import tries
from autograder.grading.submission_run import SubmissionRun
from autograder.grading.trials import BUDGET, SearchOver, Trial, Trials
from autograder.model import Check, CheckResult, Part
from autograder.runtime.source import Place

TRACED = 5  # failing checks, and as many passing ones
# An edit is first tried on one failing check. That one may fail for another reason, so likely edits get two more.
PROBE_WEIGHTS = (1, 0.15, 0.05)
THOROUGH = 6  # so many of the likeliest edits are tried with every choice of the reference's functions
AFTER_A_FIND = BUDGET / 5  # spent on looking for an edit that mends more


class Fix(NamedTuple):
    edit: Candidate
    mended: list[str]  # the checks' ids
    points: Decimal


class Search:
    def __init__(self, run: SubmissionRun, part: Part, results: Mapping[str, CheckResult], cap: Decimal) -> None:
        self.run, self.part, self.results, self.cap = run, part, results, cap
        self.trials = Trials(run)
        self.passing = [check for check in part.checks if results[check.id].state == "passed"]
        self.losses = losses(part, results)
        self.failing = [check for check in part.checks if check.id in self.losses]
        self.variants = self._variants()
        self.best: Fix | None = None

    def find(self) -> Fix | None:
        with contextlib.suppress(SearchOver):
            judged = set()
            for rank, (edit, probe) in enumerate(self._queue()):
                if edit in judged or (self.best and probe.id in self.best.mended and not self._is_rival(edit)):
                    continue
                if self._passes(probe, edit, thorough=rank < THOROUGH):
                    judged.add(edit)
                    self._judge(edit, probe)
                if self.best and len(self.best.mended) == len(self.failing):
                    break
        return self.best

    def _variants(self) -> list[Variant]:
        """The ways to run a failing check. First comes one that this part has needed, or else the one that explains."""
        run = self.run
        attempts = tries(run.assignment, self.part, run.failed_parts, run.student.facts)
        needed = Counter(run.attempts[check.id].variant for check in self.passing)
        del needed[Variant()]
        attempts.sort(key=lambda attempt: (-needed[attempt.variant], not attempt.explains))
        return [attempt.variant for attempt in attempts]

    def _queue(self) -> list[tuple[Candidate, Check]]:
        """Each edit with a failing check to try it on, the likeliest first."""
        trials = self.trials
        failed = {check: trials.check(check, self.variants[0], None) for check in _spread(self.failing)}
        passed = [trials.check(check, self._passed_with(check), None) for check in _spread(self.passing)]
        stops = {
            problem.place: next(iter(problem.errors), "")
            for problem in (trial.problem for trial in failed.values())
            if problem and problem.place and problem.kind in ("raised", "spin", "recursion")
        }
        others = [name for name in self.run.plan.functions if name not in self.part.functions]
        edits = trials.ask(list[Candidate], "rank", _suspicion([*failed.values()], passed), [*stops.items()], others)
        quickest = sorted(failed, key=lambda check: failed[check].cost)
        queue = []
        for edit in edits:
            ran = [check for check in quickest if edit.place._replace(line=edit.statement) in failed[check].lines]
            queue += [(edit.score * weight, edit, c) for weight, c in zip(PROBE_WEIGHTS, ran or quickest, strict=False)]
        return [(edit, check) for _, edit, check in sorted(queue, key=lambda entry: -entry[0])]

    def _is_rival(self, edit: Candidate) -> bool:
        """An edit that mends part of a slip is often close to the one that mends all of it."""
        return bool(self.best and (edit.kind == SYNTAX or edit.top == self.best.edit.top))

    def _passed_with(self, check: Check) -> Variant:
        return self.run.attempts[check.id].variant

    def _passes(self, check: Check, edit: Candidate, thorough: bool = True) -> bool:
        variants = self.variants if thorough else self.variants[:1]
        for variant in variants:
            if self.trials.check(check, variant, edit).passed:
                self.variants = [variant, *(other for other in self.variants if other != variant)]
                return True
        return False

    def _judge(self, edit: Candidate, probe: Check) -> None:
        """Keeps the edit if it is the best so far. It gives up as soon as it cannot be."""
        if any(self._breaks(check, edit) for check in self.passing[:2]):
            return
        mended, points = [probe.id], sum(self.losses.values(), Decimal(0))
        for check in [check for check in self.failing if check is not probe]:
            if self._passes(check, edit):
                mended.append(check.id)
                continue
            points -= self.losses[check.id]
            self.failing.sort(key=lambda other: other is not check)  # it may well stop the next edit too
            if points <= (self.best.points if self.best else self.cap):
                return
        # Work on a likely fix is not cut off: how far a search gets must not hang on the size of a part's tests.
        budget, self.trials.budget = self.trials.budget, self.trials.spent + BUDGET / 2
        if not any(self._breaks(check, edit) for check in [*self.passing[2:], *self._passing_elsewhere(edit)]):
            self.best = Fix(edit, mended, points)
            budget = min(budget, self.trials.spent + AFTER_A_FIND)
        self.trials.budget = budget

    def _breaks(self, check: Check, edit: Candidate) -> bool:
        if self.trials.check(check, self._passed_with(check), edit).passed:
            return False
        if check.part == self.part.name and self._passes(check, edit):
            return False
        self.passing.sort(key=lambda other: other is not check)
        return True

    def _passing_elsewhere(self, edit: Candidate) -> Iterator[Check]:
        """Other parts' checks that the edit could break: a helper or a constant may serve them too."""
        files = self.run.files
        in_game = self.part.kind == "game" and edit.place.file == files.get(self.part.name)
        for part in self.run.assignment.parts:
            reached = not in_game or files.get(part.name) == edit.place.file
            if part is not self.part and part.kind != "text" and reached and edit.function not in self.part.functions:
                yield from (check for check in part.checks if self.results[check.id].state == "passed")


def losses(part: Part, results: Mapping[str, CheckResult]) -> dict[str, Decimal]:
    """The points that each test did not give. One that was left open counts, as an edit may let it through."""
    found = (results[check.id] for check in part.checks if not check.manual)
    return {each.id: each.max - each.earned for each in found if each.state in ("failed", "open")}


def _spread(checks: Sequence[Check]) -> Sequence[Check]:
    """A few from all over, since neighbours test much the same."""
    return checks if len(checks) <= TRACED else [checks[n * len(checks) // TRACED] for n in range(TRACED)]


def _suspicion(failed: Sequence[Trial], passed: Sequence[Trial]) -> list[tuple[Place, float]]:
    """Highest for a line that every failing check ran, and no passing one."""
    bad, good = (Counter(itertools.chain(*(trial.lines for trial in trials))) for trials in (failed, passed))
    return [(line, (bad[line] / len(failed)) ** 2 / (1 + good[line])) for line in sorted(bad)]
