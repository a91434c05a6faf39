"""Where the kernel does not confine a child: an audit hook that refuses what Landlock and seccomp would.

It stops accidents and ordinary Python. Native code, as through `ctypes`, raises no audit events and goes past it.
"""

import errno
import os
import socket
import sys
from collections.abc import Callable, Iterable
from os.path import exists, isdir, realpath
from pathlib import Path
from typing import Any, NoReturn

from autograder.sandbox.access import Access

WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
WINDOWS_PIPES = "\\\\.\\pipe\\pyc-"  # multiprocessing's own, which a thread pool uses
OWN_DRIVES = {Path(folder).drive for folder in (os.getcwd(), *sys.path)}
REFUSED_EVENTS = """
    os.fork os.forkpty os.exec os.spawn os.posix_spawn os.system os.startfile os.startfile/2 subprocess.Popen
    os.kill os.killpg os.link os.symlink os.chown os.chflags os.setxattr os.removexattr
    socket.bind socket.connect socket.sendto socket.sendmsg socket.sethostname
    socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo syslog.syslog
    _winapi.CreateProcess _winapi.OpenProcess _winapi.TerminateProcess _winapi.CreateJunction
    winreg.CreateKey winreg.DeleteKey winreg.DeleteValue winreg.SetValue winreg.LoadKey winreg.SaveKey
    winreg.ConnectRegistry
""".split()  # noqa: SIM905
# These raise no event, in some version of Python at least. multiprocessing starts processes with the first.
UNAUDITED = {"_posixsubprocess": ["fork_exec"], "os": ["mkfifo", "mknod"], "posix": ["mkfifo", "mknod"]}


def refuse(*_: object, **__: object) -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


class Guard:
    def __init__(self, access: Access) -> None:
        self.scratch = _key(access.scratch)
        self.readable = {*map(_key, access.readable), self.scratch}
        self.listable = set(map(_key, access.listable))
        self.rules: dict[str, Callable[..., None]] = {
            **dict.fromkeys(REFUSED_EVENTS, refuse),
            **dict.fromkeys(("os.remove", "os.rmdir", "os.chmod", "os.utime"), self._change),
            **dict.fromkeys(("os.listdir", "os.scandir"), self._list),
            "open": self._open,
            "os.truncate": self._truncate,
            "os.mkdir": self._make_folder,
            "os.rename": self._move,
            "sqlite3.connect": self._open_database,
            "socket.__new__": self._new_socket,
            "fcntl.fcntl": self._control,
            "resource.setrlimit": self._set_limit,
            "resource.prlimit": self._limit,
            "_winapi.CreateFile": self._create_file,
        }

    def install(self) -> None:
        """For good: Python has no way to take a hook off."""
        self.readable.add(f"/proc/{os.getpid()}")
        for module, names in UNAUDITED.items():
            for name in (name for name in names if hasattr(sys.modules.get(module), name)):
                setattr(sys.modules[module], name, refuse)
        if sys.platform == "win32":
            vars(sys.modules["_winapi"]).pop("CopyFile2", None)  # without it, `shutil` opens the two files
        find_rule = self.rules.get

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if rule := find_rule(event):
                rule(*arguments)

        sys.addaudithook(hook)

    def _open(self, path: Any, mode: str | None, flags: int) -> None:
        if isinstance(path, int) or os.fsdecode(path).lower() == os.devnull:
            return
        # Events leave out the open folder that a path may start from, so only the scratch folder's may be opened.
        if flags & WRITING or (mode is None and isdir(path)):
            self._allow(path, [self.scratch], makes=True)
        else:
            self._allow(path, self.readable)

    def _list(self, path: Any) -> None:
        path = "." if path is None else path
        if not isinstance(path, int) and _key(_whole(path)) not in self.listable:
            self._allow(path, self.readable)

    def _change(self, path: Any, *_: object) -> None:
        if not isinstance(path, int):
            self._allow(path, [self.scratch], makes=True)
            if _key(_whole(path)) == self.scratch:
                raise _denied(path)
        elif os.fstat(path).st_ino not in {each.stat().st_ino for each in Path(self.scratch).rglob("*")}:
            refuse()

    def _truncate(self, path: Any, _: object) -> None:
        if not isinstance(path, int):  # an open file can be cut only if it could be opened for writing
            self._change(path)

    def _make_folder(self, path: Any, *_: object) -> None:
        if not exists(path):
            self._change(path)

    def _move(self, source: Any, target: Any, *_: object) -> None:
        self._change(source)
        self._change(target)

    def _open_database(self, path: Any) -> None:
        name = os.fsdecode(path)
        if name.startswith("file:"):
            name = name.removeprefix("file:").partition("?")[0]
        if name not in ("", ":memory:"):
            self._change(name)

    def _create_file(self, path: str, *_: object) -> None:
        if not path.startswith(WINDOWS_PIPES):
            self._change(path)

    def _new_socket(self, _: object, family: int, *__: object) -> None:
        if family != getattr(socket, "AF_UNIX", None):  # as `socketpair` makes; it cannot connect to anything else
            refuse()

    def _control(self, _: object, command: int, *__: object) -> None:
        if command == sys.modules["fcntl"].F_SETOWN:  # a way to send signals
            refuse()

    def _set_limit(self, limit: int, _: object) -> None:
        if limit != sys.modules["resource"].RLIMIT_STACK:
            refuse()

    def _limit(self, _: object, __: object, new_limits: object) -> None:
        if new_limits is not None:
            refuse()

    def _allow(self, path: Any, folders: Iterable[str], makes: bool = False) -> None:
        """As with Landlock, a path that leads nowhere is left to the system's own error."""
        whole = _whole(path)
        if any(_key(each) in folders for each in (whole, *whole.parents)):
            return
        if exists(whole.parent if makes else whole):
            raise _denied(path)


def _whole(path: Any) -> Path:
    name = os.fsdecode(path)
    if sys.platform == "win32" and (drive := Path(name).drive).startswith("\\\\") and drive not in OWN_DRIVES:
        raise _denied(path)  # a device, or another computer, which even a look would reach
    return Path(realpath(name))


def _denied(path: Any) -> PermissionError:
    return PermissionError(errno.EACCES, os.strerror(errno.EACCES), os.fspath(path))


def _key(path: Path) -> str:
    return os.path.normcase(path)
