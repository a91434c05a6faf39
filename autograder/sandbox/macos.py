"""macOS's own confinement, Seatbelt. It has not been tried on a Mac, so it starts from everything and denies little."""

import ctypes
import json
from collections.abc import Iterable
from pathlib import Path

from autograder.sandbox.access import Access


def profile(access: Access, home: Path) -> str:
    """Of the rules that match, the last counts. Names and sizes stay readable, as they do under Landlock."""
    rules = [
        "(version 1)",
        "(allow default)",
        "(deny network*)",
        "(deny process-fork process-exec)",
        "(deny signal)",
        "(allow signal (target self))",
        "(deny file-write*)",
        f'(allow file-write* {_paths("subpath", [access.scratch])} (literal "/dev/null"))',
        f"(deny file-read-data {_paths('subpath', {home.resolve(), *access.closed})})",
        f"(allow file-read-data {_paths('subpath', {access.scratch, *access.readable})} "
        f"{_paths('literal', access.listable)})",
    ]
    return "\n".join(rules)


def _paths(kind: str, paths: Iterable[Path]) -> str:
    return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in sorted(paths))


class Seatbelt:
    def __init__(self, access: Access, home: Path) -> None:
        self.profile = profile(access, home).encode()
        self.sandbox_init = ctypes.CDLL("/usr/lib/libSystem.dylib").sandbox_init
        self.sandbox_init.argtypes = [ctypes.c_char_p, ctypes.c_uint64, ctypes.POINTER(ctypes.c_char_p)]

    def load(self) -> None:
        if self.sandbox_init(self.profile, 0, ctypes.byref(error := ctypes.c_char_p())):
            raise OSError(f"Seatbelt refused the profile: {error.value!r}")
