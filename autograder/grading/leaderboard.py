"""Times an entry against the reference, for the leaderboard. No mark depends on it.

A lap is one request: the cases go in and the answers come out, so there is no untimed moment in which to work on them.
The clock is read from outside the entry's process, and the cost of a lap that does no work is taken off.
"""

import contextlib
import importlib
import random
import statistics
import sys
import time
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

from autograder.course.imports import use_course
from autograder.course.reference import reference_submission
from autograder.errors import UsageError
from autograder.grading.grader import Grader
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.records.messages import Request
from autograder.kit.records.plan import ItemPlan
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import Session, Student
from autograder.model import Submission
from autograder.sandbox.box import Host
from autograder.sandbox.connections import Connection, ForkedConnection

LAPS, MOST_CASES, FEWEST_CASES = 9, 1500, 10
LAP_SECONDS, WORKLOAD_SECONDS = 0.05, 0.5  # a slow entry gets fewer cases a lap, and then fewer laps
FASTEST = 0.01  # where noise would give a ratio of 0 or less


class Workload(Hashable, Protocol):
    """One of the `WORKLOADS` in the module that the rubric's `race` names. Its texts are as for a test's `call`."""

    setup: str  # run once, untimed
    setup_seconds: float
    lap: str  # answers the list of cases in its `{}`
    empty_lap: str  # does all that `lap` does, but for the work that is timed

    def cases(self, rng: random.Random, count: int) -> Sequence[Any]:
        """Plain data. A slow entry gets only the first few, so each ten in a row should be a fair sample."""

    def is_right(self, cases: Sequence[Any], answers: object, reference: Any) -> bool:
        """Are these the answers to the cases? The reference's answers start with the same cases, and may go on."""


class Lap(NamedTuple):
    cases: int
    entry: float  # seconds a case
    reference: float


class Failed(Exception):
    pass


class Runner:
    """One program, set up for one workload."""

    def __init__(self, item: ItemPlan, connection: Connection, workload: Workload) -> None:
        self.session, self.connection = Session(item, connection, Student(StaticFacts(), {}, {})), connection
        self._ask(Request("call", workload.setup, seconds=workload.setup_seconds))

    def run(self, text: str, cases: Sequence[Any]) -> tuple[float, Any]:
        """The seconds taken, and the answers."""
        started = self._clock()
        value = self._ask(Request("call_many", text, [(cases,)]))
        if not isinstance(value, list) or len(value) != 1:
            raise Failed
        return self._clock() - started, value[0]

    def _ask(self, request: Request) -> Any:
        run = self.session.run(Script(request))
        if run.problem:
            raise Failed
        return run.value

    def _clock(self) -> float:
        """Linux gives another process's CPU time, which leaves out the time that it spent waiting for a core."""
        if sys.platform == "linux" and isinstance(self.connection, ForkedConnection):
            try:
                return time.clock_gettime(~self.connection.pid << 3 | 2)  # the id that clock_getcpuclockid(3) gives
            except OSError:
                raise Failed from None
        return time.perf_counter()


def time_entry(grader: Grader, submission: Submission) -> float | None:
    """An entry's time as a multiple of the reference's, or None if it fails or answers wrongly."""
    assignment = grader.assignment
    if not assignment.race:
        return None
    if not (assignment.folder / f"{assignment.race}.py").is_file():
        raise UsageError(f"{assignment.folder / 'rubric.toml'}: race: there is no {assignment.race}.py beside it")
    use_course(assignment.course)
    workloads = importlib.import_module(f"assignments.{assignment.name}.{assignment.race}").WORKLOADS
    item = max(grader.plan.items.values(), key=lambda item: item.seconds)
    with (
        contextlib.closing(grader.host(submission, ticks=False)) as entry,
        contextlib.closing(grader.host(reference_submission(assignment), ticks=False)) as reference,
        contextlib.suppress(Failed),
    ):
        if not entry.unreadable:
            paces = [_pace(_run_workload(workload, item, entry, reference)) for workload in workloads]
            return max(FASTEST, sum(own for own, _ in paces) / max(sum(usual for _, usual in paces), 1e-12))
    return None


@cache
def _cases(workload: Workload, lap: int) -> Sequence[Any]:
    """The same for every entry, and new in each lap, so that remembering answers gains nothing."""
    return workload.cases(random.Random(f"{workload.setup} {lap}"), MOST_CASES)


def _run_workload(workload: Workload, item: ItemPlan, entry_host: Host, reference_host: Host) -> list[Lap]:
    with contextlib.closing(entry_host.child()) as own, contextlib.closing(reference_host.child()) as ours:
        entry, reference = Runner(item, own, workload), Runner(item, ours, workload)
        laps, count, spent = list[Lap](), FEWEST_CASES, 0.0
        for number in range(LAPS + 1):
            every = _cases(workload, number)
            cases = every[:count]
            usual, expected = reference.run(workload.lap, every)
            usual -= reference.run(workload.empty_lap, every)[0]
            seconds, answers = entry.run(workload.lap, cases)
            seconds -= reference.run(workload.empty_lap, cases)[0]  # the entry could slow its own empty lap down
            if not workload.is_right(cases, answers, expected):
                raise Failed
            laps.append(Lap(count, seconds / count, usual / len(every)))
            spent += seconds if number else 0  # the first lap warms up, and may compile
            if spent > WORKLOAD_SECONDS:
                break
            fitting = int(LAP_SECONDS * count / max(seconds, 1e-9))
            count = min(max(fitting - fitting % FEWEST_CASES, FEWEST_CASES), MOST_CASES)
        return laps[1:]


def _pace(laps: list[Lap]) -> tuple[float, float]:
    """Seconds a case for the entry and the reference. The middle ratio shrugs off a lap that was disturbed."""
    usual = statistics.median(lap.reference for lap in laps)
    ratios = [lap.entry / (lap.reference if lap.reference > 0 else max(usual, 1e-12)) for lap in laps]
    return statistics.median(ratios) * usual, usual
