"""Edits to the way that lists and other sequences are built, read and put in order."""

import ast
from collections.abc import Iterator

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import (
    CERTAIN,
    METHODS,
    Edits,
    assignment,
    call_of,
    changed,
    is_empty,
    is_value,
    method_call,
    name_of,
    several,
)
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import Slot

# The methods that change a list, or the like, and return None.
IN_PLACE = ("sort", "append", "reverse", "shuffle", "extend", "insert", "remove", "add", "update")


def shared_list(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case ast.BinOp(ast.List([row]), ast.Mult(), times) | ast.BinOp(times, ast.Mult(), ast.List([row])):
            if not isinstance(row, ast.Constant):
                each = ast.comprehension(ast.Name("_", ast.Store()), call_of("range", times), [], 0)
                yield CERTAIN, ast.ListComp(call_of("list", row), [each])
        case ast.Name(_, ast.Load()) as name:
            kept = isinstance(slot.parent, ast.Assign | ast.ListComp) or last_name(slot.parent) == "append"
            if kept or slot.field == "iter":
                yield 0.4, method_call(name, "copy")


def item_or_list(slot: Slot, scope: Scope) -> Edits:
    """One item where a list of it is needed, or the other way round; a list of another type."""
    node, parent = slot.node, slot.parent
    if isinstance(node, ast.List | ast.Tuple) and isinstance(node.ctx, ast.Load):
        yield from _other_literal(node)
    elif isinstance(node, ast.expr) and is_value(slot):
        added = isinstance(parent, ast.AugAssign | ast.BinOp) and isinstance(parent.op, ast.Add)
        if added or (isinstance(parent, ast.Assign) and isinstance(node, ast.Subscript)):
            yield 0.4, ast.List([node], ast.Load())
            yield 0.2, ast.Tuple([node], ast.Load())
        if added or isinstance(parent, ast.Return | ast.Assign):
            yield 0.25, call_of("list", node)
            yield 0.1, call_of("tuple", node)


def _other_literal(node: ast.List | ast.Tuple) -> Edits:
    yield 0.3, (ast.Tuple if isinstance(node, ast.List) else ast.List)(node.elts, ast.Load())
    if len(node.elts) == 1:
        yield 0.3, node.elts[0]
        yield 0.2, changed(node, elts=[])


def index(slot: Slot, scope: Scope) -> Edits:
    """An item and its position taken for each other, or the wrong brackets."""
    match node := slot.node:
        case ast.Subscript(function, inside, ast.Load()) if _is_callable(function, scope) and not isinstance(
            inside, ast.Slice
        ):
            yield CERTAIN, ast.Call(function, [inside], [])
        case ast.Subscript(_, ast.Name() as position, ast.Load()):
            yield 0.25, position
        case ast.Subscript(whole, ast.Slice(), ast.Load()):
            yield 0.2, whole
        case ast.Call(ast.Name(name) as sequence, [position], []) if name in scope.variables:
            yield 3, ast.Subscript(sequence, position, ast.Load())
        case ast.Name(name, ast.Load()) if is_value(slot) and slot.field != "slice":
            yield from _missing_index(node, slot, scope)
    if slot.field == "iter" and isinstance(node, ast.expr):
        if last_name(node) == "len":
            yield CERTAIN, call_of("range", node)
        elif isinstance(node, ast.Name):
            yield 0.3, call_of("range", call_of("len", node))
            yield 0.1, call_of("range", node)


def _is_callable(node: ast.expr, scope: Scope) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in METHODS
    if not isinstance(node, ast.Name) or node.id in scope.variables:
        return False
    return node.id in scope.parameters or node.id in scope.known - scope.names


def _missing_index(node: ast.Name, slot: Slot, scope: Scope) -> Edits:
    for loop in scope.loops_round(slot.statement):
        if not (isinstance(loop, ast.For) and last_name(loop.target) == node.id):
            continue
        if last_name(loop.iter) == "range":
            for each in ast.walk(loop.iter):
                if isinstance(each, ast.Name) and each.id in scope.sequences:
                    yield 0.3, ast.Subscript(each, node, ast.Load())
        elif isinstance(slot.parent, ast.Compare):
            yield from ((0.15, ast.Subscript(node, ast.Constant(place), ast.Load())) for place in (0, 1))


def in_place(slot: Slot, scope: Scope) -> Edits:
    """The None that such a method returns is taken for the list."""
    match slot.node:
        case ast.Return(ast.Call(ast.Attribute(ast.Name() as items, name)) as call) if name in IN_PLACE:
            yield CERTAIN, several(ast.Expr(call), ast.Return(items))
        case ast.Assign([ast.Name(target)], ast.Call(ast.Attribute(items, name)) as call) if name in IN_PLACE:
            if name == "shuffle" or last_name(items) == target:
                yield CERTAIN, ast.Expr(call)
            elif name == "sort":
                yield CERTAIN, assignment(target, ast.Call(name_of("sorted"), [items], call.keywords))
            elif name == "reverse":
                yield CERTAIN, assignment(target, ast.Subscript(items, ast.Slice(step=ast.Constant(-1)), ast.Load()))
            else:
                yield CERTAIN, several(ast.Expr(call), assignment(target, items))


def order(slot: Slot, scope: Scope) -> Edits:
    """A list that is read as if it were in order, or is sorted the wrong way."""
    node = slot.node
    if isinstance(node, ast.Call) and last_name(node) in ("sort", "sorted"):
        others = [each for each in node.keywords if each.arg != "reverse"]
        backwards = [ast.keyword("reverse", ast.Constant(True))] if others == node.keywords else []
        yield 0.8, changed(node, keywords=[*others, *backwards])
    if not isinstance(node, ast.stmt) or scope.forbidden & {"sort", "sorted", "list.sort"}:
        return
    for name in sorted(_made_by(slot, scope)):
        if _is_only_looked_at(name, node.end_lineno or 0, scope):
            weight = 2 if _is_read_by_position(name, scope) else 0.2
            yield weight, several(node, assignment(name, call_of("sorted", name_of(name))))
    if slot.parent is scope.top and slot.position == _first_position(scope.top) and not scope.loops:
        for name in scope.arguments:
            if _is_read_by_position(name, scope) and _is_only_looked_at(name, 0, scope):
                yield 0.3, several(assignment(name, call_of("sorted", name_of(name))), node)


def _made_by(slot: Slot, scope: Scope) -> set[str]:
    """The lists that are complete once this statement has run."""
    match node := slot.node:
        case ast.Assign([ast.Name(name)], ast.ListComp() | ast.Call() | ast.List([_, *_])):
            return {name} if name in scope.sequences or not isinstance(node.value, ast.Call) else set()
        case ast.For():
            return {last_name(owner) for owner in map(_changed_list, ast.walk(node)) if isinstance(owner, ast.Name)}
    return set()


def _changed_list(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.Call(ast.Attribute(owner, name)) if name in (*IN_PLACE, "pop"):
            return owner
        case ast.AugAssign(owner, ast.Add(), ast.List()) | ast.Subscript(owner, _, ast.Store()):
            return owner
    return None


def _is_only_looked_at(name: str, below: int, scope: Scope) -> bool:
    """Where the list is returned or rearranged, sorting it may be the whole exercise, and would be no small fix."""
    for node in (node for node in scope.nodes if getattr(node, "lineno", 0) > below):
        used = node.value if isinstance(node, ast.Return) else _changed_list(node)
        if isinstance(used, ast.Name) and used.id == name:
            return False
    return True


def _is_read_by_position(name: str, scope: Scope) -> bool:
    for node in scope.nodes:
        match node:
            case ast.Subscript(ast.Name(read), _, ast.Load()) | ast.Compare(ast.Name(read), [ast.Eq()]) if read == name:
                return True
    return False


def _first_position(function: ast.stmt) -> int | None:
    """Of its first statement, below any docstring."""
    return int(ast.get_docstring(function) is not None) if isinstance(function, ast.FunctionDef) else None


def empty_case(slot: Slot, scope: Scope) -> Edits:
    """An empty sequence is not provided for, or only one type of it is."""
    match node := slot.node:
        case ast.Compare(items, [ast.Eq() | ast.NotEq() | ast.Is() as test], [other]) if is_empty(other):
            same = ast.NotEq() if isinstance(test, ast.NotEq) else ast.Eq()
            weight = 0.1 if isinstance(other, ast.Constant) else 1  # text is seldom of another type
            yield weight, ast.Compare(call_of("len", items), [same], [ast.Constant(0)])
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.Is()], [ast.Constant()]) if name in scope.sequences:
            yield 0.5, _has_nothing(name)
        case ast.FunctionDef(body=body):
            first = _first_position(node)
            for name in (each.arg for each in node.args.args if each.arg in scope.sequences):
                for weight, value in _answers_for_nothing(name, scope):
                    guard = ast.If(_has_nothing(name), [ast.Return(value)], [])
                    yield weight, changed(node, body=[*body[:first], guard, *body[first:]])


def _has_nothing(name: str) -> ast.expr:
    return ast.Compare(call_of("len", name_of(name)), [ast.Eq()], [ast.Constant(0)])


def _answers_for_nothing(name: str, scope: Scope) -> Iterator[tuple[float, ast.expr]]:
    yield from ((0.5, ast.Constant(value)) for value in scope.plain_results)
    yield 0.45, name_of(name)
    yield 0.4, ast.List([], ast.Load())
    yield 0.3, ast.Constant(None)
