"""ZIP and tar archives as trees of nodes. Nothing is written to disk, and no claimed size is trusted."""

import bz2
import copy
import gzip
import io
import lzma
import math
import re
import stat
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any, NamedTuple, cast

from autograder.intake.nodes import MB, Node, Unreadable
from autograder.kit.files.text import printable

MAX_ENTRIES = 200_000
SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"PK\x07\x08": "zip",
    b"\x1f\x8b": "tar.gz",
    b"BZh": "tar.bz2",
    b"\xfd7zXZ": "tar.xz",
    b"Rar!": "rar",
    b"7z\xbc\xaf": "7z",
}
DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "tar": lambda stream: stream,
    "tar.gz": gzip.open,
    "tar.bz2": bz2.open,
    "tar.xz": lzma.open,
}
Member = tuple[list[str], Node]  # the folders that it lies in, and the file


class Archive(NamedTuple):
    format: str
    root: Node
    backslashes: bool
    size: int  # the bytes that were unpacked to list it
    entries: int


def archive_format(node: Node) -> str:
    """The format that a file's first bytes show, whatever it is called; "" if none."""
    head = node.head(262)
    if head[257:] == b"ustar":
        return "tar"
    return next((name for signature, name in SIGNATURES.items() if head.startswith(signature)), "")


def open_archive(node: Node, limit_mb: int, stack: ExitStack) -> Archive:
    """List an archive, which stays readable until `stack` closes. `limit_mb` bounds what is held in memory."""
    format = archive_format(node)
    if format in ("rar", "7z"):
        raise Unreadable(f"is a .{format} archive, which can't be opened; a ZIP is needed")
    if not node.size:
        raise Unreadable("is empty")
    stream = stack.enter_context(node.open())
    size = 0
    try:
        if format in DECOMPRESSORS:
            data = _unpacked(DECOMPRESSORS[format](stream), limit_mb)
            size, files = len(data), _tar_files(data)
        else:
            if isinstance(stream, zipfile.ZipExtFile):  # seeking in one means unpacking it again
                size, stream = node.size, io.BytesIO(node.read(limit_mb))
            files = _zip_files(stream, limit_mb)
    except Unreadable:
        raise
    except Exception as error:  # zipfile and tarfile raise many kinds on damaged input
        raise Unreadable("is damaged or cut short" if format else "is not a ZIP archive") from error
    members = [member for file in files if (member := _placed(file))]
    root = Node(node.name, lister=partial(_children, members, 0))
    return Archive(format or "zip", root, any("\\" in file.name for file in files), size, len(files))


class _ShortReads:
    """zipfile reads an archive's index in one piece, and makes an object of every entry in it."""

    def __init__(self, stream: IO[bytes], most: float) -> None:
        self.stream, self.most = stream, most
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int = -1) -> bytes:
        if size > self.most:
            raise Unreadable("holds too many files to be listed")
        return self.stream.read(size)


def _zip_files(stream: IO[bytes], limit_mb: int) -> list[Node]:
    reader = _ShortReads(stream, max(limit_mb / 16, 1) * MB)
    archive = zipfile.ZipFile(cast(IO[bytes], reader))
    reader.most = math.inf
    return [_zip_file(archive, info) for info in archive.infolist()]


def _zip_file(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Node:
    name = info.filename
    if not info.flag_bits & 0x800 and not name.isascii():
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so
            name = name.encode("cp437").decode("utf-8")
    year, month, day, hour, minute, second = info.date_time
    seconds = ((((year - 1970) * 365.25 + (month - 1) * 30.4 + day - 1) * 24 + hour) * 60 + minute) * 60 + second
    node = Node(name, info.file_size, seconds, partial(_open_member, archive, info))
    if stat.S_ISLNK(info.external_attr >> 16):
        return Node(name, link=printable(node.head(500).decode("utf-8", "replace")) or ".")
    return node


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise Unreadable("is locked with a password")
    if info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return archive.open(info)
    if info.compress_type not in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
        raise Unreadable(f"is packed with a method that can't be read (number {info.compress_type})")
    # zipfile unpacks these two without any bound, so take the packed bytes and unpack them as they are read.
    packed = copy.copy(info)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, info.compress_size
    del packed.CRC
    with archive.open(packed) as stream:
        data = stream.read(info.file_size + MB)
    if info.compress_type == zipfile.ZIP_BZIP2:
        return cast(IO[bytes], bz2.open(io.BytesIO(data)))
    size = b"\xff" * 8 if info.flag_bits & 2 else info.file_size.to_bytes(8, "little")
    return cast(IO[bytes], lzma.open(io.BytesIO(data[4:9] + size + data[9:]), format=lzma.FORMAT_ALONE))


def _unpacked(stream: IO[bytes], limit_mb: int) -> bytes:
    data = io.BytesIO()
    while chunk := stream.read(MB):
        data.write(chunk)
        if data.tell() > limit_mb * MB:
            raise Unreadable(f"unpacks to more than the limit of {limit_mb} MB")
    return data.getvalue()


def _tar_files(data: bytes) -> list[Node]:
    archive = tarfile.TarFile(fileobj=io.BytesIO(data), encoding="utf-8")
    files: list[Node] = []
    for info in archive:
        if len(files) == MAX_ENTRIES:
            raise Unreadable(f"holds more than {MAX_ENTRIES:,} files")
        if info.isreg():
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
            files.append(Node(info.name, max(info.size, 0), info.mtime, opener))
        else:
            files.append(Node(f"{info.name}/" if info.isdir() else info.name, link=printable(info.linkname)))
    return files


def _placed(file: Node) -> Member | None:
    """Split a file's path. A path that leads outside is kept whole from that point on, and marked."""
    path = file.name.replace("\\", "/")
    steps = [printable(step) for step in path.split("/") if step not in ("", ".")]
    if not steps:
        return None
    if re.match(r"/|[A-Za-z]:/", path):
        return [], Node(printable(path), escapes=True)
    if ".." in steps:
        inside = steps.index("..")
        return steps[:inside], Node("/".join(steps[inside:]), escapes=True)
    if path.endswith("/"):
        return steps, Node("")  # keeps an empty folder in the tree
    return steps[:-1], replace(file, name=steps[-1])


def _children(members: list[Member], depth: int) -> list[Node]:
    files, folders = [], defaultdict(list)
    for steps, file in members:
        if len(steps) > depth:
            folders[steps[depth]].append((steps, file))
        elif file.name:
            files.append(file)
    return files + [Node(name, lister=partial(_children, inner, depth + 1)) for name, inner in folders.items()]
