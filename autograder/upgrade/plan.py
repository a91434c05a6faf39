"""Works out what an upgrade would do to each file of a course. It writes nothing."""

import difflib
import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.course.data_files import UNRELEASED
from autograder.course.imports import PACKAGES
from autograder.upgrade.merge import Conflict, merge
from autograder.upgrade.pieces import Piece, is_readable, join, split, with_constants_of

Files = dict[str, bytes]  # by path in the course
SETTINGS = "rubric.toml"
MOST_LINES_SHOWN = 12


@dataclass
class Plan:
    replaced: Files = field(default_factory=dict)
    added: Files = field(default_factory=dict)
    merged: Files = field(default_factory=dict)  # new versions, with the instructor's edits in them
    deleted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # edited, and left as they are
    conflicts: list[str] = field(default_factory=list)  # each names its place, and may go on in more lines
    new_settings: dict[str, list[str]] = field(default_factory=dict)  # what the new version sets, by rubric
    held_back: list[str] = field(default_factory=list)  # new assignments, which the instructor may not want to publish

    @property
    def written(self) -> Files:
        return self.replaced | self.added | self.merged


def plan_upgrade(course: Path, originals: Files, new: Files) -> Plan:
    plan = Plan()
    left_alone = _removed_or_own(course, originals, new)
    for path in sorted(originals.keys() | new.keys()):
        if assignment_of(path) in left_alone:
            continue
        if (course / path).is_file():
            _plan_file(plan, path, originals.get(path), (course / path).read_bytes(), new.get(path))
            if path.endswith(SETTINGS) and path in originals and path in new:
                plan.new_settings[path] = _new_settings(originals[path], new[path])
        elif path not in originals:  # else the instructor deleted it
            plan.added[path] = new[path]
    plan.held_back = sorted(set(map(assignment_of, plan.added)) - set(map(assignment_of, originals)) - {""})
    return plan


def assignment_of(path: str) -> str:
    """Empty for a file that belongs to the whole course."""
    steps = PurePosixPath(path).parts
    return steps[1] if len(steps) > 2 and steps[0] in PACKAGES else ""


def unedited_files(course: Path, originals: Files) -> list[str]:
    there = (path for path in originals if (course / path).is_file())
    return [path for path in there if _is_same(path, originals[path], (course / path).read_bytes())]


def _removed_or_own(course: Path, originals: Files, new: Files) -> set[str]:
    """The built-in assignments that the instructor took out, and those whose name one of their own has."""
    given = set(map(assignment_of, originals)) - {""}
    return {name for name in given if not _has_work_of(course, name, originals)} | own_names(course, originals, new)


def own_names(course: Path, originals: Files, new: Files) -> set[str]:
    """The new built-in assignments whose name the course already uses."""

    def is_own(path: Path) -> bool:  # an upgrade that was stopped may have added some of ours
        name = path.relative_to(course).as_posix()
        return path.is_file() and path.name != UNRELEASED and path.read_bytes() != new.get(name)

    names = set(map(assignment_of, new)) - set(map(assignment_of, originals)) - {""}
    places = [(name, course / package / name) for name in names for package in (*PACKAGES, "source")]
    return {name for name, folder in places if any(map(is_own, folder.rglob("*")))}


def _has_work_of(course: Path, name: str, originals: Files) -> bool:
    """Is one of its notebooks there, or its helper file? Else the folder now holds something else."""
    paths = (path for path in originals if path.startswith(f"assignments/{name}/"))
    return any((course / path).is_file() for path in paths if path.endswith((".ipynb", f"highcard_{name}.py")))


def _is_same(path: str, given: bytes, saved: bytes) -> bool:
    if given == saved:
        return True
    pieces = split(path, saved)
    return with_constants_of(pieces, split(path, given)) == pieces


def _plan_file(plan: Plan, path: str, original: bytes | None, saved: bytes, new: bytes | None) -> None:
    if new is not None and _is_same(path, new, saved):
        return
    if original is not None and _is_same(path, original, saved):
        if new is None:
            plan.deleted.append(path)
        else:
            plan.replaced[path] = _with_saved_constants(path, new, saved)
    elif path.endswith(SETTINGS):  # a setting that they left alone is their choice too
        plan.kept.append(path)
    elif original is not None and new is not None and is_readable(path, saved):
        _plan_merge(plan, path, original, saved, new)
    else:
        plan.kept.append(path)
        if original != new:
            plan.conflicts.append(f"{path}: {_why_kept(original, new)}")


def _new_settings(original: bytes, new: bytes) -> list[str]:
    old_lines, new_lines = (list(_setting_lines(tomllib.loads(data.decode()))) for data in (original, new))
    return [line for line in new_lines if line not in old_lines]


def _setting_lines(table: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _setting_lines(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key} = {json.dumps(value, default=str)}"


def _why_kept(original: bytes | None, new: bytes | None) -> str:
    if new is None:
        return "it is no longer part of the course, but you edited it. Move what you need elsewhere, and delete it."
    advice = "Take the new one from a fresh `highcard init`."
    if original is None:
        return f"the new version has a file of this name too. Give yours another. {advice}"
    return f"it has a syntax error, so it was not upgraded. {advice}"


def _with_saved_constants(path: str, new: bytes, saved: bytes) -> bytes:
    pieces = split(path, new)
    synced = with_constants_of(split(path, saved), pieces)
    return new if synced == pieces else join(path, synced, like=new)


def _plan_merge(plan: Plan, path: str, original: bytes, saved: bytes, new: bytes) -> None:
    edited = split(path, saved)
    old_pieces, new_pieces = (with_constants_of(edited, split(path, data)) for data in (original, new))
    pieces, conflicts = merge(old_pieces, edited, new_pieces)
    if pieces == edited:
        plan.kept.append(path)
    else:
        plan.merged[path] = join(path, pieces, like=saved)
    plan.conflicts += [_conflict_text(path, pieces, conflict) for conflict in conflicts]


def _conflict_text(path: str, pieces: list[Piece], conflict: Conflict) -> str:
    kept = pieces[conflict.place]
    lines = kept.text.split("\n")
    new_lines = conflict.new.text.split("\n") if conflict.new else []
    first = _first_difference(lines, new_lines)
    if kept.cell:
        place = f"{path}, cell {conflict.place + 1}, line {first + 1}"
    else:
        above = sum(piece.text.count("\n") + 1 for piece in pieces[: conflict.place])
        place = f"{path}, line {above + first + 1}"
    if conflict.new is None:
        return f"{place}: you edited this, and the new version has dropped it. Delete it unless you still need it."
    steps = difflib.SequenceMatcher(None, lines, new_lines, autojunk=False).get_opcodes()
    runs = ["\n".join(new_lines[start:end]) for step, _, _, start, end in steps if step in ("replace", "insert")]
    shown = "\n...\n".join(runs).splitlines()
    if len(shown) > MOST_LINES_SHOWN:
        shown[MOST_LINES_SHOWN:] = ["... The rest is in this file of a fresh `highcard init`."]
    both = f"{place}: you and the new version both changed this, and yours was kept."
    return "\n".join([f"{both} The new one has:", *shown]) if shown else f"{both} The new one drops these lines."


def _first_difference(lines: list[str], others: list[str]) -> int:
    """The place of the first of the lines that is not blank, and differs from the other in its place."""
    for place, line in enumerate(lines):
        if line.strip() and others[place : place + 1] != [line]:
            return place
    return len(lines) - 1
