"""Lets one notebook import another's function, always in its latest saved version."""

import builtins
import importlib.abc
import importlib.util
import linecache
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from autograder.helper.console import Screen, console_patches, patched
from autograder.helper.guard import Guard
from autograder.helper.loader import Loader, unwritten
from autograder.helper.program import Program
from autograder.helper.workspace import Workspace


class PartImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.saved: list[tuple[str, int]] = []
        self.loader: Loader | None = None

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        ours = any(part.notebook == name and part.kind == "function" for part in self.workspace.plan.parts.values())
        return importlib.util.spec_from_loader(name, self) if ours else None

    def exec_module(self, module: ModuleType) -> None:
        plan = self.workspace.plan
        names = [name for name, part in plan.functions.items() if plan.parts[part].notebook == module.__name__]
        vars(module).update({name: self._follower(name) for name in names}, __all__=names)

        def other(name: str) -> Any:  # a helper function or a constant of the student's own
            if name.startswith("__") or name not in (found := self._latest(plan.functions[names[0]])):
                raise AttributeError(f"{module.__name__} has no {name}. Is that notebook saved?")
            return self._follower(name, plan.functions[names[0]]) if callable(found[name]) else found[name]

        vars(module)["__getattr__"] = other

    def _follower(self, name: str, part: str = "") -> Any:
        def follower(*arguments: Any, **keywords: Any) -> Any:
            latest = self._latest(part or self.workspace.plan.functions[name])
            return latest.get(name, unwritten(name))(*arguments, **keywords)

        follower.__name__ = follower.__qualname__ = name
        return follower

    def _latest(self, part: str) -> dict[str, Any]:
        folder = self.workspace.folder
        saved = sorted((path.name, path.stat().st_mtime_ns) for path in folder.glob("*.*py*"))
        if saved != self.saved or self.loader is None:
            self.saved, self.loader = saved, self._load(self.workspace.program())
        file = self.loader.program.parts.get(part)
        return vars(self.loader.modules[file]) if file else {}

    def _load(self, program: Program) -> Loader:
        guard, screen = Guard(program), Screen(0)
        loader = Loader(guard, screen, self.workspace.helper, lambda name, function: function, {})
        loader.builtins["input"] = refuse = lambda *_: guard.stop("input")
        with patched(console_patches(screen, refuse)):
            for part in program.plan.functions.values():
                if part in program.parts:
                    loader.load(program.parts[part])
        # From here on the student is playing, not being tested.
        loader.builtins.update(input=lambda prompt="": builtins.input(prompt), __tick__=int)
        for label, cell in program.cells.items():
            linecache.cache[label] = (len(cell.python), None, cell.python.splitlines(keepends=True), label)
        return loader
