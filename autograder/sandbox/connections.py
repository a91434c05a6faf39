"""The trusted end of the connection to a child, whether forked or spawned."""

import contextlib
import json
import marshal
import signal
import socket
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.runtime.messages import Answerer, Garbled, Problem, Question, Reply, Request
from autograder.sandbox.wire import frame, read_frame
from autograder.storage import from_plain

MOST_QUESTIONS = 200_000


class FromChild(NamedTuple):
    """Checked on arrival, since student code can forge one."""

    question: Question | None
    replies: list[Reply]


@dataclass
class Patience:
    """How long to wait for a student's children, by the wall clock. A backstop, as they time themselves in CPU."""

    seconds: float


class Forker:
    """A sandbox process that forks when asked."""

    def __init__(self, control: socket.socket) -> None:
        self.control = control

    def fork(self) -> tuple[socket.socket, int]:
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self.control, [bytes(4)], [theirs.fileno()])
        return ours, self._number()

    def end(self, pid: int) -> int:
        self.control.sendall(pid.to_bytes(4, "big"))
        return self._number()

    def _number(self) -> int:
        if len(data := self.control.recv(4)) < 4:
            raise ConnectionError("the sandbox's own process has gone")
        return int.from_bytes(data, "big", signed=True)


class Connection:
    """Calling it is a Transport. Once the child is gone, every request gets the reason."""

    def __init__(self, patience: Patience) -> None:
        self.patience = patience
        self.timed_out = False
        self.gone = ""
        self.new_check = True  # the next request loads the student's code afresh

    def exchange(self, payload: bytes) -> bytes:
        raise NotImplementedError

    def close(self) -> int:
        raise NotImplementedError

    def __call__(self, requests: Sequence[Request], answerer: Answerer) -> list[Reply]:
        outgoing: Any = (self.new_check, [tuple(request) for request in requests])
        self.new_check = False
        for _ in range(0 if self.gone else MOST_QUESTIONS):
            try:
                payload = self.exchange(marshal.dumps(outgoing))
            except (EOFError, OSError):
                self.gone = self._cause(self.close(), requests[0].seconds)
                break
            try:
                question, replies = from_plain(FromChild, json.loads(payload.decode()))
            except (ValueError, RecursionError):
                raise Garbled from None
            if question is None:
                return replies
            outgoing = answerer(question)
        self.gone = self.gone or "It called the other functions without end."
        return [Reply(problem=Problem("died", self.gone))]

    def _time_out(self) -> None:
        self.timed_out = True
        self.patience.seconds = min(self.patience.seconds, 5)  # this student's other checks would wait as long

    def _cause(self, status: int, seconds: float) -> str:
        if self.timed_out:
            return "It gave no answer, and had to be stopped from outside."
        if status in [-getattr(signal, name, 0) for name in ("SIGPROF", "SIGXCPU") if hasattr(signal, name)]:
            return f"It was too slow: one step was still running after {seconds:g} seconds."
        return "It ran out of memory." if status == 12 else "It ended Python itself before it gave an answer."


class ForkedConnection(Connection):
    def __init__(self, forker: Forker, patience: Patience) -> None:
        super().__init__(patience)
        self.forker = forker
        self.socket, self.pid = forker.fork()
        self.socket.settimeout(patience.seconds)
        self.reader = self.socket.makefile("rb")
        self.status: int | None = None

    def exchange(self, payload: bytes) -> bytes:
        try:
            self.socket.sendall(frame(payload))
            return read_frame(self.reader.read)
        except TimeoutError:
            self._time_out()
            raise

    def close(self) -> int:
        if self.status is None:
            self.status = self.forker.end(self.pid)
            self.reader.close()
            self.socket.close()
        return self.status


class SpawnedConnection(Connection):
    def __init__(self, process: "subprocess.Popen[bytes]", work: bytes, patience: Patience) -> None:
        super().__init__(patience)
        self.process, self.unsent = process, frame(work)

    def exchange(self, payload: bytes) -> bytes:
        assert self.process.stdin and self.process.stdout
        backstop = threading.Timer(self.patience.seconds, self._time_out)
        backstop.start()
        try:
            self.process.stdin.write(self.unsent + frame(payload))
            self.process.stdin.flush()
            self.unsent = b""
            return read_frame(self.process.stdout.read)
        finally:
            backstop.cancel()

    def _time_out(self) -> None:
        super()._time_out()
        self.process.kill()

    def close(self) -> int:
        with contextlib.suppress(OSError), self.process:
            self.process.kill()
        return self.process.wait()
