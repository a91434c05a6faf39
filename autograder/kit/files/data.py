"""Which of a student's other files their code may open."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from autograder.kit.files import names

MOST_FILES, MOST_MB = 500, 10  # each check gets a fresh copy of them all


class OtherFile(NamedTuple):
    size: int
    read: Callable[[], bytes]  # raises Unreadable


def is_named(path: str, text: str) -> bool:
    """Does the text hold the file's name, its ending as in "*.txt", or its stem or a folder as a step of a path?"""
    *folders, name = path.split("/")
    stem, ending = posixpath.splitext(name)
    words = "|".join(re.escape(word) for word in (name, ending) if word)
    steps = "|".join(map(re.escape, (*folders, stem)))
    return bool(re.search(rf"""(?<!\w)(?:{words})(?!\w)|["'/\\](?:{steps})["'/\\]""", text))


def named_files(files: Mapping[str, OtherFile], place: Callable[[str], str], text: str) -> tuple[list[str], list[str]]:
    """The paths of the data files that the text names: those within the limits, and those past them."""
    data = [path for path in files if names.kind(path) != "code" and is_named(place(path), text)]
    return within_limits(files, data, text)


def within_limits(files: Mapping[str, OtherFile], data: list[str], text: str) -> tuple[list[str], list[str]]:
    kept, left, room = list[str](), [], MOST_MB * 2**20
    for path in sorted(data, key=lambda path: (posixpath.basename(path) not in text, files[path].size, path)):
        if files[path].size <= room and len(kept) < MOST_FILES:
            kept.append(path)
            room -= files[path].size
        else:
            left.append(path)
    return sorted(kept), left
