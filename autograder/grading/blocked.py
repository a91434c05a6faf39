"""Follows what the grader refused or lacked through a notebook's names, to see if a failed test depends on it."""

import ast
import re
from collections.abc import Container, Iterable, Sequence

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import (
    DEFINITIONS,
    IMPORTS,
    globals_set,
    names_bound,
    names_set,
    reachable,
    variables,
)
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.kit.records.messages import CellOutcome, Problem


def blocker(cells: Sequence[tuple[str, CellOutcome]]) -> Problem | None:
    """What the last of these cells needed and did not get, by itself or through the cells above it."""
    if not any(outcome.blocked or _unavailable(outcome) for _, outcome in cells):
        return None
    names = BlockedNames()
    return [names.follow(text, outcome) for text, outcome in cells][-1]


def _unavailable(outcome: CellOutcome) -> Problem | None:
    return outcome.problem if outcome.problem and outcome.problem.kind == "unavailable" else None


class BlockedNames:
    def __init__(self) -> None:
        self.causes: dict[str, Problem] = {}  # for each name whose value might have been another
        self.definitions: dict[str, ast.stmt] = {}

    def follow(self, text: str, outcome: CellOutcome) -> Problem | None:
        """Takes in the next cell. Returns what blocked any of the statements that it ran."""
        marks = {line: Problem("unavailable", need) for line, need in outcome.blocked}
        found = _unavailable(outcome) or next(iter(marks.values()), None)
        if text.lstrip().startswith("%%") and marks:  # all of it is one statement, which may name its results
            marks[0] = next(iter(marks.values()))
            self.causes |= dict.fromkeys(re.findall(r"--\w+[ =](\w+)", text.lstrip().partition("\n")[0]), marks[0])
        stopped, stopped_by = False, None
        for node in _statements(text):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            cause = stopped_by
            if not stopped:
                reached = set() if isinstance(node, DEFINITIONS) else self._reached(variables(node))
                cause = _first(marks, [0, *lines]) or _first(self.causes, reached)
                found = found or cause
                if outcome.problem and outcome.statement <= lines[-1]:
                    stopped = True
                    stopped_by = cause = _unavailable(outcome) or cause
            if cause or not stopped:
                self._set(node, cause)
        return found

    def _set(self, node: ast.stmt, cause: Problem | None) -> None:
        if isinstance(node, DEFINITIONS):
            self.definitions[node.name] = node
        if cause:
            called = (self.definitions[name] for name in self._reached(variables(node)) if name in self.definitions)
            changed = {*names_set(node), *(name for definition in called for name in globals_set(definition))}
            self.causes |= dict.fromkeys(changed, cause)
        elif isinstance(node, (ast.Assign, *DEFINITIONS, *IMPORTS)):
            for name in names_bound(node):
                self.causes.pop(name, None)

    def _reached(self, names: Iterable[str]) -> set[str]:
        """With those that their functions and classes read."""
        return set(reachable(names, lambda name: variables(self.definitions[name]) if name in self.definitions else ()))


def _first(causes: dict[int, Problem] | dict[str, Problem], keys: Container[object]) -> Problem | None:
    return next((cause for key, cause in causes.items() if key in keys), None)


def _statements(text: str) -> list[ast.stmt]:
    try:
        return parse_cell(text)[0].body
    except UNREADABLE:
        return []
