"""Finds a loop's tallies: the variables that it only adds to, and that have no say in what it does next."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

ORDERINGS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)
NUMBERS = (int, float)


class Addition(NamedTuple):
    name: str
    nodes: tuple[ast.expr, ...]  # where the statement names it
    direction: int  # in which the number, or the length, moves; 0 if the code does not say


class Tallies:
    """Reads the loop's code once. Which variables are tallies also depends on their values."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        """`nodes` are all that a turn of the loop may run."""
        self.nodes = [*nodes]
        self.names = [node for node in self.nodes if isinstance(node, ast.Name)]
        self.additions = [*filter(None, map(_addition, self.nodes))]
        self.caught_as = {node.name for node in self.nodes if isinstance(node, ast.ExceptHandler)}
        self.assigned = {node.id for node in self.names if not isinstance(node.ctx, ast.Load)} | self.caught_as

    def among(self, values: Mapping[str, Any], calls_others: bool) -> set[str]:
        """`values` are the loop's variables. If it `calls_others` of the student's functions, any may be set there."""
        found = {each.name for each in self.additions if type(values.get(each.name)) in (*NUMBERS, str, list)}
        found -= self.caught_as
        fixed = {} if calls_others else {name: value for name, value in values.items() if name not in self.assigned}
        while True:
            harmless = {node for each in self.additions for node in each.nodes}
            harmless.update(self._shown(found, values), self._compared_in_vain(values, fixed))
            if not (read := found & {node.id for node in self.names if node not in harmless}):
                return found
            found -= read

    def _shown(self, tallies: set[str], values: Mapping[str, Any]) -> Iterator[ast.Name]:
        """Numbers and text that only go to the screen, or into a list that is a tally too."""
        for node in self.nodes:
            match node:
                case ast.Call(func=ast.Name("print"), args=arguments) if values.get("print") is print:
                    pass
                case ast.Call(func=ast.Attribute(ast.Name(name), "append"), args=arguments) if name in tallies:
                    pass
                case _:
                    continue
            names = (name for argument in arguments for name in _as_text(argument, values))
            yield from (name for name in names if type(values.get(name.id)) is not list)

    def _compared_in_vain(self, values: Mapping[str, Any], fixed: Mapping[str, Any]) -> Iterator[ast.Name]:
        """Those that move away from the number that they are compared with, so that the outcome never changes."""
        for node in self.nodes:
            if not (isinstance(node, ast.Compare) and len(node.ops) == 1 and isinstance(node.ops[0], ORDERINGS)):
                continue
            for side, other in (node.left, *node.comparators), (*node.comparators, node.left):
                name, size = _measured(side, values)
                bound = fixed.get(other.id) if isinstance(other, ast.Name) else _number(other)
                if name and type(size) in NUMBERS and isinstance(bound, NUMBERS) and size < float("inf"):
                    away = (size > bound) - (size < bound)
                    if away and all(each.direction == away for each in self.additions if each.name == name.id):
                        yield name


def _addition(node: ast.AST) -> Addition | None:
    match node:
        case ast.AugAssign(ast.Name(name) as target, ast.Add() | ast.Sub() as sign, amount):
            return Addition(name, (target,), _direction(sign, amount))
        case ast.Assign(
            [ast.Name(name) as target], ast.BinOp(ast.Name() as old, ast.Add() | ast.Sub() as sign, amount)
        ):
            return Addition(name, (target, old), _direction(sign, amount)) if old.id == name else None
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, "append"))):
            return Addition(name, (target,), 1)
    return None


def _direction(sign: ast.operator, amount: ast.expr) -> int:
    number = (_number(amount) or 0) * (1 if isinstance(sign, ast.Add) else -1)
    return (number > 0) - (number < 0)


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
            return -number
    return None


def _measured(node: ast.expr, values: Mapping[str, Any]) -> tuple[ast.Name | None, Any]:
    """The variable in `n` or `len(pile)`, and what that comes to now."""
    match node:
        case ast.Name(name):
            return node, values.get(name)
        case ast.Call(ast.Name("len"), [ast.Name(name) as inner]) if values.get("len") is len:
            return inner, len(values[name]) if type(values.get(name)) is list else None
    return None, None


def _as_text(node: ast.expr, values: Mapping[str, Any]) -> Iterator[ast.Name]:
    """The variables that are put into a text as they are, which works whatever their value."""
    match node:
        case ast.Name():
            yield node
        case ast.FormattedValue(inner, format_spec=None):
            yield from _as_text(inner, values)
        case ast.Call(ast.Name("str"), [inner]) if values.get("str") is str:
            yield from _as_text(inner, values)
        case ast.JoinedStr(pieces) | ast.Call(ast.Attribute(ast.Name("__prints__"), "add"), pieces):
            yield from (name for piece in pieces for name in _as_text(piece, values))
