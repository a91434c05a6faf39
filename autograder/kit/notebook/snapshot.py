"""Puts a kernel's variables back as they were, so that each test and each game starts from what the student had."""

import collections
from collections.abc import Iterable, Set
from types import FunctionType
from typing import Any

from autograder.kit.analysis.names import codes_in

ABSENT = object()
MOST_CONTAINERS = 100_000
CHANGEABLE = (list, dict, set, bytearray, collections.deque)


class Snapshot:
    """Covers what these functions can reach by name: variables, what they hold, and the student's own objects."""

    def __init__(self, functions: list[FunctionType], namespaces: Iterable[dict[str, Any]]) -> None:
        names = {name for function in functions for code in codes_in(function.__code__) for name in code.co_names}
        self.variables = [(space, {name: space.get(name, ABSENT) for name in names}) for space in namespaces]
        self.contents: dict[int, tuple[Any, Any]] = {}
        modules = {function.__module__ for function in functions} | {"__main__"}
        waiting = [value for _, values in self.variables for value in values.values()]
        waiting += [function.__defaults__ for function in functions]
        self.names, self.modules = names, modules
        self._copy_contents(waiting, names, modules)

    def keep(self, thing: Any) -> Any:
        """Covers this too, which a test is about to use."""
        self._copy_contents([thing], self.names, self.modules)
        return thing

    def _copy_contents(self, waiting: list[Any], names: Set[str], modules: Set[str]) -> None:
        """Of these things, and of what they hold. Classes and objects count only if they are from those modules."""
        while waiting and len(self.contents) < MOST_CONTAINERS:
            thing = waiting.pop()
            if id(thing) in self.contents:
                continue
            if isinstance(thing, (*CHANGEABLE, tuple)):
                self.contents[id(thing)] = thing, dict(thing) if isinstance(thing, dict) else list(thing)
                waiting += thing.values() if isinstance(thing, dict) else thing
            elif isinstance(thing, type) and thing.__module__ in modules:
                self.contents[id(thing)] = thing, {name: vars(thing)[name] for name in names & vars(thing).keys()}
                waiting += self.contents[id(thing)][1].values()
            elif type(thing).__module__ in modules and hasattr(thing, "__dict__"):
                waiting.append(vars(thing))

    def set(self, space: dict[str, Any], name: str, value: object) -> None:
        """Changes a variable until the next `restore`."""
        next(values for each, values in self.variables if each is space).setdefault(name, space.get(name, ABSENT))
        space[name] = value

    def restore(self) -> None:
        for space, values in self.variables:
            space.update(values)
            for name in (name for name, value in values.items() if value is ABSENT):
                del space[name]
        for thing, content in self.contents.values():
            if isinstance(thing, type):
                for name in (name for name, value in content.items() if vars(thing).get(name) is not value):
                    setattr(thing, name, content[name])
            elif isinstance(thing, CHANGEABLE):
                thing.clear()
                (thing.update if isinstance(thing, dict | set) else thing.extend)(content)
