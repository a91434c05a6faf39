"""The places in a syntax tree that an edit can change, and the simplest changes."""

import ast
import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from autograder.kit.analysis.exits import last_name

OTHER_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mod,),
    ast.Mod: (ast.FloorDiv,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}


class Slot(NamedTuple):
    parent: ast.AST
    field: str
    position: int | None  # where the field is a list
    node: ast.AST
    statement: ast.stmt  # the innermost one

    @contextlib.contextmanager
    def holding(self, replacement: ast.AST) -> Iterator[None]:
        self._put(replacement)
        try:
            yield
        finally:
            self._put(self.node)

    def _put(self, node: ast.AST) -> None:
        if self.position is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.position] = node


def slots(
    parent: ast.AST, field: str, value: object, statement: ast.stmt, first: int = 0, wording: bool = False
) -> Iterator[Slot]:
    """Every place that holds a node, but for docstrings, annotations and wording, which no rule fixes."""
    children = list(enumerate(value, first)) if isinstance(value, list) else [(None, value)]
    for index, node in children:
        if not isinstance(node, ast.AST) or field in ("annotation", "returns"):
            continue
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if wording and isinstance(node, ast.Constant) and isinstance(node.value, str):
            continue
        owner = node if isinstance(node, ast.stmt) else statement
        yield Slot(parent, field, index, node, owner)
        says = wording or (isinstance(node, ast.Call) and last_name(node) in ("print", "input"))
        if not isinstance(node, ast.Raise):
            for inner_field, inner in ast.iter_fields(node):
                yield from slots(node, inner_field, inner, owner, 0, says)


def neighbours(node: ast.AST) -> list[ast.AST]:
    """Another operator, a number off by one, the other truth value, or no `not` or minus sign."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
        return [node.operand]
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        return [ast.Constant(not node.value)]
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return [ast.Constant(node.value + 1), ast.Constant(node.value - 1)]
    return [other() for other in OTHER_OPERATORS.get(type(node), ())]


def first_line(statement: ast.AST) -> str:
    return ast.unparse(statement).partition("\n")[0]
