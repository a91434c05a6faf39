"""Lets one notebook import another's function, always in its latest saved version."""

import builtins
import importlib.abc
import importlib.util
import linecache
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from autograder.kit.execute.console import Screen, console_patches, patched
from autograder.kit.execute.facts import facts_for_tests
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.loader import Loader, Surroundings
from autograder.kit.execute.patches import Patches
from autograder.kit.notebook.folder import Folder
from autograder.kit.notebook.memory import MemoryLimiter
from autograder.kit.records.messages import Request


class ItemImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, folder: Folder) -> None:
        self.folder, self.plan = folder, folder.plan
        self.testing: Loader | None = None  # while a test runs, its copy of the saved files is the one to call
        self.playing: Loader | None = None
        self.save_times: dict[str, int] = {}

    def refresh(self) -> None:
        """The game's own notebook is saved all the time, and the others may be slow to load."""
        program = self.playing and self.playing.program
        games = program.files_of("game") - program.files_of("function") if program else set()
        now = self.folder.save_times()
        if {name for name, _ in now.items() ^ self.save_times.items()} - games:
            self.playing = None
        self.save_times = now

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        ours = any(item.notebook == name and item.kind == "function" for item in self.plan.items.values())
        return importlib.util.spec_from_loader(name, self) if ours else None

    def exec_module(self, module: ModuleType) -> None:
        items = self.plan.functions
        names = [name for name, item in items.items() if self.plan.items[item].notebook == module.__name__]
        vars(module).update({name: self._follower(name, items[name]) for name in names}, __all__=names)

        def other(name: str) -> Any:  # a helper function or a constant of the student's own
            if name.startswith("__") or name not in (found := self._latest(items[names[0]])):
                raise AttributeError(f"{module.__name__} has no {name}. Is that notebook saved?")
            is_function = callable(found[name]) and not isinstance(found[name], type)
            return self._follower(name, items[names[0]]) if is_function else found[name]

        vars(module)["__getattr__"] = other

    def _follower(self, name: str, item: str) -> Any:
        def follower(*arguments: Any, **keywords: Any) -> Any:
            return (self._latest(item).get(name) or self._loader().unwritten(name))(*arguments, **keywords)

        follower.__name__ = follower.__qualname__ = name
        follower.follows = item  # type: ignore[attr-defined]
        return follower

    def _latest(self, item: str) -> dict[str, Any]:
        loader = self._loader()
        return vars(loader.load(file)) if (file := loader.program.items.get(item)) else {}

    def _loader(self) -> Loader:
        if self.testing:
            return self.testing
        self.playing = self.playing or self._load(MemoryLimiter(self.folder.read(facts_for_tests).program))
        return self.playing

    def _load(self, limiter: LoopLimiter) -> Loader:
        def refuse(*_: object) -> str:
            limiter.stop("input")

        program, screen, nothing = limiter.program, Screen(0), Patches(Request("call"), lambda question: None, limiter)
        loader = Loader(Surroundings(limiter, screen, self.folder.helper, refuse, nothing, []))
        with patched(console_patches(screen, refuse, limiter.commands) + loader.around.attributes):
            for file in sorted(program.files_of("function")):
                loader.load(file)
        # From here on the student is playing, not being tested.
        loader.builtins.update(input=lambda prompt="": builtins.input(prompt), __skip_pauses__=False)
        loader.builtins.update(__tick__=int, __handled__=int)
        for label, cell in program.cells.items():
            linecache.cache[label] = (len(cell.python), None, cell.python.splitlines(keepends=True), label)
        return loader
