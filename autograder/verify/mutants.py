"""Small deliberate mistakes in a reference solution: operators, constants and dropped statements."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from autograder.runtime.exits import last_name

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
DROPPABLE = (
    ast.Expr,
    ast.Assign,
    ast.AugAssign,
    ast.Return,
    ast.Raise,
    ast.If,
    ast.For,
    ast.While,
    ast.Break,
    ast.Continue,
)


class Mutant(NamedTuple):
    name: str  # has no line number, so that it outlasts edits elsewhere in the file
    file: str
    line: int
    function: str
    text: str


def mutants(file: str, text: str) -> Iterator[Mutant]:
    tree = ast.parse(text)
    names: Counter[str] = Counter()
    for top in tree.body:
        if isinstance(top, ast.If) and "__name__" in ast.unparse(top.test):
            continue
        function = top.name if isinstance(top, ast.FunctionDef | ast.ClassDef) else ""
        for parent, field, index, node, statement in list(_slots(tree, "body", [top], top, tree.body.index(top))):
            for replacement in _replacements(node, parent is tree):
                before = _brief(statement)
                _put(parent, field, index, replacement)
                after = _brief(statement)
                change = f"drop `{before[:90]}`" if node is statement else _difference(before, after)
                names[name := f"{file} {function or '(top)'}: {change}"] += 1
                numbered = name if names[name] == 1 else f"{name} #{names[name]}"
                yield Mutant(numbered, file, statement.lineno, function, ast.unparse(tree))
                _put(parent, field, index, node)


Slot = tuple[ast.AST, str, int | None, ast.AST, ast.stmt]


def _slots(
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
        yield parent, field, index, node, owner
        says = wording or (isinstance(node, ast.Call) and last_name(node) in ("print", "input"))
        if not isinstance(node, ast.Raise):
            for inner_field, inner in ast.iter_fields(node):
                yield from _slots(node, inner_field, inner, owner, 0, says)


def _replacements(node: ast.AST, top_level: bool) -> list[ast.AST]:
    if isinstance(node, DROPPABLE):
        return [] if top_level else [ast.Pass()]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not | ast.USub):
        return [node.operand]
    if isinstance(node, ast.Constant):
        if isinstance(node.value, bool):
            return [ast.Constant(not node.value)]
        if isinstance(node.value, int | float):
            return [ast.Constant(node.value + 1), ast.Constant(node.value - 1)]
        return [ast.Constant("?")] if isinstance(node.value, str) else []
    return [other() for other in OTHER_OPERATORS.get(type(node), ())]


def _put(parent: ast.AST, field: str, index: int | None, node: ast.AST) -> None:
    if index is None:
        setattr(parent, field, node)
    else:
        getattr(parent, field)[index] = node


def _brief(statement: ast.stmt) -> str:
    return ast.unparse(statement).partition("\n")[0]


def _difference(before: str, after: str) -> str:
    """The changed words, with two on each side."""
    old, new = before.split(), after.split()
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    end = next((n for n, (a, b) in enumerate(zip(old[::-1], new[::-1], strict=False)) if a != b), 0)
    shown = (" ".join(words[max(0, start - 2) : len(words) - max(0, end - 2)]) for words in (old, new))
    return "`{}` -> `{}`".format(*shown)
