"""Finds which of the helper file's names an answer takes its result from.

It follows values, not conditions. So an answer that only compares with the helper's cards takes nothing from them.
Students use such names as `deck` for their own things too, so it goes by where each one was set or imported.
"""

import ast
import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_bound, names_set, reachable, statements_within
from autograder.kit.records.plan import Plan

Files = Mapping[str, Sequence[ast.stmt]]
SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.For, ast.Return)
HELPER = "<helper>"  # in place of a file


class Global(NamedTuple):
    file: str
    name: str  # as `deck` or `robot.deck`
    reader: int | None = None  # the top-level statement that reads it, which sees only those above


def taken_from_helper(plan: Plan, files: Files, file: str, function: str, script: Sequence[ast.stmt] = ()) -> list[str]:
    """`script` is the top-level code of a game that has no function."""
    flow = _Flow(plan, files, function)
    top_level = [node for node in script if not isinstance(node, DEFINITIONS)]
    start = [*flow.behind_result(file, top_level, arguments=set()), Global(file, function)]
    return [each.name for each in reachable(start, flow.behind) if each.file == HELPER]


class _Flow:
    def __init__(self, plan: Plan, files: Files, function: str) -> None:
        self.files, self.helper = files, plan.helper
        self.other_items, self.is_game = plan.functions.keys() - {function}, function not in plan.functions
        nodes = statements_within(each for statements in files.values() for each in statements)
        self.names_set = functools.cache(lambda statement: {*names_set(statement)})
        self.own_globals = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}

    def behind(self, wanted: Global) -> Iterator[Global]:
        """The globals that this one gets its value from."""
        file, name = wanted.file, wanted.name.partition(".")[0]
        if file == HELPER or name in self.other_items:
            return
        for number, node in self._setters(self.files[file][: wanted.reader], name):
            if isinstance(node, IMPORTS):
                yield from self._imported(file, node, wanted.name)
            elif isinstance(node, DEFINITIONS):
                arguments = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
                yield from self.behind_result(file, node.body, arguments)
            else:
                for source in sorted(set(_values(node)) - names_bound(node)):
                    yield Global(file, source, number)

    def behind_result(self, file: str, body: Sequence[ast.stmt], arguments: set[str]) -> Iterator[Global]:
        """From what a function returns back to the globals that it comes from. All that a game does is its result."""
        nodes = [node for statement in body for node in ast.walk(statement)]
        steps = [node for node in nodes if isinstance(node, SIMPLE)]
        returns = [node for node in nodes if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom)]
        names = _assigned_from(steps, [name for node in (steps if self.is_game else returns) for name in _values(node)])
        local = arguments | {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        imports = [node for node in nodes if isinstance(node, IMPORTS)]
        for dotted in names:
            name = dotted.partition(".")[0]
            for node in imports:
                if name in names_set(node):
                    yield from self._imported(file, node, dotted)
            if name not in local:
                yield Global(file, dotted)

    def _imported(self, file: str, node: ast.Import | ast.ImportFrom, dotted: str) -> Iterator[Global]:
        name, _, attribute = dotted.partition(".")
        for alias in node.names:
            if (alias.asname or alias.name) not in (name, "*"):
                continue
            module = alias.name if isinstance(node, ast.Import) else node.module
            original = name if alias.name == "*" else alias.name
            is_module = isinstance(node, ast.Import) or original == "robot"  # the helper's name for itself
            taken = attribute if is_module else original
            if module != self.helper:
                for other in self.files:
                    if other != file and (alias.name != "*" or self._is_own_in(other, taken)):
                        yield Global(other, taken)
            elif name not in self.own_globals:
                yield Global(HELPER, taken)

    def _is_own_in(self, file: str, name: str) -> bool:
        return any(name in self.names_set(node) for node in self.files[file] if not isinstance(node, IMPORTS))

    def _setters(self, statements: Sequence[ast.stmt], name: str) -> list[tuple[int, ast.stmt]]:
        """With their numbers: the last that gives it a new value, and those that may change it after that."""
        setters = [(number, node) for number, node in enumerate(statements) if {name, "*"} & self.names_set(node)]
        first = max((number for number, node in setters if name in names_bound(node)), default=0)
        return [(number, node) for number, node in setters if number >= first]


def _assigned_from(steps: Sequence[ast.stmt], names: Iterable[str]) -> list[str]:
    """These names, and all those whose values the steps pass on to them."""
    sources: dict[str, list[str]] = {}
    for step in steps:
        for name in names_set(getattr(step, "target", step)):
            sources.setdefault(name, []).extend(_values(step))
    return reachable(names, lambda dotted: sources.get(dotted.partition(".")[0], ()))


def _values(node: ast.AST) -> Iterator[str]:
    """The names, as `deck` or `robot.deck`, whose values can end up in this one. Those that are only tested do not."""
    match node:
        case ast.Attribute(value=ast.Name(id=name), attr=attribute):
            yield f"{name}.{attribute}"
        case ast.Name(id=name, ctx=ast.Load()):
            yield name
        case ast.Compare():
            pass
        case ast.Call() if last_name(node) in ("len", "isinstance", "type"):
            pass
        case _:
            conditions = [getattr(node, "test", None), *getattr(node, "ifs", ())]
            for child in ast.iter_child_nodes(node):
                if child not in conditions:
                    yield from _values(child)
