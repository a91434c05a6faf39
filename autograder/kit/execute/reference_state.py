"""Notices when a call changes what the reference holds, as a deal from one shared deck does."""

import gc
import pickle
import random
from collections.abc import Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

MOST_BYTES = 250_000  # that are looked at, since that is done after each call
SHARED_CHANCE = vars(random)["_inst"]  # behind `random`'s functions. The driver seeds it for each call


class ReferenceState:
    """What is too large to look at, or cannot be looked into, is taken to have changed."""

    def __init__(self, modules: Mapping[str, ModuleType]) -> None:
        """`modules` are the loader's, by file, and more may be loaded."""
        self.modules = modules
        self.as_loaded: dict[str, bytes | None] = {}

    def note_new_modules(self) -> None:
        for file in self.modules.keys() - self.as_loaded.keys():
            self.as_loaded[file] = self._outline(self.modules[file])

    def has_changed(self) -> bool:
        for file, module in self.modules.items():
            if self.as_loaded.get(file) is None or self._outline(module) != self.as_loaded[file]:
                self.as_loaded[file] = None
                return True
        return False

    def _outline(self, module: ModuleType) -> bytes | None:
        outline = _Outline()
        try:
            _Outliner(outline, {each.__name__ for each in self.modules.values()}).dump(_variables(module))
        except Exception:  # a generator, say
            return None
        return bytes(outline)


class _Outline(bytearray):
    def write(self, data: bytes) -> None:
        self.extend(data)
        if len(self) > MOST_BYTES:
            raise OverflowError


class _Outliner(pickle.Pickler):
    """Its bytes are only compared. Pickle knows code by its name alone, so this adds what the code holds."""

    def __init__(self, outline: _Outline, own_modules: set[str]) -> None:
        super().__init__(outline)
        self.own_modules = own_modules

    def reducer_override(self, value: Any) -> Any:
        if value is int:  # the mark of all the others
            return NotImplemented
        held = self._held_by(value)
        return NotImplemented if held is None else (int, (id(value),), held)

    def _held_by(self, value: Any) -> list[Any] | None:
        """None for data, which pickle can look into."""
        if isinstance(value, ModuleType | CodeType) or value is SHARED_CHANCE:
            return []
        if isinstance(value, type):
            return _variables(value) if value.__module__ in self.own_modules else []
        if isinstance(value, FunctionType):
            is_own = "__source__" in value.__globals__
            return (
                [vars(value), value.__defaults__, value.__kwdefaults__, value.__closure__] if is_own else [vars(value)]
            )
        if callable(value) or hasattr(value, "__get__") or isinstance(value, CellType):
            return gc.get_referents(value)
        return None


def _variables(owner: ModuleType | type) -> list[Any]:
    return [
        value for name, value in vars(owner).items() if not name.startswith("__") or isinstance(value, FunctionType)
    ]
