"""Runs a test's code for the value of its last line, which nbgrader takes for the score."""

import ast
import math
from collections.abc import Sequence
from types import CodeType
from typing import Any


def compile_steps(statements: Sequence[ast.stmt], label: str) -> list[CodeType]:
    """`label` is their file name. The asserts stay, even under `python -O`."""
    if not (statements and isinstance(last := statements[-1], ast.Expr)):
        return [compile(ast.Module(list(statements), []), label, "exec", optimize=0)]
    above = compile(ast.Module(list(statements[:-1]), []), label, "exec", optimize=0)
    return [above, compile(ast.Expression(last.value), label, "eval", optimize=0)]


def last_value(steps: Sequence[CodeType], names: dict[str, Any]) -> Any:
    """None, unless the last line is an expression."""
    value = None
    for code in steps:
        value = eval(code, names)
    return value


def score_of(value: Any) -> float | None:
    """As in nbgrader, a test's last value is its score if it is shown as a number. So is one of NumPy's numbers."""
    try:
        is_numpys = type(value).__module__ == "numpy" and value.ndim == 0
        number = float(repr(value.item() if is_numpys else value))
    except Exception:
        return None
    return 0.0 if math.isnan(number) else max(min(number, 1e9), 0)
