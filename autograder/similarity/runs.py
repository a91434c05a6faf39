"""Code is compared by its runs: every stretch of `RUN` syntax-tree nodes, as a hash."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from autograder.model import Assignment
from autograder.similarity.programs import given_code
from autograder.similarity.shapes import Scope, scopes

RUN = 12  # nodes


def runs_of(scope: Scope) -> Iterator[int]:
    """One for each node at which a run starts, in order."""
    nodes = [node for _, statement in scope for node in statement.nodes]
    return map(hash, zip(*(nodes[start:] for start in range(RUN)), strict=False))


def runs_in(cells: Sequence[str], keep_dead: bool = False) -> set[int]:
    return set[int]().union(*map(runs_of, scopes(cells, keep_dead)))


@lru_cache(maxsize=16)
def given_runs(assignment: Assignment) -> set[int]:
    """Of the release's code, and its lessons' examples. A line that is dead in a stub comes alive in the answer."""
    lessons = (cell.text for notebook in assignment.notebooks for cell in notebook.cells if cell.kind == "markdown")
    examples = [code for text in lessons for code in re.findall(r"(?s)```(?:python|py)?\n(.*?)```", text)]
    in_order = [cell.text for book in assignment.notebooks for cell in book.cells if cell.kind == "code"]
    modules = [assignment.folder / name for name in assignment.files if name.endswith(".py")]
    texts = [*given_code(assignment), *examples, *(path.read_text("utf-8", "replace") for path in modules)]
    groups = [in_order, *([text] for text in texts)]
    return set[int]().union(*(runs_in(group, keep_dead) for group in groups for keep_dead in (False, True)))
