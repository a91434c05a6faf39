"""Notices when a call changes the reference's own variables, as a deal from one shared deck does."""

import pickle
from collections.abc import Mapping
from types import ModuleType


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


def _variables(module: ModuleType) -> object:
    """With those of its classes. The bytes are only compared, and what has none equals nothing."""
    classes = [each for each in vars(module).values() if isinstance(each, type) and each.__module__ == module.__name__]
    values = [
        (name, value)
        for owner in (module, *classes)
        for name, value in vars(owner).items()
        if not (name.startswith("__") or callable(value) or hasattr(value, "__get__") or isinstance(value, ModuleType))
    ]
    try:
        return pickle.dumps(values)
    except Exception:  # a generator, say
        return object()
