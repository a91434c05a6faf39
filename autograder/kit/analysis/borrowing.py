"""Finds an answer that takes its result from what the helper file has ready-made for trials and tests.

It follows values, not conditions. So an answer may check its argument against the helper's cards, but not return them.
"""

import ast
import functools
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import ModuleType

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, codes_in, names_bound, names_set
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Problem
from autograder.kit.records.plan import Plan

Files = Mapping[str, Sequence[ast.stmt]]
SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.For, ast.Return)


@functools.lru_cache(32)
def borrowing_in_files(program: Program, helper: ModuleType, file: str, function: str) -> Problem | None:
    ready = set(getattr(helper, "READY_MADE", ()))
    own = (each for statements in program.statements.values() for each in statements if not each.given)
    if not ready or all(ready.isdisjoint(code.co_names) for each in own for code in codes_in(each.code)):
        return None
    files = {name: [each.node for each in statements] for name, statements in program.statements.items()}
    asking = [cell for cell in program.cells.values() if cell.file == file and cell.asks and file in program.scripts()]
    script = [node for cell in asking for node in cell.tree.body if node in files[file] and function == "main"]
    return borrowing(program.plan, helper, files, file, function, script)


def borrowing(
    plan: Plan, helper: ModuleType, files: Files, file: str, function: str, script: Sequence[ast.stmt] = ()
) -> Problem | None:
    """`script` is the top-level code of a game that has no function."""
    flow = _Flow(files, plan.helper, plan.functions.keys() - {function}, is_game=function not in plan.functions)
    flow.follow(file, [node for node in script if not isinstance(node, DEFINITIONS)], set())
    flow.waiting.append((file, function, None))
    name = next((name for name in flow.from_helper() if name in getattr(helper, "READY_MADE", ())), None)
    if name is None:
        return None
    told = f"{function} takes its result from `{name}`, which the helper file has only for trials and tests."
    return Problem("missing", f"{told} Build that yourself.")


class _Flow:
    def __init__(self, files: Files, helper: str, other_parts: Collection[str], is_game: bool) -> None:
        self.files, self.helper, self.other_parts, self.is_game = files, helper, other_parts, is_game
        self.waiting: list[tuple[str, str, int | None]] = []  # a file, a global name, and the statement that reads it
        self.found: list[str] = []
        nodes = (node for statements in files.values() for each in statements for node in ast.walk(each))
        self.own_globals = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}

    def from_helper(self) -> list[str]:
        for file, name, reader in self.waiting:  # which grows as it is walked
            first, _, attribute = name.partition(".")
            setters = [
                (n, node) for n, node in enumerate(self.files[file][:reader]) if {first, "*"} & {*names_set(node)}
            ]
            start = max((n for n, node in setters if first in names_bound(node)), default=0)
            for number, node in setters if first not in self.other_parts else ():
                if number < start:
                    continue
                if isinstance(node, IMPORTS):
                    self._follow_import(file, node, first, attribute)
                elif isinstance(node, DEFINITIONS):
                    self.follow(file, node.body, {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)})
                else:
                    self._wait_for(file, {*_values(node)} - names_bound(node), number)
        return self.found

    def follow(self, file: str, body: Sequence[ast.stmt], arguments: set[str]) -> None:
        """From what a function returns back to the globals that it comes from. All that a game does is its result."""
        nodes = [node for statement in body for node in ast.walk(statement)]
        steps = [node for node in nodes if isinstance(node, SIMPLE)]
        local = arguments | {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        gives = [node for node in nodes if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom)]
        names = [name for node in (steps if self.is_game else gives) for name in _values(node)]
        sets = {step: {*names_set(getattr(step, "target", step))} for step in steps}
        imports = [node for node in nodes if isinstance(node, IMPORTS)]
        for name in names:  # which grows as it is walked
            first, _, attribute = name.partition(".")
            sources = (step for step in steps if first in sets[step])
            names += {source for step in sources for source in _values(step)}.difference(names)
            for node in (node for node in imports if first in names_set(node)):
                self._follow_import(file, node, first, attribute)
        self._wait_for(file, (name for name in names if name.partition(".")[0] not in local), None)

    def _follow_import(self, file: str, node: ast.Import | ast.ImportFrom, name: str, attribute: str) -> None:
        for alias in (alias for alias in node.names if (alias.asname or alias.name) in (name, "*")):
            module = alias.name if isinstance(node, ast.Import) else node.module
            original = name if alias.name == "*" else alias.name
            taken = attribute if isinstance(node, ast.Import) or original == "robot" else original
            if module == self.helper:
                self.found += [taken] * (name not in self.own_globals)
            else:
                for other in self.files.keys() - {file}:
                    self._wait_for(other, [taken] * (alias.name != "*" or self._is_own_in(other, taken)), None)

    def _is_own_in(self, file: str, name: str) -> bool:
        return any(name in names_set(node) for node in self.files[file] if not isinstance(node, IMPORTS))

    def _wait_for(self, file: str, names: Iterable[str], reader: int | None) -> None:
        self.waiting += [each for name in sorted(set(names)) if (each := (file, name, reader)) not in self.waiting]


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
            for field, value in ast.iter_fields(node):
                for child in (value if isinstance(value, list) else [value]) if field not in ("test", "ifs") else ():
                    yield from _values(child) if isinstance(child, ast.AST) else ()
