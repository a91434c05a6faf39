"""Remembers what a slow top-level statement did, since a file is loaded afresh for every check and every game."""

import ast
import io
import pickle
from collections.abc import Collection, Container, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from autograder.kit.analysis.names import DEFINITIONS, globals_set, names_read, names_set, needed

SLOW_SECONDS = 0.05
CONTAINERS = (list, dict, set)


class Replay(NamedTuple):
    reads: frozenset[str]  # every name that it can have used
    values: bytes  # pickled and unpickled by the student's own process
    printed: str

    def apply(self, space: dict[str, Any]) -> None:
        for name, (value, is_new) in pickle.loads(self.values).items():
            if is_new:
                space[name] = value
            elif isinstance(value, list):  # changed in place, as other names may lead to it
                space[name][:] = value
            else:
                space[name].clear()
                (dict.update if isinstance(value, dict) else set.update)(space[name], value)


def record(
    nodes: Sequence[ast.stmt], before: dict[str, Any], space: dict[str, Any], printed: str, sound: Container[str]
) -> Replay | None:
    """Of the last of these statements, if all that it can have changed is data in its own file.

    `sound` are the functions of other files that are trusted to change nothing there.
    """
    used = [nodes[-1], *(node for found in needed(nodes, names_read(nodes[-1])).values() for node in found)]
    reads = frozenset(name for node in used for name in names_read(node))
    changed = set(names_set(nodes[-1])).union(*(globals_set(node) for node in used if isinstance(node, DEFINITIONS)))
    values = {}
    for name in (reads | changed) & space.keys():
        value = space[name]
        is_new = name not in before or value is not before[name]
        if is_new or isinstance(value, CONTAINERS):
            values[name] = value, is_new
        elif name not in sound and _may_have_changed(value, name in changed, space):
            return None
    pickler = pickle.Pickler(pickled := io.BytesIO())
    try:
        pickler.dump(values)
    except Exception:
        return None
    if "cls" in reads or _is_shared(values, pickler.memo.copy().keys(), space):
        return None
    return Replay(reads, pickled.getvalue(), printed)


def _is_shared(values: dict[str, tuple[Any, bool]], copied: Collection[int], space: dict[str, Any]) -> bool:
    """Would a copy part company with another name for the same list? `copied` are the ids of all that is pickled."""
    kept = {id(value) for value, is_new in values.values() if not is_new}
    new = {id(value) for value, is_new in values.values() if is_new}
    others = {id(value) for name, value in space.items() if name not in values and isinstance(value, CONTAINERS)}
    return bool(new & kept or (others - kept).intersection(copied))


def _may_have_changed(value: object, is_assigned_to: bool, space: dict[str, Any]) -> bool:
    if isinstance(value, ModuleType):
        return "__source__" in vars(value)  # one of the student's own
    if callable(value):
        home = getattr(value, "__globals__", space)
        remembers = any(isinstance(default, CONTAINERS) for default in getattr(value, "__defaults__", None) or ())
        return is_assigned_to or remembers or ("__source__" in home and home is not space)
    return not isinstance(value, str | int | float | tuple | bytes | range | frozenset | None)
