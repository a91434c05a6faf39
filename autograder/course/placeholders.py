"""Writes the rubric's values into a course's text, so that each is set in one place.

A placeholder is a Python expression in double braces that uses `rules`, `points` or `rubric`: `{{rules.cash - 7}}`.
Other double braces, as in an f-string or in LaTeX, are left alone.
"""

import difflib
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from autograder.course.game_rules import set_constants
from autograder.errors import UsageError
from autograder.model import Assignment

EXPRESSION = r"(?:(?!\{\{|\}\}).)*?(?<![\w.])(?:rules\.|rubric\.|points\.|points\[)(?:(?!\{\{).)*?"
PLACEHOLDER = re.compile(rf"(?m)(?P<line>^[ \t]*)?\{{\{{(?P<code>{EXPRESSION})\}}\}}(?P<after> points\b|\n|\Z)?")


class Values:
    """Gives `points.calchand`, and `points["poker-start"]` for a name that Python would not take."""

    def __init__(self, what: str, values: Mapping[str, Any]) -> None:
        self.__what, self.__values = what, values

    def __getitem__(self, name: str) -> Any:
        if name not in self.__values:
            close = difflib.get_close_matches(name, self.__values, 1)
            raise LookupError(f"there is no {self.__what} {name}" + "".join(f"; did you mean {c}?" for c in close))
        return self.__values[name]

    __getattr__ = __getitem__


def label(assignment: Assignment) -> str:
    """What students write in their header: Homework 7, if the ZIP is Homework7.zip."""
    return re.sub(r"(?<=[^\W\d_])(?=\d)|_", " ", assignment.zip_name.removesuffix(".zip"))


def fill(text: str, assignment: Assignment, where: str) -> str:
    """Constants that come from the rules are set too."""
    text = set_constants(text, dict(assignment.rules), where) if "# from rules." in text else text
    if "{{" not in text:
        return text
    points = {each.id: each.points for each in assignment.checks} | {p.name: p.points for p in assignment.items}
    for notebook in {item.notebook for item in assignment.items}:
        points[f"{notebook}.ipynb"] = sum((p.points for p in assignment.items if p.notebook == notebook), Decimal(0))
    rubric = {"title": assignment.title, "zip": assignment.zip_name, "label": label(assignment)}
    names = {
        "rules": Values("rule", dict(assignment.rules)),
        "points": Values("item or check", points),
        "rubric": Values("rubric value", rubric | {"points": assignment.points}),
    }

    def filled(found: re.Match[str]) -> str:
        value = _in_words(_evaluate(found["code"], names, where))
        before, after = found["line"] or "", found["after"] or ""
        if not value and found["line"] is not None and found["after"] in ("\n", ""):
            return ""  # a line that holds nothing else goes too
        return before + value + (" point" if (value, after) == ("1", " points") else after)

    result = PLACEHOLDER.sub(filled, text)
    return result if text.endswith("\n") else result.removesuffix("\n")


def _evaluate(code: str, names: dict[str, Any], where: str) -> Any:
    try:
        return eval(code.strip(), dict(names))  # the instructor's own text, trusted as their tests are
    except Exception as error:
        raise UsageError(f"{where}: {{{{{code}}}}}: {getattr(error, 'msg', error)}") from None


def _in_words(value: object) -> str:
    return f"{round(Decimal(value), 3).normalize():f}" if isinstance(value, Decimal | float) else str(value)
