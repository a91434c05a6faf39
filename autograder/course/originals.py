"""The files that a course was given, as they were then. Each course keeps them, so that an upgrade can tell its edits.

So a release needs to know nothing of the ones before it. Only 0.1 and 0.2 left no such record: see `RELEASES`.
"""

import re
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from autograder import __version__
from autograder.errors import UsageError
from autograder.storage import write_atomically, zipped

BUILT_IN = Path(__file__).resolve().parents[2]
RECORD = ".originals.zip"
UNFINISHED = ".upgrading"  # is there while a course has some new files and some old ones
RELEASES = BUILT_IN / "solutions" / ".releases"  # they hold solutions, so they lie where student code cannot read


class Originals(NamedTuple):
    version: str
    files: dict[str, bytes]  # by path in the course


def read_originals(path: Path) -> Originals:
    try:
        with zipfile.ZipFile(path) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
            return Originals(archive.comment.decode("ascii", "replace"), files)
    except (zipfile.BadZipFile, zlib.error):
        raise UsageError(f"{path} is damaged. Put it back from a backup, or delete it, and try again.") from None


def save_originals(course: Path, originals: Originals) -> None:
    write_atomically(course / RECORD, zipped(originals.files, originals.version))


def version_number(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def is_behind(course: Path) -> bool:
    """Was it last made or upgraded by an earlier version?"""
    try:
        with zipfile.ZipFile(course / RECORD) as archive:
            return version_number(archive.comment.decode("ascii", "replace")) < version_number(__version__)
    except (OSError, zipfile.BadZipFile):
        return True
