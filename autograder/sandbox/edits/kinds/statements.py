"""Edits to whole statements: what is returned, where a line stands, and which way the code goes on."""

import ast
import itertools
from collections.abc import Iterator

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import (
    CERTAIN,
    Edits,
    call_of,
    changed,
    is_empty,
    name_of,
    several,
)
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import Slot

MOST_VARIABLES = 40  # that are offered as a result
JUMPS = (ast.Break, ast.Continue, ast.Return)


def missing_return(slot: Slot, scope: Scope) -> Edits:
    if isinstance(node := slot.node, ast.FunctionDef) and not isinstance(node.body[-1], ast.Return):
        for weight, value in _results(scope):
            yield weight, changed(node, body=[*node.body, ast.Return(value)])


def wrong_result(slot: Slot, scope: Scope) -> Edits:
    if not isinstance(node := slot.node, ast.Return):
        return
    if node.value is None or isinstance(node.value, ast.Constant | ast.Name) or is_empty(node.value):
        for weight, value in _results(scope):
            if not (isinstance(value, ast.Name) and isinstance(node.value, ast.Name)):  # that is a wrong name
                yield weight * 0.7, ast.Return(value)


def _results(scope: Scope) -> Iterator[tuple[float, ast.expr]]:
    """What a function like this one might return."""
    yield from ((0.3, ast.Constant(value)) for value in scope.plain_results)
    for name in scope.variables[:MOST_VARIABLES]:
        yield 0.5 if name in scope.unread else 0.3, name_of(name)
        if name in scope.sequences:
            yield 0.31, call_of("len", name_of(name))
    yield 0.15, ast.Constant(-1)
    yield 0.15, ast.List([], ast.Load())


def indentation(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    if not isinstance(node, ast.For | ast.While | ast.If):
        return
    field = "orelse" if node.orelse else "body"
    *rest, last = getattr(node, field)
    if rest or node.orelse:
        yield 0.8 if isinstance(last, ast.Return) else 0.4, several(changed(node, **{field: rest}), last)
    if isinstance(last, ast.If) and (shorter := _without_last_return(last)):
        branches, result = shorter
        yield 2, several(changed(node, **{field: [*rest, branches]}), result)


def _without_last_return(branches: ast.If) -> tuple[ast.If, ast.Return] | None:
    """An `if` with its `elif`s, and the `return` that was all of its `else`."""
    match branches.orelse:
        case [ast.Return() as result]:
            return changed(branches, orelse=[]), result
        case [ast.If() as inner] if shorter := _without_last_return(inner):
            return changed(branches, orelse=[shorter[0]]), shorter[1]
    return None


def misplaced(slot: Slot, scope: Scope) -> Edits:
    """A line that belongs inside the block above or below it, outside its loop, or after its neighbour."""
    node = slot.node
    if isinstance(node, ast.For | ast.While):
        first, *rest = node.body
        if rest and isinstance(first, ast.Assign) and (isinstance(first.value, ast.Constant) or is_empty(first.value)):
            yield 0.6, several(first, changed(node, body=rest))
    if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
        for at, (upper, lower) in enumerate(itertools.pairwise(node.body)):
            for weight, new in _rearranged(upper, lower):
                yield weight, changed(node, body=[*node.body[:at], *new, *node.body[at + 2 :]])


def _rearranged(upper: ast.stmt, lower: ast.stmt) -> Iterator[tuple[float, list[ast.stmt]]]:
    simple = (ast.Assign, ast.AugAssign, ast.Expr)
    match upper, lower:
        case ast.Expr(ast.Constant()), _:
            pass
        case ast.If(orelse=[]), ast.If():
            yield 0.3, [changed(upper, orelse=[lower])]
        case ast.Assign(_, ast.Constant() | ast.List([])), ast.For() | ast.While():
            yield 0.2, [changed(lower, body=[upper, *lower.body])]
    if isinstance(upper, ast.For | ast.While | ast.If) and isinstance(lower, simple) and not upper.orelse:
        yield 0.3, [changed(upper, body=[*upper.body, lower])]
    elif isinstance(upper, ast.Assign | ast.AugAssign) and isinstance(lower, simple):
        yield 0.1, [lower, upper]


def statement(slot: Slot, scope: Scope) -> Edits:
    match node := slot.node:
        case ast.Break():
            yield 0.6, ast.Continue()
            yield 0.3, ast.Return()
        case ast.Continue() | ast.Pass():
            yield 0.6, ast.Break()
        case ast.If(test, body, []):
            yield 0.6 if "input(" in ast.unparse(node) else 0.1, ast.While(test, body, [])
        case ast.If(_, _, [ast.If() as second]):
            yield 0.15, several(changed(node, orelse=[]), second)
        case ast.Raise(error) if last_name(error) == "NotImplementedError":
            yield CERTAIN, several()
    if isinstance(node, ast.If) and not isinstance(node.body[-1], JUMPS) and scope.loops_round(node):
        yield 0.2, changed(node, body=[*node.body, ast.Break()])
    if isinstance(node, JUMPS):
        yield 0.15, several()


def needless(slot: Slot, scope: Scope) -> Edits:
    if isinstance(slot.node, ast.Assign | ast.AugAssign):
        yield 0.15, several()
    elif isinstance(slot.node, ast.Expr) and last_name(slot.node.value) != "print":
        yield 0.1, several()
