"""Rewrites each `print` so that a PrintGuard sees the errors that it raises."""

import ast
from collections.abc import Container
from typing import Any

from autograder.kit.analysis.names import BLOCKS


def guarded(node: ast.AST, without: Container[ast.AST]) -> Any:
    """Rewrites `print(a + b)` as `with __prints__: print(__prints__.add(a, b))`, and a prompt's `+` likewise."""
    if node in without:
        return node
    for field in BLOCKS:
        if children := getattr(node, field, None):
            setattr(node, field, [guarded(child, without) for child in children])
    value = getattr(node, "value", None)
    if not isinstance(value, ast.Call):
        return node
    node.value = _with_guarded_sums(value)  # type: ignore[attr-defined]
    if not (isinstance(node, ast.Expr) and getattr(value.func, "id", "") == "print"):
        return node
    return ast.copy_location(ast.With([ast.withitem(_guard(node))], [node]), node)


def _with_guarded_sums(node: ast.expr) -> ast.expr:
    """A copy, since an edited statement shares its expressions with the original."""
    match node:
        case ast.Call(func=ast.Name(id="print" | "input")):
            new = ast.Call(node.func, [*map(_guarded_sum, node.args)], node.keywords)
        case ast.Call(args=[first, *others]):  # as in int(input(...))
            new = ast.Call(node.func, [_with_guarded_sums(first), *others], node.keywords)
        case ast.Call(func=ast.Attribute() as method):  # as in input(...).strip()
            func = ast.Attribute(_with_guarded_sums(method.value), method.attr, method.ctx)
            new = ast.Call(ast.copy_location(func, method), [], node.keywords)
        case _:
            return node
    return ast.copy_location(new, node)


def _guard(at: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name("__prints__", ast.Load()), at)


def _guarded_sum(node: ast.expr) -> ast.expr:
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)):
        return node
    add = ast.copy_location(ast.Attribute(_guard(node), "add", ast.Load()), node)
    return ast.copy_location(ast.Call(add, [_guarded_sum(node.left), _guarded_sum(node.right)], []), node)
