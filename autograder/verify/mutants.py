"""Small deliberate mistakes in a reference solution: operators, constants and dropped statements."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from autograder.edits.tree import first_line, neighbours, slots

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
        for slot in list(slots(tree, "body", [top], top, tree.body.index(top))):
            for replacement in _replacements(slot.node, slot.parent is tree):
                before = first_line(slot.statement)
                with slot.holding(replacement):
                    after, mutated = first_line(slot.statement), ast.unparse(tree)
                change = f"drop `{before[:90]}`" if slot.node is slot.statement else _difference(before, after)
                names[name := f"{file} {function or '(top)'}: {change}"] += 1
                numbered = name if names[name] == 1 else f"{name} #{names[name]}"
                yield Mutant(numbered, file, slot.statement.lineno, function, mutated)


def _replacements(node: ast.AST, top_level: bool) -> list[ast.AST]:
    if isinstance(node, DROPPABLE):
        return [] if top_level else [ast.Pass()]
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [ast.Constant("?")]
    return neighbours(node)


def _difference(before: str, after: str) -> str:
    """The changed words, with two on each side."""
    old, new = before.split(), after.split()
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    end = next((n for n, (a, b) in enumerate(zip(old[::-1], new[::-1], strict=False)) if a != b), 0)
    shown = (" ".join(words[max(0, start - 2) : len(words) - max(0, end - 2)]) for words in (old, new))
    return "`{}` -> `{}`".format(*shown)
