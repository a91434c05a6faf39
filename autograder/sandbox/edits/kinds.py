"""Beginners' mistakes, each as the edit that undoes it. A weight from 0 to 1 or more says how likely it is."""

import ast
import builtins
import copy
import difflib
import itertools
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.tree import OTHER_OPERATORS, Slot, neighbours

Edits = Iterator[tuple[float, ast.AST]]
CERTAIN = 20  # the code cannot be right as it stands
METHODS = sorted({name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"})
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
CONFUSED = ({"min", "max"}, {"any", "all"}, {"int", "float"}, {"append", "extend"}, {"lower", "upper"})


class Scope(NamedTuple):
    """What the code around an edit offers it."""

    variables: list[str]  # of the top-level statement that it is in
    names: set[str]  # of the file's top level
    strings: list[str]  # the short ones, in the whole program
    parameters: dict[str, list[str]]  # by function
    unwritten: list[str]  # required functions that have no definition


class Several(ast.If):
    """Statements in the place of one."""


def several(*statements: ast.stmt) -> Several:
    return Several(ast.Constant(True), [*statements], [])


def _with(node: Any, **fields: object) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def _call(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(_name(function), [*arguments], [])


def _method(owner: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(owner, name, ast.Load()), [], [])


def _alike(word: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    others = sorted(set(known) - {word})
    return [other for other in others if other.lower() == word.lower()] or difflib.get_close_matches(
        word, others, 3, cutoff
    )


def _is_text(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _is_value(slot: Slot) -> bool:
    """A name, an item or a call's result, where it is read."""
    read = isinstance(getattr(slot.node, "ctx", ast.Load()), ast.Load) and slot.field != "func"
    return read and isinstance(slot.node, ast.Name | ast.Subscript | ast.Call) and type(slot.parent) is not ast.Expr


def operator(slot: Slot, scope: Scope) -> Edits:
    yield from _other_operator(slot.node)
    yield from _other_form(slot.node)
    if _is_value(slot) and isinstance(slot.node, ast.expr):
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
            yield CERTAIN, ast.Assign([_with(target, ctx=ast.Store())], value)
        case ast.Expr(ast.BinOp(ast.Name() as target, op, value)):
            yield CERTAIN, ast.AugAssign(_with(target, ctx=ast.Store()), op, value)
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
    elif isinstance(node, ast.expr) and _is_value(slot) and not holder:
        weight = 0.7 if counts else 0.3 if last_name(node) in ("int", "len") else 0.12
        yield from ((weight, ast.BinOp(node, op, ast.Constant(1))) for op in (ast.Sub(), ast.Add()))
    if isinstance(node, ast.Call) and last_name(node) == "enumerate" and len(node.args) + len(node.keywords) == 1:
        yield 1, _with(node, args=[*node.args, ast.Constant(1)])


def truth(slot: Slot, scope: Scope) -> Edits:
    if isinstance(slot.node, ast.Constant) and isinstance(slot.node.value, bool):
        yield from ((0.7, other) for other in neighbours(slot.node))


def string(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case ast.Constant(str(text)) if len(text) < 30:
            for other in dict.fromkeys([text.lower(), text.upper(), text.title(), *_alike(text, scope.strings, 0.75)]):
                if other != text:
                    yield 1.2 if other in scope.strings else 0.5, ast.Constant(other)
        case ast.Call(ast.Name("input")) as asked:
            yield from ((0.4, _method(asked, case)) for case in ("lower", "upper"))
    if isinstance(call := slot.node, ast.Call):
        for index, argument in enumerate(call.args):
            if isinstance(argument, ast.Constant) and re.search(r"\{[a-zA-Z_].*\}", str(argument.value)):
                try:
                    formatted = ast.parse(f"f{argument.value!r}", mode="eval").body
                except SyntaxError:
                    continue
                for inner in ast.walk(formatted):
                    ast.copy_location(inner, argument)
                yield CERTAIN, _with(call, args=[*call.args[:index], formatted, *call.args[index + 1 :]])


def not_called(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case _ if slot.field == "func" or isinstance(slot.parent, ast.keyword):
            pass
        case ast.Attribute(_, name, ast.Load()) as method:
            yield CERTAIN if name in METHODS else 0.2, ast.Call(method, [], [])
        case ast.Name(name, ast.Load()) if name in scope.parameters and name not in scope.variables:
            yield CERTAIN, _call(name, *map(_name, scope.parameters[name]))


def swapped(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    if isinstance(node, ast.Call | ast.Tuple) and last_name(node) not in ("print", "isinstance"):
        field = "args" if isinstance(node, ast.Call) else "elts"
        items = getattr(node, field)
        for a, b in itertools.combinations(range(len(items) if len(items) < 7 else 0), 2):
            order = [items[{a: b, b: a}.get(index, index)] for index in range(len(items))]
            constant = all(isinstance(item, ast.Constant) for item in items)
            yield 0.2 if constant else 0.9, _with(node, **{field: order})
    match node:
        case ast.Subscript(ast.Subscript(_, first) as inner, second):
            yield 0.7, _with(node, value=_with(inner, slice=second), slice=first)
        case ast.BinOp(left, ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod(), right):
            yield 0.3, _with(node, left=right, right=left)
        case ast.IfExp(_, body, orelse):
            yield 0.5, _with(node, body=orelse, orelse=body)


def wrong_name(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    if isinstance(node, ast.Name):
        known = {*scope.variables, *scope.names, *dir(builtins)}
        close = _alike(node.id, known if node.id not in known else {*scope.variables, *scope.names})
        yield from ((CERTAIN if node.id not in known else 0.6, _with(node, id=name)) for name in close)
        if node.id not in known:
            yield 2, ast.Constant(node.id)
        if node.id in scope.variables or node.id not in known or node.id.isupper():
            pool = sorted(filter(str.isupper, scope.names)) if node.id.isupper() else scope.variables
            others = [name for name in pool if name != node.id and name not in close][:40]
            weight = (0.6 if node.id in known else CERTAIN) / (2 + len(others))
            yield from ((weight, _with(node, id=name)) for name in others)
    elif isinstance(node, ast.Attribute) and node.attr not in METHODS:
        module = sys.modules.get(last_name(node.value) or "")
        if node.attr not in (known := {*dir(module)} if module else {*METHODS}):
            yield from ((3, _with(node, attr=name)) for name in _alike(node.attr, known))
    elif isinstance(node, ast.FunctionDef):
        yield from ((CERTAIN, _with(node, name=name)) for name in _alike(node.name, scope.unwritten, 0.8))
    if isinstance(node, ast.Name | ast.Attribute):
        field = "id" if isinstance(node, ast.Name) else "attr"
        for pair in (pair for pair in CONFUSED if getattr(node, field) in pair):
            yield 0.8, _with(node, **{field: min(pair - {getattr(node, field)})})


def dropped(slot: Slot, scope: Scope) -> Edits:
    """A result that is not kept or returned, an argument, an import or a `global`."""
    node = slot.node
    yield from _dropped_result(node, scope)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
        yield from _dropped_argument(node, scope.parameters.get(node.func.id, []), scope)
    if isinstance(node, ast.FunctionDef):
        yield from _dropped_from_function(node, scope)
    if isinstance(slot.parent, ast.Module) and isinstance(node, ast.stmt):
        yield from _dropped_import(node, scope)


def _dropped_result(node: ast.AST, scope: Scope) -> Edits:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])) if not _is_text(value):
            yield 0.5, ast.Return(value)
        case ast.Expr(value) if last_name(value) not in ("print", "append"):
            yield 0.8, ast.Return(value)
            used = [inner.id for inner in ast.walk(value) if isinstance(inner, ast.Name)]
            for name in scope.variables[:40]:
                yield 3 if name in used else 0.3, ast.Assign([ast.Name(name, ast.Store())], value)
        case ast.Assign([ast.Name() as target], ast.Call(function, arguments) as value):
            if isinstance(function, ast.Attribute) and function.attr in ("sort", "append", "reverse", "shuffle"):
                yield CERTAIN, ast.Expr(value)
            for given in (each for each in arguments if isinstance(each, ast.Name) and each.id != target.id):
                yield 0.3, ast.Assign([ast.Tuple([target, _with(given, ctx=ast.Store())], ast.Store())], value)


def _dropped_argument(call: ast.Call, parameters: list[str], scope: Scope) -> Edits:
    if len(parameters) > len(call.args):
        for index, name in itertools.product(range(len(call.args) + 1), scope.variables[:40]):
            weight = 5 if name == parameters[index] else 0.5
            yield weight, _with(call, args=[*call.args[:index], _name(name), *call.args[index:]])


def _dropped_from_function(function: ast.FunctionDef, scope: Scope) -> Edits:
    body = function.body
    for name in sorted(scope.names.intersection(scope.variables) - {each.arg for each in function.args.args}):
        yield 1, _with(function, body=[ast.Global([name]), *body])
    if not isinstance(body[-1], ast.Return):
        for value in (ast.Constant(False), ast.Constant(0), *map(_name, scope.variables[:40])):
            yield 0.3, _with(function, body=[*body, ast.Return(value)])


def _dropped_import(top: ast.stmt, scope: Scope) -> Edits:
    read = {inner.id for inner in ast.walk(top) if isinstance(inner, ast.Name)} - {*scope.variables, *scope.names}
    for name in sorted(read & sys.stdlib_module_names):
        yield CERTAIN, several(ast.Import([ast.alias(name)]), top)
    for name in sorted(read & scope.parameters.keys()):
        yield CERTAIN, several(ast.ImportFrom(name, [ast.alias(name)], 0), top)


def conversion(slot: Slot, scope: Scope) -> Edits:
    node, parent = slot.node, slot.parent
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and _is_text(node):
        if not isinstance(parent, ast.BinOp):
            yield 1.5, _as_text(node)
    elif isinstance(node, ast.Constant) and isinstance(parent, ast.Compare | ast.List | ast.Tuple | ast.Assign):
        if re.fullmatch(r"[0-9]{1,9}", text := str(node.value)):
            yield 0.3, ast.Constant(int(text) if isinstance(node.value, str) else text)
    elif isinstance(node, ast.expr) and _is_value(slot):
        if last_name(node) == "input":
            yield from ((0.6, _call(kind, node)) for kind in ("int", "float"))
        elif slot.field == "args" and last_name(parent) == "join":
            yield 1, _call("map", _name("str"), node)
        elif slot.field == "args" and last_name(parent) == "range":
            yield 0.2, _call("len", node)
        if isinstance(parent, ast.BinOp | ast.Compare | ast.Return | ast.Assign | ast.AugAssign) or slot.field in (
            "args",
            "slice",
        ):
            yield from ((0.1, _call(kind, node)) for kind in ("int", "str"))


def _as_text(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and _is_text(node):
        return ast.BinOp(_as_text(node.left), node.op, _as_text(node.right))
    return node if _is_text(node) or last_name(node) == "str" else _call("str", node)


def shared_list(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case ast.BinOp(ast.List([row]), ast.Mult(), times) | ast.BinOp(times, ast.Mult(), ast.List([row])):
            if not isinstance(row, ast.Constant):
                each = ast.comprehension(ast.Name("_", ast.Store()), _call("range", times), [], 0)
                yield CERTAIN, ast.ListComp(_call("list", row), [each])
        case ast.Name(_, ast.Load()) as name:
            kept = isinstance(slot.parent, ast.Assign | ast.ListComp) or last_name(slot.parent) == "append"
            if kept or slot.field == "iter":
                yield 0.4, _method(name, "copy")


def indentation(slot: Slot, scope: Scope) -> Edits:
    node = slot.node
    if isinstance(node, ast.For | ast.While | ast.If):
        field = "orelse" if node.orelse else "body"
        *rest, last = getattr(node, field)
        if rest or node.orelse:
            yield 0.8 if isinstance(last, ast.Return) else 0.4, several(_with(node, **{field: rest}), last)
        if isinstance(last, ast.If) and len(last.orelse) == 1 and isinstance(last.orelse[0], ast.Return):
            yield 2, several(_with(node, **{field: [*rest, _with(last, orelse=[])]}), *last.orelse)


def statement(slot: Slot, scope: Scope) -> Edits:
    match node := slot.node:
        case ast.Break():
            yield 0.6, ast.Continue()
            yield 0.3, ast.Return()
        case ast.Continue() | ast.Pass():
            yield 0.6, ast.Break()
        case ast.If(test, body, []) if "input(" in ast.unparse(node):
            yield 0.6, ast.While(test, body, [])
    if isinstance(node, ast.Break | ast.Continue | ast.Return | ast.Assign | ast.AugAssign):
        yield 0.15, ast.Pass()
    elif isinstance(node, ast.Raise) and last_name(node.exc) == "NotImplementedError":
        yield CERTAIN, ast.Pass()


# Each kind, in the words that the student reads.
KINDS: dict[str, Callable[[Slot, Scope], Edits]] = {
    "a wrong operator": operator,
    "a number that is off": number,
    "a wrong truth value": truth,
    "a string's case or spelling": string,
    "a function or method that is not called": not_called,
    "two things in the wrong order": swapped,
    "a wrong or misspelt name": wrong_name,
    "a dropped name or result": dropped,
    "a missing conversion": conversion,
    "one list shared in several places": shared_list,
    "a line indented too far": indentation,
    "a wrong or stray statement": statement,
}
