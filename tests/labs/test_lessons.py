"""A lab asks for nothing that has not been shown, and the labs show what poker's notebooks take for granted."""

import ast
import builtins

import pytest

from autograder.course.load import source_cells
from tests.built_in import LABS, assignment

GRAMMAR = (ast.Module, ast.Expr, ast.expr_context, ast.arguments, ast.cmpop)  # lab 2 has the comparisons in a table


def features(source):
    """The kinds of syntax, the built-ins and the methods in this code."""
    nodes = list(ast.walk(ast.parse(source)))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    names = {node.id for node in nodes if isinstance(node, ast.Name)} & vars(builtins).keys()
    methods = {node.func.attr for node in nodes if isinstance(getattr(node, "func", None), ast.Attribute)}
    return (
        names | {f".{name}" for name in methods | own} | {type(n).__name__ for n in nodes if not isinstance(n, GRAMMAR)}
    )


def code_cells(name):
    cells = (cell for found in source_cells(assignment(name)).values() for cell in found)
    return [cell for cell in cells if cell.kind == "code" and not cell.is_test and "check(" not in cell.source]


def own_methods(source):
    return {f".{node.name}" for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)}


@pytest.mark.parametrize("lab", LABS)
def test_each_solution_uses_only_what_a_lesson_above_has_shown(lab):
    shown = set()
    for cell in (cell for name in LABS[: LABS.index(lab) + 1] for cell in code_cells(name)):
        if cell.answer:
            assert features(cell.source) - shown - own_methods(cell.source) == set(), cell.id
            ast.parse(cell.released)
        shown |= own_methods(cell.source) if cell.answer else features(cell.source)


def test_the_labs_show_all_that_pokers_lessons_use_without_explaining_it():
    shown = {
        feature for lab in LABS for cell in code_cells(lab) if not cell.answer for feature in features(cell.source)
    }
    lessons = [cell.source for cell in code_cells("poker") if not cell.answer]
    used = {feature for source in lessons for feature in features(source) - own_methods(source)}
    assert used - shown == {".randrange", "NotImplementedError"}  # poker explains the first; the second is a stub's
