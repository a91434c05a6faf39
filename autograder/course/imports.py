"""Makes `assignments` and `solutions` mean one course's folders, and no other's."""

import sys
from pathlib import Path
from types import ModuleType


def use_course(course: Path) -> None:
    for package in ("assignments", "solutions"):
        wanted = [str(course / package)]
        if list(getattr(sys.modules.get(package), "__path__", ())) != wanted:
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = wanted
