"""The style rules for lines of code. `hand_in()` and the grader both run these, so a charge is never a surprise."""

import ast
import itertools
from collections.abc import Iterator

LONGEST_LINE = 120
LONG_LINE = f"a line longer than {LONGEST_LINE} characters"
SEMICOLON = "two statements on one line, joined by a semicolon"
EQUALS_NONE = "`== None` in place of `is None`"
IS_LITERAL = "`is` with a number or a string, in place of `==`"
UNUSED = "a variable in a function that is set and never used"
LINT_RULES = (LONG_LINE, SEMICOLON, EQUALS_NONE, IS_LITERAL, UNUSED)


def lint(tree: ast.Module, lines: list[str]) -> Iterator[tuple[str, int]]:
    """Each rule that is broken, with the line."""
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE and len(words := line.split()) > 1 and "://" not in words[-1]:  # it can be broken
            yield LONG_LINE, number
    for node in ast.walk(tree):
        if isinstance(node, ast.Compare):
            yield from _comparisons(node)
        elif isinstance(node, ast.stmt | ast.Module | ast.ExceptHandler):
            block = [statement for field in ("body", "orelse", "finalbody") for statement in getattr(node, field, ())]
            yield from ((SEMICOLON, b.lineno) for a, b in itertools.pairwise(block) if a.end_lineno == b.lineno)
            if isinstance(node, ast.FunctionDef):
                yield from _unused(node)


def _comparisons(node: ast.Compare) -> Iterator[tuple[str, int]]:
    for operator, sides in zip(node.ops, itertools.pairwise([node.left, *node.comparators]), strict=True):
        values = [side.value for side in sides if isinstance(side, ast.Constant)]
        if isinstance(operator, ast.Eq | ast.NotEq) and None in values:
            yield EQUALS_NONE, node.lineno
        if isinstance(operator, ast.Is | ast.IsNot) and any(type(value) in (int, float, str) for value in values):
            yield IS_LITERAL, node.lineno


def _unused(function: ast.FunctionDef) -> Iterator[tuple[str, int]]:
    """Only a plain `name = ...` counts: a loop's variable, or one name of several unpacked, may rightly go unused."""
    assigned: dict[str, int] = {}
    used = {argument.arg for argument in function.args.args}
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            used.add(node.id)
        elif isinstance(node, ast.Assign):
            assigned |= {target.id: target.lineno for target in node.targets if isinstance(target, ast.Name)}
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            used.add(node.target.id)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            used.update(node.names)
        elif isinstance(node, ast.ClassDef):
            return  # its attributes look like variables
    if "locals" not in used:
        yield from ((UNUSED, line) for name, line in assigned.items() if name not in used and name[0] != "_")
