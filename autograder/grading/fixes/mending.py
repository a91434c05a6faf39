"""Finds each failing item's fix. A search only proposes edits: the edited work is then graded like anyone's."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from autograder.course.policy_text import fix_cap
from autograder.grading.fixes.cap import Mended, capped
from autograder.grading.fixes.edited import as_fix, edited, without
from autograder.grading.fixes.screen import screen
from autograder.grading.fixes.search import Search, losses
from autograder.grading.fixes.spelling import Respelling, charged, respelt, spelling_fix
from autograder.grading.fixes.trials import BUDGET, SearchOver, Start, rewrites
from autograder.grading.interfaces import with_other_interfaces
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.testing.runs import CannotRun
from autograder.model import CheckResult, Fix, Item, Submission
from autograder.sandbox.edits.candidates import SYNTAX, Rewrite

MOST_EDITS = 3
FULL_STAKE = 0.05  # of the assignment's points: with so much to win back, a search gets the whole budget
LEAST_SHARE = 0.2  # of the budget, where a mark is at stake
FEEDBACK_SHARE = 0.15  # for all of a student's other items together
LEAST_LOSS = Decimal("0.05")  # of an item's points. A smaller loss is one rule, and its check's message names that
PLAYED_MENDED = "This was played with the slip that stops your game mended, and it still fails."

Results = Mapping[str, CheckResult]


class Stage(NamedTuple):
    """The work with some edits made, and how it was graded."""

    submission: Submission
    run: SubmissionRun
    results: Results
    edits: tuple[Rewrite, ...] = ()
    is_sound: bool = True  # each edit lets more of the student's code work, so that a partial fix counts


def with_fixes(
    start: Start, submission: Submission, run: SubmissionRun, checks: Sequence[CheckResult]
) -> tuple[tuple[CheckResult, ...], tuple[Fix, ...]]:
    """The checks with any points that `one_slip` gives back, and the fixes."""
    first = Stage(submission, run, {check.id: check for check in checks})
    if not any(_lost(item, first.results) for item in run.assignment.items):
        return tuple(checks), ()
    with contextlib.ExitStack() as runs:
        stage, spelling = _respelt(start, first, runs)
        if spelling is None:
            marked, fixes = _by_item(start, first)
            return tuple(marked.values()), tuple(fixes)
        marked, fixes = _by_item(start, stage)
    if not any(item.one_slip for item in run.assignment.items):
        return tuple(checks), (spelling, *fixes)
    marked |= {test: charged(first.results[test], marked[test], spelling) for test in spelling.checks}
    return tuple(marked.values()), (spelling, *fixes)


def _respelt(start: Start, first: Stage, runs: contextlib.ExitStack) -> tuple[Stage, Fix | None]:
    """The work with the assignment's own names and keys, and the fix if that mends any check."""
    assignment = first.run.assignment
    is_blocked = any(
        _lost(item, first.results) > item.points / 2 for item in assignment.items if item.kind == "function"
    )
    if not (is_blocked and (edits := Respelling(start, first.submission, first.run).find())):
        return first, None
    submission = respelt(assignment, first.submission, edits)
    if (run := runs.enter_context(start(submission))) is None:
        return first, None
    run.student.caught.update(first.run.student.caught)
    # A manual names the functions as the student does, so it is not graded again.
    code = (check for item in assignment.items if item.kind != "text" for check in run.run_item(item))
    results = {**first.results, **{check.id: check for check in with_other_interfaces(run, code)}}
    return Stage(submission, run, results), spelling_fix(assignment, first.submission, edits, first.results, results)


def _by_item(start: Start, first: Stage) -> tuple[dict[str, CheckResult], list[Fix]]:
    submission, run, results = first.submission, first.run, first.results
    items = [item for item in run.assignment.items if _lost(item, results) and run.code.get(item.name)]
    items = [item for item in items if item.kind != "text"]
    for_feedback = [item for item in items if _is_within_cap(item, results)]
    marked, fixes = dict(results), []
    for item in items:
        mending = Mending(start, item, first, 1 / len(for_feedback) if item in for_feedback else 1)
        if stages := mending.find():
            mended = mending.mended_by(stages[-1])
            fixes.append(fix := as_fix(item, submission, stages[-1].edits, mended, mending.is_whole(stages[-1])))
            if item.one_slip:
                marked |= {check.id: check for check in mending.reached_by(stages[-1])}
                marked |= {check.id: check for check in capped(item, submission, fix, [*mending.in_steps(stages)])}
    return marked, fixes


class Mending:
    """Of one item. `share` is its part of the work that is spent on feedback alone."""

    def __init__(self, start: Start, item: Item, first: Stage, share: float) -> None:
        self.start, self.item, self.first, self.share = start, item, first, share
        self.tests = [check.id for check in item.checks if not check.manual]
        self.runs = contextlib.ExitStack()

    def find(self) -> list[Stage]:
        """Those on the way to the fix, or none."""
        stages: list[Stage] = []
        # A machine too busy to run the search leaves the points open, but only if they depend on it.
        endings = (SearchOver,) if self.item.one_slip else (SearchOver, CannotRun)
        with self.runs, contextlib.suppress(*endings):
            if all(test in self.first.run.plain.checks for test in self.tests):
                stages = [*self._screened()]
            if self._is_worth_a_search() and not any(map(self._counts, stages)):
                stages = []
                for stage in self._searched():  # those that were found stay, if the search is cut off
                    stages.append(stage)
                stages = self._without_a_needless_edit(self._up_to_the_best(stages))
        return self._up_to_the_best(stages)

    def _is_worth_a_search(self) -> bool:
        item, results = self.item, self.first.results
        if item.kind == "notebook":
            return False
        if not _is_within_cap(item, results):
            return True
        # A try at a game costs so much that a short search gets nowhere, unless a check has stopped at some line.
        has_a_lead = item.kind != "game" or any(results[test].place for test in losses(item, results))
        return has_a_lead and _lost(item, results) >= LEAST_LOSS * item.points

    def _up_to_the_best(self, stages: list[Stage]) -> list[Stage]:
        best = max(filter(self._counts, stages), key=lambda stage: len(self.mended_by(stage)), default=self.first)
        return [stage for stage in stages if len(stage.edits) <= len(best.edits)]

    def _without_a_needless_edit(self, stages: list[Stage]) -> list[Stage]:
        """Each edit costs points. One that got round a crash is needless once a later one has mended its cause."""
        for dropped, stage in enumerate(stages[:-1]):
            fewer, last = [self.first, *stages[:dropped]], stages[-1]
            if stage.edits[-1].kind == SYNTAX or not (later := without(self.first.submission, last.edits, dropped)):
                continue
            for edit in later:
                fewer.append(self._graded(fewer[-1], [edit], last.is_sound))
            if self._counts(fewer[-1]) and {*self.mended_by(fewer[-1])} >= {*self.mended_by(last)}:
                return fewer[1:]
        return stages

    def mended_by(self, stage: Stage) -> list[str]:
        return [test for test in losses(self.item, self.first.results) if stage.results[test].state == "passed"]

    def reached_by(self, stage: Stage) -> list[CheckResult]:
        """A game's open checks that fail once the fix lets them be played. It is trusted if it mends most of them."""
        now = [stage.results[test] for test in self.tests if self.first.results[test].state == "open"]
        failed = [check for check in now if check.state == "failed"]
        if self.item.kind != "game" or len(failed) >= sum(check.state == "passed" for check in now):
            return []
        return [replace(check, note=f"{PLAYED_MENDED} {check.note}".strip()) for check in failed]

    def is_whole(self, stage: Stage) -> bool:
        return all(stage.results[test].state == "passed" for test in self.tests)

    def in_steps(self, stages: Sequence[Stage]) -> Iterator[Mended]:
        """The checks that each edit mends, together with any edits before it that mended none."""
        left, made = self.mended_by(stages[-1]), 0
        for stage in stages:
            if now := [test for test in self.mended_by(stage) if test in left]:
                yield Mended([self.first.results[test] for test in now], len(stage.edits) - made)
                left, made = [test for test in left if test not in now], len(stage.edits)

    def _counts(self, stage: Stage) -> bool:
        return bool(self.mended_by(stage)) and not self._breaks(stage) and (stage.is_sound or self.is_whole(stage))

    def _breaks(self, stage: Stage) -> bool:
        passed = (test for test in self.tests if self.first.results[test].state == "passed")
        return any(stage.results[test].state != "passed" for test in passed)

    def _screened(self) -> Iterator[Stage]:
        """Plain tests run in the sandbox, so the whole search can. It has already left out the accidents."""
        stage = self.first
        edits = screen(stage.run, self.item, stage.results, MOST_EDITS, self.share)
        # Where points come back, it matters which edit mends what.
        for step in [[edit] for edit in edits] if self.item.one_slip or not edits else [edits]:
            yield (stage := self._graded(stage, step, is_sound=True))

    def _searched(self) -> Iterator[Stage]:
        """Other checks stay in this process, so edits are found one at a time."""
        stage = self.first
        # To grade a game again takes as long as a whole student, so feedback alone gets one edit there.
        is_dear = self.item.kind == "game" and _is_within_cap(self.item, stage.results)
        while len(stage.edits) < (1 if is_dear else MOST_EDITS) and losses(self.item, stage.results):
            run, order = stage.run, stage.run.progress.cell_orders[self.item.name]
            with contextlib.closing(run.child):
                run.child.close()
                run.child.use_order(order)
                found = self._search(stage).find()
            if not found:
                return
            yield (stage := self._graded(stage, rewrites(run, order, [found.edit]), found.frees_code))

    def _search(self, stage: Stage) -> Search:
        """One that can win back little is short."""
        cap = fix_cap(self.item)
        if (stake := _lost(self.item, stage.results) - cap) <= 0:
            return Search(stage.run, self.item, stage.results, BUDGET * FEEDBACK_SHARE * self.share)
        share = max(LEAST_SHARE, (float(stake / stage.run.assignment.points) / FULL_STAKE) ** 2)
        return Search(stage.run, self.item, stage.results, BUDGET * min(share, 1), cap)

    def _graded(self, before: Stage, edits: Sequence[Rewrite], is_sound: bool) -> Stage:
        submission = edited(before.submission, edits)
        if (run := self.runs.enter_context(self.start(submission))) is None:
            raise SearchOver
        # The other items are not run again. Their faults, and loops that are known to be stuck, carry over.
        run.progress.failed_items |= before.run.progress.failed_items - {self.item.name}
        run.progress.attempts |= before.run.progress.attempts
        run.student.caught.update(before.run.student.caught)
        with contextlib.closing(run.child), contextlib.closing(run.setups):
            results = {**before.results, **{check.id: check for check in run.run_item(self.item)}}
        return Stage(submission, run, results, (*before.edits, *edits), before.is_sound and is_sound)


def _lost(item: Item, results: Results) -> Decimal:
    return sum(losses(item, results).values(), Decimal(0))


def _is_within_cap(item: Item, results: Results) -> bool:
    """Then a fix gives no points back, and is for feedback alone."""
    return _lost(item, results) <= fix_cap(item)
