"""Finds the statements of a notebook's lessons that a game can do without, since each game loads its files afresh."""

import ast
import functools
from collections.abc import Sequence

from autograder.kit.analysis.names import IMPORTS, reachable, statements_within
from autograder.kit.execute.program import Program, Statement


@functools.lru_cache(4)
def without_idle_lessons(program: Program) -> dict[str, list[Statement]]:
    """By file. A lesson is idle if it shares no name with the student's code, and touches no library or file."""
    others = (each for statements in program.statements.values() for each in statements if not _is_lesson(each))
    wanted = {name for each in others for name in each.names}
    return {file: _needed(statements, wanted, program.plan.helper) for file, statements in program.statements.items()}


def _needed(statements: Sequence[Statement], wanted: set[str], helper: str) -> list[Statement]:
    lessons = {id(each): each.names for each in statements if _is_lesson(each)}
    shared, lessons_own = {"open"}, set[str]()
    for each in statements:
        if not (isinstance(each.node, ast.ImportFrom) and each.node.module == helper):
            (lessons_own if id(each) in lessons else shared).update(each.sets)
    if "*" in shared:  # then any name may be a library's
        return [*statements]

    def set_beside(name: str) -> set[str]:
        return {other for names in lessons.values() if name in names for other in names & lessons_own}

    needed = {*reachable(shared | (lessons_own & wanted), set_beside)}
    return [each for each in statements if id(each) not in lessons or lessons[id(each)] & needed]


def _is_lesson(statement: Statement) -> bool:
    if not statement.given or statement.calls_main:
        return False
    return not any(isinstance(node, IMPORTS) for node in statements_within([statement.node]))
