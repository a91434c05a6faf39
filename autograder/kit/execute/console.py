"""The screen and keyboard that student code sees."""

import contextlib
import inspect
import io
import os
import subprocess
import sys
import time
from _thread import get_ident
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

Attribute = tuple[Any, str, object]  # an owner, a name, and the value to give it
DEEPEST = 20_000  # calls; with no such bound, endless recursion would only run out of time or memory
SPARE_SCREEN = 32_000  # characters still kept between two prompts, once the output limit is spent
HOST_THREADS = frozenset(sys._current_frames()) - {get_ident()}  # running before we were imported, as Jupyter's are


class Screen(io.TextIOBase):
    """Collects printed text. Past the limit it drops the middle, as the start and the end carry the facts."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.room = limit
        self.pieces: list[str] = []
        self.size = 0
        self.muted = False

    def write(self, text: str) -> int:
        if self.muted:
            return len(text)
        self.pieces.append(str.__str__(text))
        self.size += len(text) + 1
        if self.size > 2 * self.room + SPARE_SCREEN:
            self.pieces = [self._trimmed()]
            self.size = len(self.pieces[0])
        return len(text)

    def reconfigure(self, **_: object) -> None:
        pass

    def take(self) -> str:
        text = self._trimmed()
        self.pieces, self.size, self.room = [], 0, max(self.room - len(text), SPARE_SCREEN)
        return text

    def _trimmed(self) -> str:
        text, half = "".join(self.pieces), self.room // 2
        return text if len(text) <= self.room else f"{text[:half]}\n...\n{text[-half:]}"


class Keyboard(io.TextIOBase):
    def __init__(self, ask: Callable[[], str]) -> None:
        self.ask = ask

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        return self.ask() + "\n"


def leave(code: object = None) -> NoReturn:
    raise SystemExit(code)


def limit_recursion(depth: int, set_limit: Callable[[int], None] = sys.setrecursionlimit) -> None:
    set_limit(min(depth, DEEPEST))


def do_nothing(*_: object, **__: object) -> None:
    pass


@contextlib.contextmanager
def patched(changes: list[Attribute]) -> Iterator[None]:
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in changes]
    others = HOST_THREADS - {get_ident()}
    try:
        for owner, name, value in changes:
            if others and inspect.isroutine(value):
                setattr(owner, name, _except_in(others, getattr(owner, name), value))
            else:
                setattr(owner, name, value)
        yield
    finally:
        for owner, name, value in originals:
            setattr(owner, name, value)


def _except_in(threads: frozenset[int], real: Callable[..., Any], patch: Callable[..., Any]) -> Callable[..., Any]:
    """Jupyter's own threads need the real function. One would spin without `sleep`, and starve the test."""
    return lambda *arguments, **keywords: (real if get_ident() in threads else patch)(*arguments, **keywords)


def console_patches(screen: Screen, ask: Callable[[], str], commands: list[str]) -> list[Attribute]:
    """Pauses and screen-clearing become instant and harmless. Shell commands are not run, but added to `commands`."""

    def skip(command: object = "", *_: object, **__: object) -> int:
        commands[:] = [*commands[-9:], " ".join(map(str, command)) if isinstance(command, list) else str(command)]
        return 0

    def run(args: Any, *rest: Any, real_run: Any = subprocess.run, **options: Any) -> Any:
        if options.get("capture_output") or options.get("stdout") == subprocess.PIPE:
            return real_run(args, *rest, **options)  # its output cannot be made up, so the sandbox must refuse it
        return subprocess.CompletedProcess(args, skip(args))

    return [
        (sys, "stdout", screen),
        (sys, "stderr", Screen(0)),
        (sys, "stdin", Keyboard(ask)),
        (sys, "argv", ["program"]),
        (sys, "setrecursionlimit", limit_recursion),
        (time, "sleep", do_nothing),
        (os, "_exit", sys.exit),
        (os, "system", skip),
        (os, "get_terminal_size", lambda *_: os.terminal_size((80, 24))),
        (subprocess, "call", skip),
        (subprocess, "check_call", skip),
        (subprocess, "run", run),
    ]
