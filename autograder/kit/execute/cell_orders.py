"""The orders in which to run a student's cells. The one that earns most counts, whole, for each item.

Cells are run in any order, so a saved notebook may hold trials and old drafts that spoil it when it is run from top to
bottom. Beside that order there are up to three of just the answer cells and what they need, in an order that works.
They differ in which version they take of a name that is set more than once.
"""

import ast
import builtins
import copy
import enum
import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.names import (
    DEFINITIONS,
    IMPORTS,
    globals_set,
    names_bound,
    names_read,
    names_set,
    reachable,
    statements_within,
    variables,
)
from autograder.kit.execute.program import Program, Statement

CellOrder = int  # an index into what `in_each_order` gives
Result = TypeVar("Result")
AS_IT_STANDS: CellOrder = -1
MOST_STATEMENTS = 1000  # in a notebook that is tidied


class Way(enum.Enum):
    """Which version of a name to take."""

    NEAREST = "the answer cell's; else as it is on the way down to the answer; else the first below"
    COMPLETED = "the first cell's, if that sets it; else the nearest, with what later cells add to it"
    LATEST = "the last version of a function, and the first of anything else, with what later cells add to it"


class Step(NamedTuple):
    """A top-level statement, and the global names that it deals with."""

    number: int
    statement: Statement
    cell: int
    reads: frozenset[str]
    binds: frozenset[str]  # gives a new value
    sets: frozenset[str]  # binds or changes


@functools.lru_cache(4)
def in_each_order(program: Program) -> list[Program]:
    """The program in each order that differs, the likeliest first."""
    notebooks = [_Notebook(program, file) for file in program.files if _may_be_untidy(program, file)]
    found = [program]
    for way in Way:
        statements = program.statements | {notebook.file: notebook.tidied(way) for notebook in notebooks}
        if all(statements != other.statements for other in found):
            found.insert(AS_IT_STANDS, tidied := copy.copy(program))
            tidied.statements = statements
    return found


def orders_for(program: Program, item: str) -> list[CellOrder]:
    """Those that can make a difference to this item."""
    # A script is run with just what it needs anyway, and nbgrader has only the one order.
    if program.plan.items[item].kind in ("script", "notebook"):
        return [AS_IT_STANDS]
    *tidy, _ = in_each_order(program)
    file = program.items.get(item, "")
    files = program.files if tidy and _imports_own(program, file) else program.files.keys() & {file}
    differing = [n for n, each in enumerate(tidy) if any(each.statements[f] != program.statements[f] for f in files)]
    return [*differing, AS_IT_STANDS]


class TriedOrder(NamedTuple, Generic[Result]):
    result: Result
    score: Decimal | int
    all_passed: bool


def best_order(orders: Sequence[CellOrder], run: Callable[[CellOrder], TriedOrder[Result]]) -> Result:
    """Runs an item's tests in each order, until all pass. Of two with the same score, the later counts."""
    tried = []
    for order in orders:
        tried.append(run(order))
        if tried[-1].all_passed:
            break
    return max(reversed(tried), key=lambda each: each.score).result


def _imports_own(program: Program, file: str) -> bool:
    nodes = [*statements_within(each.node for each in program.statements.get(file, ()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return any(program.resolve(module, file) for module in modules)


def _may_be_untidy(program: Program, file: str) -> bool:
    """Most notebooks have one cell of the student's, which no lesson below it disturbs."""
    if file not in program.files_of("function", "game"):
        return False
    statements = program.written[file]
    own = [each for each in statements if not each.given]
    if not own or not own[0].place.cell or len(statements) > MOST_STATEMENTS or file not in program.items.values():
        return False
    below = {name for each in statements if each.place.cell > own[0].place.cell for name in each.sets}
    return own[0].place.cell != own[-1].place.cell or any(below.intersection(each.code.co_names) for each in own)


class _Notebook:
    def __init__(self, program: Program, file: str) -> None:
        self.program, self.file = program, file
        items = program.plan.items.values()
        self.any_required = {name for item in items for name in item.functions}
        self.required = {name for item in items if program.items.get(item.name) == file for name in item.functions}
        self.marked = {cell.number for cell in program.files[file].cells if cell.answer}
        self.steps = [*self._steps(program.written[file])]
        self.setters: dict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            for name in step.sets:
                self.setters[name].append(step)
        self.exported = self._exported()

    def _steps(self, statements: Sequence[Statement]) -> Iterator[Step]:
        nodes = [each.node for each in statements]
        helpers = {n.name: n for n in nodes if isinstance(n, ast.FunctionDef) and n.name not in self.any_required}
        for number, (statement, node) in enumerate(zip(statements, nodes, strict=True)):
            reads, sets = variables(node), set(names_set(node))
            loops = ast.walk(node) if isinstance(node, ast.For) else ()  # their variables are nobody else's
            counters = {name for each in loops if isinstance(each, ast.For) for name in names_set(each.target)}
            if not isinstance(node, DEFINITIONS) and (called := reads & helpers.keys()):  # as in `fill(table)`
                sets.update(*(globals_set(helpers[name]) for name in called))
                if isinstance(node, ast.Expr) and "print" not in reads:
                    sets |= reads - called
            yield Step(
                number,
                statement,
                statement.place.cell,
                *map(frozenset, (reads - counters, names_bound(node) - counters, sets - counters)),
            )

    def _exported(self) -> set[str]:
        """The names that other files may take from this one."""
        names: set[str] = set()
        for file, statements in self.program.written.items():
            nodes = [each.node for each in statements if not each.given]
            if file != self.file and _imports_own(self.program, file):
                own = {name for node in nodes if not isinstance(node, IMPORTS) for name in names_set(node)}
                names |= {name for node in nodes for name in names_read(node)} - own
        return names

    def tidied(self, way: Way) -> list[Statement]:
        answers = self._answers(latest=way is Way.LATEST)
        if not answers:
            return self._as_it_stands()
        kept = self._with_what_they_need(answers, way)
        ordered = _in_working_order([kept[number] for number in sorted(kept)])
        # To leave out a lesson that touches none of the student's names is no change.
        own = {name for step in ordered if not step.statement.given for name in step.binds}
        matter = [step for step in self.steps if step.number in kept or not step.statement.given or step.sets & own]
        return self._as_it_stands() if ordered == matter else [step.statement for step in ordered]

    def _with_what_they_need(self, answers: list[Step], way: Way) -> dict[int, Step]:
        """By number."""
        kept = {step.number: step for step in answers}
        last_answer = max(kept)
        for step in self.setters["*"]:
            if way is Way.LATEST or step.number < last_answer:
                kept[step.number] = step
        bound = {name for step in answers for name in step.binds}
        waiting = [(name, self.steps[-1].cell + 1) for name in sorted(self.exported)]
        waiting += [(name, step.cell) for step in answers for name in sorted(step.reads)]
        while waiting:
            name, reader = waiting.pop()
            if name not in bound:
                bound.add(name)
                for step in self._providers(name, reader, way):
                    kept[step.number] = step
                    waiting += [(read, step.cell) for read in sorted(step.reads)]
        return kept

    def _as_it_stands(self) -> list[Statement]:
        return self.program.statements[self.file]

    def _answers(self, latest: bool) -> list[Step]:
        """The statements of the answer cells, without other versions of the required functions."""
        chosen = {}
        for name in self.required:
            if cells := [step.cell for step in self._binders(name, defining=True) if not step.statement.given]:
                chosen[name] = cells[-1] if latest else min(cells, key=lambda cell: cell not in self.marked)
        answers = set(chosen.values())
        if self.file in self.program.scripts():
            answers |= self._playing_cells(latest)
        steps = (step for step in self.steps if step.cell in answers)
        return [step for step in steps if all(chosen.get(name, step.cell) == step.cell for name in step.binds)]

    def _playing_cells(self, every: bool) -> set[int]:
        """Those of a script that ask questions. The game is in the answer cell, or else calls what that defines."""
        own = [step for step in self.steps if not step.statement.given]
        definitions = [step for step in own if isinstance(step.statement.node, DEFINITIONS)]
        askers = _names_that_ask(definitions)
        asking = [step for step in own if step.statement.acts and step.reads & askers]
        cells = {step.cell for step in asking}
        if every:
            return cells
        if cells & self.marked:
            return cells & self.marked
        answered = askers & {name for step in definitions if step.cell in self.marked for name in step.binds}
        return {step.cell for step in asking if step.reads & answered} or cells

    def _binders(self, name: str, defining: bool) -> list[Step]:
        def defines(node: ast.stmt) -> bool:
            return isinstance(node, DEFINITIONS + IMPORTS) or isinstance(getattr(node, "value", None), ast.Lambda)

        found = [step for step in self.setters[name] if name in step.binds] or self.setters[name]
        return [step for step in found if not defining or defines(step.statement.node)]

    def _providers(self, name: str, reader: int, way: Way) -> list[Step]:
        """The statements that make a name ready for a cell that reads it."""
        home = self._home(name, reader, way)
        if home is None:
            return []
        found = []
        for step in self.setters[name]:
            too_far = step.cell > reader if way is Way.NEAREST else _assigns(step, name)
            if step.cell > home and (name in step.binds or too_far):
                break
            if step.cell >= home:
                found.append(step)
        return found

    def _home(self, name: str, reader: int, way: Way) -> int | None:
        """The cell whose version of the name is taken."""
        is_built_in = hasattr(builtins, name)
        binders = self._binders(name, defining=is_built_in or name in self.any_required)  # not `sum = 0`
        if not binders:
            return None
        own = [step for step in binders if not step.statement.given]
        if way is Way.LATEST and own:
            return own[-1].cell if isinstance(own[-1].statement.node, DEFINITIONS) else own[0].cell
        if way is Way.COMPLETED and binders[0].cell == self.steps[0].cell:
            return binders[0].cell
        for steps in (own, binders):
            if above := [step.cell for step in steps if step.cell <= reader]:
                return above[-1]
        return None if is_built_in else (own or binders)[0].cell


def _assigns(step: Step, name: str) -> bool:
    node = step.statement.node
    return isinstance(node, ast.Assign) and name in map(last_name, node.targets)


def _names_that_ask(definitions: Sequence[Step]) -> set[str]:
    """`input`, and each function that leads to it."""

    def callers(name: str) -> list[str]:
        return [caller for step in definitions if name in step.reads for caller in step.binds]

    return set(reachable(["input"], callers))


def _in_working_order(steps: Sequence[Step]) -> list[Step]:
    """As they stand, except that a statement waits for what it needs from cells further down."""
    setters: dict[str, list[Step]] = defaultdict(list)
    for step in steps:
        for name in step.sets:
            setters[name].append(step)

    def providers(step: Step, name: str) -> list[Step]:
        earlier = [other for other in setters[name] if other.number < step.number]
        return earlier or [other for other in setters[name] if other.cell > step.cell and name not in step.binds]

    def needs(step: Step) -> list[Step]:
        def read_when_called(name: str) -> list[str]:
            definitions = (each for each in providers(step, name) if isinstance(each.statement.node, DEFINITIONS))
            return [read for each in definitions for read in each.reads]

        names = reachable(_read_at_once(step), read_when_called)
        return [other for name in names for other in providers(step, name)]

    ordered, seen, waiting = [], set[int](), [(step, False) for step in reversed(steps)]
    while waiting:
        step, ready = waiting.pop()
        if ready:
            ordered.append(step)
        elif step.number not in seen:
            seen.add(step.number)
            waiting += [(step, True), *((other, False) for other in sorted(needs(step), key=lambda s: -s.number))]
    return ordered


def _read_at_once(step: Step) -> frozenset[str]:
    node = step.statement.node
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):  # its body does not run yet
        return frozenset(name for item in (node.args, *node.decorator_list) for name in variables(item))
    return step.reads
