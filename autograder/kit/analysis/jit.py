"""Finds the code that Numba is to compile, which must be left as it is: Numba cannot compile a tick."""

import ast
from collections.abc import Iterable

from autograder.kit.analysis.exits import last_name, with_aliases
from autograder.kit.analysis.names import DEFINITIONS

COMPILERS = {"jit", "njit", "vectorize", "guvectorize", "cfunc", "stencil", "jitclass", "register_jitable"}


def numba_definitions(tree: ast.Module, program: Iterable[ast.Module]) -> set[ast.AST]:
    """Those in the tree. It also drops their `cache=True`, as Numba keeps a cache only beside a real file."""
    nodes = [node for each in program for node in ast.walk(each)]
    compilers = _compilers(nodes)
    calls = [node for node in nodes if isinstance(node, ast.Call) and last_name(node) in compilers]
    for call in calls:
        call.keywords = [keyword for keyword in call.keywords if keyword.arg != "cache"]
    passed = {last_name(argument) for call in calls for argument in call.args}
    definitions = (node for node in ast.walk(tree) if isinstance(node, DEFINITIONS))
    return {each for each in definitions if each.name in passed or compilers & {*map(last_name, each.decorator_list)}}


def _compilers(nodes: list[ast.AST]) -> set[str]:
    """Under each name that the program has for them, as in `fast = njit(fastmath=True)`."""
    names = with_aliases(COMPILERS, nodes)
    for node in nodes:
        if isinstance(node, ast.Assign) and last_name(node.value) in names:
            names.add(last_name(node.targets[0]))
    return names
