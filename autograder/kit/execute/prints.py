"""Rewrites each `print` so that a PrintGuard sees the errors that it raises."""

import ast
from collections.abc import Container
from typing import Any


def guarded(node: ast.AST, without: Container[ast.AST]) -> Any:
    """Rewrites `print(a + b)` as `with __prints__: print(__prints__.add(a, b))`, and a prompt's `+` likewise."""
    if node in without:
        return node
    for field in ("body", "handlers", "orelse", "finalbody", "cases"):
        if children := getattr(node, field, None):
            setattr(node, field, [guarded(child, without) for child in children])
    call = getattr(node, "value", None)
    while isinstance(call, ast.Call) and getattr(call.func, "id", "") not in ("print", "input"):
        call = call.args[0] if call.args else getattr(call.func, "value", None)  # as in int(input(...).strip())
    if not isinstance(call, ast.Call):
        return node
    call.args = [*map(_guarded_sum, call.args)]
    if not (isinstance(node, ast.Expr) and node.value is call and getattr(call.func, "id", "") == "print"):
        return node
    return ast.copy_location(ast.With([ast.withitem(_guard(node))], [node]), node)


def _guard(at: ast.AST) -> ast.Name:
    return ast.copy_location(ast.Name("__prints__", ast.Load()), at)


def _guarded_sum(node: ast.expr) -> ast.expr:
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add)):
        return node
    add = ast.copy_location(ast.Attribute(_guard(node), "add", ast.Load()), node)
    return ast.copy_location(ast.Call(add, [_guarded_sum(node.left), _guarded_sum(node.right)], []), node)
