"""Watches the comparisons in a plain nbgrader test cell, to show their values and to catch an object that cheats."""

import ast
import dis
import functools
import inspect
import operator
import re
import sys
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from autograder.kit.analysis.exits import last_name
from autograder.kit.records.values import shorten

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
        return False if result is not False and self._cheats(left, sign, right) else result

    def both(self, left: Any, right: Any, start: int, stop: int) -> tuple[Any, Any]:
        self.last = range(start, stop), left, "with", right
        return left, right

    def shown(self, error: BaseException, line: int) -> str:
        """The values behind an assertion that failed on this line of the test."""
        if not (isinstance(error, AssertionError) and self.last and line in self.last[0]):
            return ""
        _, left, sign, right = self.last
        compared = f"{_shown(left)} {sign} {_shown(right)}"
        if self._cheats(left, sign, right):
            return f"{compared}\nAn object that equals anything does not count."
        return compared

    def _cheats(self, left: Any, sign: str, right: Any) -> bool:
        return sign in ("==", "in") and (self._equals_anything(left) or self._equals_anything(right))

    def _equals_anything(self, value: Any, depth: int = 8) -> bool:
        """Or holds something that does. One that a test has made does not count. None of its methods is called."""
        kind = type(value)
        if kind in SIMPLE:
            return False
        if kind not in CONTAINERS:
            method = inspect.getattr_static(kind, "__eq__", None)
            if self.uses_any and value is getattr(sys.modules.get("unittest.mock"), "ANY", None):
                return False
            if isinstance(method, FunctionType) and _always_agrees(method.__code__):
                return not method.__code__.co_filename.startswith(TEST_LABEL)
        base: Any = next((each for each in CONTAINERS if issubclass(kind, each)), None)
        if not (depth and base):
            return False
        items = [*dict.values(value)] if base is dict else [*base.__iter__(value)]
        return not SIMPLE.issuperset(map(type, items)) and any(self._equals_anything(each, depth - 1) for each in items)


@functools.lru_cache(256)
def _always_agrees(method: CodeType) -> bool:
    """Does this `__eq__` say True without a look at the other side?"""
    if True not in method.co_consts:
        return False
    other = method.co_varnames[min(method.co_argcount, 1) :][:1]
    steps = (step.argval for step in dis.get_instructions(method) if step.opcode in (*dis.haslocal, *dis.hasfree))
    return not any(name in other for step in steps for name in (step if isinstance(step, tuple) else [step]))


def _shown(value: object) -> str:
    try:
        return shorten(re.sub(" at 0x[0-9a-f]+", "", repr(value)))  # or the same work would get different pages
    except Exception:
        return f"<a {type(value).__name__} object>"
