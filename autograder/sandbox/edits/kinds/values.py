"""Edits to strings, and to the type of a value."""

import ast
import re

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import (
    CERTAIN,
    Edits,
    alike,
    assignment,
    call_of,
    changed,
    is_text,
    is_value,
    method_call,
    name_of,
    several,
)
from autograder.sandbox.edits.kinds.scope import Scope
from autograder.sandbox.edits.tree import Slot

CONVERSIONS = ("int", "float", "str", "list", "tuple", "set", "len")


def string(slot: Slot, scope: Scope) -> Edits:
    match slot.node:
        case ast.Constant(str(text)) if len(text) < 30:
            for other in dict.fromkeys([text.lower(), text.upper(), text.title(), *alike(text, scope.strings, 0.75)]):
                if other != text:
                    yield 1.2 if other in scope.strings else 0.5, ast.Constant(other)
        case ast.Call(ast.Name("input")) as asked:
            yield from ((0.4, method_call(asked, case)) for case in ("lower", "upper"))
    if isinstance(call := slot.node, ast.Call):
        for index, argument in enumerate(call.args):
            if isinstance(argument, ast.Constant) and re.search(r"\{[a-zA-Z_].*\}", str(argument.value)):
                try:
                    formatted = ast.parse(f"f{argument.value!r}", mode="eval").body
                except SyntaxError:
                    continue
                for inner in ast.walk(formatted):
                    ast.copy_location(inner, argument)
                yield CERTAIN, changed(call, args=[*call.args[:index], formatted, *call.args[index + 1 :]])


def conversion(slot: Slot, scope: Scope) -> Edits:
    node, parent = slot.node, slot.parent
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and is_text(node):
        if not isinstance(parent, ast.BinOp):
            yield 1.5, _as_text(node)
    elif isinstance(node, ast.Constant) and isinstance(parent, ast.Compare | ast.List | ast.Tuple | ast.Assign):
        if re.fullmatch(r"[0-9]{1,9}", text := str(node.value)):
            yield 0.3, ast.Constant(int(text) if isinstance(node.value, str) else text)
    elif isinstance(node, ast.expr) and is_value(slot):
        yield from _converted(node, slot, scope)
    elif isinstance(node, ast.While):  # which may ask until the answer is good
        for name in _typed_in(node):
            for weight, kind in ((2, "int"), (1, "float")):
                yield weight, several(node, assignment(name, call_of(kind, name_of(name))))


def _typed_in(loop: ast.While) -> list[str]:
    assigned = (node for node in ast.walk(loop) if isinstance(node, ast.Assign))
    targets = (node.targets[0] for node in assigned if last_name(node.value) == "input")
    return [*dict.fromkeys(target.id for target in targets if isinstance(target, ast.Name))]


def _converted(node: ast.expr, slot: Slot, scope: Scope) -> Edits:
    if last_name(node) == "input" or ("input", 0) in scope.makers.get(getattr(node, "id", ""), ()):
        yield from ((0.6, call_of(kind, node)) for kind in ("int", "float"))
    elif slot.field == "args" and last_name(slot.parent) == "join":
        yield 1, call_of("map", name_of("str"), node)
    elif slot.field == "args" and last_name(slot.parent) == "range":
        yield 0.2, call_of("len", node)
    is_operand = isinstance(slot.parent, ast.BinOp | ast.Compare | ast.Return | ast.Assign | ast.AugAssign)
    if is_operand or slot.field in ("args", "slice"):
        yield from ((0.1, call_of(kind, node)) for kind in ("int", "str"))
    if isinstance(node, ast.Call) and last_name(node) in CONVERSIONS and len(node.args) == 1:
        yield 0.2, node.args[0]


def _as_text(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and is_text(node):
        return ast.BinOp(_as_text(node.left), node.op, _as_text(node.right))
    return node if is_text(node) or last_name(node) == "str" else call_of("str", node)
