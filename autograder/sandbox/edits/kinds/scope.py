"""What the code around an edit offers it."""

import ast
import builtins
import functools
from typing import NamedTuple

from autograder.kit.analysis.exits import last_name
from autograder.sandbox.edits.kinds.nodes import alike


class Scope:
    """Of one top-level statement."""

    def __init__(self, top: ast.stmt, around: "Around") -> None:
        self.top, self.nodes = top, list(ast.walk(top))
        self.names, self.strings, self.parameters = around.names, around.strings, around.parameters
        self.unwritten, self.forbidden = around.unwritten, around.forbidden
        self.give_pairs = around.give_pairs
        self.arguments = [node.arg for node in self.nodes if isinstance(node, ast.arg)]
        self.stores = [node for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        self.reads = [node for node in self.nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
        variables = [*self.arguments, *(node.id for node in self.stores)]
        variables += [node.name for node in self.nodes if isinstance(node, ast.ExceptHandler) and node.name]
        if not isinstance(top, ast.FunctionDef | ast.ClassDef):
            variables += around.variables
        self.variables = [*dict.fromkeys(variables)]
        self.known = frozenset({*self.variables, *self.names, *dir(builtins)})

    @functools.cached_property
    def unread(self) -> set[str]:
        """The variables that nothing reads, which were probably meant for something."""
        own = {*self.arguments, *(node.id for node in self.stores)}
        return own - {node.id for node in self.reads} - {"_", "self"}

    @functools.cached_property
    def unknown(self) -> list[str]:
        """The names that are read, but set nowhere."""
        return [*dict.fromkeys(node.id for node in self.reads if node.id not in self.known)]

    @functools.cached_property
    def sequences(self) -> set[str]:
        """The names that it indexes, slices, measures or loops over."""
        found: list[ast.AST] = []
        for node in self.nodes:
            match node:
                case ast.Subscript(value) | ast.For(iter=value) | ast.comprehension(iter=value):
                    found.append(value)
                case ast.Call(ast.Name("len" | "enumerate" | "max" | "min" | "sum" | "sorted" | "list"), [value, *_]):
                    found.append(value)
        return {node.id for node in found if isinstance(node, ast.Name)}

    @functools.cached_property
    def makers(self) -> dict[str, set[tuple[str, int]]]:
        """For each variable, the functions whose results it is given, and which of their results."""
        found: dict[str, set[tuple[str, int]]] = {}
        for node in self.nodes:
            if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
                for position, target in enumerate(getattr(node.targets[0], "elts", node.targets[:1])):
                    found.setdefault(last_name(target), set()).add((last_name(node.value), position))
        return found

    @functools.cached_property
    def plain_results(self) -> tuple[int, ...]:
        """0 equals False, so only the function's other results can tell which of them is likelier."""
        results = [node.value for node in self.nodes if isinstance(node, ast.Return)]
        is_truth = any(isinstance(each, ast.Compare) or type(getattr(each, "value", None)) is bool for each in results)
        return (False, True, 0) if is_truth else (0, False, True)

    def variable_for(self, parameter: str) -> str:
        """The one that other calls pass for a parameter of this name, unless a variable has the name itself."""
        if parameter in self.variables:
            return parameter
        for call in (node for node in self.nodes if isinstance(node, ast.Call)):
            for name, argument in zip(self.parameters.get(last_name(call), ()), call.args, strict=False):
                if name == parameter and isinstance(argument, ast.Name):
                    return argument.id
        return parameter

    def are_twins(self, one: str, other: str) -> bool:
        """Do they hold the same sort of thing, as `row1` and `row2` do in code that was copied for a second player?"""
        shared = self.makers.get(one, set()) & self.makers.get(other, set())
        return any(function in self.parameters for function, _ in shared) or bool(alike(one, [other], 0.7))

    def last_set(self, name: str, line: int) -> int:
        """The nearest line above this one that gives the name a value, or 0."""
        return max((node.lineno for node in self.stores if node.id == name and node.lineno < line), default=0)

    def loops_round(self, statement: ast.stmt) -> list[ast.For | ast.While]:
        return [loop for loop in self.loops if loop.lineno < statement.lineno <= (loop.end_lineno or 0)]

    @functools.cached_property
    def loops(self) -> list[ast.For | ast.While]:
        return [node for node in self.nodes if isinstance(node, ast.For | ast.While)]


class Around(NamedTuple):
    """The rest of the program, seen from one file."""

    names: set[str]  # of the file's top level
    variables: list[str]  # those of them that are no function or class
    strings: list[str]  # the short ones, in the whole program
    parameters: dict[str, list[str]]  # by function
    unwritten: list[str]  # functions that the assignment asks for, and that have no definition
    forbidden: set[str]  # by any item of the rubric
    give_pairs: set[str]  # the functions that return two things
