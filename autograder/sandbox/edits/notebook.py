"""Runs a notebook's plain tests on one edit after another, in a fraction of a millisecond each.

It is only a screen: there is no IPython, and just the statements that the tests need are run. So its verdicts never
reach a mark. The edits that it picks are graded again by the real checks.
"""

import ast
import builtins
import functools
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType
from typing import Any, NamedTuple

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_read, needed
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.kit.execute.limiter import Stop
from autograder.kit.execute.program import FLAGS, call_node
from autograder.kit.execute.scores import score_of
from autograder.kit.records.source import Place
from autograder.sandbox.edits.alarm import Alarm
from autograder.sandbox.edits.candidates import Candidate, Candidates
from autograder.sandbox.edits.coverage import Coverage, Tracer

# Work is counted, not timed, so that a search ends at the same try on any machine. A unit is about a microsecond.
COSTS = {"try": 50, "node": 2, "case": 5, "turn": 0.2, "call": 1, "stuck": 1000}
LEAST_SIZE = 20_000  # items, characters or bits that a variable may always hold
HELD, WRONG, STUCK = "", "AssertionError", "stuck"  # any other verdict is the name of an error


class NotebookCell(NamedTuple):
    text: str = ""  # of one of ours
    number: int | None = None  # of one of the student's, whose text is in their program
    test: str = ""  # the id of its check
    points: float = 0


class Case(NamedTuple):
    """How one assertion went, or another statement of a test that raised."""

    verdict: str
    stop: Place | None = None  # the student's line that raised
    coverage: Coverage = Coverage()  # only in a traced run


Outcome = dict[str, tuple[Case, ...]]  # by test
PASSED = Case(HELD)


class Step(NamedTuple):
    """A whole test cell, or one top-level statement of any other cell."""

    nodes: Sequence[ast.stmt]
    code: CodeType
    place: Place | None = None  # if it is the student's
    test: NotebookCell | None = None


class Notebook:
    """One version of the student's notebook, among our cells."""

    def __init__(self, candidates: Candidates, file: str, cells: Sequence[NotebookCell]) -> None:
        self.candidates, self.program, self.file, self.cells = candidates, candidates.program, file, cells
        self.steps = [step for cell in cells for step in self._steps_of(cell)]
        self.needs = {step.test.test: self._needed_by(at) for at, step in enumerate(self.steps) if step.test}
        self.steps_for = functools.cache(self._steps_for)
        self.size = functools.cache(lambda top: sum(1 for _ in ast.walk(candidates.tops[top])))

    def rewritten(self, edit: Candidate) -> "Notebook":
        return Notebook(Candidates(self.candidates.program_from(self.candidates.rewrite(edit))), self.file, self.cells)

    def _steps_of(self, cell: NotebookCell) -> Iterator[Step]:
        if cell.number is None:
            yield from _our_steps(cell)
            return
        label = self.candidates.labels.get((self.file, cell.number), "<cell>")
        for node in _parsed(self.program.texts[self.file, cell.number]):
            if code := _compiled(node, label):
                yield Step([node], code, Place(self.file, cell.number, node.lineno))

    def _needed_by(self, test: int) -> set[int]:
        """The positions of a test's step, and of those above it that it depends on."""
        owners = {node: at for at, step in enumerate(self.steps[:test]) for node in step.nodes}
        names = {"*", *(name for node in self.steps[test].nodes for name in names_read(node))}
        return {test, *(owners[node] for nodes in needed([*owners], names).values() for node in nodes)}

    def tests_of(self, top: Place) -> tuple[str, ...]:
        """Those that an edit to this statement can change. If none uses it, its name may be the mistake."""
        using = [test for test, needs in self.needs.items() if any(self.steps[at].place == top for at in needs)]
        return tuple(using or self.needs)

    def _steps_for(self, tests: tuple[str, ...]) -> list[Step]:
        """With all that costs nothing to run, since an edit may come to use it."""
        wanted = {at for test in tests for at in self.needs[test]}
        wanted |= {at for at, step in enumerate(self.steps) if not step.test and _is_free(step.nodes[0])}
        return [self.steps[at] for at in sorted(wanted)]

    def compiled_with(self, candidate: Candidate) -> CodeType | None:
        """The top-level statement, edited."""
        top, edit = self.candidates.tops[candidate.top], self.candidates.edits(candidate.top)[candidate.number]
        with edit.slot.holding(replacement := edit.located()):
            new: Any = replacement if edit.slot.node is top else top
            return _compiled(new, self.candidates.labels[candidate.top[:2]])


class Runner:
    """Runs steps under a limit on the turns of their loops, and counts the work."""

    def __init__(self, alarm: Alarm, names: dict[str, Any]) -> None:
        """`names` take the place of built-ins."""
        self.alarm, self.spent, self.started = alarm, 0.0, time.process_time()
        hooks = {"__tick__": self._tick, "__held__": self._held, "__failed__": self._failed}
        self.builtins = vars(builtins) | names | hooks
        self.calls: dict[CodeType, int] = {}  # that each step made when it was last traced, into libraries too
        self.turns = self.allowed = self.most_turns = 0  # of this case; for each; of the longest that has ended
        self.largest, self.allowed_size = 0, 100 * LEAST_SIZE  # of a variable
        self.cases: list[Case] = []
        self.tracer: Tracer | None = None
        self.place: Callable[[str, int], Place | None] = lambda label, line: None
        self.last = Coverage()

    def run(self, notebook: Notebook, steps: Sequence[Step], turns: int, traced: bool = False) -> Outcome:
        """Unless it is traced, it ends at the first loop that gets stuck, and the tests below are missing."""
        self.place, self.allowed = notebook.program.place, turns
        self.tracer = Tracer(notebook.program) if traced else None
        names, outcome = {"__name__": "__main__", "__builtins__": self.builtins}, Outcome()
        if "random" in notebook.program.imports or "numpy" in notebook.program.imports:
            _seed()
        above: list[Case] = []  # what the student's own top-level statements ran and raised
        for step in steps:
            self.cases, self.last = [], Coverage()
            is_stuck = not self._run_step(step, names)
            if step.test:
                outcome[step.test.test] = tuple(self.cases)
            elif traced:
                above.append(self.cases[-1] if self.cases else self._case(HELD))
            if is_stuck and not traced:
                break
        return outcome | {"": tuple(above)} if traced else outcome

    def _run_step(self, step: Step, names: dict[str, Any]) -> bool:
        """False if it had to be stopped."""
        self.turns = 0
        try:
            self._execute(step.code, names)
            if step.test and (score := score_of(names.pop("__score__", None))) is not None:
                self._note(HELD if score >= step.test.points else WRONG)
        except (Stop, MemoryError, RecursionError) as error:
            self.spent += COSTS["stuck"] + COSTS["turn"] * self.allowed
            self.cases.append(self._case(STUCK, error))
            return False
        except BaseException as error:
            self.cases.append(self._case(type(error).__name__, error))
        self.spent += COSTS["turn"] * self.turns + COSTS["call"] * self.calls.get(step.code, 0)
        return True

    def _execute(self, code: CodeType, names: dict[str, Any]) -> None:
        if self.tracer:
            self.calls[code] = 0
            sys.settrace(functools.partial(self._count_call, code, self.tracer))
        try:
            self.alarm.start()
            exec(code, names)
        finally:
            self.alarm.running = False
            if self.tracer:
                sys.settrace(None)
        if self.alarm.rang or self.turns > self.allowed:  # a bare `except:` has swallowed the Stop
            raise Stop

    def _count_call(self, step: CodeType, tracer: Tracer, frame: FrameType, event: str, argument: object) -> Any:
        if not frame.f_globals.get("__name__", "").startswith("autograder."):  # such as the alarm's, which vary
            self.calls[step] += 1
        return tracer.enter(frame, event, argument)

    def _tick(self) -> None:
        self.turns += 1
        if self.turns % (4 if self.turns < 64 else 64) == 0:  # a value that doubles must be caught within a few turns
            size = max(map(_size, sys._getframe(1).f_locals.values()), default=0)
            self.largest = max(self.largest, size)
            if size > self.allowed_size:
                self.turns = self.allowed + 1
        if self.turns > self.allowed:
            raise Stop

    def limit_sizes(self) -> None:
        """From now on, a loop is stopped if a value grows far beyond any that has been seen."""
        self.allowed_size = LEAST_SIZE + 10 * self.largest

    def _held(self) -> None:
        self._note(HELD)

    def _failed(self) -> None:
        error = sys.exception()
        if isinstance(error, MemoryError | RecursionError):
            raise error
        self._note(type(error).__name__, error)

    def _note(self, verdict: str, error: BaseException | None = None) -> None:
        if self.turns > self.allowed:
            raise Stop
        self.cases.append(self._case(verdict, error) if verdict or self.tracer else PASSED)
        self.spent += COSTS["case"] + COSTS["turn"] * self.turns
        self.most_turns, self.turns = max(self.most_turns, self.turns), 0

    def _case(self, verdict: str, error: BaseException | None = None) -> Case:
        stop, entry = None, error.__traceback__ if error and verdict != WRONG else None
        while entry:
            stop, entry = self.place(entry.tb_frame.f_code.co_filename, entry.tb_lineno) or stop, entry.tb_next
        if not self.tracer:
            return Case(verdict, stop)
        if (coverage := self.tracer.take()).lines:  # or else it looks at the result of an earlier call
            self.last = coverage
        return Case(verdict, stop, self.last)


def _size(value: Any) -> int:
    kind = type(value)
    return len(value) if kind in (list, tuple, str) else value.bit_length() if kind is int else 0


def _seed() -> None:
    random.seed(0)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def _parsed(text: str) -> list[ast.stmt]:
    try:
        return parse_cell(text)[0].body
    except UNREADABLE:
        return []


@functools.cache
def _our_steps(cell: NotebookCell) -> list[Step]:
    nodes = _parsed(cell.text)
    if not cell.test:
        return [Step([node], code) for node in nodes if (code := _compiled(node, "<given>"))]
    body = _parsed(cell.text)
    if body and isinstance(last := body[-1], ast.Expr):  # as in nbgrader, a final number is the score
        body[-1] = ast.copy_location(ast.Assign([ast.Name("__score__", ast.Store())], last.value), last)
    module = ast.fix_missing_locations(ast.Module([*map(_carried_on, body)], []))
    try:
        return [Step(nodes, compile(module, "<test>", "exec", FLAGS, dont_inherit=True), test=cell)]
    except UNREADABLE:
        return []


def _carried_on(statement: ast.stmt) -> ast.stmt:
    """A test goes on past a failure, since the number of assertions that hold shows which edit comes closer."""
    if isinstance(statement, ast.For):
        statement.body = [*map(_carried_on, statement.body)]
    held, failed = (ast.Expr(call_node(name, statement)) for name in ("__held__", "__failed__"))
    handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [failed])
    is_case = isinstance(statement, ast.Assert | ast.Expr | ast.Try | ast.With)
    return ast.copy_location(ast.Try([statement], [handler], [held] if is_case else [], []), statement)


def _compiled(statement: ast.stmt, label: str) -> CodeType | None:
    """With a tick at the start of each loop's and function's body. The tree is left as it was."""
    blocks = [*_blocks_to_tick(statement)]
    for node in blocks:
        node.body.insert(0, ast.copy_location(ast.Expr(call_node("__tick__", node)), node))
    try:
        code: CodeType = compile(ast.Module([statement], []), label, "exec", FLAGS, dont_inherit=True)
        return code
    except UNREADABLE:
        return None
    finally:
        for node in blocks:
            del node.body[0]


def _blocks_to_tick(node: Any) -> Iterator[ast.For | ast.While | ast.FunctionDef]:
    if isinstance(node, ast.For | ast.While | ast.FunctionDef):
        yield node
    for field in ("body", "orelse", "handlers", "finalbody"):
        for inner in getattr(node, field, ()):
            if hasattr(inner, "body"):
                yield from _blocks_to_tick(inner)


def _is_free(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return not any(isinstance(inner, ast.Call | ast.comprehension) for inner in ast.walk(node))
    if isinstance(node, IMPORTS):
        return all((getattr(node, "module", None) or alias.name) in sys.modules for alias in node.names)
    return isinstance(node, DEFINITIONS)
