"""Does an answer use a name that it may not? That is asked here, of saved files and of a kernel's code alike.

What a rubric item forbids may not be used at all. What the helper file has ready-made may not give the result.
"""

import ast
import functools
from collections.abc import Sequence
from types import ModuleType

from autograder.kit.analysis.flow import taken_from_helper
from autograder.kit.analysis.forbidden import Use, uses
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Problem
from autograder.kit.records.plan import ItemPlan
from autograder.kit.records.source import LIVE_NOTEBOOK

FORBIDDEN = "This uses `{}`, which is not allowed here. Write that step yourself."
BORROWED = "{} takes its result from `{}`, which the helper file has only for trials and tests. Build that yourself."


class Restrictions:
    def __init__(self, program: Program, helper: ModuleType, live: Sequence[ast.stmt] = ()) -> None:
        """`live` are the statements that a kernel has run."""
        self.program, self.plan, self.live = program, program.plan, list(live)
        self.ready_made = set(getattr(helper, "READY_MADE", ()))
        self.saved = {file: [each.node for each in statements] for file, statements in program.statements.items()}
        # These take far longer than a game does.
        self.in_item = functools.cache(self._in_item)
        self.in_result = functools.cache(self._in_result)

    def _in_item(self, name: str) -> Problem | None:
        """The first use of something that this item forbids."""
        item = self.plan.items.get(name)
        if item is None or not item.forbid:
            return None
        if held := [node for node in self.live if getattr(node, "name", None) in item.functions]:
            files = {file.partition(".")[0]: nodes for file, nodes in self.saved.items()} | {LIVE_NOTEBOOK: self.live}
            return next(map(_live_problem, uses(self.plan, item, files, held)), None)
        files = {self.program.files[file].module: nodes for file, nodes in self.saved.items()}
        problems = map(self._saved_problem, uses(self.plan, item, files, self._answers(item)))
        released = {line.strip() for text in self.plan.given for line in text.split("\n")}
        return next((problem for problem in problems if problem.line not in released), None)

    def _answers(self, item: ItemPlan) -> list[ast.stmt]:
        """The student's own statements in the item's answer cells, or in its whole file if that has none."""
        if (file := self.program.items.get(item.name)) is None:
            return []
        if item.kind == "script":
            return [each.node for each in self.program.script(item.name)]
        marked = {cell.number for cell in self.program.files[file].cells if cell.answer}
        own = (each for each in self.program.statements[file] if not each.given)
        return [each.node for each in own if each.place.cell in marked or not marked]

    def _saved_problem(self, use: Use) -> Problem:
        statements = (each for saved in self.program.statements.values() for each in saved)
        place = next(each.place for each in statements if each.node is use.statement)
        return self.program.problem("forbidden", FORBIDDEN.format(use.name), place._replace(line=use.node.lineno))

    def _in_result(self, file: str, function: str) -> Problem | None:
        """The first of the helper's ready-made things that this function, or this game, takes its result from."""
        if file == LIVE_NOTEBOOK:
            taken = taken_from_helper(self.plan, self.saved | {file: self.live}, file, function)
        elif self._names_any_ready_made():
            script = self._script(file) if function == "main" else []
            taken = taken_from_helper(self.plan, self.saved, file, function, script)
        else:
            return None
        name = next((name for name in taken if name in self.ready_made), None)
        return Problem("forbidden", BORROWED.format(function, name)) if name else None

    def _names_any_ready_made(self) -> bool:
        """A quick look, which clears most programs."""
        own = (each for statements in self.program.statements.values() for each in statements if not each.given)
        return any(self.ready_made & each.names for each in own)

    def _script(self, file: str) -> list[ast.stmt]:
        """The top-level code of a game that has no main()."""
        if file not in self.program.scripts():
            return []
        asking = [cell for cell in self.program.cells.values() if cell.file == file and cell.asks]
        return [node for cell in asking for node in cell.tree.body if node in self.saved[file]]


@functools.lru_cache(8)
def restrictions_on(program: Program, helper: ModuleType) -> Restrictions:
    """For the saved files, which every check and every game loads again."""
    return Restrictions(program, helper)


def _live_problem(use: Use) -> Problem:
    """A kernel's statement has no place in a file, so its line is quoted."""
    lines = [line.strip() for line in ast.unparse(use.statement).split("\n") if ast.unparse(use.node) in line]
    return Problem("forbidden", "\n".join([FORBIDDEN.format(use.name), *lines[:1]]))
