"""Frames on a byte stream: marshal on the way in, JSON on the way out."""

import socket
from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple

LARGEST_FRAME = 64 * 2**20
PRELOAD = b"\xff" * 4  # asks the server to import the modules that the next frame names


class Settings(NamedTuple):
    """The first frame that the server gets, and each spawned child."""

    mode: str
    hidden: list[str]
    home: str  # the instructor's
    user: tuple[int, int] | None  # to run student code as
    bait: str  # a file to prove the confinement on, if that is still to do


class Work(NamedTuple):
    """The first frame that a student's process gets."""

    plan: dict[str, Any]
    helper: CodeType
    files: list[tuple[str, str, list[tuple[Any, ...]]]]  # SourceFiles, with only their code
    items: dict[str, str]
    data: list[tuple[str, bytes]]
    ticks: bool
    course_files: list[tuple[str, bytes]]  # the assignment's data files, which replace a student's copies


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(4, "big") + payload


def read_frame(read: Callable[[int], bytes], largest: int = LARGEST_FRAME) -> bytes:
    """`read` returns fewer bytes than asked only at the end of the stream."""
    header = read(4)
    size = int.from_bytes(header, "big")
    if len(header) < 4 or size > largest or len(payload := read(size)) < size:
        raise EOFError
    return payload


def receive(connection: socket.socket, largest: int = LARGEST_FRAME) -> bytes:
    return read_frame(lambda size: connection.recv(size, socket.MSG_WAITALL), largest)
