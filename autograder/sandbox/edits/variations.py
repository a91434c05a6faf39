"""More cases for the screen: the tests' own calls with their items rearranged, and the reference's results.

A handful of tests lets through edits that are right only by luck. These cases tell the better of two fixes. They may
be outside what the exercise allows, so they never bear on a mark.
"""

import ast
import contextlib
import itertools
from collections.abc import Collection, Iterator
from typing import Any

from autograder.sandbox.edits.notebook import Notebook, NotebookCell, Runner

MOST_CALLS, MOST_VARIATIONS, LONGEST = 40, 150, 500
TURNS = 5000  # of the reference's loops, in one call
NO_LITERAL = (ValueError, TypeError, SyntaxError, MemoryError, RecursionError)


def variations(reference: Notebook, runner: Runner) -> list[str]:
    """Assertions that hold of the reference."""
    tests = (node for step in reference.steps if step.test for node in step.nodes)
    calls = _calls_in(tests, reference.candidates.parameters)
    texts = (f"{name}({', '.join(map(repr, arguments))})" for name in calls for arguments in _varied(calls[name]))
    varied = [*dict.fromkeys(text for text in texts if len(text) < LONGEST)]
    varied = varied[:: len(varied) // MOST_VARIATIONS + 1]
    if not varied:
        return []
    found: list[str] = []

    def keep(call: str, value: object) -> None:
        if _is_exact(value) and value is not None and len(repr(value)) < LONGEST:
            found.append(f"assert {call} == {value!r}")

    runner.builtins["__keep__"] = keep
    cell = NotebookCell("\n".join(f"__keep__({call!r}, {call})" for call in varied), test="variations")
    notebook = Notebook(reference.candidates, reference.file, [*reference.cells, cell])
    runner.run(notebook, notebook.steps_for((cell.test,)), TURNS)
    return found


def _calls_in(statements: Iterator[ast.stmt], functions: Collection[str]) -> dict[str, list[list[Any]]]:
    """By function, the arguments of each call that spells them out."""
    found: dict[str, list[list[Any]]] = {}
    for node in (node for statement in statements for node in ast.walk(statement)):
        if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in functions and not node.keywords:
            with contextlib.suppress(*NO_LITERAL):
                found.setdefault(name, []).append([ast.literal_eval(argument) for argument in node.args])
    return found


def _varied(calls: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    """Other arguments for one function."""
    for at in range(min(map(len, calls), default=0)):
        sequences = [call[at] for call in calls if isinstance(call[at], list | tuple)]
        for call in (call for call in calls[:MOST_CALLS] if call[at] in sequences and call[at]):
            for new in _shapes(call[at], sequences):
                choices = [[new] if place == at else _choices(value, new) for place, value in enumerate(call)]
                yield from itertools.islice(itertools.product(*choices), 3)


def _shapes(items: Any, tested: list[Any]) -> Iterator[Any]:
    """If the tested sequences all have one length, or are all in order, the exercise may take that for granted."""
    any_length, any_order = len({len(each) for each in tested}) > 1, not all(map(_is_sorted, tested))
    if any_length:
        yield from (items[:1], items[-1:], items[:2], items[1:], items[:-1], items[:1] + items, items + items[-1:])
    if any_order:
        yield from (items[::-1], items[1:] + items[:1])
    if any_length and any_order:
        yield from (items + items[::-1], items[-2:] * 3)


def _is_sorted(items: Any) -> bool:
    try:
        return list(items) in (sorted(items), sorted(items, reverse=True))
    except TypeError:
        return False


def _choices(value: Any, items: Any) -> list[Any]:
    """An argument that could be one of the items is also tried as the first and the last."""
    return [value, *(item for item in (*items[:1], *items[-1:]) if type(item) is type(value))]


def _is_exact(value: object) -> bool:
    """Would any right answer equal it? Not if it holds a float."""
    if type(value) in (list, tuple) and isinstance(value, list | tuple):
        return all(map(_is_exact, value))
    return type(value) in (int, bool, str, type(None))
