"""Code as the kinds of its syntax-tree nodes, in a form that the usual disguises leave as it is.

Names, wording, comments, printing and dead lines are dropped, `+=` is spelt out, and each function stands alone.
"""

import ast
import builtins
import keyword
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.syntax_errors import UNREADABLE

FUNCTIONS = frozenset(dir(builtins))
METHODS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))
MIRRORED = {ast.Gt: "Lt", ast.GtE: "LtE"}
UNREAD_FIELDS = {"ctx", "type_comment", "annotation", "returns", "decorator_list", "type_params", "kind", "msg"}
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
ENDINGS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
IGNORED = (ast.Pass, ast.Import, ast.ImportFrom, ast.Global, ast.Nonlocal)
WORD = re.compile(r"""#.*|"[^"]*"|'[^']*'|\w+|[^\s\w]""")
TRIVIAL = 6  # nodes, as in `x += 1`
LONGEST = 200_000  # characters of one cell


@dataclass(slots=True)
class Statement:
    """A simple statement, or the head of a compound one."""

    first: int  # its lines
    last: int
    nodes: list[int] = field(default_factory=list)
    reads: set[str] = field(default_factory=set)
    sets: str = ""  # the name that it assigns, if it does nothing else
    defines: str = ""  # the function that it is the head of


Scope = list[tuple[int, Statement]]  # each with the index of its cell


def scopes(cells: Sequence[str], keep_dead: bool = False) -> list[Scope]:
    """The top level of all the cells together, and then each function."""
    top: Scope = []
    functions: list[Scope] = []
    for index, text in enumerate(cells):
        outer, *inner = _read(text[:LONGEST])
        top += [(index, statement) for statement in outer]
        functions += [[(index, statement) for statement in function] for function in inner]
    if keep_dead:
        return [top, *functions]
    # An unread name at the top level can be the answer that a test reads, so only a trivial one is dead there.
    read = {name for function in functions for _, statement in function for name in statement.reads}
    read |= {statement.sets for _, statement in top if len(statement.nodes) > TRIVIAL}
    return [_alive(top, read), *(_alive(function, set()) for function in functions)]


def _alive(scope: Scope, read: set[str]) -> Scope:
    """Without assignments whose value never reaches any other kind of statement."""
    feeds: dict[str, set[str]] = {}
    for _, statement in scope:
        feeds.setdefault(statement.sets, set()).update(statement.reads)
    waiting, alive = ["", *read], set()
    while waiting:
        if (name := waiting.pop()) not in alive:
            alive.add(name)
            waiting += feeds.get(name, ())
    return [(index, statement) for index, statement in scope if statement.sets in alive and statement.nodes]


@lru_cache(maxsize=512)  # a class has many cells in common
def _read(text: str) -> list[list[Statement]]:
    found: list[list[Statement]] = [[]]
    try:
        _read_block(parse_cell(text)[0].body, found[0], found)
    except UNREADABLE:
        return [list(_read_words(text))]
    return found


def _read_words(text: str) -> Iterator[Statement]:
    """For code that does not parse."""
    for number, line in enumerate(text.split("\n"), 1):
        words = [word for word in WORD.findall(line) if word[0] != "#"]
        kinds = [word if keyword.iskeyword(word) or (len(word) == 1 and not word.isalnum()) else "" for word in words]
        yield Statement(number, number, list(map(_code, kinds)))


def _read_block(block: Iterable[Any], scope: list[Statement], found: list[list[Statement]]) -> None:
    for node in block:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            found.append(inner := [Statement(node.lineno, node.lineno, [_code("def")], defines=node.name)])
            _read_block(node.body, inner, found)
            scope.append(Statement(0, 0, [], {name for each in inner for name in each.reads}))
        elif isinstance(node, ast.If | ast.While) and isinstance(node.test, ast.Constant) and not node.test.value:
            _read_block(node.orelse, scope, found)
        elif not _does_nothing(node):
            scope.append(_statement(node))
            for name in BLOCKS if hasattr(node, "body") or hasattr(node, "cases") else ():
                _read_block(getattr(node, name, ()), scope, found)
        if isinstance(node, ENDINGS):
            return


def _does_nothing(node: Any) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant | ast.Name)
    if isinstance(node, ast.If | ast.For):
        return all(map(_does_nothing, [*node.body, *node.orelse]))
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name):
        return getattr(node.targets[0], "id", None) == node.value.id
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant)
    return isinstance(node, IGNORED) or (isinstance(node, ast.AnnAssign) and node.value is None)


def _statement(node: Any) -> Statement:
    place = getattr(node, "pattern", node)  # a `case` has no line of its own
    body = getattr(node, "body", None) or getattr(node, "cases", None)
    last = place.lineno if body else place.end_lineno
    statement = Statement(place.lineno, last)
    if isinstance(node, ast.AugAssign):
        node = ast.Assign([node.target], ast.BinOp(node.target, node.op, node.value))
    elif isinstance(node, ast.AnnAssign):
        node = ast.Assign([node.target], node.value or node.target)
    if isinstance(node, ast.Assign) and len(node.targets) == 1 and isinstance(node.targets[0], ast.Name):
        statement.sets = node.targets[0].id
    _add(node, statement)
    if isinstance(node, ast.Expr) and statement.nodes[1:2] == [_code("print")]:
        statement.nodes.clear()
    return statement


def _add(node: Any, statement: Statement) -> None:
    kind, nodes = type(node), statement.nodes
    if kind is ast.Name:
        nodes.append(_code("Name"))
        statement.reads.add(node.id)
    elif kind is ast.Constant or _is_table(node):
        nodes.append(_code(kind.__name__))
    elif kind is ast.JoinedStr:
        _add_wording("Constant", [node], statement)
    elif kind is ast.Call and type(node.func) is ast.Name and node.func.id in FUNCTIONS:
        _add_built_in(node.func.id, node, statement)
    elif kind is ast.Compare and len(node.ops) == 1 and type(node.ops[0]) in MIRRORED:
        nodes.append(_code("Compare"))
        _add(node.comparators[0], statement)
        nodes.append(_code(MIRRORED[type(node.ops[0])]))
        _add(node.left, statement)
    else:
        nodes.append(_code(node.attr if kind is ast.Attribute and node.attr in METHODS else kind.__name__))
        for name in _fields(node.__class__):
            value = getattr(node, name, None)
            for child in value if type(value) is list else (value,):
                if isinstance(child, ast.AST):
                    _add(child, statement)


def _add_built_in(name: str, call: ast.Call, statement: Statement) -> None:
    if name in ("print", "input") or name.endswith(("Error", "Exception")):
        _add_wording(name if name.islower() else "Error", call.args, statement)
    else:
        statement.nodes.append(_code(name))
        for child in (*call.args, *call.keywords):
            _add(child, statement)


def _add_wording(kind: str, parts: Sequence[ast.AST], statement: Statement) -> None:
    """A message is one node, however it is put together."""
    statement.nodes.append(_code(kind))
    for part in (part for part in parts if type(part) is not ast.Constant):
        statement.reads.update(each.id for each in ast.walk(part) if type(each) is ast.Name)


def _is_table(node: Any) -> bool:
    """The task dictates a list of suits or a table of payouts."""
    items = node.values if type(node) is ast.Dict else getattr(node, "elts", ())
    return len(items) > 2 and all(type(item) is ast.Constant for item in items)


@cache
def _fields(kind: Any) -> tuple[str, ...]:
    skipped = UNREAD_FIELDS if issubclass(kind, ast.expr) else {*UNREAD_FIELDS, *BLOCKS}
    return tuple(name for name in kind._fields if name not in skipped)


@cache
def _code(kind: str) -> int:
    """A number, since a tuple of numbers has the same hash in every run."""
    return zlib.crc32(kind.encode("utf-8", "replace"))
