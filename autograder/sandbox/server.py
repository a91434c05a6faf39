"""The small, warm process that student code is forked from. It never imports a test or a solution.

It forks one process a student, which compiles their work and runs none of it; that one forks the children that do.
"""

import contextlib
import dataclasses
import gc
import importlib
import json
import marshal
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

# A helper file imports this, and the kit cannot be read once this process is confined.
import autograder.helper  # noqa: F401
from autograder.sandbox.child import SERVICES, CompiledWork, HelperFault
from autograder.sandbox.confinement import Confinement
from autograder.sandbox.preload import import_all
from autograder.sandbox.protections import Protections
from autograder.sandbox.scratch import empty
from autograder.sandbox.wire import PRELOAD, Settings, frame, read_frame, receive


def serve_spawned() -> None:
    """Where there is no fork: one fresh Python a child, on its standard streams."""
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)

    def write(data: bytes) -> None:
        writer.write(data)
        writer.flush()

    settings = Settings(*marshal.loads(read_frame(reader.read)))
    confinement = Confinement(settings)
    if settings.bait:
        return write(_report(confinement.prove(settings.bait)))
    work = CompiledWork(read_frame(reader.read, 2**32))
    _collect_seldom()
    work.serve(reader.read, write, confinement.enter)


def serve_forked(descriptor: int) -> None:
    control = socket.socket(fileno=descriptor)
    settings = Settings(*marshal.loads(receive(control)))
    memory = open("/proc/self/statm") if sys.platform == "linux" else None  # noqa: SIM115
    preloaded_mb = 0
    for module in SERVICES.values():
        importlib.import_module(module)
    confinement = Confinement(settings)
    if settings.user:
        _become(*settings.user)
    protections = _proved(confinement, settings.bait)
    if protections.complete and sys.platform == "linux":  # Seatbelt denies less than the guard does
        confinement.guard = None
    control.sendall(_report(protections, confinement.filters_calls))
    _collect_seldom()

    def preload() -> None:
        nonlocal preloaded_mb
        import_all(marshal.loads(receive(control)))
        empty(Path.cwd())  # matplotlib, for one, leaves a cache
        if memory:
            preloaded_mb = int(os.pread(memory.fileno(), 100, 0).split()[0]) * os.sysconf("SC_PAGE_SIZE") // 2**20
        gc.freeze()
        control.sendall(frame(b""))

    def student(connection: socket.socket) -> None:
        confinement.die_with_parent()
        try:
            work = CompiledWork(receive(connection, 2**32), preloaded_mb)
        except HelperFault as fault:
            return connection.sendall(frame(str(fault).encode(errors="replace")))
        gc.freeze()
        connection.sendall(frame(b""))

        def child(connection: socket.socket) -> None:
            reader = os.fdopen(connection.fileno(), "rb", closefd=False)
            work.serve(reader.read, connection.sendall, confinement.enter, confinement.filters_calls)

        _fork_on_request(connection, child)

    _fork_on_request(control, student, preload)


def _collect_seldom() -> None:
    gc.set_threshold(20_000)  # checks make many short-lived containers, and few cycles
    gc.freeze()  # or a collection would go through all that is loaded, and in a forked child copy every page


def _proved(confinement: Confinement, bait: str) -> Protections:
    """A child that dies has proved nothing."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            if (pid := os.fork()) == 0:
                _run_and_exit(lambda: theirs.sendall(_report(confinement.prove(bait))))
        os.waitpid(pid, 0)
        try:
            return Protections(*json.loads(receive(ours))[0])
        except EOFError:
            return Protections()


def _report(protections: Protections, filters_calls: bool = False) -> bytes:
    return frame(json.dumps([dataclasses.astuple(protections), filters_calls]).encode())


def _become(uid: int, gid: int) -> None:
    os.setgroups([])
    os.setgid(gid)
    os.setuid(uid)


def _fork_on_request(
    control: socket.socket, serve: Callable[[socket.socket], None], preload: Callable[[], object] = bool
) -> None:
    """A request that carries a socket forks a child to serve it, and gets its id. One with an id ends that child."""
    children: set[int] = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, 4, 1)
            if not request:
                return
            if request == PRELOAD:
                preload()
                continue
            if descriptors:
                with socket.socket(fileno=descriptors[0]) as connection:
                    if (answer := os.fork()) == 0:
                        control.close()
                        _run_and_exit(os.setsid, lambda: serve(connection))
                children.add(answer)
            else:
                children.remove(pid := int.from_bytes(request, "big"))
                answer = _end(pid)
            control.sendall(answer.to_bytes(4, "big", signed=True))
    finally:
        for pid in children:
            _end(pid)


def _run_and_exit(*steps: Callable[[], object]) -> NoReturn:
    status = 1
    try:
        for step in steps:
            step()
        status = 0
    except MemoryError:
        status = 12
    finally:
        os._exit(status)


def _end(pid: int) -> int:
    """Kills a child with all that it started, and empties the scratch folder."""
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(OSError):
            kill(pid, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    empty(Path.cwd())
    return status
