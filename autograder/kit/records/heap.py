"""Carries a call to the reference and back as plain data, with its objects and its changes in place.

Each list, dict, set and object gets a number, which both sides share. So the other side can say which of them it
changed, and what was one thing on this side is one thing there.
"""

import collections
import enum
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, count, repeat
from typing import Any

from autograder.kit.records.values import Opaque, decode_value, encode_value

# The names of an object's class and its bases, or none for a container; and its content. There, `[n]` is thing n.
Entry = tuple[Sequence[str], Any]
CONTAINERS = (list, dict, set, collections.deque)
SIMPLE = frozenset({str, int, float, bool, type(None)})


class Heap:
    """One side's things, for one call."""

    def __init__(self, is_own: Callable[[type], bool], class_named: Callable[[str], type | None]) -> None:
        """Only objects of the program's own classes cross, and only as their attributes."""
        self.is_own, self.class_named = is_own, class_named
        self.things: list[Any] = []
        self.numbers: dict[int, int] = {}  # by id
        self.received: dict[int, Entry] = {}

    def pack(self, value: Any) -> str:
        return encode_value(self.flatten(value))

    def flatten(self, value: Any) -> list[Any]:
        """The value; and for each thing that the other side does not know as it now is, its number and its entry."""
        root, entries = self._flat(value), self._entries()
        numbers = [number for number, entry in enumerate(entries) if entry != self.received.get(number)]
        classes = {number: entries[number][0] for number in numbers if entries[number][0]}
        return [root, numbers, classes, [entries[number][1] for number in numbers]]

    def unpack(self, text: str) -> Any:
        """Makes the things that are new, and changes the others in place."""
        if isinstance(message := decode_value(text), Opaque):
            raise ValueError(f"the call holds {message.description}")
        root, numbers, classes, contents = message
        to_fill = []
        for number, content in zip(numbers, contents, strict=True):
            is_new = number == len(self.things)
            if is_new and type(content) is dict and number not in classes and _all_simple(content.values()):
                self._number(content)
                continue
            if is_new:
                self._number(self._empty(classes.get(number, []), content))
            to_fill.append((number, content))
        for number, content in reversed(to_fill):  # the inner ones first, as an object's hash may need its content
            self._fill(self.things[number], content)
        return self._whole(root)

    def remember(self) -> None:
        """Takes the things as they are now for known to the other side."""
        self.received = dict(enumerate(self._entries()))

    def _entries(self) -> list[Entry]:
        """Making one may find more things."""
        entries: list[Entry] = []
        while found := self.things[len(entries) :]:
            if {*map(type, found)} == {dict} and _all_simple(chain.from_iterable(map(dict.values, found))):
                entries += zip(repeat(()), map(dict.copy, found))
            else:
                entries += map(self._entry, found)
        return entries

    def _number(self, thing: Any) -> int:
        number = self.numbers.setdefault(id(thing), len(self.things))
        if number == len(self.things):
            self.things.append(thing)
        return number

    def _flat(self, value: Any) -> Any:
        if type(value) in SIMPLE:
            return value
        if isinstance(value, tuple):
            return tuple(map(self._flat, value))
        if isinstance(value, CONTAINERS) or isinstance(plain := decode_value(encode_value(value)), Opaque):
            return [self._number(value)]
        return [self._number(plain)] if isinstance(plain, list) else plain  # as a range or an array is a list

    def _flat_items(self, items: Collection[Any]) -> list[Any]:
        kinds = {*map(type, items)}
        if kinds <= SIMPLE:
            return [*items]
        ids, first = {*map(id, items)}, len(self.things)
        if kinds == {dict} and len(ids) == len(items) and self.numbers.keys().isdisjoint(ids):  # a deck, at one go
            self.things += items
            self.numbers.update(zip(map(id, items), count(first)))
            return [[number] for number in range(first, len(self.things))]
        return [*map(self._flat, items)]

    def _entry(self, thing: Any) -> Entry:
        if type(thing) is dict and _all_simple(thing.values()):
            return (), thing.copy()
        if isinstance(thing, dict):
            return (), {key: self._flat(item) for key, item in thing.items()}
        if isinstance(thing, CONTAINERS):
            items = self._flat_items(thing)
            return (), tuple(items) if isinstance(thing, set) else items
        if not (self.is_own(type(thing)) and hasattr(thing, "__dict__")) or isinstance(thing, enum.Enum):
            return [type(thing).__name__], None  # it stays here, and the other side can only hand it back
        classes = [kind.__name__ for kind in type(thing).__mro__ if self.is_own(kind)]
        return classes, {name: self._flat(item) for name, item in vars(thing).items()}

    def _empty(self, classes: Sequence[str], content: Any) -> Any:
        if not classes:
            return set() if isinstance(content, tuple) else type(content)()
        kind: Any = next(filter(None, map(self.class_named, classes)), None) if content is not None else None
        if kind is None:
            return Opaque(f"a {classes[0]} object")
        return kind.__new__(kind) if issubclass(kind, BaseException) else object.__new__(kind)

    def _fill(self, thing: Any, content: Any) -> None:
        if isinstance(thing, Opaque):
            return
        target = thing if isinstance(thing, CONTAINERS) else vars(thing)
        target.clear()
        if isinstance(target, dict):
            target.update({key: self._whole(item) for key, item in content.items()})
        else:
            (target.update if isinstance(target, set) else target.extend)(map(self._whole, content))

    def _whole(self, flat: Any) -> Any:
        if type(flat) is list:
            return self.things[flat[0]]
        return tuple(map(self._whole, flat)) if type(flat) is tuple else flat


def _all_simple(fields: Iterable[Any]) -> bool:
    """Most things are records such as a card, and those can be copied at once."""
    return SIMPLE.issuperset(map(type, fields))
