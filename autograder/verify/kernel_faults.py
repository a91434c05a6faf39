"""Finds cells that the grader can run and a student cannot: their kernel has only the names that a cell imports."""

import ast
import re
from collections.abc import Iterator

import autograder.helper
from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.course.public import public_plan
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import names_set, variables
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.model import Assignment


def kernel_faults(assignment: Assignment) -> Iterator[str]:
    plan = public_plan(assignment)
    for cells in source_cells(assignment).values():
        code = [cell for cell in cells if cell.kind == "code"]
        yield from _missing_imports(code, assignment.helper)
        for cell in code:
            if others := set(re.findall(r"(?m)^(?:from|import) (highcard_\w+)", cell.released)) - {assignment.helper}:
                yield f"{cell.where}: the helper file is {assignment.helper}, not {min(others)}."
            if cell.title and not cell.is_test and not plan.item_for(cell.title):
                advice = f"Make it an Autograder tests cell, or start its title with one of {', '.join(plan.items)}."
                yield f"{cell.where}: this check belongs to no item. {advice}"


def _missing_imports(cells: list[SourceCell], helper: str) -> Iterator[str]:
    known = {name for cell in cells if cell.answer for name in names_set(_tree(cell.source))}
    for cell in cells:
        tree = _tree(cell.released)
        known.update(names_set(tree), (node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)))
        ours = {"check"} if cell.title else set(autograder.helper.__all__)  # inside a check, every verb is known
        if "*" not in known and (lacking := sorted(variables(tree) & ours - known)):
            line = f"from {helper} import {', '.join(lacking)}"
            yield f"{cell.where}: students cannot run this. Put `{line}` in a cell above it."
            known.update(lacking)


def _tree(text: str) -> ast.Module:
    try:
        return parse_cell(text)[0]
    except UNREADABLE:
        return ast.Module([], [])
