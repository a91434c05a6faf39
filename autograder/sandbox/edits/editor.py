"""The sandbox's side of the search for a fix: it lists and screens edits, and runs checks with one of them made."""

import contextlib
import functools
import hashlib
import json
import marshal
import sys
import time
import warnings
from collections.abc import Iterator
from types import ModuleType
from typing import Any, NoReturn

from autograder.kit.execute.console import Screen, console_patches, do_nothing, leave, patched
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.limiter import LoopLimiter, Stop
from autograder.kit.execute.program import Loop, Program
from autograder.kit.records.messages import Reply, Request
from autograder.kit.records.source import DataFile, Place, as_saved, write_data
from autograder.sandbox.edits.alarm import Alarm
from autograder.sandbox.edits.beam import OutOfTime, Task
from autograder.sandbox.edits.candidates import Candidate, Candidates, Rewrite
from autograder.sandbox.edits.coverage import Tracer
from autograder.sandbox.edits.notebook import Notebook, NotebookCell, Runner
from autograder.sandbox.edits.ranking import Evidence, ranked
from autograder.sandbox.edits.screening import best_edits
from autograder.sandbox.edits.spellings import Guesses, Words, guesses, respelt
from autograder.sandbox.edits.variations import variations

MOST_TURNS = 25_000  # of one loop, in one call or between two prompts
MOST_TURNS_OF_A_RANGE = 150_000
MOST_TURNS_IN_ALL = 1_500_000  # in one check
MOST_FRAMES = 3000  # for a program that has raised Python's own limit
STEP_SECONDS = 0.5  # of CPU, for one call, or one statement of a notebook


class TrialLimiter(LoopLimiter):
    """Many edits make a loop endless. This stops one early, and by a count, so that a busy machine changes nothing."""

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.counted_step, self.counted = -1, self.turns[:]
        self.most = [MOST_TURNS, *(MOST_TURNS_OF_A_RANGE if loop.counted else MOST_TURNS for loop in program.loops)]

    def resume(self) -> None:
        self.ticking[:] = [True]  # every turn counts
        super().resume()

    def look(self) -> None:
        if self.counted_step != self.step:
            self.counted_step, self.counted = self.step, self.turns[:]
        counts = zip(self.turns, self.counted, self.most, strict=True)
        if any(now - before > most for now, before, most in counts) or sum(self.turns) > MOST_TURNS_IN_ALL:
            self.stop("spin", "", self.blame(self.stack())[1])
        with contextlib.suppress(ValueError):  # which says that the stack is not so deep
            sys._getframe(MOST_FRAMES)
            self.stop("recursion")
        super().look()

    def stop_endless(self, loop: Loop) -> NoReturn:
        """Its turns count as if it had run to the limit, so that a search tries the same edits either way."""
        turned = [now - before for now, before in zip(self.turns, self.counted, strict=True)]
        times = min(most / turns for most, turns in zip(self.most, turned, strict=True) if turns)
        self.turns[:] = [before + round(turns * times) for before, turns in zip(self.counted, turned, strict=True)]
        self.stop("spin", "", loop.place)


class Editor:
    """Takes "edit" requests. The text names one of the methods below, and the arguments and the reply are JSON."""

    def __init__(self, program: Program, helper: ModuleType, course_files: list[DataFile]) -> None:
        self.program = self.edited = program
        self.helper, self.course_files = helper, course_files
        self.searching, self.cpu = False, 0.0
        self.made: Any = None
        self.trial: TrialLimiter | None = None
        self.tracer: Tracer | None = None

    @functools.cached_property
    def candidates(self) -> Candidates:
        return Candidates(self.program)

    def limiter(self) -> LoopLimiter:
        """For the next check."""
        if not self.searching:
            return LoopLimiter(self.program)
        self.trial = TrialLimiter(self.edited)
        return self.trial

    def __call__(self, request: Request) -> list[Reply]:
        sys.settrace(None)
        self.searching = True
        return [Reply(json.dumps(getattr(self, f"_{request.text}")(*json.loads(request.arguments)), default=sorted))]

    def _make(self, candidate: Any, traced: bool) -> None:
        """The next check runs the program with this edit, or with None as it is."""
        if candidate != self.made:
            self.edited = self.candidates.program_with(_candidate(candidate)) if candidate else self.program
            self.made = candidate
        self.tracer = Tracer(self.edited) if traced else None
        sys.settrace(self.tracer.enter if self.tracer else None)

    def _report(self) -> tuple[int, float, object]:
        """The turns of the last check's loops, the CPU time since the last report, and what was traced."""
        before, self.cpu = self.cpu, time.process_time()
        return sum(self.trial.turns) if self.trial else 0, self.cpu - before, self.tracer.take() if self.tracer else []

    def _rank(self, suspicion: Any, stops: Any, others: list[str], other_files: list[str]) -> list[Candidate]:
        suspicion, stops = ([(Place(*place), value) for place, value in pairs] for pairs in (suspicion, stops))
        return ranked(self.candidates, Evidence(suspicion, stops, others, other_files))

    def _replay(self, candidates: list[Any], requests: str) -> list[tuple[str, int, bool]]:
        """Makes the same calls with each edit in turn. For each, a digest of the replies, and its work as in a report.

        The list ends at an edit that had to be stopped, since that may have used much of the search's work.
        """
        found, alarm = [], Alarm(STEP_SECONDS)
        with alarm.installed():
            for candidate in candidates:
                program = self.candidates.program_with(_candidate(candidate)) if candidate else self.program
                limiter = TrialLimiter(program)
                digest = self._digest(Driver(limiter, self.helper), bytes.fromhex(requests), alarm)
                too_deep = bool(limiter.problem and limiter.problem.kind == "recursion")
                found.append((digest, MOST_TURNS_IN_ALL if alarm.rang else sum(limiter.turns), too_deep))
                if alarm.rang or limiter.overran:
                    break
        return found

    def _digest(self, driver: Driver, requests: bytes, alarm: Alarm) -> str:
        digest = hashlib.sha256()
        # They are unpacked for each edit, since a call may change its arguments.
        for request in map(Request._make, marshal.loads(requests)):
            with contextlib.suppress(Stop):
                alarm.start()
                (reply,) = driver([request], lambda question: None)
                alarm.running = False
                problem = reply.problem and (reply.problem.kind, reply.problem.errors)
                digest.update(ascii((reply.value, reply.screens, problem)).encode())
            alarm.running = False
            if alarm.rang or driver.limiter.overran:
                break
        return digest.hexdigest()[:16]

    def _screen(self, file: str, cells: list[Any], task: Any, more_cases: list[str]) -> tuple[Candidate, ...]:
        """The edits that do best at a notebook's plain tests."""
        with self._runner() as runner, contextlib.suppress(OutOfTime):
            return best_edits(self._notebook(file, cells), runner, Task(*task), more_cases)
        return ()

    def _vary(self, file: str, cells: list[Any]) -> list[str]:
        """Here the program is the reference."""
        with self._runner() as runner:
            return variations(self._notebook(file, cells), runner)

    def _notebook(self, file: str, cells: list[Any]) -> Notebook:
        return Notebook(self.candidates, file, [*map(NotebookCell._make, cells)])

    @contextlib.contextmanager
    def _runner(self) -> Iterator[Runner]:
        """It changes this process for good."""
        write_data([*map(as_saved, self.program.files.values()), *self.course_files])
        sys.path.append("")
        sys.dont_write_bytecode, sys.modules[self.program.plan.helper] = True, self.helper
        names = {"input": _no_typing, "display": do_nothing, "exit": leave, "quit": leave}
        alarm, console = Alarm(STEP_SECONDS), console_patches(Screen(0), _no_typing, [])
        with alarm.installed(), patched(console), warnings.catch_warnings(action="ignore"):
            yield Runner(alarm, names)

    def _guess(self) -> Guesses:
        return guesses(self.candidates)

    def _respell(self, names: Words, keys: Words) -> list[Rewrite]:
        return respelt(self.candidates, names, keys)

    def _rewrite(self, edits: list[Any]) -> list[Rewrite]:
        """Each is made on the text that those before it leave."""
        found: list[Rewrite] = []
        candidates = self.candidates
        for edit in edits:
            if found:
                candidates = Candidates(candidates.program_from(found[-1]))
            found.append(candidates.rewrite(_candidate(edit)))
        return found


def _no_typing(*_: object) -> NoReturn:
    raise EOFError


def _candidate(plain: Any) -> Candidate:
    return Candidate(Place(*plain[0]), *plain[1:])
