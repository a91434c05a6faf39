"""Lets a game carry on past a `print` that raises, so that the one test of crashes is charged and no other."""

import ast
import traceback
from collections.abc import Callable, Container
from types import TracebackType
from typing import TYPE_CHECKING, Any

from autograder.kit.records.messages import Problem

if TYPE_CHECKING:
    from autograder.kit.execute.limiter import LoopLimiter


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


class PrintGuard:
    """What `guarded` code calls. It changes nothing unless it has somewhere to report to."""

    def __init__(self, limiter: "LoopLimiter", report: Callable[[Problem], None] | None) -> None:
        self.limiter, self.report = limiter, report

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        # An error from inside one of the student's functions is more than a slip in printing.
        own = isinstance(error, Exception) and len(self.limiter.own(traceback.walk_tb(trace))) == 1
        return own and self._forgives(error)

    def add(self, left: Any, right: Any) -> Any:
        """Text that is added to a number is still shown, as other tests look for it."""
        try:
            return left + right
        except TypeError as error:
            if str in (type(left), type(right)) and self._forgives(error):
                return f"{left}{right}"
            raise

    def _forgives(self, error: Any) -> bool:
        limiter = self.limiter
        if self.report is None or limiter.loading or limiter.problem or isinstance(error, MemoryError | RecursionError):
            return False
        if not (limiter.prompted or any(frame.f_code.co_name == "main" for frame, _ in limiter.stack())):
            return False  # a trial above the game, which the loader skips
        names = {"", *(kind.__name__ for kind in type(error).__mro__)}
        if any(names & limiter.program.handled.get(place, set()) for _, place in limiter.stack()):
            return False  # the program counts on this error
        self.report(limiter.describe("raised", traceback.format_exception_only(error)[-1].strip(), limiter.here()))
        return True
