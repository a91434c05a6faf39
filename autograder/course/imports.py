"""Makes `assignments` and `solutions` mean one course's folders, and no other's, with that course's rules."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from autograder.course.game_rules import read_code

PACKAGES = ("assignments", "solutions")


def use_course(course: Path) -> None:
    if FINDER not in sys.meta_path:
        sys.meta_path.insert(0, FINDER)
    for package in PACKAGES:
        wanted = [str(course / package)]
        if list(getattr(sys.modules.get(package), "__path__", ())) != wanted:
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
            sys.modules[package] = ModuleType(package)
            sys.modules[package].__path__ = wanted


class RulesLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        if b"# from rules." not in self.get_data(self.path):
            return super().get_code(fullname)
        return compile(read_code(Path(self.path)), self.path, "exec")  # cached bytecode would outlast a rule


class RulesFinder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if path and name.partition(".")[0] in PACKAGES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = RulesLoader(name, spec.loader.path)
        return spec


FINDER = RulesFinder()
