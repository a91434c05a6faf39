"""Lets a check use what the notebook's ordinary cells define, such as a `Game` or a table of cases."""

import ast
import builtins
import contextlib
import functools
from typing import Any

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import DEFINITIONS, names_bound, names_set, reachable, variables
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.kit.records.plan import Plan
from autograder.kit.testing.session import Session, recall

STARTS = (ast.Assign, *DEFINITIONS)


def with_given_names(names: dict[str, Any], plan: Plan, session: Session, source: str, visible: str) -> dict[str, Any]:
    """The released cells are run, never the student's. An item's checks share them, and so what a Game learns."""
    statements = _needed(plan, session.item.notebook, source, visible, frozenset(names))
    if not statements:
        return names
    space, done = recall(session.learnt, with_given_names, lambda: (dict(names), set[ast.stmt]()))
    for node in statements:
        if node not in done:
            exec(compile(ast.Module([node], []), f"{session.item.notebook}.ipynb", "exec"), space)
            done.add(node)
    return space | names


@functools.lru_cache(512)
def _needed(plan: Plan, notebook: str, source: str, visible: str, known: frozenset[str]) -> list[ast.stmt]:
    """Of the statements above the check, those that set a name which it lacks."""
    wanted = _free_names(parse_cell(source)[0]) - known - vars(builtins).keys()
    above = []
    for text, statements in _cells(plan, notebook) if wanted else ():
        if text == visible:
            break
        above += [node for node in statements if known.isdisjoint(names_bound(node))]

    def setters(name: str) -> list[ast.stmt]:
        """From its last fresh start, since a lesson further up may have used the same name."""
        found = [node for node in above if name in names_set(node)]
        starts = [n for n, node in enumerate(found) if isinstance(node, STARTS) and name in names_bound(node)]
        return found[max(starts, default=0) :]

    names = reachable(wanted, lambda name: [read for node in setters(name) for read in _reads(node)])
    chosen = {node for name in names for node in setters(name)}
    return [node for node in above if node in chosen]


def _reads(node: ast.stmt) -> set[str]:
    counters = (each.target for each in ast.walk(node) if isinstance(each, ast.comprehension | ast.For))
    return variables(node) - _parameters(node) - {name for each in counters for name in names_set(each)}


def _free_names(tree: ast.Module) -> set[str]:
    own = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return variables(tree) - own - _parameters(tree) - {name for node in tree.body for name in names_bound(node)}


def _parameters(tree: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


@functools.lru_cache(32)
def _cells(plan: Plan, notebook: str) -> list[tuple[str, list[ast.stmt]]]:
    """Each code cell's text, and its statements unless it is an answer or a test."""
    tests, found = {test.source for test in plan.tests}, []
    for cell in (
        cell for book in plan.notebooks if book.name == notebook for cell in book.cells if cell.kind == "code"
    ):
        statements = []
        with contextlib.suppress(*UNREADABLE):
            statements = [] if cell.answer or cell.text in tests else parse_cell(cell.text)[0].body
        found.append((cell.text, [node for node in statements if not _is_check(node)]))
    return found


def _is_check(node: ast.stmt) -> bool:
    return isinstance(node, ast.With) and "check" in variables(node.items[0].context_expr)
