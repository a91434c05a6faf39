"""Notices when a call changes the reference's own variables, as a deal from one shared deck does."""

import io
import pickle
from collections.abc import Mapping, Sized
from types import ModuleType

MOST_VALUES = 2000  # that are looked at, since that is done after each call


class ReferenceState:
    def __init__(self, modules: Mapping[str, ModuleType]) -> None:
        """`modules` are the loader's, by file, and more may be loaded."""
        self.modules = modules
        self.as_loaded: dict[str, object] = {}

    def note_new_modules(self) -> None:
        for file in self.modules.keys() - self.as_loaded.keys():
            self.as_loaded[file] = _variables(self.modules[file])

    def has_changed(self) -> bool:
        return any(_variables(module) != self.as_loaded.get(file) for file, module in self.modules.items())


class _Outliner(pickle.Pickler):
    """Its bytes are only compared. It knows code by its identity, and a large table by that and its length."""

    seen = 0

    def persistent_id(self, value: object) -> str | None:
        self.seen += 1
        if callable(value) or hasattr(value, "__get__") or isinstance(value, ModuleType):
            return str(id(value))
        if isinstance(value, Sized) and not isinstance(value, str) and self.seen + len(value) > MOST_VALUES:
            return f"{id(value)} {len(value)}"
        return None


def _variables(module: ModuleType) -> object:
    """With those of its classes."""
    classes = [each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__]
    values = [value for owner in (module, *classes) for name, value in vars(owner).items() if not name.startswith("__")]
    outliner = _Outliner(outline := io.BytesIO())
    try:
        for value in values:
            outliner.dump(value)
    except Exception:  # a generator, say, so it is taken to have changed
        return object()
    return outline.getvalue()
