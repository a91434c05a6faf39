"""Edits to names, and to the results, arguments and imports that go with them."""

import ast
import itertools
import sys
from collections import Counter

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import (
    CERTAIN,
    METHODS,
    Edits,
    alike,
    assignment,
    call_of,
    changed,
    is_text,
    name_of,
    replaced,
    several,
)
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import Slot

CONFUSED = ({"min", "max"}, {"any", "all"}, {"int", "float"}, {"append", "extend"}, {"lower", "upper"})
MOST_VARIABLES = 40  # that are offered in one place


def wrong_name(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    if isinstance(node, ast.Name):
        yield from _other_name(node, scope)
    elif isinstance(node, ast.Subscript):
        yield from _twin_of_an_item(node, scope)
    elif isinstance(node, ast.Attribute) and node.attr not in METHODS:
        module = sys.modules.get(last_name(node.value) or "")
        if node.attr not in (known := {*dir(module)} if module else {*METHODS}):
            yield from ((3, changed(node, attr=name)) for name in alike(node.attr, known))
    elif isinstance(node, ast.FunctionDef):
        yield from ((CERTAIN, changed(node, name=name)) for name in alike(node.name, scope.unwritten, 0.8))
    elif isinstance(node, ast.arg) and node.arg in scope.unread:
        yield from ((CERTAIN, changed(node, arg=name)) for name in scope.unknown)
    if isinstance(node, ast.Name | ast.Attribute):
        field = "id" if isinstance(node, ast.Name) else "attr"
        for pair in (pair for pair in CONFUSED if getattr(node, field) in pair):
            yield 0.8, changed(node, **{field: min(pair - {getattr(node, field)})})


def throughout(slot: Slot, scope: Scope) -> Edits:
    """A function that has the same wrong name or key several times has one mistake."""
    if slot.node is not scope.top or not isinstance(slot.node, ast.FunctionDef):
        return
    for old in scope.unknown:
        uses = [node for node in scope.reads if node.id == old]
        for new in (alike(old, scope.known) or sorted(scope.unread)) if len(uses) > 1 else ():
            yield CERTAIN * len(uses), replaced(slot.node, {use: changed(use, id=new) for use in uses})
    keys = [node.slice for node in scope.nodes if isinstance(node, ast.Subscript)]
    texts = {key: key.value for key in keys if isinstance(key, ast.Constant) and isinstance(key.value, str)}
    for old, count in Counter(texts.values()).items():
        for new in alike(old, {old.lower(), *scope.strings}, 0.75) if count > 1 else ():
            yield 2, replaced(slot.node, {key: changed(key, value=new) for key in texts if texts[key] == old})


def _other_name(node: ast.Name, scope: Scope) -> Edits:
    is_known = node.id in scope.known
    close = alike(node.id, {*scope.variables, *scope.names} if is_known else scope.known)
    weights: dict[str, float] = dict.fromkeys(close, 0.6 if is_known else CERTAIN)
    if node.id in scope.variables or not is_known or node.id.isupper():
        pool = sorted(filter(str.isupper, scope.names)) if node.id.isupper() else scope.variables
        others = [name for name in pool if name != node.id and name not in close][:MOST_VARIABLES]
        weights |= dict.fromkeys(others, (0.6 if is_known else CERTAIN) / (2 + len(others)))
    if isinstance(node.ctx, ast.Store):
        weights |= dict.fromkeys(scope.unknown, 2)
    elif node.id in scope.variables:
        weights |= {name: weight for name in weights if (weight := _meant_instead(name, node, scope))}
    yield from ((weight, changed(node, id=name)) for name, weight in weights.items())
    if not is_known:
        yield 2, ast.Constant(node.id)


def _twin_of_an_item(item: ast.Subscript, scope: Scope) -> Edits:
    """`hands[player]` for `dealer_hand`."""
    if isinstance(item.value, ast.Name) and isinstance(item.slice, ast.Name) and isinstance(item.ctx, ast.Load):
        for name in alike(item.value.id, scope.variables):
            yield _meant_instead(name, item.value, scope) or 0.6, name_of(name)


def _meant_instead(name: str, used: ast.Name, scope: Scope) -> float:
    """The signs of code that was copied and not wholly changed: a twin that is never read, or was set more lately."""
    if not scope.are_twins(name, used.id):
        return 1 if name in scope.unread else 0
    if name in scope.unread:
        return 10
    return 5 if scope.last_set(name, used.lineno) > scope.last_set(used.id, used.lineno) + 1 else 0


def not_called(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case _ if slot.field == "func" or isinstance(slot.parent, ast.keyword):
            pass
        case ast.Attribute(_, name, ast.Load()) as method:
            yield CERTAIN if name in METHODS else 0.2, ast.Call(method, [], [])
        case ast.Name(name, ast.Load()) if name in scope.parameters and name not in scope.variables:
            parameters = scope.parameters[name]
            yield CERTAIN, call_of(name, *(name_of(scope.variable_for(each)) for each in parameters))
            if len(parameters) == 1 and scope.variable_for(parameters[0]) not in scope.variables:
                yield from ((3, call_of(name, name_of(each))) for each in scope.variables[:MOST_VARIABLES])
        case ast.Name("list" | "set" | "dict" | "input" as name, ast.Load()) if isinstance(slot.parent, ast.Assign):
            yield 0.1 if name in scope.variables else CERTAIN, call_of(name)


def dropped(slot: Slot, scope: Scope) -> Edits:
    """A result that is not kept or returned, an argument, an import or a `global`."""
    node = slot.node
    yield from _dropped_result(node, scope)
    if isinstance(node, ast.Assign | ast.Expr):
        yield from _dropped_half(node, scope)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        yield from _dropped_argument(node, scope.parameters.get(node.func.id, []), scope)
    if isinstance(node, ast.FunctionDef):
        for name in sorted(scope.names.intersection(scope.variables) - {each.arg for each in node.args.args}):
            yield 1, changed(node, body=[ast.Global([name]), *node.body])
    if isinstance(slot.parent, ast.Module) and isinstance(node, ast.stmt):
        yield from _dropped_import(node, scope)


def _dropped_result(node: ast.AST, scope: Scope) -> Edits:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])) if not is_text(value):
            yield 0.5, ast.Return(value)
        case ast.Return(ast.Call(ast.Name("print"), [value])):
            yield CERTAIN, ast.Return(value)
        case ast.Return(ast.expr() as value) if is_text(value):
            yield 0.5, ast.Expr(call_of("print", value))
        case ast.Expr(value) if last_name(value) not in ("print", "append"):
            yield 0.8, ast.Return(value)
            used = [inner.id for inner in ast.walk(value) if isinstance(inner, ast.Name)]
            for name in scope.variables[:MOST_VARIABLES]:
                yield 3 if name in used else 0.3, assignment(name, value)
        case ast.Assign([ast.Name() as target], ast.Call(_, arguments) as value):
            for given in (each for each in arguments if isinstance(each, ast.Name) and each.id != target.id):
                yield 0.3, ast.Assign([ast.Tuple([target, changed(given, ctx=ast.Store())], ast.Store())], value)


def _dropped_half(statement: ast.Assign | ast.Expr, scope: Scope) -> Edits:
    """A function returns a result and the new value of its argument, and the caller keeps only one thing."""
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple | ast.List):
        return
    for node in ast.walk(statement):
        match call := node.value if isinstance(node, ast.Subscript) else node:
            case ast.Call(ast.Name(function), [ast.Name() as given]) if function in scope.give_pairs:
                both = ast.Tuple([ast.Name("first", ast.Store()), changed(given, ctx=ast.Store())], ast.Store())
                yield 5, several(ast.Assign([both], call), replaced(statement, {node: name_of("first")}))
                return


def _dropped_argument(call: ast.Call, parameters: list[str], scope: Scope) -> Edits:
    if len(parameters) > len(call.args):
        for index, name in itertools.product(range(len(call.args) + 1), scope.variables[:40]):
            weight = 5 if name == scope.variable_for(parameters[index]) else 0.5
            yield weight, changed(call, args=[*call.args[:index], name_of(name), *call.args[index:]])


def _dropped_import(top: ast.stmt, scope: Scope) -> Edits:
    read = {inner.id for inner in ast.walk(top) if isinstance(inner, ast.Name)} - {*scope.variables, *scope.names}
    for name in sorted(read & sys.stdlib_module_names):
        yield CERTAIN, several(ast.Import([ast.alias(name)]), top)
    for name in sorted(read & scope.parameters.keys()):
        yield CERTAIN, several(ast.ImportFrom(name, [ast.alias(name)], 0), top)
