"""Sorts one student's files from Canvas into uploads, as a download may have been unpacked over an earlier one."""

import re
from contextlib import ExitStack
from itertools import combinations
from typing import NamedTuple

from autograder.intake.archives import open_archive
from autograder.intake.nodes import Node, Unreadable
from autograder.kit.files import names
from autograder.lms.records import Entry

# What Canvas or a browser adds to a name that has been used before.
REPEAT_MARKS = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))+(?=\.\w+$)")
NEAR = 10  # files with ids this close were uploaded together
MOST_FILES = 100  # of one student; more are taken as one upload, since every pair is compared
LISTING_MB = 50


class File(NamedTuple):
    entry: Entry
    node: Node


def uploads(files: list[File], unpacked: bool) -> list[list[File]]:
    """Oldest first."""
    files = sorted(files, key=lambda file: file.entry.file_id)
    if not 1 < len(files) <= MOST_FILES:
        return [files]
    held = {file: _names_held(file.node) for file in files}
    keys = {file: set(map(_key, held[file])) for file in files}

    def split(run: list[File]) -> list[list[File]]:
        for first, second in combinations(range(len(run)), 2):
            old, new = run[first], run[second]
            damaged = names.kind(old.node.name) == names.kind(new.node.name) and not (held[old] and held[new])
            if old.entry.late == new.entry.late and not keys[old] & keys[new] and not damaged:
                continue
            gap, cut = max((run[n].entry.file_id - run[n - 1].entry.file_id, n) for n in range(first + 1, second + 1))
            before, after = (set[str]().union(*map(held.__getitem__, side)) for side in (run[:cut], run[cut:]))
            if old.entry.late != new.entry.late or before <= after or (unpacked and gap > NEAR):
                return split(run[:cut]) + split(run[cut:])
        return [run]

    return split(files)


def _key(name: str) -> str:
    """A later poker.ipynb may be a new version of poker.py. A later poker.pdf is not."""
    return f"{names.key(name)}." if names.kind(name) in ("", "foreign") else names.key(name)


def _name(node: Node) -> str:
    return REPEAT_MARKS.sub("", node.name.casefold())


def _names_held(node: Node) -> set[str]:
    """The name of a file, or those of the code and text in an archive. Empty if the archive is damaged."""

    def within(folder: Node, depth: int) -> set[str]:
        found = {_name(each) for each in folder.contents() if names.kind(each.name)}
        return found.union(*(within(each, depth - 1) for each in folder.contents() if each.is_folder and depth))

    if names.kind(node.name) != "archive":
        return {_name(node)}
    try:
        with ExitStack() as stack:
            return within(open_archive(node, LISTING_MB, stack).root, 8) or {_name(node)}
    except Unreadable:
        return set()
