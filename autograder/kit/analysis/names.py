"""Which top-level statements an answer needs, going by the global names that each one sets and reads."""

import ast
from collections import deque
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from types import CodeType
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")  # the fields that lead to inner statements


def reachable(start: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """These, their neighbours, and so on: each once, the nearest first."""
    found = dict.fromkeys(start)
    waiting = deque(found)
    while waiting:
        for each in neighbours(waiting.popleft()):
            if each not in found:
                found[each] = None
                waiting.append(each)
    return list(found)


def names_set(node: ast.AST) -> Iterator[str]:
    """Those that it defines, assigns, imports, or changes as in `table[key] = 1` and `cards.append(card)`."""
    match node:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            yield name
        case ast.alias():
            yield node.asname or node.name.partition(".")[0]
        case ast.Name(id=name, ctx=ast.Store()) | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name)))):
            yield name
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            yield from [inner.id for inner in ast.walk(node.value) if isinstance(inner, ast.Name)][:1]
        case ast.Lambda() | ast.comprehension():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from names_set(child)


def names_bound(node: ast.stmt) -> set[str]:
    """Those that it gives a new value, which owes nothing to the old one."""
    if isinstance(node, ast.AugAssign):
        return set()
    return set(names_set(node)) - (set() if isinstance(node, DEFINITIONS) else variables(node))


def globals_set(definition: ast.stmt) -> set[str]:
    """Those that a call of this function, or of this class's methods, may assign or change."""
    statements = (node for node in ast.walk(definition) if isinstance(node, ast.stmt) and node is not definition)
    return {name for statement in statements for name in names_set(statement)} & variables(definition)


def variables(node: ast.AST) -> set[str]:
    """The global ones that it reads. A function's own are left out."""
    nodes = list(ast.walk(node))
    read = {inner.id for inner in nodes if isinstance(inner, ast.Name) and not isinstance(inner.ctx, ast.Store)}
    if isinstance(node, DEFINITIONS):
        read -= {inner.arg for inner in nodes if isinstance(inner, ast.arg)}
        read -= {inner.id for inner in nodes if isinstance(inner, ast.Name) and isinstance(inner.ctx, ast.Store)}
        if isinstance(node, ast.FunctionDef):
            read |= variables(node.args)  # as in `def f(cards=cards)`
    elif isinstance(node, ast.AugAssign):
        read.update(names_set(node))
    return read | {name for inner in nodes if isinstance(inner, ast.Global) for name in inner.names}


def names_read(node: ast.AST) -> set[str]:
    """With what it takes from other modules too, as in `tools.is_card`."""
    nodes = list(ast.walk(node))
    imported = {inner.name for inner in nodes if isinstance(inner, ast.alias)}
    return variables(node) | imported | {inner.attr for inner in nodes if isinstance(inner, ast.Attribute)}


def needed(statements: Sequence[ast.stmt], names: Iterable[str]) -> dict[str, list[ast.stmt]]:
    """The statements that set each of these names, and each name that those read. A `def` replaces earlier ones."""
    setters: dict[str, list[ast.stmt]] = {}
    for statement in statements:
        for name in set(names_set(statement)):
            earlier = [] if isinstance(statement, DEFINITIONS) else setters.get(name, [])
            setters[name] = [*earlier, statement]

    def read_to_set(name: str) -> list[str]:
        return [read for statement in setters.get(name, ()) for read in names_read(statement)]

    return {name: setters[name] for name in reachable(names, read_to_set) if name in setters}


def statements_within(
    nodes: Iterable[ast.AST], without: Container[ast.AST] = ()
) -> Iterator[ast.stmt | ast.ExceptHandler]:
    """Far quicker than `ast.walk`, as it looks into no expression."""
    for node in nodes:
        if node in without:
            continue
        if isinstance(node, ast.stmt | ast.ExceptHandler):
            yield node
        for field in BLOCKS:
            if inner := getattr(node, field, None):
                yield from statements_within(inner, without)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)
