"""The folder that student code works in: emptying it, and changing a file's mode or times for a confined child."""

import contextlib
import errno
import json
import os
import shutil
import signal
import stat
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.kit.records.messages import Question


def empty(folder: Path) -> None:
    for entry in os.scandir(folder):
        with contextlib.suppress(OSError, RecursionError):
            try:
                _remove(entry)
            except PermissionError:  # the code has made something read-only
                _unlock(entry.path)
                _remove(entry)


def _remove(entry: "os.DirEntry[str]") -> None:
    if entry.is_dir(follow_symlinks=False):
        shutil.rmtree(entry)
    else:
        os.unlink(entry)


def _unlock(path: str) -> None:
    if not os.path.islink(path):
        os.chmod(path, stat.S_IRWXU)
        if os.path.isdir(path):
            for name in os.listdir(path):
                _unlock(os.path.join(path, name))


def ask_for_attributes(ask: Callable[[Question], int]) -> None:
    """In a child under seccomp. Landlock has no say over `chmod` and `utime`, so the worker does them on request."""
    assert sys.platform != "win32"

    def request(path: Any, dir_fd: int | None, change: dict[str, object]) -> None:
        if isinstance(path, int):
            whole = os.readlink(f"/proc/self/fd/{path}")
        else:
            folder = os.getcwd() if dir_fd is None else os.readlink(f"/proc/self/fd/{dir_fd}")
            whole = os.path.join(folder, os.fsdecode(path))
        # A time limit that struck in between would leave the answer unread.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM, signal.SIGPROF])
        try:
            code = ask(Question("attributes", whole, arguments=json.dumps(change)))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        if code:
            raise OSError(code, os.strerror(code), path)

    def chmod(path: Any, mode: int, *, dir_fd: int | None = None, follow_symlinks: bool = True) -> None:
        request(path, dir_fd, {"mode": mode})

    def utime(
        path: Any, times: Any = None, *, ns: Any = None, dir_fd: int | None = None, follow_symlinks: bool = True
    ) -> None:
        request(path, dir_fd, {"ns": ns or (times and [int(each * 10**9) for each in times])})

    vars(os).update(chmod=chmod, fchmod=chmod, utime=utime)


def set_attributes(scratch: Path, question: Question) -> int:
    """In the worker. Returns an error number, or 0. Under seccomp no link can be made, so the path stays as checked."""
    try:
        path, change = Path(os.path.realpath(question.name, strict=True)), json.loads(question.arguments)
        if scratch.resolve() not in path.parents:
            return errno.EPERM
        if "mode" in change:
            os.chmod(path, change["mode"] & 0o777)
        elif change["ns"]:
            os.utime(path, ns=(change["ns"][0], change["ns"][1]))
        else:
            os.utime(path)
    except OSError as error:
        return error.errno or errno.EINVAL
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):  # student code chose the request
        return errno.EINVAL
    return 0
