"""Copies of what an output folder cannot make again. Each is laid out like the folder itself."""

import filecmp
import os
import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from itertools import count
from pathlib import Path

from autograder.gradebook.folder import ADJUSTMENTS, BACKUPS, MARKS, RESULTS, ROSTER, STORE, sheets_named

LAST = f"{BACKUPS}/last"


def back_up(out: Path, occasion: str) -> Path:
    """A copy that stays, under the first free number."""
    folders = (out / BACKUPS / f"before-{occasion}-{number}" for number in count(1))
    folder = next(each for each in folders if not each.exists())
    _copy(out, [*_decisions(out), *(out / name for name in (STORE, RESULTS, "grades.csv", "term.csv"))], folder)
    return folder


def keep_last_store(out: Path) -> None:
    _copy(out, [out / STORE], out / LAST)


def keep_last_decisions(out: Path) -> None:
    """For after a run that could read them all."""
    for name in (ADJUSTMENTS, ROSTER):
        current = {path.name for path in sheets_named(out, name)}
        for old in sheets_named(out / LAST, name):
            if current and old.name not in current:  # it was saved in another form since
                old.unlink()
    if not any((out / MARKS).glob("*")):  # it was emptied on purpose
        shutil.rmtree(out / LAST / MARKS, ignore_errors=True)
    _copy(out, _decisions(out), out / LAST)


def offer(out: Path, name: str | Path) -> str:
    """A sentence that says how to get the file back, if there is a copy."""
    copy = out / LAST / name
    return f"The last good copy is {copy}: copy it to {out / name}." if copy.exists() else ""


def _decisions(out: Path) -> list[Path]:
    return [*sheets_named(out, ADJUSTMENTS), *sheets_named(out, ROSTER), *(out / MARKS).rglob("*")]


def _copy(out: Path, paths: Iterable[Path], folder: Path) -> None:
    for path in filter(Path.is_file, paths):
        target = folder / path.relative_to(out)
        if target.exists() and filecmp.cmp(path, target):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = target.with_name(f".{target.name}.part")
        if target == out / LAST / STORE:
            _copy_database(path, unfinished)
        else:
            shutil.copy2(path, unfinished)
        os.replace(unfinished, target)


def _copy_database(path: Path, target: Path) -> None:
    """The marking page may write to it meanwhile. With the same time, an unchanged one is not copied again."""
    before = path.stat()
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(path, timeout=30)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
    os.utime(target, ns=(before.st_atime_ns, before.st_mtime_ns))
