"""Compiles a student's files once, statement by statement, with a tick in every loop and exception handler."""

import __future__

import ast
import copy
import functools
import os
import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import NamedTuple

from autograder.kit.analysis.exits import FunctionNode, LoopNode, WaysOut, is_constant_true, last_name, leaves_by_itself
from autograder.kit.analysis.jit import numba_definitions
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import codes_in, names_set, statements_within
from autograder.kit.analysis.script_cells import script_cell
from autograder.kit.analysis.syntax_errors import UNREADABLE, readable_rest
from autograder.kit.execute.pauses import cut_short, is_pause
from autograder.kit.execute.prints import guarded
from autograder.kit.records.messages import Problem, ProblemKind
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Place, SourceFile

GAP_NODES = (ast.Name, ast.Load, ast.Constant, ast.BinOp, ast.operator)
# As in a notebook, `await` needs no function round it. As in Python 3.14, an annotation may name what does not exist.
FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag


class Statement(NamedTuple):
    code: CodeType
    place: Place
    calls_main: bool
    acts: bool  # more than a definition or an import
    given: bool
    whole: Place  # stands for all of it among the places that ran out of time, apart from a loop on its first line
    node: ast.stmt
    names: frozenset[str]  # of the global variables and the attributes that it mentions
    sets: frozenset[str]  # the names that it defines, assigns or changes


class Loop(NamedTuple):
    place: Place
    last_line: int
    is_for: bool
    counted: bool  # a `for` over a range, which must end
    constant_true: bool
    way_out: bool
    gap: CodeType | None  # for `while a < b` or `if a == b: break`, how far a is from b
    node: LoopNode

    def holds(self, line: Place) -> bool:
        return self.place[:2] == line[:2] and self.place.line <= line.line <= self.last_line


class Definition(NamedTuple):
    name: str
    place: Place
    documented: bool
    required_arguments: int
    is_class: bool = False


class ParsedCell(NamedTuple):
    file: str
    number: int
    tree: ast.Module
    python: str
    given: bool  # as released, so not the student's own work

    @property
    def asks(self) -> bool:
        return not self.given and "input" in self.python and "input" in _called(self.tree)


class Program:
    def __init__(self, plan: Plan, files: Iterable[SourceFile], items: Mapping[str, str], ticks: bool = True) -> None:
        self.plan, self.items, self.ticks = plan, items, ticks
        self.files = {file.name: file for file in files}
        self.texts = {(file.name, cell.number): cell.text for file in self.files.values() for cell in file.cells}
        self.uses_numba = any("numba" in text for text in self.texts.values())
        self.written: dict[str, list[Statement]] = {name: [] for name in self.files}
        self.definitions: list[Definition] = []
        self.syntax_errors: list[tuple[Place, str]] = []
        self.imports: set[str] = set()
        self.loops: list[Loop] = []
        self.handled: dict[Place, set[str]] = {}  # the errors that a `try` catches on each line; "" is any
        self.cells: dict[str, ParsedCell] = {}  # by the file name in its code objects
        found = {item: script_cell(plan, item, self.files[items[item]]) for item in plan.scripts if item in items}
        self.script_cells = {item: (items[item], cell.number) for item, cell in found.items() if cell}
        for file in self.files.values():
            self._parse(file)
        for label, cell in self.cells.items():
            self.written[cell.file] += self.compile(label, cell)
        self.statements = {file: self._with_one_main(written) for file, written in self.written.items()}  # those to run
        self.unwritten = plan.functions.keys() - {definition.name for definition in self.definitions}
        self._start_caches()

    def _start_caches(self) -> None:
        self.resolve = functools.cache(self._resolve)
        self.line_at = functools.cache(self._line_at)

    def copy(self) -> "Program":
        """One in which more cells can be compiled, while this stays as it is."""
        other = copy.copy(self)
        vars(other).update({name: copy.copy(v) for name, v in vars(self).items() if type(v) in (list, dict, set)})
        other.handled = {place: {*errors} for place, errors in self.handled.items()}
        other._start_caches()
        return other

    def place(self, label: str, line: int) -> Place | None:
        cell = self.cells.get(label)
        return Place(cell.file, cell.number, line) if cell else None

    def _line_at(self, place: Place) -> str:
        lines = self.texts.get((place.file, place.cell), "").split("\n")
        return lines[place.line - 1].strip()[:200] if 0 < place.line <= len(lines) else ""

    def problem(self, kind: ProblemKind, detail: str, place: Place | None) -> Problem:
        return Problem(kind, detail, place, self.line_at(place) if place else "")

    def files_of(self, *kinds: str) -> set[str]:
        return {file for item, file in self.items.items() if self.plan.items[item].kind in kinds}

    def scripts(self) -> set[str]:
        """The files of games that have no main(), and ask their questions at the top level."""
        asking = {cell.file for cell in self.cells.values() if cell.asks}
        return {file for file in self.files_of("game") & asking if "main" not in self.defined_in(file)}

    def script(self, item: str) -> list[Statement]:
        """Those of a script item's cell."""
        cell = self.script_cells.get(item)
        return [each for each in self.statements[cell[0]] if each.place[:2] == cell] if cell else []

    def in_a_script(self, place: Place) -> bool:
        return place[:2] in self.script_cells.values()

    def _with_one_main(self, statements: list[Statement]) -> list[Statement]:
        """The last. Otherwise a call below an early draft would play that draft."""
        mains = [each for each in statements if isinstance(each.node, FunctionNode) and each.node.name == "main"]
        return [each for each in statements if each not in mains[:-1] or self.in_a_script(each.place)]

    def defined_in(self, file: str) -> dict[str, Definition]:
        return {definition.name: definition for definition in self.definitions if definition.place.file == file}

    def _resolve(self, module: str, importer: str) -> tuple[str | None, list[str]] | None:
        """What an import means, if it is the student's own: its file, if any, and the items that go by that name.

        The last step of the name decides, so that `from Homework7.items import ...` works wherever the file was kept.
        """
        steps = module.split(".")[::-1]
        files = [file for file in self.files.values() if file.name != importer or file.name.endswith("__init__.py")]
        if steps[-1] in sys.stdlib_module_names or steps[-1] in ("numpy", "numba"):
            return next(((file.name, []) for file in files if file.module == module), None)
        shared = {file.name: len(os.path.commonprefix([steps, file.module.split(".")[::-1]])) for file in files}
        named = sorted(filter(shared.get, shared), key=lambda name: (-shared[name], self.files[name].module != module))
        items = [item.name for item in self.plan.items.values() if steps[0] in (item.name, item.notebook)]
        written = [self.items[item] for item in sorted(items, key=steps[0].__ne__) if item in self.items]
        if named and (not written or self.defined_in(named[0])):
            return named[0], items
        if any(file.module.startswith(f"{module}.") for file in self.files.values()):
            return None, items
        return (written[0] if written else None, items) if items else None

    def _parse(self, file: SourceFile) -> None:
        # A doubled cell runs once, unless its second copy takes a function back from a cell in between.
        code = [cell for cell in file.cells if cell.kind == "code"]
        first, last = {c.text: c for c in reversed(code)}, {c.text: c for c in code}
        for cell in code:
            is_script = self.in_a_script(Place(file.name, cell.number, 0))
            if not (
                is_script or cell is first[cell.text] or (cell is last[cell.text] and _overridden(cell.text, first))
            ):
                continue
            given = cell.text.strip() in self.plan.given and not is_script
            if given and re.fullmatch(r"with check\(.*(?:\n(?: .*)?)*", cell.text):
                continue  # most cells are tests, and need not even be parsed
            try:
                tree, python = parse_cell(cell.text)
            except UNREADABLE as error:
                rest, errors = readable_rest(cell, code, self.plan, file.name in self.files_of("game"))
                for each in errors or [error]:
                    self._note_error(file.name, cell.number, each)
                if not errors:
                    continue
                tree, python = parse_cell(rest)
            tree.body = [node for node in tree.body if not (is_ours(node) or given and _only_shows(node))]
            self.cells[f"<{file.name}, cell {cell.number}>"] = ParsedCell(file.name, cell.number, tree, python, given)

    def _note_error(self, file: str, cell: int, error: BaseException) -> None:
        if isinstance(error, SyntaxError):
            self.syntax_errors.append((Place(file, cell, error.lineno or 1), f"{type(error).__name__}: {error.msg}"))
        else:
            self.syntax_errors.append((Place(file, cell, 1), "Python cannot read this: too deeply nested, or not text"))

    def compile(self, label: str, cell: ParsedCell) -> list[Statement]:
        """The cell's statements, with ticks. `label` is the file name in their code objects."""
        lines, statements = cell.python.split("\n"), []
        trees = (each.tree for each in self.cells.values())
        for_numba = numba_definitions(cell.tree, trees) if self.uses_numba or "numba" in cell.python else ()
        for node in cell.tree.body:
            place = Place(cell.file, cell.number, node.lineno)
            try:
                for inner in list(statements_within([node], for_numba)):
                    self._instrument(inner, cell, lines)
                with warnings.catch_warnings(action="ignore"):
                    code = compile(ast.Module([guarded(node, for_numba)], []), label, "exec", FLAGS, dont_inherit=True)
            except UNREADABLE as error:
                self._note_error(cell.file, cell.number, error)
                continue
            acts = not isinstance(node, FunctionNode | ast.ClassDef | ast.Import | ast.ImportFrom)
            calls_main = acts and "main" in cell.python and "main" in _called(node)
            whole = place._replace(line=-place.line)
            names = frozenset(name for each in codes_in(code) for name in each.co_names)
            sets = frozenset(names_set(node))
            statements.append(Statement(code, place, calls_main, acts, cell.given, whole, node, names, sets))
            if isinstance(node, FunctionNode):
                required = len(node.args.args) - len(node.args.defaults)
                documented = bool((ast.get_docstring(node, clean=False) or "").strip())
                self.definitions.append(Definition(node.name, place, documented, required))
            elif isinstance(node, ast.ClassDef):
                self.definitions.append(Definition(node.name, place, True, 0, is_class=True))
        return statements

    def _instrument(self, node: ast.stmt | ast.ExceptHandler, cell: ParsedCell, lines: list[str]) -> None:
        if isinstance(node, ast.Import):
            self.imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            self.imports.add(node.module or "")
        elif isinstance(node, LoopNode):
            self._instrument_loop(node, cell, lines)
        elif isinstance(node, ast.Try):
            self._note_handled(node, cell)
        elif isinstance(node, ast.ExceptHandler) and self.ticks:
            node.body.insert(0, ast.copy_location(ast.Expr(call_node("__handled__", node)), node))
        elif isinstance(node, FunctionNode):
            self._instrument_function(node, lines)
        elif isinstance(node, ast.ClassDef):
            node.decorator_list.insert(0, call_node("__patch__", [*node.decorator_list, node][0], node.name))

    def _instrument_loop(self, node: LoopNode, cell: ParsedCell, lines: list[str]) -> None:
        loop = self._describe(node, cell)
        self.loops.append(loop)
        if isinstance(node, ast.While) and loop.way_out and is_pause(node, lines):
            cut_short(node)
        self._tick(node, len(self.loops))

    def _note_handled(self, node: ast.Try, cell: ParsedCell) -> None:
        caught = {last_name(kind) for each in node.handlers for kind in getattr(each.type, "elts", [each.type])}
        for line in range(node.lineno, (node.body[-1].end_lineno or 0) + 1):
            self.handled.setdefault(Place(cell.file, cell.number, line), set()).update(caught)

    def _instrument_function(self, node: FunctionNode, lines: list[str]) -> None:
        if any(f"{node.name}(" in line for line in lines[node.lineno : node.end_lineno]):
            self._tick(node, 0)  # recursion can run for ever without a loop
        is_method = node.args.args and node.args.args[0].arg in ("self", "cls")
        if not is_method:
            node.decorator_list.insert(0, call_node("__patch__", [*node.decorator_list, node][0], node.name))

    def _tick(self, node: LoopNode | FunctionNode, counter: int) -> None:
        if self.ticks:
            after_docstring = isinstance(node, FunctionNode) and ast.get_docstring(node, clean=False) is not None
            call = call_node("__tick__", node, counter)
            is_on = ast.copy_location(ast.Name("__ticking__", ast.Load()), call)
            tick = ast.copy_location(ast.BoolOp(ast.And(), [is_on, call]), call)
            node.body.insert(after_docstring, ast.copy_location(ast.Expr(tick), node))

    @functools.cached_property
    def _ways_out(self) -> WaysOut:
        return WaysOut([parsed.tree for parsed in self.cells.values()], self.plan.functions)

    def _describe(self, node: LoopNode, cell: ParsedCell) -> Loop:
        constant_true = is_constant_true(node) and not cell.given
        way_out = not constant_true or leaves_by_itself(node) or self._ways_out.exist_for(node)
        counted = isinstance(node, ast.For) and last_name(node.iter) in ("range", "combinations", "product")
        place = Place(cell.file, cell.number, node.lineno)
        is_for = isinstance(node, ast.For)
        last_line = node.end_lineno or node.lineno
        return Loop(place, last_line, is_for, counted, constant_true, way_out, _gap(node), node)


def _overridden(text: str, others: Iterable[str]) -> bool:
    """Does a different cell define one of this cell's functions too?"""
    headings = re.findall(r"^def \w+\(|^class \w+\b", text, re.MULTILINE)
    return any(heading in other for heading in headings for other in others if other != text)


def is_ours(node: ast.stmt) -> bool:
    """A test, the hand-in cell or an untouched stub: none is part of the student's program."""
    if isinstance(node, ast.With):
        return last_name(node.items[0].context_expr) == "check"
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Call) and last_name(node.value) == "hand_in"
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        body = node.body[ast.get_docstring(node, clean=False) is not None :]
        return len(body) == 1 and isinstance(body[0], ast.Raise) and last_name(body[0].exc) == "NotImplementedError"
    return False


def _only_shows(node: ast.stmt) -> bool:
    """A lesson's `print` or bare name, which nobody would see as its notebook loads."""
    return isinstance(node, ast.Expr) and _called(node) <= {"print", "isinstance"}


def _called(node: ast.AST) -> set[str]:
    return {last_name(inner) for inner in ast.walk(node) if isinstance(inner, ast.Call)}


def call_node(name: str, at: ast.AST, *arguments: int | str) -> ast.Call:
    call = ast.Call(ast.Name(name, ast.Load()), [ast.Constant(each) for each in arguments], [])
    for node in (call, call.func, *call.args):
        node.lineno = node.end_lineno = at.lineno  # type: ignore[attr-defined]
        node.col_offset = node.end_col_offset = 0
    return call


def _gap(loop: LoopNode) -> CodeType | None:
    if not isinstance(loop, ast.While):
        return None
    exits = (n.test for n in loop.body if isinstance(n, ast.If) and isinstance(n.body[-1], ast.Break | ast.Return))
    test = next((test for test in (loop.test, *exits) if isinstance(test, ast.Compare)), None)
    if test is None:
        return None
    if not all(isinstance(node, GAP_NODES) for side in (test.left, test.comparators[0]) for node in ast.walk(side)):
        return None
    return compile(f"abs(({ast.unparse(test.left)}) - ({ast.unparse(test.comparators[0])}))", "<gap>", "eval")
