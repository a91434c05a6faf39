"""Looks for a few edits that mend a notebook's plain tests. It tries single edits, and goes on from the best."""

import contextlib
import math
import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.sandbox.edits.candidates import SYNTAX, Candidate
from autograder.sandbox.edits.coverage import Coverage, are_constant, frees_code, joined, switches_off
from autograder.sandbox.edits.notebook import COSTS, HELD, STUCK, WRONG, Case, Notebook, Outcome, Runner
from autograder.sandbox.edits.ranking import Evidence, ranked, suspicion

WIDTHS = (4, 3)  # how many versions are taken further after the first edit, and after the second
SHARES = (0.35, 0.75, 1)  # of the budget that may be gone after each round
FEWEST_TURNS, PATIENT_TURNS = 500, 50_000  # of the loops in one case
MOST_JUDGED = 5  # partial fixes in each round
SPARE_TURNS = 10  # times those of the longest case that has ended
READING_COST, LISTING_COST = 25, 25  # for each node of a syntax tree
# What a version is worth, beside a case that holds.
CRASH = -0.3
CERTAIN_EDIT = 1.5
LIKELIHOOD = 0.15  # for each tenfold of an edit's score


class Task(NamedTuple):
    failed: Collection[str]  # the tests to mend
    passed: Collection[str]  # and those to keep
    most_edits: int
    budget: float  # in the Runner's units
    seconds: float  # of CPU: a backstop, for work that no count sees


class OutOfTime(Exception):
    pass


@dataclass
class Version:
    """The notebook with some edits made, and a traced run of it."""

    notebook: Notebook
    outcome: Outcome
    edits: tuple[Candidate, ...] = ()  # each is to the text that those before it leave
    is_sound: bool = True  # none of them is an accident
    bonus: float = 0  # for how likely they are


class Try(NamedTuple):
    parent: Version
    edit: Candidate
    outcome: Outcome

    @property
    def bonus(self) -> float:
        if self.edit.certain and _crashes(self.outcome) != _crashes(self.parent.outcome):
            return self.parent.bonus + CERTAIN_EDIT
        return self.parent.bonus + LIKELIHOOD * math.log10(self.edit.score)


class Beam:
    def __init__(self, notebook: Notebook, runner: Runner, task: Task) -> None:
        self.runner, self.task = runner, task
        self.tests = tuple(test for test in notebook.needs if test in task.failed or test in task.passed)
        # Calls are counted in the second run, since this one's imports may or may not have been done before.
        runner.run(notebook, notebook.steps_for(self.tests), PATIENT_TURNS)
        if runner.alarm.rang:  # one statement takes as long as a whole search
            raise OutOfTime
        runner.limit_sizes()
        self.first = Version(notebook, self._traced(notebook))
        # Where this screen and the real run disagree, it has nothing to say.
        self.failed = [test for test in self.tests if test in task.failed and not _passes(self.first.outcome, test)]
        self.passed = [test for test in self.tests if test in task.passed and _passes(self.first.outcome, test)]
        self.best: tuple[Candidate, ...] = ()  # of the partial fixes that are no accident
        self.mended, self.is_whole = 0, False

    def search(self) -> tuple[Candidate, ...]:
        beam = [self.first] if self.failed else []
        spent = self.runner.spent
        with contextlib.suppress(OutOfTime):
            for depth in range(self.task.most_edits):
                tries: list[Try] = []
                for each in self._round(beam, spent + (self.task.budget - spent) * SHARES[depth]):
                    if all(_passes(each.outcome, test) for test in (*self.failed, *self.passed)):
                        self.is_whole = True
                        return (*each.parent.edits, each.edit)
                    tries.append(each)
                    if self._settles(each):
                        tries = [each]
                        break
                self._keep_best(tries)
                if depth + 1 < self.task.most_edits:
                    beam = [self._made(each) for each in self._most_promising(tries, WIDTHS[depth])]
        return self.best

    @property
    def turns(self) -> int:
        return max(FEWEST_TURNS, SPARE_TURNS * self.runner.most_turns)

    def _round(self, beam: Sequence[Version], until: float) -> Iterator[Try]:
        """Each version's edits, the likeliest first, for its share of the work."""
        for done, version in enumerate(beam):
            limit = self.runner.spent + (until - self.runner.spent) / (len(beam) - done)
            for edit in self._ranked(version):
                if self.runner.spent > limit:
                    break
                if time.process_time() - self.runner.started > self.task.seconds:
                    raise OutOfTime
                if outcome := self._run(version, edit):
                    yield Try(version, edit, version.outcome | outcome)

    def _ranked(self, version: Version) -> list[Candidate]:
        above, notebook = version.outcome[""], version.notebook
        cases = [case for test in (*self.failed, *self.passed) for case in version.outcome[test]]
        always = joined(case.coverage for case in above).lines
        bad = [case.coverage.lines | always for case in cases if case.verdict != HELD]
        good = [case.coverage.lines for case in cases if case.verdict == HELD]
        stops = {case.stop: "" if case.verdict == STUCK else case.verdict for case in (*above, *cases) if case.stop}
        edits = ranked(notebook.candidates, Evidence(suspicion(bad, good), [*stops.items()], ()))
        # A second edit of one kind to one statement would only walk a number or a name towards what the tests want.
        made = {(edit.kind, edit.top, edit.statement) for edit in version.edits if not edit.certain}
        edits = [e for e in edits if e.top.file == notebook.file and (e.kind, e.top, e.statement) not in made]
        self.runner.spent += LISTING_COST * sum(map(notebook.size, {each.top for each in edits if each.kind != SYNTAX}))
        return edits

    def _run(self, version: Version, edit: Candidate, traced: bool = False) -> Outcome | None:
        """The tests that the edit can change. None if it does not compile, or gets stuck where nothing was."""
        notebook, tests = version.notebook, self.tests
        if edit.kind == SYNTAX:
            notebook = self._rewritten(notebook, edit)
            steps = notebook.steps_for(tests)
        else:
            self.runner.spent += COSTS["try"] + COSTS["node"] * notebook.size(edit.top)
            if (code := notebook.compiled_with(edit)) is None:
                return None
            if not traced:
                tests = tuple(test for test in notebook.tests_of(edit.top) if test in self.tests)
            steps = [step._replace(code=code) if step.place == edit.top else step for step in notebook.steps_for(tests)]
        # An edit that mends a crash may let a long loop run for the first time.
        turns = max(self.turns, PATIENT_TURNS) if edit.certain and not traced else self.turns
        outcome = self.runner.run(notebook, steps, turns, traced)
        return {test: (Case(STUCK),) for test in tests} | outcome

    def _traced(self, notebook: Notebook) -> Outcome:
        return self.runner.run(notebook, notebook.steps_for(self.tests), self.turns, traced=True)

    def _rewritten(self, notebook: Notebook, edit: Candidate) -> Notebook:
        new = notebook.rewritten(edit)
        self.runner.spent += READING_COST * sum(map(new.size, new.candidates.tops))
        return new

    def _made(self, chosen: Try) -> Version:
        parent, notebook = chosen.parent, self._rewritten(chosen.parent.notebook, chosen.edit)
        is_sound = parent.is_sound and not self._is_accident(chosen)
        return Version(notebook, self._traced(notebook), (*parent.edits, chosen.edit), is_sound, chosen.bonus)

    def _settles(self, each: Try) -> bool:
        """Does it mend a whole exercise: every test that runs the edited statement? The others are another matter."""
        before, at = each.parent.outcome, each.edit.top
        mended = [test for test in self.failed if _passes(each.outcome, test) and not _passes(before, test)]
        if not mended or not all(_passes(each.outcome, test) for test in self.passed):
            return False
        if each.edit.kind == SYNTAX:
            return True
        return all(_passes(each.outcome, test) for test in each.parent.notebook.tests_of(at) if test in self.failed)

    def _is_accident(self, each: Try) -> bool:
        """The rule for an edit that leaves part of its exercise failing."""
        if self._settles(each):
            return False
        before, after = each.parent.outcome, self._run(each.parent, each.edit, traced=True) or {}
        better = [test for test in self.failed if after.get(test) and _worth(after[test]) > _worth(before[test])]
        crashed = _crashes(before) - _crashes(after)
        holding = (case.coverage for cases in after.values() for case in cases if case.verdict == HELD)
        return (
            switches_off(each.edit, _coverage(before, before), _coverage(after, after))
            or not frees_code(each.edit, _coverage(before, better), _coverage(after, better), bool(crashed))
            or are_constant(holding, [each.edit.function])
        )

    def _keep_best(self, tries: Sequence[Try]) -> None:
        def mended(each: Try) -> int:
            return sum(_passes(each.outcome, test) for test in self.failed)

        harmless = (each for each in tries if all(_passes(each.outcome, test) for test in self.passed))
        better = [each for each in harmless if each.parent.is_sound and mended(each) > self.mended]
        for each in sorted(better, key=lambda each: -mended(each))[:MOST_JUDGED]:
            if not self._is_accident(each):
                self.best, self.mended = (*each.parent.edits, each.edit), mended(each)
                return

    def _most_promising(self, tries: Sequence[Try], count: int) -> list[Try]:
        """Of edits that make the same cases go the same way, only the likeliest."""
        found: dict[object, Try] = {}
        for each in sorted(tries, key=lambda each: -self._promise(each)):
            if (verdicts := self._verdicts(each.outcome)) != self._verdicts(each.parent.outcome):
                found.setdefault(verdicts, each)
            if len(found) == count:
                break
        return [*found.values()]

    def _promise(self, each: Try) -> float:
        return each.bonus + sum(_worth(each.outcome[test]) for test in (*self.failed, *self.passed))

    def _verdicts(self, outcome: Outcome) -> object:
        return tuple(case[:2] for test in self.tests for case in outcome[test])


def _passes(outcome: Outcome, test: str) -> bool:
    return all(case.verdict == HELD for case in outcome[test])


def _worth(cases: Sequence[Case]) -> float:
    return sum(1 if case.verdict == HELD else 0 if case.verdict == WRONG else CRASH for case in cases)


def _crashes(outcome: Outcome) -> set[object]:
    return {case[:2] for test, cases in outcome.items() if test for case in cases if case.verdict not in (HELD, WRONG)}


def _coverage(outcome: Outcome, tests: Collection[str]) -> Coverage:
    return joined(case.coverage for test in tests for case in outcome[test])
