"""What a run's first child tries, to see what holds. It aims only at a file made for this, and at its own processes."""

import os
import socket
import subprocess
import sys
from collections.abc import Callable

TRIAL_MB = 1024  # its memory limit


def files_are_closed(bait: str) -> bool:
    return _refused(lambda: open(bait, "rb").close()) and _refused(lambda: open(bait, "ab").close())


def calls_are_closed() -> bool:
    return _refused(_listen) and _refused(_reach_process) and _refused(_start_process)


def memory_is_limited() -> bool:
    """The system hands out zeros untouched, so this uses none."""
    try:
        bytes(2 * TRIAL_MB * 2**20)
    except MemoryError:
        return True
    return False


def _refused(act: Callable[[], object]) -> bool:
    try:
        act()
    except PermissionError:
        return True
    except OSError:  # which shows nothing
        pass
    return False


def _listen() -> None:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))


def _reach_process() -> None:
    if sys.platform == "win32":
        import _winapi

        _winapi.CloseHandle(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, os.getpid()))
    else:
        os.kill(os.getppid(), 0)  # which only asks for leave


def _start_process() -> None:
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-S", "-c", ""])
    elif pid := os.fork():
        os.waitpid(pid, 0)
    else:
        os._exit(0)
