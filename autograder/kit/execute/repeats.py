"""Proves that a `while` loop will never end: all that it can see is as it was at the start of an earlier turn.

That holds only for a loop that works on plain data with Python's built-ins and the student's own functions. One that
can reach anything else, such as a module, a file, an object or an iterator, gets no proof and keeps its whole time.
"""

import ast
import builtins
import dis
import inspect
import sys
from collections.abc import Container, Iterable
from types import FrameType, FunctionType
from typing import Any

from autograder.kit.analysis.names import codes_in
from autograder.kit.analysis.tallies import Tallies
from autograder.kit.execute.console import HOST_THREADS, Screen

MOST_VALUES = 3000
ADDED_NAMES = {"__tick__", "__ticking__", "__handled__", "__prints__"}  # by Program
# What these give depends on their arguments alone.
PURE = {
    *(abs, all, any, bool, chr, dict, divmod, enumerate, filter, float, format, int, isinstance, len, list, map, max),
    *(min, ord, pow, print, range, repr, reversed, round, set, sorted, str, sum, tuple, type, zip),
    *(kind for kind in vars(builtins).values() if isinstance(kind, type) and issubclass(kind, BaseException)),
}
PURE_IDS = {*map(id, PURE)}
ENDS_THE_STEP = ("input", "exit", "quit")  # ours do, so a loop whose step goes on has not called them
# These bind names that the syntax does not show as such, or let other code run between two turns.
UNFOLLOWED = (
    *(ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Match),
    *(ast.Yield, ast.YieldFrom, ast.Await, ast.AsyncFor, ast.AsyncWith),
)
CALL = "<call>"  # a key among a frame's variables, which no name can clash with
SHOW_LOCALS = {"locals", "vars", "dir"}  # and these would show it
IMPORT = dis.opmap["IMPORT_NAME"]


class Opaque(Exception):
    """The loop can reach something whose state we cannot see."""


class State:
    """A flat copy of some values and all that they lead to. Two are equal only if they also share objects alike."""

    def __init__(self, own_files: Container[str]) -> None:
        self.own_files = own_files
        self.parts: list[object] = []
        self.numbers: dict[int, int] = {}  # of each list, dict and function, by its id
        self.functions_names: set[str] = set()  # that the functions in it use
        self.has_functions = False

    def add(self, variables: dict[str, Any]) -> None:
        waiting = [*variables.values()]
        self.parts.append((*variables,))
        while waiting:
            kind = type(value := waiting.pop())
            if value is None or kind is int or kind is str or kind is bool or id(value) in PURE_IDS:
                self.parts.append((kind, value))
            elif kind is float or kind is range:
                self.parts.append((kind, repr(value)))
            elif id(value) in self.numbers:
                self.parts.append(self.numbers[id(value)])
            else:
                self.numbers[id(value)] = len(self.numbers)
                waiting += self._inside(value)
            if len(self.parts) + len(waiting) > MOST_VALUES:
                raise Opaque

    def _inside(self, value: Any) -> Iterable[Any]:
        kind = type(value)
        if kind is FunctionType and value.__code__.co_filename in self.own_files:
            return self._reached_by(value)
        if not (kind is list or kind is tuple or kind is dict) or len(value) > MOST_VALUES:
            raise Opaque
        self.parts.append((kind, len(value)))
        return [*value, *value.values()] if kind is dict else value

    def _reached_by(self, function: FunctionType) -> list[Any]:
        codes = [*codes_in(function.__code__)]
        if any(IMPORT in code.co_code[::2] for code in codes):
            raise Opaque
        names = sorted({name for code in codes for name in code.co_names})
        variables = _variables(names, function.__globals__, function.__builtins__)
        try:
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        except ValueError:  # one is not set
            raise Opaque from None
        self.has_functions = True
        self.functions_names.update(names, function.__code__.co_freevars)
        self.parts.append((function, *variables))
        return [*variables.values(), *enclosed, function.__defaults__, function.__kwdefaults__, vars(function)]


class Repeats:
    """Compares the turns of one run of one loop. It must be told of each at its start, and within one step."""

    def __init__(self, loop: ast.While, own_files: Container[str]) -> None:
        self.own_files = own_files
        nodes = [node for part in (loop.test, *loop.body) for node in ast.walk(part)]
        self.tallies = Tallies(nodes)
        self.names = sorted({node.id for node in self.tallies.names})
        attributes = (node.attr for node in nodes if isinstance(node, ast.Attribute))
        self.opaque = any(isinstance(node, UNFOLLOWED) for node in nodes) or any(map(_is_special, attributes))
        self.run: object = None
        self.seen: list[list[object]] = []

    def is_repeat(self, frame: FrameType, run: object) -> bool:
        """`run` differs whenever the loop may have ended and begun again in this frame."""
        if self.opaque or not SHOW_LOCALS.isdisjoint(frame.f_code.co_names):
            return False
        if type(sys.stdout) is not Screen or len(sys._current_frames().keys() - HOST_THREADS) > 1:
            return False
        call, local = _locals_of(frame)
        if (call, run) != self.run:
            self.run, self.seen = (call, run), []
        try:
            state = self._state(_variables(self.names, local, frame.f_globals, frame.f_builtins))
        except Opaque:
            return False
        self.seen.append([*state, [name in local for name in self.names]])
        return self.seen[-1] in self.seen[:-1]

    def _state(self, values: dict[str, Any]) -> list[object]:
        added_to, state = {each.name for each in self.tallies.additions}, State(self.own_files)
        state.add({name: value for name, value in values.items() if name not in added_to})
        calls_others = state.has_functions
        tallies = self.tallies.among(values, calls_others)
        state.add({name: value for name, value in values.items() if name in added_to - tallies})
        is_shared = any(name in state.functions_names or id(values[name]) in state.numbers for name in tallies)
        if is_shared or state.has_functions != calls_others:
            raise Opaque
        return [*state.parts, {name: type(values[name]) for name in tallies}]


def _locals_of(frame: FrameType) -> tuple[object, dict[str, Any]]:
    """Something that stands for this very call, and its variables.

    A function's frame is not kept, nor the copy of its variables that Python before 3.13 leaves in it. Either would
    keep a file open that the student has let go of.
    """
    if not frame.f_code.co_flags & inspect.CO_OPTIMIZED:
        return frame, frame.f_locals
    held = frame.f_locals
    local = dict(held)
    if type(held) is dict:
        held.clear()
    call = held[CALL] = local.get(CALL, object())
    return call, local


def _variables(names: Iterable[str], *spaces: Any) -> dict[str, Any]:
    """Each name's value in the first space that has it, without what is ours."""
    found = {}
    for name in names:
        if _is_special(name) and name not in ADDED_NAMES:
            raise Opaque
        for space in spaces:
            if name in space:
                if name not in ADDED_NAMES and not (name in ENDS_THE_STEP and _is_ours(space[name])):
                    found[name] = space[name]
                break
    return found


def _is_special(name: str) -> bool:
    return name.startswith("__")


def _is_ours(value: object) -> bool:
    return type(value) is FunctionType and value.__globals__.get("__package__") == __package__
