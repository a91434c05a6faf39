"""What a plain nbgrader test cell needs beside the student's code: watched comparisons, and a record of how it went."""

import ast
import contextlib
import math
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from autograder.runtime.exits import last_name
from autograder.runtime.messages import Problem
from autograder.runtime.values import shorten

OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
    ast.Is: ("is", operator.is_),
    ast.IsNot: ("is not", operator.is_not),
    ast.In: ("in", lambda item, container: item in container),
    ast.NotIn: ("not in", lambda item, container: item not in container),
}
BY_SIGN = dict(OPERATORS.values())
TEST_LABEL = "<test,"  # starts the file name of the code in an instructor's cell
SIMPLE = frozenset({int, float, str, bool, bytes, complex, type(None)})
CONTAINERS = (list, tuple, set, frozenset, dict)
COMPARERS = re.compile("close|equal|isinstance")  # functions whose first two arguments are worth showing


class CellOutcome(NamedTuple):
    problem: Problem | None = None  # its place is the student's own line, if one was running
    line: int = 0  # of the cell, where it stopped
    statement: int = 0  # the first line of the top-level statement that holds that line
    compared: str = ""  # the values in a failed assertion
    score: float | None = None  # a number on the last line
    stderr: str = ""
    refused: str = ""  # a shell command that was not run


class Comparisons(ast.NodeTransformer):
    """Rewrites `a == b` in a test as a call of this object, which the test must be able to see as NAME."""

    NAME = "__comparisons__"

    def __init__(self) -> None:
        self.last: tuple[range, Any, str, Any] | None = None  # with the lines of its assertion
        self.lines = range(0)
        self.uses_any = False  # a test has named mock.ANY, so that may be the test's own

    def visit_Module(self, node: ast.Module) -> ast.AST:
        self.uses_any |= any(last_name(inner) == "ANY" for inner in ast.walk(node))
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        self.lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        node.test, call = self.visit(node.test), node.test
        pair = call.args[:2] if isinstance(call, ast.Call) and COMPARERS.search(last_name(call)) else []
        if isinstance(call, ast.Call) and len(pair) == 2 and not any(isinstance(each, ast.Starred) for each in pair):
            call.args[:2] = [ast.copy_location(ast.Starred(self._call("both", pair, call), ast.Load()), call)]
        self.lines = range(0)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if any("jit" in last_name(each) for each in node.decorator_list) else self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1:
            return node
        sign = ast.Constant(OPERATORS[type(node.ops[0])][0])
        return self._call("compare", [node.left, sign, node.comparators[0]], node)

    def _call(self, method: str, arguments: list[ast.expr], at: ast.AST) -> ast.expr:
        function = ast.Attribute(ast.Name(self.NAME, ast.Load()), method, ast.Load())
        lines = [ast.Constant(self.lines.start), ast.Constant(self.lines.stop)]
        return ast.fix_missing_locations(ast.copy_location(ast.Call(function, [*arguments, *lines], []), at))

    def compare(self, left: Any, sign: str, right: Any, start: int, stop: int) -> Any:
        result = BY_SIGN[sign](left, right)
        if start:
            self.last = range(start, stop), left, sign, right
        return False if self._cheats(left, sign, right) else result

    def both(self, left: Any, right: Any, start: int, stop: int) -> tuple[Any, Any]:
        self.last = range(start, stop), left, "with", right
        return left, right

    def shown(self, error: BaseException, line: int) -> str:
        """The values behind an assertion that failed on this line of the test."""
        if not (isinstance(error, AssertionError) and self.last and line in self.last[0]):
            return ""
        _, left, sign, right = self.last
        cheats = self._cheats(left, sign, right)
        return f"{_shown(left)} {sign} {_shown(right)}" + "\nAn object that equals anything does not count." * cheats

    def _cheats(self, left: Any, sign: str, right: Any) -> bool:
        return sign in ("==", "in") and (self._equals_anything(left) or self._equals_anything(right))

    def _equals_anything(self, value: Any, depth: int = 8) -> bool:
        """Or holds something that does. One that a test has made does not count."""
        kind = type(value)
        if kind in SIMPLE or kind.__module__.startswith(("numpy", "pandas", "torch")):
            return False
        if kind not in CONTAINERS:
            home = getattr(getattr(kind.__eq__, "__code__", None), "co_filename", "")
            if home.startswith(TEST_LABEL) or (self.uses_any and kind.__module__ == "unittest.mock"):
                return False
            with contextlib.suppress(Exception):  # many a right `__eq__` takes the other side for its own kind
                if value == object():
                    return True
        if not (depth and isinstance(value, CONTAINERS)):
            return False
        items = value.values() if isinstance(value, dict) else value
        return not SIMPLE.issuperset(map(type, items)) and any(self._equals_anything(each, depth - 1) for each in items)


def _shown(value: object) -> str:
    try:
        return shorten(re.sub(" at 0x[0-9a-f]+", "", repr(value)))  # or the same work would get different pages
    except Exception:
        return f"<a {type(value).__name__} object>"


def score_of(value: Any) -> float | None:
    """As in nbgrader, a test's last value is its score if it is shown as a number. So is one of NumPy's numbers."""
    try:
        is_numpys = type(value).__module__ == "numpy" and value.ndim == 0
        number = float(repr(value.item() if is_numpys else value))
    except Exception:
        return None
    return 0.0 if math.isnan(number) else max(min(number, 1e9), 0)
