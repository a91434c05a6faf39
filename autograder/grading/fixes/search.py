"""Looks for the one small edit that mends most of a part's lost points, and breaks nothing."""

import contextlib
import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from autograder.grading.fixes.trials import BUDGET, SearchOver, Trial, Trials
from autograder.grading.retries import tries
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.records.source import Place
from autograder.kit.testing.session import Variant
from autograder.model import Check, CheckResult, Part
from autograder.sandbox.edits.candidates import Candidate

TRACED = 5  # failing checks, and as many passing ones
# An edit is first tried on one failing check. That one may fail for another reason, so likely edits get two more.
PROBE_WEIGHTS = (1, 0.15, 0.05)
# The first few edits, if the evidence for them is strong, are tried with every choice of the reference's functions.
THOROUGH, STRONG = 4, 2
# A player that has lost its way plays game after game. Such a try is cut off, and gets more room much later.
SPARE_MESSAGES, PATIENT_MESSAGES, PATIENT_WEIGHT = 10, 120, 0.05
FULL_STAKE = 0.05  # of the assignment's points: with so much to win back, a search gets the whole budget
LEAST_SHARE = 0.2
AFTER_A_FIND = BUDGET / 5  # spent on looking for an edit that mends more


class Found(NamedTuple):
    edit: Candidate
    mended: list[str]  # the checks' ids
    points: Decimal


class Probe(NamedTuple):
    """An edit, and the failing check to try it on."""

    order: float
    number: int
    edit: Candidate
    check: Check
    thorough: bool
    patient: bool = False


class Search:
    def __init__(self, run: SubmissionRun, part: Part, results: Mapping[str, CheckResult], cap: Decimal) -> None:
        self.run, self.part, self.results, self.cap = run, part, results, cap
        self.passing = [check for check in part.checks if results[check.id].state == "passed"]
        self.losses = losses(part, results)
        self.failing = [check for check in part.checks if check.id in self.losses]
        self.trials = Trials(run)
        self.variants = self._variants()
        self.traced: dict[Check, Trial] = {}  # how failing checks go without an edit, the quickest first
        self.best: Found | None = None

    def find(self) -> Found | None:
        with contextlib.suppress(SearchOver):
            queue, judged, tried = self._queue(), set(), set()
            self.trials.budget = min(BUDGET, self.trials.spent + BUDGET * self._share())
            while queue and not (self.best and len(self.best.mended) == len(self.failing)):
                probe = self._past_the_best(heapq.heappop(queue))
                if probe.edit in judged or (key := (probe.edit, probe.check.id, probe.patient)) in tried:
                    continue
                tried.add(key)
                if (trial := self._try(probe)).passed:
                    judged.add(probe.edit)
                    self._judge(probe.edit, probe.check)
                elif trial.unfinished and not probe.patient:
                    heapq.heappush(queue, probe._replace(order=probe.order * PATIENT_WEIGHT, patient=True))
        return self.best

    def _variants(self) -> list[Variant]:
        """The ways to run a failing check. First comes one that this part has needed, or else the one that explains."""
        run = self.run
        attempts = tries(run.assignment, self.part, run.progress.failed_parts, run.student.facts)
        needed = Counter(run.progress.attempts[check.id].variant for check in self.passing)
        del needed[Variant()]
        attempts.sort(key=lambda attempt: (-needed[attempt.variant], not attempt.explains))
        return [attempt.variant for attempt in attempts]

    def _queue(self) -> list[Probe]:
        """Each edit with a failing check to try it on, the likeliest first."""
        trials = self.trials
        if not (failed := self._trace_failures()):  # they fail on games that the player remembers
            trials.learnt.clear()
            failed = self._trace_failures()
        passed = [trials.check(check, self._passed_with(check), None) for check in _spread(self.passing)]
        stops = {
            problem.place: next(iter(problem.errors), "")
            for problem in (trial.problem for trial in failed.values())
            if problem and problem.place and problem.kind != "input"
        }
        others = [name for name in self.run.plan.functions if name not in self.part.functions]
        edits = trials.ask(list[Candidate], "rank", _suspicion([*failed.values()], passed), [*stops.items()], others)
        quickest = sorted(failed, key=lambda check: failed[check].cost)
        self.traced = {check: failed[check] for check in quickest}
        queue: list[Probe] = []
        for rank, edit in enumerate(edits):
            ran = [check for check in quickest if edit.place._replace(line=edit.statement) in failed[check].lines]
            thorough = rank < THOROUGH and edit.score >= STRONG
            for weight, check in zip(PROBE_WEIGHTS, ran or quickest, strict=False):
                queue.append(Probe(-edit.score * weight, len(queue), edit, check, thorough))
        return sorted(queue)

    def _trace_failures(self) -> dict[Check, Trial]:
        traced = {check: self.trials.check(check, self.variants[0], None) for check in _spread(self.failing)}
        return {check: trial for check, trial in traced.items() if trial.exchanges}

    def _share(self) -> float:
        """Of the budget. A search that can win back little is short."""
        stake = (sum(self.losses.values()) - self.cap) / self.run.assignment.points
        return max(LEAST_SHARE, (float(stake) / FULL_STAKE) ** 2)

    def _past_the_best(self, probe: Probe) -> Probe:
        """Once an edit mends some checks, a better one is known by the others."""
        if not self.best or probe.check.id not in self.best.mended:
            return probe
        left = [check for check in self.failing if check.id not in self.best.mended]
        return probe._replace(check=next((check for check in self.traced if check in left), left[0]))

    def _try(self, probe: Probe) -> Trial:
        failed = self.traced.get(probe.check, Trial())
        if not (probe.thorough or probe.patient or self.trials.may_help(probe.edit, failed)):
            return Trial()
        most = len(failed.exchanges) + (PATIENT_MESSAGES if probe.patient else SPARE_MESSAGES)
        return self._run(probe.check, probe.edit, self.variants[: None if probe.thorough else 1], most)

    def _passed_with(self, check: Check) -> Variant:
        return self.run.progress.attempts[check.id].variant

    def _run(self, check: Check, edit: Candidate, variants: Sequence[Variant], most: float = math.inf) -> Trial:
        """The variant that passes goes first from then on."""
        for variant in variants:
            if (trial := self.trials.check(check, variant, edit, most)).passed:
                self.variants = [variant, *(other for other in self.variants if other != variant)]
                break
        return trial

    def _judge(self, edit: Candidate, probe: Check) -> None:
        """Keeps the edit if it is the best so far."""
        if any(self._breaks(check, edit) for check in self.passing[:2]):
            return
        # A likely fix is followed up past the budget, or a part with many tests could never confirm one.
        budget, self.trials.budget = self.trials.budget, self.trials.spent + BUDGET
        if fix := self._confirmed(edit, probe):
            self.best, budget = fix, min(budget, self.trials.spent + AFTER_A_FIND)
        self.trials.budget = budget

    def _confirmed(self, edit: Candidate, probe: Check) -> Found | None:
        """It gives up as soon as the edit cannot be the best so far."""
        mended, points = [probe.id], sum(self.losses.values(), Decimal(0))
        for check in [check for check in self.failing if check is not probe]:
            if self._run(check, edit, self.variants).passed:
                mended.append(check.id)
                continue
            points -= self.losses[check.id]
            self.failing.sort(key=lambda other: other is not check)  # it may well stop the next edit too
            if points <= (self.best.points if self.best else self.cap):
                return None
        if any(self._breaks(check, edit) for check in [*self.passing[2:], *self._passing_elsewhere(edit)]):
            return None
        return Found(edit, mended, points)

    def _breaks(self, check: Check, edit: Candidate) -> bool:
        if self.trials.check(check, self._passed_with(check), edit).passed:
            return False
        if check.part == self.part.name and self._run(check, edit, self.variants).passed:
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
