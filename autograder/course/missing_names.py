"""Finds, without running a course's code, where it uses a module or a name that is not there."""

import ast
import builtins
import importlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import autograder.helper
from autograder.course.imports import PACKAGES
from autograder.course.originals import RELEASES
from autograder.course.settings import read_toml
from autograder.kit.analysis.magics import parse_cell
from autograder.text import decode

HELPER_PREFIX = "highcard_"
ALWAYS_THERE = {*dir(builtins), "__file__", "__path__", "__class__", "__builtins__", "__annotations__"}


class MissingName(NamedTuple):
    file: Path
    place: str  # such as "cell 3, line 2"
    module: str  # empty for a name that is used without being imported or defined
    name: str

    @property
    def full_name(self) -> str:
        return f"{self.module}.{self.name}" if self.module else self.name

    @property
    def replacement(self) -> str:
        """What to write in its place. Empty unless highcard once had it."""
        if self.name in autograder.helper.__all__:
            return f"Import `{self.name}` from `autograder.helper`."
        if known := _replacements().get(self.full_name) or _replacements().get(self.name):
            return known
        if self.module.partition(".")[0] == "autograder":
            return "Use the documented names of `autograder.helper`: nothing else in `autograder` is kept stable."
        return ""


@cache
def _replacements() -> dict[str, str]:
    path = RELEASES / "replacements.toml"
    return read_toml(path) if path.exists() else {}  # Gradescope's copy of highcard has no built-in course


class CourseCode:
    """One course's Python files and notebooks, each parsed once."""

    def __init__(self, course: Path) -> None:
        self.course = course
        self._nodes: dict[Path, list[tuple[str, ast.AST]]] = {}
        self._names: dict[str, set[str] | None] = {}

    def missing_in(self, files: Iterable[Path]) -> list[MissingName]:
        """In these files, and in those of the course that they import."""
        waiting, seen = list(files), set()
        found: list[MissingName] = []
        while waiting:
            file = waiting.pop(0)
            if file not in seen and file.is_file():
                seen.add(file)
                found += self._missing(file)
                waiting += [self._file_of(module) for module in self._modules_by_name(file).values()]
                waiting += [self._file_of(self._source(node, file)) for node in self._from_imports(file)]
        return list(dict.fromkeys(found))

    def _missing(self, file: Path) -> Iterator[MissingName]:
        modules, own_names = self._modules_by_name(file), self._names_in(file)
        for cell, node in self._parsed(file):
            for module, name, line in self._uses(node, file, modules):
                if not self._has(module, name):
                    yield MissingName(file, f"{cell}line {line}", module, name)
            if isinstance(node, ast.Name) and _is_undefined(node.id, own_names, in_notebook=bool(cell)):
                yield MissingName(file, f"{cell}line {node.lineno}", "", node.id)

    def _uses(self, node: ast.AST, file: Path, modules: dict[str, str]) -> Iterator[tuple[str, str, int]]:
        """Each module that the node takes a name from, with that name and its line."""
        if isinstance(node, ast.ImportFrom):
            yield from ((self._source(node, file), alias.name, alias.lineno) for alias in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                package, _, name = alias.name.rpartition(".")
                yield package, name, alias.lineno
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in modules:
            yield modules[node.value.id], node.attr, node.lineno

    def _has(self, module: str, name: str) -> bool:
        """True also where that cannot be told, as of a library."""
        if not _is_ours(module):
            return True
        if not self._exists(module):
            return False
        names = self._names_of(module)
        return names is None or name in names or name == "*" or self._exists(f"{module}.{name}")

    def _exists(self, module: str) -> bool:
        if module.partition(".")[0] == "autograder":
            return self._names_of(module) is not None
        if module.startswith(HELPER_PREFIX):  # the release writes one for an assignment that has none
            return "." not in module
        return self._file_of(module).is_file() or self.course.joinpath(*module.split(".")).is_dir()

    def _names_of(self, module: str) -> set[str] | None:
        """None if they cannot be told."""
        if module not in self._names:
            self._names[module] = None  # modules may import one another
            self._names[module] = self._read_names(module)
        return self._names[module]

    def _read_names(self, module: str) -> set[str] | None:
        if module.partition(".")[0] == "autograder":
            try:
                return set(dir(importlib.import_module(module)))
            except ImportError:
                return None
        if not _is_ours(module):
            return None
        file = self._file_of(module)
        if not module.rpartition(".")[2].startswith(HELPER_PREFIX):
            return self._names_in(file) if file.is_file() else set()
        names = self._names_in(file) if file.is_file() else set(autograder.helper.__all__)
        return names and names | {"robot"}  # `start` adds that one

    def _names_in(self, file: Path) -> set[str] | None:
        """All that it binds, in any scope. None if they cannot be told."""
        names = {name for _, node in self._parsed(file) for name in _bound_by(node)}
        for node in self._from_imports(file):
            if node.names[0].name == "*":
                if (more := self._names_of(self._source(node, file))) is None:
                    return None
                names |= more
        return names

    def _modules_by_name(self, file: Path) -> dict[str, str]:
        """The modules of ours that it imports, by what it calls them."""
        modules = {}
        for node in self._from_imports(file):
            source = self._source(node, file)
            for alias in node.names:
                if source.startswith(HELPER_PREFIX) and alias.name == "robot":
                    modules[alias.asname or alias.name] = source
                elif _is_ours(source) and self._exists(f"{source}.{alias.name}"):
                    modules[alias.asname or alias.name] = f"{source}.{alias.name}"
        imported = (alias for _, node in self._parsed(file) if isinstance(node, ast.Import) for alias in node.names)
        modules |= {alias.asname or alias.name: alias.name for alias in imported if _is_ours(alias.name)}
        others = (node for _, node in self._parsed(file) if not isinstance(node, ast.alias))
        reused = {name for node in others for name in _bound_by(node)}
        return {name: module for name, module in modules.items() if name not in reused}

    def _file_of(self, module: str) -> Path:
        if module.startswith(HELPER_PREFIX):
            return self.course / "assignments" / module.removeprefix(HELPER_PREFIX) / f"{module}.py"
        path = self.course.joinpath(*module.split("."))
        return path / "__init__.py" if path.is_dir() else path.with_name(f"{path.name}.py")

    def _source(self, node: ast.ImportFrom, file: Path) -> str:
        """The full name of the module that it imports from."""
        package = file.relative_to(self.course).parts[: -node.level] if node.level else ()
        return ".".join([*package, node.module] if node.module else package)

    def _from_imports(self, file: Path) -> list[ast.ImportFrom]:
        return [node for _, node in self._parsed(file) if isinstance(node, ast.ImportFrom)]

    def _parsed(self, file: Path) -> list[tuple[str, ast.AST]]:
        """Every node of its code, each with its cell, as in "cell 3, ". What does not parse is another's to report."""
        if file not in self._nodes:
            self._nodes[file] = [(cell, node) for cell, code in code_in(file) for node in _nodes_of(code)]
        return self._nodes[file]


def _is_undefined(name: str, own_names: set[str] | None, in_notebook: bool) -> bool:
    if own_names is None or name in own_names or name in ALWAYS_THERE:
        return False
    # A notebook also uses the placeholders' names, and the functions of other notebooks.
    return not in_notebook or name in _replacements()


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in ("autograder", *PACKAGES) or module.startswith(HELPER_PREFIX)


def code_in(file: Path) -> list[tuple[str, str]]:
    """A module's text, or each code cell of a notebook with its place."""
    if file.suffix != ".ipynb":
        return [("", decode(file.read_bytes()).text.replace("\r\n", "\n"))]
    try:
        cells = enumerate(json.loads(file.read_bytes())["cells"], 1)
        return [(f"cell {number}, ", "".join(cell["source"])) for number, cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        return []


def _nodes_of(code: str) -> list[ast.AST]:
    try:
        nodes = ast.walk(parse_cell(code)[0])
    except (SyntaxError, ValueError):
        return []
    return sorted(nodes, key=lambda node: getattr(node, "lineno", 0))


def _bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [] if isinstance(node.ctx, ast.Load) else [node.id]
    if isinstance(node, ast.alias):
        return [node.asname or node.name.partition(".")[0]]
    if isinstance(node, ast.arg):
        return [node.arg]
    name = getattr(node, "name", None)  # of a function, a class, a caught error or a pattern
    return [name] if isinstance(name, str) else []
