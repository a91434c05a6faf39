"""Inside the sandbox: notes which statements of a notebook met a refusal, or what a refusal left undone."""

import ast
import functools
import os
import re
import sys
import traceback
from collections.abc import Callable
from typing import Any

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.missing_requirements import refused_command, what_was_refused
from autograder.kit.execute.program import call_node

INSTALLS = re.compile(r"\b(pip3?|conda|mamba)\b")  # a library that is then missing is named as such
LOOKUPS = ((os, "stat"), (os, "access"), (os.path, "exists"), (os.path, "isfile"), (os.path, "isdir"))  # not audited


class Refusals(ast.NodeTransformer):
    """As a transformer, it has each `except` call this object, which the cell must be able to see as NAME."""

    NAME = "__handled__"

    def __init__(self) -> None:
        self.folder = os.path.join(os.getcwd(), "")
        self.label, self.in_own_cell = "", False
        self.blocked: dict[int, str] = {}  # what this cell needed, by the line of its top-level code
        self.behind_missing = ""  # what might have made a file that is not there
        self.behind_any = ""  # and what might have changed one that is
        self.looking = False

    def begin(self, label: str, in_own_cell: bool) -> None:
        self.label, self.in_own_cell, self.blocked = label, in_own_cell, {}

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(call_node(self.NAME, node)), node))
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node if any("jit" in last_name(each) for each in node.decorator_list) else self.generic_visit(node)

    def __call__(self) -> None:
        if need := what_was_refused(sys.exception()):
            self.refuse(need)

    def skip_command(self, command: str) -> None:
        if not all(INSTALLS.search(line) for line in command.split("\n") if line.strip()):
            self.refuse(refused_command(command))

    def refuse(self, need: str) -> None:
        """A command of the course's, such as `!head data.csv`, must not keep every wrong answer from its mark."""
        self._block(need)
        self.left_undone(need)
        if self.in_own_cell:
            self.behind_any = need

    def left_undone(self, need: str) -> None:
        """From now on, a statement that looks for a file in vain may be blocked by this."""
        if not self.behind_missing:
            sys.addaudithook(self._audit)
            for owner, name in LOOKUPS:
                setattr(owner, name, self._watched(getattr(owner, name)))
        self.behind_missing = need

    def _watched(self, lookup: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(lookup)
        def watched(path: Any, *arguments: Any, **keywords: Any) -> Any:
            self._looked_for(path)
            return lookup(path, *arguments, **keywords)

        return watched

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_TRUNC):
            self._looked_for(arguments[0])
        elif event in ("os.listdir", "os.scandir"):
            self._looked_for(arguments[0] or ".", lists=True)

    def _looked_for(self, path: Any, lists: bool = False) -> None:
        if self.looking or not isinstance(path, str | bytes | os.PathLike) or path == ":memory:":
            return
        self.looking = True
        try:
            whole = os.path.abspath(os.fsdecode(path))
            need = self.behind_missing if lists or not os.path.exists(whole) else self.behind_any
            if need and os.path.join(whole, "").startswith(self.folder) and not _is_importing():
                self._block(need, outside_cell=False)
        finally:
            self.looking = False

    def _block(self, need: str, outside_cell: bool = True) -> None:
        """Line 0 stands for the whole cell, as when another thread is running."""
        lines = [
            line for frame, line in traceback.walk_stack(sys._getframe()) if frame.f_code.co_filename == self.label
        ]
        if lines or outside_cell:
            self.blocked.setdefault(lines[-1] if lines else 0, need)


def _is_importing() -> bool:
    """Python looks for modules in the working folder, and libraries look for their settings."""
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in frames)
