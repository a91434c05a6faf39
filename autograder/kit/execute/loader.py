"""Runs a compiled program's files as modules, forgiving what beginners leave lying around in them."""

import builtins
import contextlib
import functools
import importlib
import random
import re
import sys
import time
import traceback
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

from autograder.kit.analysis.magics import shell_commands
from autograder.kit.analysis.missing_requirements import Unavailable, missing_requirement, refused_command
from autograder.kit.analysis.spelling import is_near_miss
from autograder.kit.analysis.syntax_errors import function_above
from autograder.kit.execute import replays
from autograder.kit.execute.console import Attribute, Screen, leave
from autograder.kit.execute.display import IPythonStub
from autograder.kit.execute.errors import problem_of
from autograder.kit.execute.limiter import LoopLimiter, Stop
from autograder.kit.execute.patches import Patches
from autograder.kit.execute.pauses import asyncio_patches, finish
from autograder.kit.execute.program import Program, Statement
from autograder.kit.execute.restrictions import restrictions_on
from autograder.kit.execute.scripts import preparation
from autograder.kit.records.messages import Problem

INSTRUCTORS_PACKAGES = ("solutions", "assignments", "autograder")
MODULE_PREFIX = "student_"
STUBBED = ("IPython", "import_ipynb", "nbimporter", "nest_asyncio")
IPYTHON_STUB = IPythonStub("IPython")
REPLAYS: "weakref.WeakKeyDictionary[Program, dict[object, replays.Replay | None]]" = weakref.WeakKeyDictionary()


class Surroundings(NamedTuple):
    """What loaded code runs with."""

    limiter: LoopLimiter
    screen: Screen
    helper: ModuleType
    input: Callable[..., str]
    patches: Patches
    attributes: list[Attribute]  # of library modules, to be patched while it runs


class Missing(Exception):
    """The student's code does not have a function that a test needs."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def forget_loads() -> None:
    """Drops all that earlier loads have left in this process."""
    REPLAYS.clear()
    for name in [name for name in sys.modules if name.startswith(MODULE_PREFIX)]:
        del sys.modules[name]


class Loader:
    """One fresh copy of the student's modules."""

    def __init__(self, around: Surroundings) -> None:
        self.around, self.limiter, self.program = around, around.limiter, around.limiter.program
        self.statements = self.program.statements  # those that loading a file runs
        self.modules: dict[str, ModuleType] = {}  # by file
        self.packages: dict[str, ModuleType] = {}  # what can be imported, but has no file
        self.skipped: list[Problem] = []  # why each skipped statement was
        self.failed_stars: dict[str, Problem] = {}  # by file, why its `import *` failed
        self.replays = REPLAYS.setdefault(self.program, {})
        self.restrictions = restrictions_on(self.program, around.helper)
        self.numpy_seeded = False
        if "importlib" in self.program.imports:
            around.attributes.extend(self._importlib_patches())
        if "asyncio" in self.program.imports:
            around.attributes.extend(asyncio_patches())
        absent = (*self.program.unwritten, *around.patches.feed)  # a given function is there even if its cell is lost
        self.own_builtins = {
            **{name: around.patches.apply(name, self.unwritten(name)) for name in absent},
            "__tick__": self.limiter.tick,
            "__ticking__": self.limiter.ticking,
            "__handled__": self.limiter.handled,
            "__patch__": functools.partial(functools.partial, around.patches.apply),
            "__prints__": around.patches.prints,
            "__needs__": functools.partial(self.limiter.stop, "unavailable"),
            "__skip_pauses__": True,
            "input": around.input,
            "exit": leave,
            "quit": leave,
            "display": IPYTHON_STUB.display,
            "get_ipython": IPYTHON_STUB,
        }
        self.builtins = {**vars(builtins), **self.own_builtins, "__import__": self._import}

    def function(self, name: str, item: str) -> Any:
        """The item's own function. Raises Missing."""
        file = self.program.items.get(item)
        found = vars(self.load(file)).get(name) if file else None
        if not callable(found) or hasattr(found, "unwritten"):
            raise Missing(self.why_missing(name, item))
        self._refuse_borrowed(name, file or "")
        return found

    def variable(self, name: str, item: str) -> Any:
        """Whatever else the item's file holds under that name. Raises KeyError."""
        if (file := self.program.items.get(item)) is None:
            raise KeyError(name)
        return vars(self.load(file))[name]

    def script(self, item: str, wanted: Iterable[str] = ()) -> dict[str, Any]:
        """Runs a script's cell, after what it needs, and gives its variables. Raises Missing."""
        statements, unreadable = self.program.script(item), {place[:2] for place, _ in self.program.syntax_errors}
        if not statements or self.program.script_cells[item] in unreadable:
            raise Missing(self._why_no_script(item))
        file, cell = self.program.script_cells[item]
        real_main = sys.modules["__main__"]
        try:
            module = self._new_module(file, "__main__")
            with self.loading():
                for statement in preparation(self.program.statements[file], cell, wanted):
                    self._try_statement(statement, module)
            random.seed(0)
            self._run_script(statements, module)
        finally:
            sys.modules["__main__"] = real_main
        return vars(module)

    def _run_script(self, statements: Sequence[Statement], module: ModuleType) -> None:
        try:
            for statement in statements:
                self.limiter.resume()
                finish(eval(statement.code, vars(module)))
                if self.limiter.problem:  # a `finally` can swallow a Stop
                    raise Stop
        except SystemExit as leaving:
            if isinstance(leaving.code, str):
                self.around.screen.write(f"{leaving.code}\n")

    def _why_no_script(self, item: str) -> Problem:
        for place, message in self.program.syntax_errors:
            if place[:2] == self.program.script_cells.get(item):
                return self.program.problem("unparsed", f"Python cannot read the code. {message}", place)
        return Problem("missing", f"{item} is not written yet.")

    def play(self, item: str, main_only: bool) -> None:
        """Runs the game's file as a script, and then main() if that did not play."""
        if (file := self.program.items.get(item)) is None:
            raise Missing(self.why_missing("main", item))
        self._refuse_borrowed("main", file)
        real_main = sys.modules["__main__"]
        try:
            module = self.load(file) if main_only else self._run_as_main(file)
            if not self.limiter.prompted:
                if not callable(main := vars(module).get("main")):
                    raise Missing(self.why_missing("main", item))
                self.around.screen.take()
                self.limiter.resume()
                finish(main())
        finally:
            sys.modules["__main__"] = real_main

    def refuse_forbidden(self, item: str) -> None:
        if problem := self.restrictions.in_item(item):
            raise Missing(problem)

    def _refuse_borrowed(self, name: str, file: str) -> None:
        if problem := self.restrictions.in_result(file, name):
            raise Missing(problem)

    def load(self, file: str) -> ModuleType:
        if file not in self.modules:
            self._run_as_module(file, self._new_module(file, MODULE_PREFIX + self.program.files[file].module))
        return self.modules[file]

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        """Meanwhile, no question is answered."""
        self.limiter.loading += 1
        try:
            yield
        finally:
            self.limiter.loading -= 1

    def _run_as_module(self, file: str, module: ModuleType) -> None:
        with self.loading():
            for statement in self.statements[file]:
                self._try_statement(statement, module)
        self._complete(module, [item for item, name in self.program.items.items() if name == file])

    def _run_as_main(self, file: str) -> ModuleType:
        module = self._new_module(file, "__main__")
        played_in = None
        for statement in self.statements[file]:
            if played_in is not None and (statement.calls_main or statement.place.cell != played_in):
                break  # the game is over; the rest is another go, or a trial
            with self.loading() if self._asks_for_something_else(statement) else contextlib.nullcontext():
                self._try_statement(statement, module, must_work=lambda: self.limiter.prompted)
            if statement.calls_main and self.limiter.prompted:
                played_in = statement.place.cell
        return module

    def _asks_for_something_else(self, statement: Statement) -> bool:
        """A lesson or another item's script may have questions, and those are not the game's."""
        if self.program.in_a_script(statement.place):
            return True
        is_lesson = statement.given and statement.acts and not statement.calls_main
        return is_lesson and "main" in self.program.defined_in(statement.place.file)

    def _new_module(self, file: str, name: str) -> ModuleType:
        module = self.modules[file] = sys.modules[name] = ModuleType(name)  # dataclasses and pickle look it up there
        path = f"./{self.program.files[file].path}"  # with a folder, for `dirname(__file__) + "/rules.txt"`
        vars(module).update(__builtins__=self.builtins, __file__=path, __source__=file)
        for script in self.around.patches.scripts:
            vars(module).update(self.around.patches.variables_of(script))
        return module

    def _try_statement(self, statement: Statement, module: ModuleType, must_work: Callable[[], bool] = bool) -> None:
        """Runs one top-level statement, and skips it if it fails, prompts or never ends."""
        limiter, screen, muted = self.limiter, self.around.screen, self.around.screen.muted
        if limiter.caught and statement.whole in limiter.caught and self._is_trial(statement):
            return  # it ran out of time when an earlier check loaded it
        limiter.resume()
        screen.muted = statement.given or limiter.loading > 0  # lessons and trials
        try:
            if statement.acts:
                self._run(statement, module.__dict__)
            else:
                exec(statement.code, module.__dict__)
        except (Exception, SystemExit, Stop) as error:
            if must_work():
                raise
            self._skip(statement, problem := self.explain(error))
            if problem.kind == "unavailable":
                self._hold_places(statement, module, problem)
        finally:
            screen.muted = muted
        for script in self.around.patches.scripts:  # the reference's variables replace those that this cell sets
            if statement.place[:2] == self.program.script_cells.get(script):
                vars(module).update(self.around.patches.variables_of(script))

    def _run(self, statement: Statement, space: dict[str, Any]) -> None:
        key = id(statement), space["__name__"]
        if key not in self.replays and not self.limiter.prompted:
            self.replays[key] = self._run_and_record(statement, space)
        elif (replay := self.replays.get(key)) and not self.limiter.prompted and self._may_replay(replay):
            self.around.screen.write(replay.printed)
            replay.apply(space)
        elif unfinished := eval(statement.code, space):
            finish(unfinished)

    def _run_and_record(self, statement: Statement, space: dict[str, Any]) -> replays.Replay | None:
        screen = self.around.screen
        before, shown, started = dict(space), len(screen.pieces), time.process_time()
        finish(eval(statement.code, space))
        if time.process_time() - started < replays.SLOW_SECONDS or self.limiter.prompted:
            return None
        statements = self.program.statements[statement.place.file]
        nodes = [each.node for each in statements[: statements.index(statement) + 1]]
        replay = replays.record(nodes, before, space, "".join(screen.pieces[shown:]), self.program.plan.functions)
        return replay if replay and self._may_replay(replay) else None

    def _may_replay(self, replay: replays.Replay) -> bool:
        """What a patched function gives is up to the test, and may differ from game to game."""
        patched = {name.rpartition(".")[2] for name in self.around.patches.names}
        return bool(self.limiter.loading) or replay.reads.isdisjoint(patched)

    def _hold_places(self, statement: Statement, module: ModuleType, problem: Problem) -> None:
        stop = functools.partial(self.limiter.stop, "unavailable", problem.detail, problem.place)
        for name in statement.sets:
            if name == "*":
                self.failed_stars[statement.place.file] = problem
            vars(module).setdefault(name, Unavailable(stop))

    def _skip(self, statement: Statement, problem: Problem) -> None:
        limiter = self.limiter
        if problem.kind == "spin" and any(earlier.kind == "input" for earlier in self.skipped):
            problem = problem._replace(kind="slow")  # it may only be waiting for the answer that we withheld
        if problem.kind == "input":
            problem = self.program.problem("input", "", statement.place)
        stopped_trial = problem.kind in ("spin", "slow", "blocked") and self._is_trial(statement)
        if stopped_trial:
            limiter.caught[statement.whole] = "slow"
        if stopped_trial and any(loop.place == problem.place and loop.way_out for loop in self.program.loops):
            problem = problem._replace(kind="slow")  # a simulation may rightly take long, so only a test can blame it
        else:
            limiter.note(problem)
        self.skipped.append(problem)
        limiter.resume()

    def _is_trial(self, statement: Statement) -> bool:
        """Is it no part of the game that is being played?"""
        if self.limiter.loading:
            return True
        has_main = "main" in self.program.defined_in(statement.place.file)
        return has_main and not (statement.calls_main or self.limiter.prompted)

    def explain(self, error: BaseException) -> Problem:
        limiter = self.limiter
        if limiter.problem:
            return limiter.problem
        if isinstance(error, MemoryError):
            traceback.clear_frames(error.__traceback__)  # first, to have room to work in
        stack = limiter.own(traceback.walk_tb(error.__traceback__))
        places = [place for _, place in stack]
        if isinstance(error, MemoryError):
            kind, loop, turns = limiter.blame(stack)
            if kind == "spin" and turns > 1000:
                return self.program.problem("spin", "", loop)
        if isinstance(error, NameError) and places and places[-1].file in self.failed_stars:
            return self.failed_stars[places[-1].file]
        return problem_of(error, places, self.program, self._need_behind)

    def _need_behind(self, error: BaseException, line: str) -> str:
        program = self.program
        if isinstance(error, FileNotFoundError):
            written = (text for text in program.texts.values() if text.strip() not in program.plan.given)
            for command in [*self.limiter.commands, *(each for text in written for each in shell_commands(text))]:
                if len(command.split()) > 1:  # a word alone, such as `clear`, makes no file
                    return refused_command(command)
        items = (name for item in program.plan.items.values() for name in (item.name, item.notebook))
        return missing_requirement(error, line, [*items, *(file.module for file in program.files.values())])

    def why_missing(self, name: str, item: str) -> Problem:
        file = self.program.items.get(item)
        if file is None:
            return Problem("missing", f"No file defines {name}.")
        errors = [error for error in self.program.syntax_errors if error[0].file == file]
        heading = re.compile(rf"\b(?:def|class) {name}")
        in_its_cell = [error for error in errors if heading.search(self.program.texts[error[0][:2]])]
        in_its_cell.sort(key=lambda error: function_above(self.program.texts[error[0][:2]], error[0].line) != name)
        for place, message in in_its_cell or (errors if name == "main" else []):
            return self.program.problem("unparsed", f"Python cannot read the code. {message}", place)
        # An untouched stub is left out of the program. To call it shows only that it is not written.
        is_stub = any(heading.search(text) for (holder, _), text in self.program.texts.items() if holder == file)
        for problem in self.skipped:
            if is_stub and problem.detail.startswith(f"NameError: name '{name}'"):
                continue
            if problem.place and problem.place.file == file and (name == "main" or heading.search(problem.line)):
                return problem
        for other in self.program.defined_in(file).values():
            if other.name != name and other.name not in self.program.plan.functions and is_near_miss(other.name, name):
                detail = f"There is no {name}, but there is {other.name}. The name must be spelt as in the notebook."
                return self.program.problem("misnamed", detail, other.place)
        return Problem("missing", f"{name} is not written yet in {file}{'' if is_stub else ', or has another name'}.")

    def unwritten(self, name: str) -> Callable[..., NoReturn]:
        """Takes a missing function's place, so that importing it works and calling it says what is wrong."""

        def function(*_: object, **__: object) -> NoReturn:
            problem = self.why_missing(name, self.program.plan.functions.get(name, ""))
            where = f"{name} does not load, because of {problem.place}. " if problem.place else ""
            raise NotImplementedError(where + problem.detail)

        function.unwritten = True  # type: ignore[attr-defined]
        return function

    def _complete(self, module: ModuleType, items: list[str]) -> None:
        """Gives a module each function of its items, so that the reference can take a missing one's place."""
        for name, item in self.program.plan.functions.items():
            if item in items:
                vars(module)[name] = self.around.patches.apply(name, vars(module).get(name) or self.unwritten(name))

    def _importlib_patches(self) -> list[Attribute]:
        """Python's own importer knows nothing of the modules that are loaded here."""
        real_import, real_reload = importlib.import_module, importlib.reload

        def import_module(name: str, package: str | None = None) -> ModuleType:
            scope = sys._getframe(1).f_globals
            if "__source__" in scope and not name.startswith("."):
                return self._import(name, scope, fromlist=["__name__"])
            return real_import(name, package)

        def reload(module: ModuleType) -> ModuleType:
            if file := next((file for file, loaded in self.modules.items() if loaded is module), None):
                self._run_as_module(file, module)
            elif module not in (self.around.helper, IPYTHON_STUB, *self.packages.values()):
                return real_reload(module)
            return module

        return [(importlib, "import_module", import_module), (importlib, "reload", reload)]

    def _import(
        self, name: str, scope: Any = None, _: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        first, importer = name.partition(".")[0], (scope or {}).get("__source__", "")
        if name == self.program.plan.helper:
            return self.around.helper
        if first in STUBBED:
            return IPYTHON_STUB
        if level and importer:
            folders = self.program.files[importer].path.split("/")[:-level]
            name = ".".join(filter(None, [*folders, name]))
        if not name or (self.program.resolve(name, importer) and (fromlist or first not in INSTRUCTORS_PACKAGES)):
            module = self._import_own(name, importer)
            for item in (item for item in fromlist or () if item not in vars(module)):
                if self.program.resolve(inner := f"{name}.{item}".lstrip("."), importer):
                    vars(module)[item] = self._import_own(inner, importer)
            return module if fromlist else self._import_own(first, importer)
        if first in INSTRUCTORS_PACKAGES or level:
            raise ModuleNotFoundError(f"No module named {name!r}")
        module = builtins.__import__(name, {}, {}, fromlist)
        if first == "numpy" and not self.numpy_seeded:
            self.numpy_seeded = True
            builtins.__import__("numpy.random").random.seed(0)
        return module

    def _import_own(self, name: str, importer: str) -> ModuleType:
        """As Python does it: the packages first, each of which then holds the next."""
        above, _, last = name.rpartition(".")
        package = self._import_own(above, importer) if above else None
        file, items = self.program.resolve(name, importer) or (None, [])
        if file:
            module = self.load(file)
        else:
            self._complete(module := self.packages.setdefault(name, ModuleType(name)), items)
        if package and package is not module:
            vars(package).setdefault(last, module)
        return module
