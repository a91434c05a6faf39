"""What the kinds of edit are written with."""

import ast
import difflib
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from autograder.sandbox.edits.tree import Slot

Edits = Iterator[tuple[float, ast.AST]]  # replacements for one node, each with a weight that says how likely it is
CERTAIN = 20  # the code cannot be right as it stands
METHODS = sorted({name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"})


class Several(ast.If):
    """Any number of statements in the place of one. It compiles as `if True:`."""


def several(*statements: ast.stmt) -> Several:
    return Several(ast.Constant(True), [*statements] or [ast.Pass()], [])


def changed(node: Any, **fields: object) -> Any:
    new = ast.AST.__new__(type(node))  # much quicker than copy.copy
    vars(new).update(vars(node), **fields)
    return new


def replaced(node: Any, new: Mapping[Any, ast.AST]) -> Any:
    """A copy, with other nodes in the place of some."""
    if isinstance(node, list):
        return [replaced(each, new) for each in node]
    if not isinstance(node, ast.AST):
        return node
    return new.get(node) or changed(node, **{name: replaced(value, new) for name, value in ast.iter_fields(node)})


def name_of(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def call_of(function: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(name_of(function), [*arguments], [])


def method_call(owner: ast.expr, name: str) -> ast.Call:
    return ast.Call(ast.Attribute(owner, name, ast.Load()), [], [])


def assignment(name: str, value: ast.expr) -> ast.Assign:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def alike(word: str, known: Iterable[str], cutoff: float = 0.6) -> list[str]:
    return _alike(word, frozenset(known), cutoff)


@functools.lru_cache(1024)
def _alike(word: str, known: frozenset[str], cutoff: float) -> list[str]:
    others = sorted(known - {word})
    in_another_case = [other for other in others if other.lower() == word.lower()]
    return in_another_case or difflib.get_close_matches(word, others, 3, cutoff)


def is_text(node: ast.AST) -> bool:
    if isinstance(node, ast.BinOp):
        return is_text(node.left) or is_text(node.right)
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def is_value(slot: Slot) -> bool:
    """A name, an item or a call's result, where it is read."""
    read = isinstance(getattr(slot.node, "ctx", ast.Load()), ast.Load) and slot.field != "func"
    return read and isinstance(slot.node, ast.Name | ast.Subscript | ast.Call) and type(slot.parent) is not ast.Expr


def is_empty(node: ast.AST) -> bool:
    """As `[]`, `()` and `""` are."""
    if isinstance(node, ast.List | ast.Tuple):
        return not node.elts
    return isinstance(node, ast.Constant) and node.value == ""
