"""Canvas's file names: `NAME[_LATE]_USERID_FILEID_FILE`. They hold no time, but file ids rise with time."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import combinations
from statistics import median
from typing import NamedTuple

from autograder.intake.archives import open_archive
from autograder.intake.nodes import Node, Unreadable
from autograder.selection import names

NAME = r"(?:(?!_\d+_)\S)+?"  # Canvas takes a lone number out of the middle of a name, but not off its ends
IDS = r"(?P<late>_(?i:late))?_(?!20\d\d_\d\d?_)(?P<id>\d+)_"  # "ada_2026_10_05.zip" is someone's date
FILE = r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
PLAIN = re.compile(rf"(?P<who>{NAME}){IDS}{FILE}")
NUMBERED_GROUP = re.compile(rf"(?P<who>{NAME}_\d+){IDS}{FILE}")
ANONYMOUS = re.compile(rf"(?P<late>(?i:late)_)?(?P<who>anon_[A-Za-z0-9]{{5}})_(?P<id>){FILE}")
# What Canvas or a browser adds to a name that has been used before.
REPEAT_MARKS = re.compile(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d+\))+(?=\.\w+$)")
NEAR = 10  # files with ids this close were uploaded together
MOST_FILES = 100  # of one student; more are taken as one attempt, since every pair is compared
LISTING_MB = 50


class File(NamedTuple):
    id: int
    late: bool
    node: Node


def readings(name: str) -> list[re.Match[str]]:
    """There are two for `team_1_48213_9917345_a.zip`, which could be user 1's file `9917345_a.zip`."""
    if found := ANONYMOUS.fullmatch(name):
        return [found]
    return [found for pattern in (PLAIN, NUMBERED_GROUP) if (found := pattern.fullmatch(name)) and _is_likely(found)]


def _is_likely(found: re.Match[str]) -> bool:
    """Digits in the name, then short ids, are more likely a date or a version number."""
    if not re.search(r"^\d|_\d", found["who"]):
        return True
    return len(found["file_id"] or "000") > 2 and (len(found["id"]) > 2 or bool(re.search(r"[^\W\d_]", found["who"])))


def file_id(found: re.Match[str]) -> int:
    return int(found.groupdict().get("file_id") or 0)


def best_readings(download: Sequence[list[re.Match[str]]]) -> list[re.Match[str]]:
    """Of two readings, the one whose file id is like the rest of the download's."""
    sure = [file_id(found[0]) for found in download if len(found) == 1 and file_id(found[0])]
    usual = median(sure) if sure else 0

    def choose(plain: re.Match[str], group: re.Match[str]) -> re.Match[str]:
        if not group["file_id"]:  # typed text
            return group
        if usual:
            return min(plain, group, key=lambda found: max(file_id(found) / usual, usual / (file_id(found) or 1)))
        return group if len(plain["id"]) < 4 and len(group["file_id"]) >= len(group["id"]) else plain

    return [choose(*found) if found[1:] else found[0] for found in download]


def attempts(files: list[File], unpacked: bool) -> list[list[File]]:
    """One student's files as attempts, oldest first. A download may have been unpacked over an earlier one."""
    files = sorted(files, key=lambda file: file.id)
    if not 1 < len(files) <= MOST_FILES:
        return [files]
    held = {file: _names_held(file.node) for file in files}
    keys = {file: set(map(_key, held[file])) for file in files}

    def split(run: list[File]) -> list[list[File]]:
        for first, second in combinations(range(len(run)), 2):
            old, new = run[first], run[second]
            damaged = names.kind(old.node.name) == names.kind(new.node.name) and not (held[old] and held[new])
            if old.late == new.late and not keys[old] & keys[new] and not damaged:
                continue
            gap, cut = max((run[n].id - run[n - 1].id, n) for n in range(first + 1, second + 1))
            before, after = (set[str]().union(*map(held.__getitem__, side)) for side in (run[:cut], run[cut:]))
            if old.late != new.late or before <= after or (unpacked and gap > NEAR):
                return split(run[:cut]) + split(run[cut:])
        return [run]

    return split(files)


def _key(name: str) -> str:
    """A later poker.ipynb may be a new version of poker.py. A later poker.pdf is not."""
    return names.key(name) + "." * (names.kind(name) in ("", "foreign"))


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
