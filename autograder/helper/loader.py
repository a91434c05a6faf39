"""Runs a compiled program's files as modules, forgiving what beginners leave lying around in them."""

import builtins
import functools
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, NoReturn

from autograder.helper.console import Screen
from autograder.helper.guard import Guard, Problem, Stop
from autograder.helper.program import Program, Statement
from autograder.helper.source import Place

Swap = Callable[[str, Any], Any]  # a function's name and the student's version -> the version to use
INSTRUCTORS_PACKAGES = ("solutions", "assignments", "autograder")


class Harmless(ModuleType):
    """Stands in for IPython and its like: every attribute and call is accepted, and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["clear_output", "display", "HTML", "Markdown"]
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: object, **__: object) -> "Harmless":
        return self

    def __str__(self) -> str:
        return ""


def leave(code: object = None) -> NoReturn:
    raise SystemExit(code)


def unwritten(name: str) -> Callable[..., NoReturn]:
    def function(*_: object, **__: object) -> NoReturn:
        raise NotImplementedError(f"{name} is not written yet, or its code does not load")

    function.unwritten = True  # type: ignore[attr-defined]
    return function


class Loader:
    """One fresh copy of the student's modules."""

    def __init__(
        self, guard: Guard, screen: Screen, helper: ModuleType, swap: Swap, extras: Mapping[str, object]
    ) -> None:
        self.guard, self.screen, self.helper, self.swap = guard, screen, helper, swap
        self.program: Program = guard.program
        self.modules: dict[str, ModuleType] = {}
        self.skipped: list[Problem] = []  # why each skipped statement was
        self.numpy_seeded = False
        self.harmless = Harmless("IPython")
        self.builtins = {
            **vars(builtins),
            **{name: swap(name, unwritten(name)) for name in self.program.unwritten},
            "__import__": self._import,
            "__tick__": guard.tick,
            "__swap__": functools.partial(functools.partial, swap),
            "exit": leave,
            "quit": leave,
            "display": self.harmless,
            "get_ipython": self.harmless,
            **extras,
        }

    def function(self, name: str, part: str) -> Any:
        """The part's own function, or None."""
        file = self.program.parts.get(part)
        found = vars(self.load(file)).get(name) if file else None
        return found if callable(found) and not hasattr(found, "unwritten") else None

    def load(self, file: str) -> ModuleType:
        if file not in self.modules:
            module = self.new_module(file, f"student_{self.program.files[file].module}")
            sys.modules[module.__name__] = module  # dataclasses look their module up
            self.guard.loading += 1
            try:
                for statement in self.program.statements[file]:
                    self.try_statement(statement, module)
            finally:
                self.guard.loading -= 1
            self._complete(module, [part for part, name in self.program.parts.items() if name == file])
        return self.modules[file]

    def new_module(self, file: str, name: str) -> ModuleType:
        module = self.modules[file] = ModuleType(name)
        vars(module).update(__builtins__=self.builtins, __file__=file)
        return module

    def try_statement(self, statement: Statement, module: ModuleType, must_work: Callable[[], bool] = bool) -> None:
        """Runs one top-level statement, and skips it if it fails, prompts or never ends."""
        guard, screen, muted = self.guard, self.screen, self.screen.muted
        if guard.caught and guard.loading and statement.whole in guard.caught:
            return  # it ran out of time when an earlier check loaded it
        guard.resume()
        screen.muted = statement.given or guard.loading > 0  # lessons and trials
        try:
            exec(statement.code, module.__dict__)
        except (Exception, SystemExit, Stop) as error:
            if must_work():
                raise
            self._skip(statement, self.explain(error))
        finally:
            screen.muted = muted

    def _skip(self, statement: Statement, problem: Problem) -> None:
        guard = self.guard
        if problem.kind == "spin" and any(earlier.kind == "input" for earlier in self.skipped):
            problem = problem._replace(kind="slow")  # it may only be waiting for the answer that we withheld
        own = any(loop.place == problem.place == statement.place and loop.way_out for loop in self.program.loops)
        if problem.kind == "spin" and own and guard.loading:
            problem = problem._replace(kind="slow")  # a trial, such as a simulation, may rightly take long
        if problem.kind == "input":
            problem = guard.describe("input", "", statement.place)
        self.skipped.append(problem)
        guard.note(problem)
        if guard.loading and problem.kind in ("spin", "slow", "blocked"):
            guard.caught[statement.whole] = "slow"
        guard.resume()

    def explain(self, error: BaseException) -> Problem:
        guard = self.guard
        if guard.problem:
            return guard.problem
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)
        stack = guard.own(traceback.walk_tb(error.__traceback__))
        place: Place | None = stack[-1][1] if stack else None
        if isinstance(error, MemoryError):
            kind, loop, turns = guard.blame(stack)
            return (
                guard.describe("spin", "", loop)
                if kind == "spin" and turns > 1000
                else guard.describe("memory", "", place)
            )
        if isinstance(error, RecursionError) and stack:
            places = [place for _, place in stack]
            return guard.describe("recursion", "", max(dict.fromkeys(places), key=places.count))
        message = traceback.format_exception_only(error)[-1].strip().removeprefix("student_")[:400]
        return guard.describe("raised", message, place)._replace(errors=tuple(c.__name__ for c in type(error).__mro__))

    def _complete(self, module: ModuleType, parts: list[str]) -> None:
        """Gives a module each function of its parts, so that a missing one can be stood in for."""
        for name, part in self.program.plan.functions.items():
            if part in parts:
                vars(module)[name] = self.swap(name, vars(module).get(name) or unwritten(name))

    def _find(self, name: str, importer: str) -> ModuleType | None:
        file, parts = self.program.resolve(name, importer)
        if file:
            return self.load(file)
        if parts:
            self._complete(module := ModuleType(name), parts)
            return module
        return None

    def _import(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        first, last = name.partition(".")[0], name.rpartition(".")[2]
        if name == f"highcard_{self.program.plan.name}":
            return self.helper
        if first in ("IPython", "import_ipynb", "nbimporter"):
            return self.harmless
        importer = (scope or {}).get("__file__", "")
        # `from Homework7.parts import ...` means the student's own file, wherever they kept it.
        foreign = first in sys.stdlib_module_names or first in ("numpy", "numba")
        if (first == last or (fromlist and not foreign)) and (module := self._find(last, importer)):
            return module
        if level and not name:
            package = ModuleType("package")
            vars(package).update({item: found for item in fromlist if (found := self._find(item, importer))})
            return package
        if first in INSTRUCTORS_PACKAGES or level:
            raise ModuleNotFoundError(f"No module named {name!r}")
        module = builtins.__import__(name, {}, {}, fromlist)
        if first == "numpy" and not self.numpy_seeded:
            self.numpy_seeded = True
            builtins.__import__("numpy.random").random.seed(0)
        return module
