"""Temporary folders that a later run removes, if the run that made them was killed."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock


@contextlib.contextmanager
def temporary_folder(parent: Path | None = None) -> Iterator[Path]:
    """A lock beside it says that it is in use. The system frees that lock however its process ends."""
    parent = parent or Path(tempfile.gettempdir())
    for left in parent.glob("highcard-*.lock"):
        with contextlib.suppress(OSError):  # in use, or another user's
            if left.with_suffix("").exists() and not left.is_symlink():
                with FileLock(left, timeout=0):
                    _remove(left.with_suffix(""))
    folder = parent / f"highcard-{os.urandom(8).hex()}"
    with FileLock(folder.with_suffix(".lock"), thread_local=False):
        try:
            folder.mkdir(0o700)
            yield folder
        finally:
            _remove(folder)


def _remove(folder: Path) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    with contextlib.suppress(OSError):  # Windows keeps an open file
        folder.with_suffix(".lock").unlink()
