"""Tests the functions that a kernel holds now, in place of loading files.

For the length of a test, each of the student's functions runs a copy of its own code that has ticks in it. So it does
not matter when or how the function was defined, and outside tests it runs at full speed.
"""

import ast
import contextlib
import functools
import gc
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from autograder.kit.analysis.names import codes_in
from autograder.kit.execute.loader import INSTRUCTORS_PACKAGES, IPYTHON_STUB, Loader, Missing, Surroundings
from autograder.kit.execute.pauses import finish
from autograder.kit.execute.program import ParsedCell, Program
from autograder.kit.execute.restrictions import Restrictions
from autograder.kit.notebook.folder import Folder
from autograder.kit.notebook.snapshot import Snapshot
from autograder.kit.records.messages import Problem
from autograder.kit.records.source import LIVE_NOTEBOOK

JUPYTERS = ("IPython", "ipykernel", "pyodide_kernel")


def _stub() -> None:
    raise NotImplementedError()


class LiveCode:
    """The student's functions in a kernel, added to the program of their saved files."""

    def __init__(self, shell: Any, folder: Folder, program: Program, statements: list[ast.stmt]) -> None:
        """`statements` are those of the cells that have been run."""
        self.shell, self.program, self.helper = shell, program, folder.helper
        self.restrictions = Restrictions(program, self.helper, statements)
        self.home = Path(folder.helper.__file__ or "").resolve().parent
        functions = [each for each in gc.get_objects() if type(each) is FunctionType]
        spaces = {id(function.__globals__): function.__globals__ for function in functions}
        self.namespaces = [shell.user_ns, *filter(self._is_own_module, spaces.values())]
        own = set(map(id, self.namespaces))
        self.originals = {function: function.__code__ for function in functions if id(function.__globals__) in own}
        self.snapshot = Snapshot([*self.originals], self.namespaces)
        self.changed_files: set[str] = set()  # since the kernel imported them
        self.ticked = dict(self._ticked())

    @functools.cached_property
    def scripts(self) -> set[str]:
        return self.program.scripts()

    def restore(self) -> None:
        self.snapshot.restore()
        for function, code in self.originals.items():
            function.__code__ = code

    def _is_own_module(self, space: dict[str, Any]) -> bool:
        file, package = space.get("__file__"), str(space.get("__name__")).partition(".")[0]
        if not isinstance(file, str) or package in INSTRUCTORS_PACKAGES or "__source__" in space:
            return False
        if "site-packages" in file or not file.endswith(".py") or file == self.helper.__file__:
            return False
        may_be_at_home = self.home.name.lower() in file.lower() or not os.path.isabs(file)  # as a Path is slow to make
        return may_be_at_home and space is not self.shell.user_ns and Path(file).absolute().is_relative_to(self.home)

    def _ticked(self) -> Iterator[tuple[FunctionType, CodeType]]:
        for filename in {code.co_filename for code in self.originals.values()}:
            waiting = {f: code for f, code in self.originals.items() if code.co_filename == filename}
            for file, number, python, exact in self._sources(filename):
                with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
                    plain = () if exact else set(codes_in(compile(python, filename, "exec", dont_inherit=True)))
                    copies = self._compile(ParsedCell(file, number, ast.parse(python), python, given=False))
                    for function, code in [*waiting.items()]:
                        if (exact or code in plain) and (copy := copies.get((code.co_qualname, code.co_firstlineno))):
                            del waiting[function]
                            yield function, code if code.co_name == "<lambda>" else copy
            if waiting and filename.endswith(".py") and self.home in Path(filename).absolute().parents:
                self.changed_files.add(Path(filename).name)

    def _sources(self, filename: str) -> Iterator[tuple[str, int, str, bool]]:
        """Where such code may have come from: a file, a cell's number, the text, and whether that is sure."""
        history = self.shell.history_manager.input_hist_raw
        linecache.checkcache(filename)
        python = "".join(linecache.getlines(filename))
        if not python:  # a cell magic such as %%time keeps no source
            cells = ((number, text) for number, text in reversed([*enumerate(history)]) if text.startswith("%%"))
            yield from ((LIVE_NOTEBOOK, number, text.partition("\n")[2], False) for number, text in cells)
        elif not (label := self.shell.compile.format_code_name(filename)):
            yield Path(filename).name, 0, python, False
        elif (number := int(re.sub(r"\D", "", label[1]))) < len(history) and "%run" not in history[number]:
            yield LIVE_NOTEBOOK, number, python, True
        else:
            places = (place for place, text in self.program.texts.items() if text.strip() == python.strip())
            yield *next(places, (f"the code run by cell [{number}]", len(self.program.texts))), python, True

    def _compile(self, cell: ParsedCell) -> dict[tuple[str, int], CodeType]:
        label = f"<live {len(self.program.cells)}>"
        self.program.cells[label], self.program.texts[cell.file, cell.number] = cell, cell.python
        codes = (code for statement in self.program.compile(label, cell) for code in codes_in(statement.code))
        return {(code.co_qualname, code.co_firstlineno): code for code in codes}


class LiveLoader(Loader):
    """Takes the open notebook's functions from the kernel. Other notebooks are loaded as they are saved."""

    def __init__(self, live: LiveCode, notebook: str, around: Surroundings) -> None:
        super().__init__(around)
        self.live, self.held, self.notebook = live, live.shell.user_ns, notebook
        self.restrictions = live.restrictions
        live.snapshot.restore()
        for function, code in live.ticked.items():
            function.__code__ = code
        # For names that were imported before the patch, as by `from time import sleep`.
        replaced = {id(getattr(owner, name)): value for owner, name, value in around.attributes}
        for space in live.namespaces:
            for name, value in [*space.items()]:
                if id(value) in replaced:
                    live.snapshot.set(space, name, replaced[id(value)])
                elif callable(value) and name[0] != "_" and (new := self._patched(name, value)) is not value:
                    live.snapshot.set(space, name, new)
            for name in self.own_builtins.keys() - space.keys() - self.program.unwritten:
                live.snapshot.set(space, name, self.own_builtins[name])
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(0)

    def _patched(self, name: str, value: Any) -> Any:
        if str(getattr(value, "__module__", "")).startswith(JUPYTERS):
            return self.own_builtins.get(name, getattr(IPYTHON_STUB, name))
        patches = self.around.patches
        return patches.apply(name if name in patches.names else getattr(value, "__name__", name), value)

    def function(self, name: str, item: str) -> Any:
        found = self.held.get(name)
        if hasattr(found, "follows") or (found is None and self.program.plan.items[item].notebook != self.notebook):
            return super().function(name, item)
        if not callable(found) or _is_stub(found):
            raise Missing(Problem("missing", self._why_not_held(name, item)))
        self._refuse_borrowed(name, LIVE_NOTEBOOK)
        return found

    def variable(self, name: str, item: str) -> Any:
        return self.live.snapshot.keep(self.held[name])

    def play(self, item: str, main_only: bool) -> None:
        main, file = self.held.get("main"), self.program.items.get(item)
        if (main is None or _is_stub(main)) and file in self.live.scripts:
            super().play(item, main_only)  # a kernel keeps nothing of a script that it has run, so the saved one plays
        else:
            finish(self.function("main", item)())

    def _why_not_held(self, name: str, item: str) -> str:
        file = self.program.items.get(item, "")
        if name in self.program.defined_in(file):
            return f"{name} is saved in {file}, but has not been run here."
        return f"{name} is not written yet, or its cell has not been run."


def _is_stub(function: Any) -> bool:
    code = getattr(function, "__code__", None)
    return (
        code is not None
        and code.co_names == _stub.__code__.co_names
        and len(code.co_code) <= len(_stub.__code__.co_code)
    )
