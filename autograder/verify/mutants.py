"""Small deliberate mistakes in a reference solution: operators, constants and dropped statements."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from autograder.course.game_rules import CONSTANT
from autograder.course.reference import defined_names
from autograder.sandbox.edits.tree import Slot, first_line, neighbours, slots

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


def mutants(file: str, text: str, is_cell: bool = False) -> Iterator[Mutant]:
    """In a cell, which may be a script, top-level statements are dropped too."""
    tree = ast.parse(text)
    names: Counter[str] = Counter()
    rules = {found["name"] for found in CONSTANT.finditer(text)}
    unused = {id(node) for branch in _switched_off(tree, rules) for node in ast.walk(branch)}
    for top in tree.body:
        if isinstance(top, ast.If) and "__name__" in ast.unparse(top.test):
            continue
        function = top.name if isinstance(top, ast.FunctionDef | ast.ClassDef) else ""
        for slot in list(slots(tree, "body", [top], top, tree.body.index(top))):
            for replacement in [] if id(slot.statement) in unused else _replacements(slot, tree, is_cell):
                before = first_line(slot.statement)
                with slot.holding(replacement):
                    after, mutated = first_line(slot.statement), ast.unparse(tree)
                change = f"drop `{before[:90]}`" if slot.node is slot.statement else _difference(before, after)
                if rule := rules.intersection(defined_names(top)):  # a name with its value would change with the rubric
                    change = f"another `{rule.pop()}`"
                names[name := f"{file} {function or '(top)'}: {change}"] += 1
                numbered = name if names[name] == 1 else f"{name} #{names[name]}"
                yield Mutant(numbered, file, slot.statement.lineno, function, mutated)


def _switched_off(tree: ast.Module, rules: set[str]) -> Iterator[ast.If]:
    """Each `if RULE:` or `if RULE and ...:` whose rule is off. It never runs, so no test could judge it."""
    off = {f"{name} = False": name for name in rules}
    names = {off.get(ast.unparse(top)) for top in tree.body if isinstance(top, ast.Assign)}
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.If) and not node.orelse):
        first = (
            node.test.values[0]
            if isinstance(node.test, ast.BoolOp) and isinstance(node.test.op, ast.And)
            else node.test
        )
        if isinstance(first, ast.Name) and first.id in names:
            yield node


def _replacements(slot: Slot, tree: ast.Module, is_cell: bool) -> list[ast.AST]:
    node = slot.node
    if isinstance(node, DROPPABLE):
        return [] if slot.parent is tree and not is_cell else [ast.Pass()]
    if _is_text(node):
        return [ast.Constant("?")]
    if is_cell and isinstance(node, ast.Eq | ast.NotEq) and any(map(_is_text, ast.iter_child_nodes(slot.parent))):
        return [ast.NotEq() if isinstance(node, ast.Eq) else ast.Eq()]  # nobody slips into `answer < "done"`
    return neighbours(node)


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _difference(before: str, after: str) -> str:
    """The changed words, with two on each side."""
    old, new = before.split(), after.split()
    start = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    end = next((n for n, (a, b) in enumerate(zip(old[::-1], new[::-1], strict=False)) if a != b), 0)
    shown = (" ".join(words[max(0, start - 2) : len(words) - max(0, end - 2)]) for words in (old, new))
    return "`{}` -> `{}`".format(*shown)
