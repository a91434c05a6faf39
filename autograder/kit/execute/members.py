"""A class's methods and other members, as the reference offers them and as a student's program takes them."""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

ALL_MEMBERS = "*"  # a call of `Account.*` lists them


class Member(NamedTuple):
    kind: str  # "method", "static", "property" or "value"
    value: Any = None


def members_of(cls: type) -> dict[str, Member]:
    """With those that it inherits."""
    found = {}
    for name, value in _own_members(cls).items():
        if isinstance(value, FunctionType):
            found[name] = Member("method")
        elif isinstance(value, staticmethod | classmethod):
            found[name] = Member("static")
        elif isinstance(value, property):
            found[name] = Member("property")
        elif not name.startswith("__"):
            found[name] = Member("value", value)
    return found


def member_function(cls: type, name: str) -> Callable[..., Any]:
    """What a call of that member runs. A property is set if it is given a value."""
    if name == ALL_MEMBERS:
        return functools.partial(members_of, cls)
    if members_of(cls)[name].kind == "property":
        return lambda thing, *value: setattr(thing, name, *value) if value else getattr(thing, name)
    function: Callable[..., Any] = getattr(cls, name)
    return function


def stand_in(member: Member, call: Callable[..., Any]) -> Any:
    """What to put in a class, so that using the member makes this call."""
    if member.kind == "static":
        return staticmethod(call)
    if member.kind == "property":
        return property(call, call)
    return call if member.kind == "method" else member.value


def methods_of(cls: type) -> dict[str, Any]:
    return {name: value for name, value in vars(cls).items() if isinstance(value, FunctionType)}


def _own_members(cls: type) -> dict[str, Any]:
    bases = (base for base in reversed(cls.__mro__) if base.__module__ == cls.__module__)
    return {name: value for base in bases for name, value in vars(base).items()}
