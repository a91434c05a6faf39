"""Edits to operators, numbers, truth values and the order of operands."""

import ast
import itertools

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import (
    CERTAIN,
    Edits,
    changed,
    is_value,
)
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import OTHER_OPERATORS, Slot, neighbours

COMPARISONS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
MORE_OPERATORS: dict[type, tuple[type, ...]] = {
    **dict.fromkeys(COMPARISONS, COMPARISONS),
    ast.Eq: (*COMPARISONS, ast.In),
    ast.NotEq: (*COMPARISONS, ast.NotIn),
    ast.Is: (ast.Eq,),
    ast.IsNot: (ast.NotEq,),
    ast.Add: (ast.Mult,),
    ast.Mult: (ast.Div, ast.Pow),
    ast.Div: (ast.FloorDiv, ast.Mod),
    ast.FloorDiv: (ast.Div,),
    ast.Pow: (ast.Mult,),
    ast.BitXor: (ast.Pow,),
}
NOT_ARITHMETIC = (ast.Attribute, ast.Subscript, ast.BoolOp, ast.For, ast.comprehension)


def operator(slot: Slot, scope: Scope) -> Edits:
    yield from _other_operator(slot.node)
    yield from _other_form(slot.node)
    if is_value(slot) and isinstance(slot.node, ast.expr):
        if slot.field == "test" or isinstance(slot.parent, ast.BoolOp):
            yield 1, ast.UnaryOp(ast.Not(), slot.node)
        elif isinstance(slot.parent, ast.Return):
            yield 0.2, ast.UnaryOp(ast.USub(), slot.node)


def _other_operator(node: ast.AST) -> Edits:
    if not isinstance(node, ast.Constant):
        for near in neighbours(node):
            yield 0.4 if isinstance(node, ast.NotEq) and not isinstance(near, ast.Eq) else 1, near
    for other in MORE_OPERATORS.get(type(node), ()):
        if other not in (type(node), *OTHER_OPERATORS.get(type(node), ())):
            yield 0.4, other()


def _other_form(node: ast.AST) -> Edits:
    """`==` for `=`, `=+` for `+=`, `x == 1 or 2` for `x in (1, 2)`, and the like."""
    match node:
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield CERTAIN, ast.Assign([changed(target, ctx=ast.Store())], value)
        case ast.Expr(ast.BinOp(ast.Name() as target, op, value)):
            yield CERTAIN, ast.AugAssign(changed(target, ctx=ast.Store()), op, value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.UnaryOp(ast.UAdd() | ast.USub() as sign, value)):
            yield 2, ast.AugAssign(target, ast.Add() if isinstance(sign, ast.UAdd) else ast.Sub(), value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield 0.2, ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target, _, value):
            yield 0.3, ast.Assign([target], value)
        case ast.BoolOp(_, [ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [first]), *rest]) if all(
            isinstance(each, ast.Constant) for each in rest
        ):
            among = ast.In() if isinstance(test, ast.Eq) else ast.NotIn()
            yield CERTAIN, ast.Compare(left, [among], [ast.Tuple([first, *rest], ast.Load())])


def number(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    counts = slot.field in ("slice", "lower", "upper") or (slot.field == "args" and last_name(slot.parent) == "range")
    holder = slot.field in ("value", "values", "iter") and isinstance(slot.parent, NOT_ARITHMETIC)
    if isinstance(node, ast.Constant) and type(node.value) in (int, float):
        yield from ((0.8, other) for other in neighbours(node))
        if node.value == 1:
            yield 0.3, ast.Constant(-1)
    elif isinstance(node, ast.expr) and is_value(slot) and not holder and not _is_sequence(node, scope):
        weight = 0.7 if counts else 0.3 if last_name(node) in ("int", "len") else 0.12
        yield from ((weight, ast.BinOp(node, op, ast.Constant(1))) for op in (ast.Sub(), ast.Add()))
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield 0.85, left
        case ast.Call(ast.Name("enumerate"), [items], []):
            yield 1, changed(node, args=[items, ast.Constant(1)])
        case ast.Call(ast.Name("range"), [stop]):
            yield 0.3, changed(node, args=[ast.Constant(1), stop])


def _is_sequence(node: ast.AST, scope: Scope) -> bool:
    return isinstance(node, ast.Name) and node.id in scope.sequences


def truth(slot: Slot, scope: Scope) -> Edits:
    if isinstance(slot.node, ast.Constant) and isinstance(slot.node.value, bool):
        yield from ((0.7, other) for other in neighbours(slot.node))


def swapped(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    is_pattern = isinstance(node, ast.List) and isinstance(slot.parent, ast.Compare) and len(node.elts) < 4
    if (is_pattern or isinstance(node, ast.Call | ast.Tuple)) and last_name(node) not in ("print", "isinstance"):
        field = "args" if isinstance(node, ast.Call) else "elts"
        items = getattr(node, field)
        for a, b in itertools.combinations(range(len(items) if len(items) < 7 else 0), 2):
            order = [items[{a: b, b: a}.get(index, index)] for index in range(len(items))]
            constant = all(isinstance(item, ast.Constant) for item in items)
            yield 0.2 if constant else 0.9, changed(node, **{field: order})
    match node:
        case ast.Subscript(ast.Subscript(_, first) as inner, second):
            yield 0.7, changed(node, value=changed(inner, slice=second), slice=first)
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod(), right):
            yield 0.3, changed(node, left=right, right=left)
        case ast.IfExp(_, body, orelse):
            yield 0.5, changed(node, body=orelse, orelse=body)


def grouping(slot: Slot, scope: Scope) -> Edits:
    """`a + b / 2` for `(a + b) / 2`, `a / 2 * b` for `a / (2 * b)`, and `a * r * 2` for `a * r ** 2`."""
    match slot.node:
        case ast.BinOp(first, ast.Add() | ast.Sub() as outer, ast.BinOp(second, inner, third)):
            yield 0.5, ast.BinOp(ast.BinOp(first, outer, second), inner, third)
        case ast.BinOp(ast.BinOp(first, inner, second), outer, third):
            yield 0.3, ast.BinOp(first, inner, ast.BinOp(second, outer, third))
            if isinstance(outer, ast.Mult) and isinstance(third, ast.Constant):
                yield 0.3, ast.BinOp(first, inner, ast.BinOp(second, ast.Pow(), third))


def condition(slot: Slot, scope: Scope) -> Edits:
    """A test too many, or one that comes too late to guard another."""
    if isinstance(node := slot.node, ast.BoolOp):
        for index, value in enumerate(node.values):
            others = [each for each in node.values if each is not value]
            yield 0.25, changed(node, values=others) if len(others) > 1 else others[0]
            if index:
                yield 0.3, changed(node, values=[value, *others])
