"""How each global name came by its value, worked out from the statements alone.

Two ways of running a notebook leave a name with the same value if they leave it with the same recipe.
"""

import ast
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_bound, names_set, needed, reachable, variables
from autograder.kit.files.documents import Document
from autograder.kit.notebook.history import saved_statements

Versions = Mapping[tuple[str, str], int]  # by the notebook's name, and a name that is imported from it


class Recipe(NamedTuple):
    digest: int
    steps: tuple[ast.stmt, ...]  # the statement that set the name, and those that have changed it since
    uses: frozenset[str] = frozenset()  # the names that it reads when it is called


class Recipes(dict[str, Recipe]):
    def run(self, statement: ast.stmt, versions: Versions) -> None:
        if isinstance(statement, IMPORTS):
            module = getattr(statement, "module", "") or ""
            for alias in statement.names:
                digest = hash((module, alias.name, versions.get((module, alias.name))))
                self.update(dict.fromkeys(names_set(alias), Recipe(digest, (statement,))))
        elif isinstance(statement, ast.Delete):
            for target in statement.targets:
                self.pop(getattr(target, "id", ""), None)
        else:
            self._set(statement)

    def _set(self, statement: ast.stmt) -> None:
        read = self.reached(reads_at_once(statement)) & self.keys()
        digest = hash((_dump(statement), frozenset((name, self[name].digest) for name in read)))
        uses = frozenset(_reads_later(statement)).union(*(self[name].uses for name in read))
        for name in set(names_set(statement)):
            earlier = () if name in names_bound(statement) or name not in self else self[name].steps
            if not (earlier and isinstance(earlier[0], IMPORTS)):  # `random.seed(1)` makes no new `random`
                self[name] = Recipe(digest, (*earlier, statement), uses)

    def reached(self, names: Iterable[str]) -> set[str]:
        """These, and all that a call of one of them may read."""
        return set(reachable(names, lambda name: self[name].uses if name in self else ()))


@cache
def reads_at_once(statement: ast.stmt) -> set[str]:
    """Not in a function's body, and not the variables of its own loops."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef):
        return {name for item in (statement.args, *statement.decorator_list) for name in variables(item)}
    loops = (node for node in ast.walk(statement) if isinstance(node, ast.For | ast.comprehension))
    counters = {name for loop in loops for name in names_set(loop.target)}
    arguments = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
    return variables(statement) - counters - arguments


@cache
def _reads_later(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return variables(statement)
    defines = any(isinstance(node, (*DEFINITIONS, ast.Lambda)) for node in ast.walk(statement))
    return reads_at_once(statement) if defines else set()


@cache
def _dump(statement: ast.stmt) -> str:
    return ast.dump(statement)


def imported_versions(statements: Iterable[ast.stmt], documents: Sequence[Document]) -> dict[tuple[str, str], int]:
    """Of what these statements take from saved notebooks. A function has none, since it follows each save by itself."""
    notebooks = {document.name.removesuffix(".ipynb"): document for document in documents}
    found = {}
    for statement in statements:
        if isinstance(statement, ast.ImportFrom) and statement.module in notebooks:
            saved = saved_statements(notebooks[statement.module])
            for alias in statement.names:
                last = next((each for each in reversed(saved) if alias.name in names_set(each)), None)
                if last and not isinstance(last, ast.FunctionDef):
                    dumps = frozenset(_dump(each) for group in needed(saved, [alias.name]).values() for each in group)
                    found[statement.module, alias.name] = hash(dumps)
    return found
