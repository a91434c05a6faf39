"""Finds a built-in, method or module that a rubric item forbids, in the code that its answer can reach."""

import ast
import builtins
import contextlib
import importlib
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_read, names_set, reachable
from autograder.kit.records.plan import ItemPlan, Plan

BY_NAME = ("getattr", "methodcaller", "attrgetter", "eval", "__import__", "import_module")  # these take a name as text
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
Scope = dict[str, str]  # each name's dotted origin if it was imported, or "" if it is the student's own


class Use(NamedTuple):
    statement: ast.stmt  # at the top level
    node: ast.expr
    name: str


def uses(plan: Plan, item: ItemPlan, files: Mapping[str, list[ast.stmt]], answers: Sequence[ast.stmt]) -> Iterator[Use]:
    """`files` are by module. The search starts at the item's functions, or else at all that its answer cells make."""
    everything = [node for nodes in files.values() for node in nodes]
    latest = {getattr(node, "name", node): node for node in everything if not _is_trial(node)}
    defined = {getattr(node, "name", ""): node for node in (*everything, *answers)}
    start = [defined[name] for name in item.functions if name in defined]
    start = start or [node for node in answers if item.kind == "script" or not _is_trial(node)]
    others = plan.functions.keys() - item.functions  # they answer to their own item's rules

    def needs(node: ast.stmt) -> list[ast.stmt]:
        wanted = names_read(node) - others - {*item.functions}
        return [each for each in latest.values() if wanted.intersection(names_set(each))]

    reached = set(reachable(start, needs))
    finder = _Finder(item.forbid, everything, {step for module in files for step in module.split(".")})
    for nodes in files.values():
        scope = _scope(nodes)
        for statement in (node for node in nodes if node in reached):
            yield from (Use(statement, node, name) for node, name in finder.walk(statement, scope, statement, None))


def _is_trial(node: ast.stmt) -> bool:
    return isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and not any(names_set(node)))


def _scope(nodes: Collection[ast.AST]) -> Scope:
    scope: Scope = {}
    for node in nodes:
        if isinstance(node, IMPORTS):
            for alias in node.names:
                scope |= _imported(alias, getattr(node, "module", None))
        elif isinstance(node, (*DEFINITIONS, ast.arg)):
            scope[node.arg if isinstance(node, ast.arg) else node.name] = ""
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            scope[node.id] = ""
        elif isinstance(node, ast.Assign) and last_name(node.targets[0]) == getattr(node.value, "id", None):
            continue  # `sorted = sorted` makes it no less the built-in
        elif not isinstance(node, FUNCTIONS + COMPREHENSIONS):
            scope |= _scope([*ast.iter_child_nodes(node)])
    return scope


def _imported(alias: ast.alias, module: str | None) -> Scope:
    if module is None:
        return {alias.asname: alias.name} if alias.asname else {(first := alias.name.partition(".")[0]): first}
    names = {alias.asname or alias.name: alias.name}
    if alias.name == "*" and module.partition(".")[0] in {*sys.stdlib_module_names, *sys.modules}:
        with contextlib.suppress(ImportError):
            names = {name: name for name in dir(importlib.import_module(module)) if name[0] != "_"}
    return {name: f"{module}.{original}" for name, original in names.items()}


class _Finder:
    def __init__(self, forbid: Collection[str], statements: Sequence[ast.stmt], own_modules: set[str]) -> None:
        # "list.sort" means the method, whatever it is called on.
        self.forbid = {
            name: name.rpartition(".")[2] if hasattr(builtins, name.split(".")[0]) else name for name in forbid
        }
        classes = [node for each in statements for node in ast.walk(each) if isinstance(node, ast.ClassDef)]
        self.own_methods = {getattr(node, "name", "") for each in classes for node in each.body}
        self.own_modules = own_modules

    def walk(
        self, node: ast.AST, scope: Scope, parent: ast.AST, function: ast.AST | None
    ) -> Iterator[tuple[ast.expr, str]]:
        if isinstance(node, ast.expr) and (path := self._path(node, scope, parent, function)):
            for name, wanted in self.forbid.items():
                if f"{path}.".startswith(f"{wanted}.") or path.rpartition(".")[2] == wanted:
                    yield node, name
        inner = scope
        if isinstance(node, FUNCTIONS + COMPREHENSIONS):
            inner = scope | _scope([*ast.iter_child_nodes(node)])
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    within = node if isinstance(node, FUNCTIONS) else function
                    yield from self.walk(child, scope if isinstance(child, ast.arguments) else inner, node, within)

    def _path(self, node: ast.AST, scope: Scope, parent: ast.AST, function: ast.AST | None) -> str:
        """What this expression names, if that may be a built-in, something of a library's, or a method."""
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                path = scope.get(name, name)
                return "" if path.partition(".")[0] in self.own_modules and "." in path else path
            case ast.Attribute(value=owner, attr=name, ctx=ast.Load()):
                if path := self._path(owner, scope, node, function):
                    return "" if path in self.own_modules else f"{path}.{name}"
                used = getattr(parent, "func", None) is node or isinstance(parent, ast.Assign | ast.keyword)
                own = name in self.own_methods and not _passes_it_on(node, function)
                return f"?.{name}" if used and not own else ""
            case ast.Constant(value=str(text)):
                looks_up = isinstance(parent, ast.Subscript) and "builtins" in ast.unparse(parent.value)
                looks_up |= isinstance(parent, ast.Call) and last_name(parent) in BY_NAME
                return text.partition("(")[0] if looks_up else ""
        return ""


def _passes_it_on(node: ast.Attribute, function: ast.AST | None) -> bool:
    """As `items.sort()` does within the student's own `sort`, where it can hardly be that same method."""
    return getattr(function, "name", "") == node.attr and getattr(node.value, "id", "self") != "self"
