"""Says whether a program has left Python's libraries as it found them, so that its process can pass for a new one.

Only a library that keeps no state of its own can be vouched for. A program that uses any other gets new processes.
"""

import importlib
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from autograder.kit.execute.loader import STUBBED
from autograder.kit.execute.program import Program

# `random` is seeded at each load.
STATELESS = """
    __future__ array bisect collections collections.abc copy dataclasses datetime enum functools heapq itertools json
    math numbers operator pprint random re statistics string textwrap time typing
""".split()  # noqa: SIM905
HARMLESS = {"sys": {"argv", "exit", "platform", "stderr", "stdin", "stdout"}, "os": {"name", "system"}}
REACH_ANYTHING = {"__import__", "breakpoint", "eval", "exec", "getattr", "help", "open", "vars"}


class Libraries:
    def __init__(self, program: Program, helper: ModuleType) -> None:
        """To be made before any of the program has run."""
        names_by_file = {
            file: {name for each in statements for name in each.names} for file, statements in program.written.items()
        }
        names = set[str]().union(*names_by_file.values())
        libraries = {
            module
            for file, named in names_by_file.items()
            for module in program.imports & named
            if not _is_supplied(program, module, file)
        }
        from_helper = (vars(helper)[name] for name in names & vars(helper).keys())  # as after an `import *`
        libraries |= {each.__name__ for each in from_helper if isinstance(each, ModuleType) and each is not helper}
        names -= libraries  # `os` has a `sys` too
        self.are_known = names.isdisjoint(REACH_ANYTHING) and all(_is_stateless(each, names) for each in libraries)
        owners = [owner for each in libraries for owner in _owners(each, names)] if self.are_known else []
        self.attributes = [(owner, dict(vars(owner))) for owner in owners]

    def are_as_found(self) -> bool:
        return self.are_known and all(_has_just(owner, attributes) for owner, attributes in self.attributes)


def _is_supplied(program: Program, module: str, importer: str) -> bool:
    """By the loader, and not by Python."""
    is_ours = module == program.plan.helper or module.partition(".")[0] in STUBBED
    return is_ours or program.resolve(module, importer) is not None


def _is_stateless(library: str, names: set[str]) -> bool:
    """As far as a program with these names can use it."""
    if library in HARMLESS:
        offered = vars(importlib.import_module(library)).keys() - {"__name__", "__doc__"}  # every module has those
        return names & offered <= HARMLESS[library]
    return library in STATELESS


def _owners(library: str, names: set[str]) -> Iterator[object]:
    """The library, and those of its classes and functions whose attributes the program could set."""
    yield (module := importlib.import_module(library))
    for name in names & vars(module).keys():
        if hasattr(value := vars(module)[name], "__dict__"):
            yield value


def _has_just(owner: object, attributes: dict[str, Any]) -> bool:
    now = vars(owner)
    return now.keys() == attributes.keys() and all(now[name] is value for name, value in attributes.items())
