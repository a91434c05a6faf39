"""Turns what student code returns into plain data, so that none of its methods ever runs in a test."""

import collections
import json
from itertools import chain
from typing import Any

TAG = "\0"
MOST_ITEMS = 2_000_000
MOST_DEPTH = 40
FEW = 8  # items
SIMPLE = frozenset({bool, float, type(None)})
SEQUENCES: tuple[Any, ...] = (list, tuple, set, frozenset, bytes, bytearray, collections.deque, range)
AS_LISTS = (list, collections.deque, range)
_TO_JSON = json.JSONEncoder(check_circular=False).encode  # MOST_DEPTH has seen to that


class Opaque:
    """Stands for a value that is not plain data. It equals nothing."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __repr__(self) -> str:
        return f"<{self.description}>"

    def __bool__(self) -> bool:
        return False


class TooBig(Exception):
    pass


def encode_value(value: object) -> str:
    if value is None:
        return "null"
    encoder = _Encoder()
    try:
        data = encoder.plain(value, 0)
        if encoder.budget < 0:
            raise TooBig
        return _TO_JSON(data)
    except (TooBig, MemoryError, RecursionError):
        return json.dumps({TAG: ["opaque", "a value that is huge, or holds itself"]})


class _Encoder:
    """It calls only the built-in types' own methods, which a student's subclass cannot replace."""

    budget = MOST_ITEMS

    def plain(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self.budget -= 1
        if self.budget < 0 or depth > MOST_DEPTH:
            raise TooBig
        if kind is str:
            self.budget -= len(value) >> 3
            return value
        if kind is int:
            return value if value.bit_length() < 4000 else {TAG: ["opaque", "a huge number"]}
        if kind in SIMPLE:
            return value
        if kind is dict and _is_small_record(value):  # as most dicts are, and these need no copy
            self.budget -= len(value)
            return value
        if kind is list:
            needs_no_copy = len(value) > FEW and self._take_table(value, depth)
            return value if needs_no_copy else [self.plain(item, depth + 1) for item in value]
        if issubclass(kind, dict):
            return self._dict(value, depth)
        for base in SEQUENCES:
            if issubclass(kind, base):
                items = [self.plain(item, depth + 1) for item in base.__iter__(value)]
                return items if base in AS_LISTS else {TAG: [base.__name__, items]}
        return self._other(value, depth)

    def _take_table(self, items: list[Any], depth: int) -> bool:
        """Counts a row or a table of small values, such as a deck, all at once. False if it is anything else."""
        kinds = {*map(type, items)}
        size = len(items) + (sum(map(len, items)) if kinds in ({dict}, {list}) else 0)
        if size > self.budget or depth + 2 > MOST_DEPTH:
            return False
        keys, values = [], items
        if kinds == {dict}:
            keys, values = [*chain.from_iterable(items)], [*chain.from_iterable(map(dict.values, items))]
        elif kinds == {list}:
            values = [*chain.from_iterable(items)]
        if not ({*map(type, keys)} <= {str} and {*map(type, values)} <= {str, int}):
            return False
        if not all(map(_is_small, {*keys, *values})):
            return False
        self.budget -= size
        return True

    def _dict(self, value: Any, depth: int) -> Any:
        if all(type(key) is str and len(key) < 100 and key != TAG for key in dict.keys(value)):
            return {key: self.plain(item, depth + 1) for key, item in dict.items(value)}
        return {TAG: ["dict", [self.plain(pair, depth) for pair in dict.items(value)]]}

    def _other(self, value: Any, depth: int) -> Any:
        kind = type(value)
        for base, convert in ((int, int.__int__), (float, float.__float__), (str, str.__str__)):
            if issubclass(kind, base):
                return self.plain(convert(value), depth + 1)
        if kind.__module__ in ("numpy", "array") and hasattr(value, "tolist"):
            return self.plain(value.tolist(), depth + 1)
        if kind.__module__ in ("decimal", "fractions"):
            return self.plain(float(value), depth + 1)
        return {TAG: ["opaque", f"a {kind.__name__[:60]} object"]}


def _is_small_record(value: dict[Any, Any]) -> bool:
    if len(value) > 8:
        return False
    for key, item in value.items():
        if type(key) is not str or not 1 < len(key) < 99:
            return False
        if not (type(item) is str and len(item) < 99 or type(item) is int and -(2**63) < item < 2**63):
            return False
    return True


def _is_small(value: str | int) -> bool:
    return len(value) < 99 and value != TAG if isinstance(value, str) else -(2**63) < value < 2**63


def _untag(data: dict[str, Any]) -> Any:
    if TAG not in data:
        return data
    kind, content = data[TAG]
    makers = {"dict": dict, "tuple": tuple, "set": set, "frozenset": frozenset, "bytes": bytes, "bytearray": bytes}
    try:
        return makers[kind](content)
    except (KeyError, TypeError, ValueError):
        return Opaque(str(content)[:80])


_DECODE_TAGGED = json.JSONDecoder(object_hook=_untag).decode


def decode_value(text: str) -> Any:
    return _DECODE_TAGGED(text) if "\\u0000" in text else json.loads(text)  # with no TAG, as JSON spells it


def same(got: Any, expected: Any) -> bool:
    """Equal as a beginner means it: a list will do for a tuple, and any truthy value for True."""
    if isinstance(expected, bool):
        return not isinstance(got, Opaque) and bool(got) == expected
    if isinstance(expected, list | tuple):
        return isinstance(got, list | tuple) and len(got) == len(expected) and all(map(same, got, expected))
    if isinstance(expected, dict) and isinstance(got, dict) and got != expected:
        return got.keys() == expected.keys() and all(same(got[key], expected[key]) for key in expected)
    if isinstance(expected, float) and isinstance(got, int | float):
        return abs(got) < 1e300 and abs(got - expected) <= 1e-9 * max(1, abs(expected))
    return bool(got == expected)


def encodable(text: str, most: int | None = None) -> str:
    """Student code can send a lone surrogate, which no file or page could hold."""
    return text[:most].encode("utf-8", "replace").decode()


def shorten(text: str, most: int = 300) -> str:
    return text if len(text) <= most else text[: most * 2 // 3] + " ... " + text[-(most // 3) :]
