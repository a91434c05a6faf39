"""Replaces named functions inside a student's program: to stack a list, to feed values, or with the reference's."""

import builtins
import contextlib
import copy
import marshal
import random
import sys
from collections.abc import Callable
from typing import Any

from autograder.helper.guard import Guard
from autograder.helper.loader import unwritten
from autograder.helper.values import decode_value, encode_value

AnyFunction = Callable[..., Any]
STOOD_IN: dict[tuple[str, str | bytes], dict[str, Any]] = {}  # replies that depend on the arguments alone
MAKE_LISTS: set[str] = set()  # the reference's functions that have been seen to return a list


class Swaps:
    def __init__(self, ask: Callable[[dict[str, Any]], Any], guard: Guard, wanted: dict[str, Any]) -> None:
        self.ask, self.guard, self.wanted = ask, guard, wanted
        self.names = {*wanted.get("feed", ()), *wanted.get("stand_in", ()), *wanted.get("stack", ())}
        self.made: set[AnyFunction] = set()
        self.stacking = False

    def swap(self, name: str, function: Any) -> Any:
        if name not in self.names or not callable(function) or function in self.made:
            return function
        swapped = function
        if name in self.wanted.get("feed", ()):
            swapped = self._feeder(name)
        if name in self.wanted.get("stand_in", ()):
            swapped = self._stand_in(name, function)
        if name in self.wanted.get("stack", ()):
            swapped = self._stacker(name, swapped)

        def either(*arguments: Any, **keywords: Any) -> Any:
            """A trial call in a file that is loading must not use up the test's values or answers."""
            return (function if self.guard.loading else swapped)(*arguments, **keywords)

        self.made.add(either)
        return either

    def feeders(self) -> dict[str, AnyFunction]:
        """A given function is there even for a student who lost its cell."""
        return {name: self.swap(name, unwritten(name)) for name in self.wanted.get("feed", ())}

    def patches(self) -> list[tuple[Any, str, object]]:
        name = "random.shuffle"
        return (
            [(random, "shuffle", self._stacker(name, random.shuffle))] if name in self.wanted.get("stack", ()) else []
        )

    def _feeder(self, name: str) -> AnyFunction:
        def feeder(*_: object, **__: object) -> Any:
            values = self.ask({"ask": "feed", "name": name})
            if not values:
                self.guard.stop("feed", name)
            return values[0]

        return feeder

    def _stacker(self, name: str, function: AnyFunction) -> AnyFunction:
        """Lets the function run, then stacks whichever list it changed or returned."""

        def stacker(*arguments: Any, **keywords: Any) -> Any:
            if self.stacking or self.guard.loading:
                return function(*arguments, **keywords)
            lists = [(item, item[:]) for item in (*arguments, *keywords.values()) if isinstance(item, list)]
            self.stacking = True
            try:
                result = function(*arguments, **keywords)
            finally:
                self.stacking = False
            targets = [item for item, before in lists if item and item != before]
            is_array = type(result).__module__ == "numpy" and getattr(result, "ndim", 0) == 1
            if isinstance(result, list) or is_array:
                targets.append(result)
            if name == "random.shuffle":  # it may be shuffling anything, such as positions or compliments
                targets = [target for target in targets if isinstance(target[0], dict)]
            if targets and (stacked := self.ask({"ask": "stack", "name": name, "size": len(targets[-1])})):
                for target in targets:
                    target[:] = _own_items(stacked, target)
            return result

        return stacker

    def _stand_in(self, name: str, own: AnyFunction) -> AnyFunction:
        def stand_in(*arguments: Any, **keywords: Any) -> Any:
            if self.wanted["lists"] == "own" and name in MAKE_LISTS:
                return own(*arguments, **keywords)
            given = [arguments, keywords]
            if not (reply := STOOD_IN.get(key := (name, _as_key(given)))):
                reply = self.ask({"ask": "stand_in", "name": name, "arguments": encode_value(given)})
                if reply["repeatable"] and len(STOOD_IN) < 1000:
                    STOOD_IN[key] = reply
            print(end=reply["printed"])
            if reply["prompted"]:
                self.guard.answered()
            if reply["stop"]:
                self.guard.stop(*reply["stop"])
            if reply["error"]:
                kind, _, message = reply["error"].partition(": ")
                raise getattr(builtins, kind, RuntimeError)(message)
            result = decode_value(reply["value"])
            lists = [item for item in (result if isinstance(result, tuple) else [result]) if isinstance(item, list)]
            if lists and self.wanted["lists"] == "own":
                MAKE_LISTS.add(name)
                return own(*arguments, **keywords)
            if lists and self.wanted["lists"] == "in place" and arguments and isinstance(arguments[0], list):
                arguments[0][:] = lists[-1]  # the program may count on that, though the reference never does it
            return result

        return stand_in


def _as_key(value: Any) -> str | bytes:
    """Marshal is far quicker than encoding, but would take a NumPy array for its bare bytes."""
    if "numpy" not in sys.modules:
        with contextlib.suppress(ValueError):
            return marshal.dumps(value)
    return encode_value(value)


def _own_items(stacked: list[Any], own: Any) -> list[Any]:
    """The student's own dicts may hold more keys than the test's, and their program may count on those."""
    sample, keys = own[0] if len(own) else None, list(stacked[0]) if isinstance(stacked[0], dict) else []
    if not (keys and isinstance(sample, dict) and (type(sample) is not dict or len(sample) > len(keys))):
        return stacked
    theirs = {repr([item.get(key) for key in keys]): item for item in own if isinstance(item, dict)}
    return [copy.copy(theirs.get(repr([item[key] for key in keys]), item)) for item in stacked]
