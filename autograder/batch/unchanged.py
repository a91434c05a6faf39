"""Tells, from file sizes and times alone, that a run would only repeat the last one."""

import contextlib
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from autograder.batch.output import STATE
from autograder.storage import write_atomically

WRITTEN = ("results.json", "grades.csv", "index.html", "feedback", f"{STATE}/cache")


def signature(paths: Iterable[Path], skip: Path | None = None) -> str:
    """Any write to a file moves its change time, even one that puts the modification time back."""
    digest = hashlib.sha256()
    for top in (path.resolve() for path in paths):
        found = [str(top)] if not top.is_dir() else []
        for folder, folders, files in os.walk(top):
            folders[:] = sorted(name for name in folders if skip is None or Path(folder, name) != skip)
            links = [name for name in folders if os.path.islink(os.path.join(folder, name))]
            found += [os.path.join(folder, name) for name in sorted(files + links)]
            digest.update(os.fsencode(folder) + (os.urandom(8) if links else b""))  # what a link leads to is unseen
        for path in found:
            with contextlib.suppress(OSError):
                facts = os.stat(path)
                digest.update(repr((path, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_ino)).encode())
    return digest.hexdigest()


class LastRun:
    def __init__(self, out: Path, settings: str, inputs: Iterable[Path]) -> None:
        """Made before the inputs are read, so that a change during the run is seen by the next."""
        self.out, self.path = out, out / STATE / "last-run"
        self.inputs = hashlib.sha256(f"{settings} {signature(inputs, out.resolve())}".encode()).hexdigest()

    def _now(self) -> bytes:
        return f"{self.inputs} {signature(self.out / name for name in WRITTEN)}".encode()

    def was_the_same(self) -> bool:
        return self.path.exists() and self.path.read_bytes() == self._now()

    def record(self) -> None:
        write_atomically(self.path, self._now())
