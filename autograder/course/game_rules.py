"""The rubric's `[rules]`, and the constants in a course's Python files that take their values from it.

The autograder knows no game, so the assignment's own `rubric_rules.py` says what the table may hold.
"""

import dataclasses
import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from autograder.course.settings import read_toml, refuse, validate
from autograder.errors import UsageError
from autograder.text import decode

SCHEMA = "rubric_rules.py"
CONSTANT = re.compile(r"(?m)^(?P<name>\w+) = .*?(?P<comment>[ \t]+# from rules\.(?P<rule>\w+))(?=[ \t]*\r?$)")


def read_rules(folder: Path) -> dict[str, Any]:
    """The settings of an assignment's folder, and the properties that its `Rules` works out from them."""
    rubric, path = folder / "rubric.toml", folder / SCHEMA
    table = read_toml(rubric).get("rules", {}) if rubric.exists() else {}
    if not path.exists():
        return {} if not table else refuse(rubric, "rules", f"this assignment has none to set, as it has no {SCHEMA}")
    schema = _schema(path, path.read_bytes())
    rules = validate(rubric, table, schema, "rules")
    derived = [name for name, value in vars(schema).items() if isinstance(value, property)]
    values = {name: getattr(rules, name) for name in [*(each.name for each in dataclasses.fields(rules)), *derived]}
    try:
        hash(tuple(values.values()))
    except TypeError:
        raise UsageError(f"{path}: a rule must be a number, text, true or false, or a tuple of those") from None
    return values


@lru_cache(16)
def _schema(path: Path, code: bytes) -> Any:
    names: dict[str, Any] = {"__name__": __name__}
    try:
        exec(compile(code, path, "exec"), names)
    except Exception as error:
        raise UsageError(f"{path}: {type(error).__name__}: {error}") from None
    if not dataclasses.is_dataclass(names.get("Rules")):
        raise UsageError(f"{path}: it must define a dataclass named Rules")
    return names["Rules"]


def set_constants(code: str, rules: Mapping[str, object], where: object) -> str:
    """Gives each line such as `CASH = 100  # from rules.cash` the rubric's value."""

    def line(found: re.Match[str]) -> str:
        if found["rule"] not in rules:
            raise UsageError(f"{where}: {found['name']}: there is no rule {found['rule']}")
        return f"{found['name']} = {_literal(rules[found['rule']])}{found['comment']}"

    return CONSTANT.sub(line, code) if rules and "# from rules." in code else code


def _literal(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else str(value)


def read_code(path: Path) -> str:
    """A Python file in `assignments/NAME/` or `solutions/NAME/`, with its constants set by that assignment's rubric."""
    code, folder = decode(path.read_bytes()).text, path.parent
    if "# from rules." not in code:
        return code
    return set_constants(code, read_rules(folder.parent.parent / "assignments" / folder.name), path)
