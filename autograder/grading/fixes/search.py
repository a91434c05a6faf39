"""Looks for the one small edit that mends most of an item's lost points and breaks nothing, by running its checks."""

import contextlib
import functools
import heapq
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from autograder.grading.fixes.replays import CallReplays, GameReplays
from autograder.grading.fixes.trials import BUDGET, SearchOver, Trial, Trials
from autograder.grading.retries import tries
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.testing.session import Variant
from autograder.model import Check, CheckResult, Item
from autograder.sandbox.edits.candidates import SYNTAX, Candidate
from autograder.sandbox.edits.coverage import Coverage, are_constant, frees_code, idle_lines, joined, switches_off
from autograder.sandbox.edits.ranking import suspicion

TRACED, TRACED_MESSAGES = 5, 30  # failing checks, and as many passing ones; of each
# An edit is first tried on one failing check. That one may fail for another reason, so likely edits get two more.
PROBE_WEIGHTS = (1, 0.15, 0.05)
# The first few edits, if the evidence for them is strong, are tried with every choice of the reference's functions.
THOROUGH, STRONG = 4, 2
# A player that has lost its way plays game after game. Such a try is cut off, and gets more room much later.
SPARE_MESSAGES, PATIENT_MESSAGES, PATIENT_WEIGHT = 10, 120, 0.05
MUCH = Decimal("0.25")  # of an item's points
AFTER_A_FIND = BUDGET / 5  # spent on looking for an edit that mends more


class Found(NamedTuple):
    edit: Candidate
    mended: list[Check]
    points: Decimal
    frees_code: bool  # or else it counts only as a step to a whole fix


class Probe(NamedTuple):
    """An edit, and the failing check to try it on."""

    order: float
    number: int
    edit: Candidate
    check: Check
    thorough: bool
    patient: bool = False
    screened: bool = False


class Search:
    def __init__(
        self,
        run: SubmissionRun,
        item: Item,
        results: Mapping[str, CheckResult],
        budget: float,
        cap: Decimal = Decimal(0),
    ) -> None:
        """With a `cap`, a mark depends on an edit that mends more points than that."""
        self.run, self.item, self.results, self.budget, self.cap = run, item, results, budget, cap
        self.passing = [check for check in item.checks if results[check.id].state == "passed"]
        self.losses = losses(item, results)
        self.failing = [check for check in item.checks if check.id in self.losses]
        # A mistake that costs much may have misled the player.
        self.trials = Trials(run, BUDGET, relearns=bool(cap))
        self.variants = self._variants()
        self.traced: dict[Check, Trial] = {}  # how failing checks go without an edit, the quickest first
        self.coverage = Coverage()  # of those, and of some passing checks
        self.replays: dict[Check, CallReplays | GameReplays] = {}
        self.best: Found | None = None
        self.small: Found | None = None  # the first that mends too little to change the mark
        self.onward: Found | None = None  # one that mends no check, but gets past a crash
        self.new_lines = 0  # that it lets run

    def find(self) -> Found | None:
        """An edit that mends some checks; or else one that gets the code further, so that a second edit may."""
        with contextlib.suppress(SearchOver):
            queue, judged, tried = self._queue(), set(), set()
            self.trials.budget = min(BUDGET, self.trials.spent + self.budget)  # the tracing does not count
            while queue and not self._is_done(queue[0]):
                probe = self._past_the_best(heapq.heappop(queue))
                key = (probe.edit, probe.check.id, probe.patient, probe.screened)
                if probe.edit in judged or key in tried:
                    continue
                tried.add(key)
                if (promise := self._promise(probe)) < 1:
                    if promise:
                        heapq.heappush(queue, probe._replace(order=probe.order * promise, screened=True))
                elif (trial := self._try(probe)).passed:
                    judged.add(probe.edit)
                    self._judge(probe.edit, probe.check)
                elif trial.unfinished and not probe.patient:
                    heapq.heappush(queue, probe._replace(order=probe.order * PATIENT_WEIGHT, patient=True))
        if self.onward and self.onward.edit.certain:
            return self.best or self.onward
        return self.best or self.small or self.onward

    def _is_done(self, probe: Probe) -> bool:
        if self.best:
            return len(self.best.mended) == len(self.failing)
        return self.onward is not None and self.onward.edit.certain and not probe.edit.certain

    def _variants(self) -> list[Variant]:
        """The ways to run a failing check. First comes one that this item has needed, or else the one that explains."""
        run = self.run
        attempts = tries(run.assignment, self.item, run.progress.failed_items, run.student.facts)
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
        passed = [self._traced(check, None) for check in _spread(self.passing)]
        self.coverage = joined(trial.coverage for trial in (*passed, *failed.values()))
        stops = {
            problem.place: next(iter(problem.errors), "")
            for problem in (trial.problem for trial in failed.values())
            if problem and problem.place and problem.kind != "input"
        }
        others = [name for name in self.run.plan.functions if name not in self.item.functions]
        files = self.run.files
        other_files = [file for file in files.values() if file != files.get(self.item.name)]
        lines = suspicion(*([trial.coverage.lines for trial in each] for each in (failed.values(), passed)))
        edits = trials.ask(list[Candidate], "rank", lines, [*stops.items()], others, other_files)
        quickest = sorted(failed, key=lambda check: failed[check].cost)
        self.traced = {check: failed[check] for check in quickest}
        queue: list[Probe] = []
        for rank, edit in enumerate(edits):
            ran = [
                check for check in quickest if edit.top._replace(line=edit.statement) in failed[check].coverage.lines
            ]
            thorough = rank < THOROUGH and edit.score >= STRONG
            for weight, check in zip(PROBE_WEIGHTS, ran or quickest, strict=False):
                queue.append(Probe(-edit.score * weight, len(queue), edit, check, thorough))
        queue.sort()
        for check, trial in failed.items():
            if trial.only_calls:
                self.replays[check] = CallReplays(trials, trial, [each.edit for each in queue if each.check is check])
            elif trial.exchanges[-1].is_play:
                self.replays[check] = GameReplays(trials, trial, passed)
        return queue

    def _trace_failures(self) -> dict[Check, Trial]:
        traced = {check: self._traced(check, None) for check in _spread(self.failing)}
        return {check: trial for check, trial in traced.items() if trial.exchanges}

    def _past_the_best(self, probe: Probe) -> Probe:
        """Once an edit mends some checks, a better one is known by the others."""
        if not self.best or probe.check not in self.best.mended:
            return probe
        left = [check for check in self.failing if check not in self.best.mended]
        return probe._replace(check=next((check for check in self.traced if check in left), left[0]))

    def _promise(self, probe: Probe) -> float:
        replays = self.replays.get(probe.check)
        if not replays or probe.thorough or probe.patient or probe.screened or probe.edit.kind == SYNTAX:
            return 1
        return replays.promise(probe.edit)

    def _try(self, probe: Probe) -> Trial:
        edit, check, failed = probe.edit, probe.check, self.traced.get(probe.check, Trial())
        most = len(failed.exchanges) + (PATIENT_MESSAGES if probe.patient else SPARE_MESSAGES)
        may_get_further = bool(failed.crash or edit.certain) and not (self.best or probe.patient)
        trial = self.trials.check(check, self.variants[0], edit, most, traced=may_get_further)
        if isinstance(replays := self.replays.get(check), CallReplays):
            replays.note(edit, trial)
        if may_get_further and not trial.passed:
            self._note_if_further(edit, failed, trial)
        if probe.thorough and not trial.passed and self.variants[1:]:
            return self._run(check, edit, self.variants[1:], most)
        return trial

    def _note_if_further(self, edit: Candidate, before: Trial, after: Trial) -> None:
        """A crash may hide a second mistake, so mending it need not pass any check. The most new lines win."""
        if after.crash and not before.crash:
            return
        # Code that cannot be right need not crash, and its line may well have a second such mistake.
        is_past = after.exchanges != before.exchanges if edit.certain else not after.crashes_like(before)
        new_lines = len(after.coverage.lines - self.coverage.lines)
        if not is_past or (not edit.certain and switches_off(edit, before.coverage, after.coverage)):
            return
        if (edit.certain, new_lines) > (bool(self.onward and self.onward.edit.certain), self.new_lines):
            self.onward, self.new_lines = Found(edit, [], Decimal(0), frees_code=True), new_lines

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
        # A likely fix is followed up past the budget, or an item with many tests could never confirm one.
        budget, self.trials.budget = self.trials.budget, self.trials.spent + BUDGET
        least = self.best.points if self.best else self.cap if self.small else Decimal(0)
        if found := self._confirmed(edit, probe, least):
            if found.points > self.cap:
                self.best, budget = found, min(budget, self.trials.spent + min(AFTER_A_FIND, self.budget))
            else:
                self.small = found
        self.trials.budget = budget

    def _confirmed(self, edit: Candidate, probe: Check, least: Decimal) -> Found | None:
        """It gives up as soon as the edit cannot mend more than `least` points."""
        mended, points = [probe], sum(self.losses.values(), Decimal(0))
        for check in [check for check in self.failing if check is not probe]:
            if self._run(check, edit, self.variants).passed:
                mended.append(check)
                continue
            points -= self.losses[check.id]
            self.failing.sort(key=lambda other: other is not check)  # it may well stop the next edit too
            if points <= least:
                return None
        if any(self._breaks(check, edit) for check in [*self.passing[2:], *self._passing_elsewhere(edit)]):
            return None
        if len(mended) == len(self.failing):
            return Found(edit, mended, points, frees_code=True)
        return self._unless_an_accident(edit, mended, points)

    def _unless_an_accident(self, edit: Candidate, mended: list[Check], points: Decimal) -> Found | None:
        """For an edit that mends only some checks."""
        traces = functools.cache(lambda check: self._traced(check, edit, math.inf).coverage)
        # Most lines turn up in the first few checks, so the others are seldom traced.
        checks, after = iter([*mended, *self.passing, *self.failing]), Coverage()
        while idle_lines(edit, self.coverage, after) and (check := next(checks, None)):
            after = joined([after, traces(check)])
        if switches_off(edit, self.coverage, after):
            return None
        passing = (traces(check) for check in [*mended, *self.passing])
        if self.item.kind == "function" and are_constant(passing, self.item.functions):
            return None
        olds = ((check, self.traced.get(check) or self._traced(check, None)) for check in _spread(mended))
        # A check that passes runs longer, and so runs more code. For an edit that mends little, that is no evidence.
        is_much = points > MUCH * self.item.points
        pairs = ((old, traces(check) if is_much else old.coverage) for check, old in olds)
        frees = any(frees_code(edit, old.coverage, new, bool(old.crash)) for old, new in pairs)
        return Found(edit, mended, points, frees)

    def _traced(self, check: Check, edit: Candidate | None, most_messages: float = TRACED_MESSAGES) -> Trial:
        variant = self._passed_with(check) if check in self.passing else self.variants[0]
        return self.trials.check(check, variant, edit, most_messages, traced=True)

    def _breaks(self, check: Check, edit: Candidate) -> bool:
        if self.trials.check(check, self._passed_with(check), edit).passed:
            return False
        if check.item == self.item.name and self._run(check, edit, self.variants).passed:
            return False
        self.passing.sort(key=lambda other: other is not check)
        return True

    def _passing_elsewhere(self, edit: Candidate) -> Iterator[Check]:
        """Other items' checks that the edit could break: a helper or a constant may serve them too."""
        files = self.run.files
        in_own_file = edit.top.file == files.get(self.item.name)
        if edit.function in self.item.functions or (in_own_file and self._is_own_helper(edit.function)):
            return
        in_game = self.item.kind == "game" and in_own_file
        for item in self.run.assignment.items:
            reached = not in_game or files.get(item.name) == edit.top.file
            if item is not self.item and item.kind != "text" and reached:
                yield from (check for check in item.checks if self.results[check.id].state == "passed")

    def _is_own_helper(self, function: str) -> bool:
        """Does no file but the item's own name it? Then other items can reach it only through this one's functions."""
        own = self.run.files[self.item.name]
        shares_its_file = [*self.run.files.values()].count(own) > 1
        others = (cell.text for file in self.run.submission.files if file.name != own for cell in file.cells)
        return bool(function) and not shares_its_file and not any(function in text for text in others)


def losses(item: Item, results: Mapping[str, CheckResult]) -> dict[str, Decimal]:
    """The points that each test did not give. One that was left open counts, as an edit may let it through."""
    found = (results[check.id] for check in item.checks if not check.manual)
    return {each.id: each.max - each.earned for each in found if each.state in ("failed", "open")}


def _spread(checks: Sequence[Check]) -> Sequence[Check]:
    """A few from all over, since neighbours test much the same."""
    return checks if len(checks) <= TRACED else [checks[n * len(checks) // TRACED] for n in range(TRACED)]
