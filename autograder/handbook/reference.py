"""Lists that are read off the code: the commands, the lint rules and the public names."""

import ast
import importlib
import re
import textwrap
from typing import Any

from typer.main import get_command

import autograder.helper
from autograder.cli import autograde, highcard
from autograder.handbook.markup import code_list, table
from autograder.kit.analysis.lint import LINT_RULES
from autograder.model import Assignment


def commands() -> str:
    group: Any = get_command(highcard.main)
    named = {"autograde": get_command(autograde.main)}
    named |= {f"highcard {name}": command for name, command in group.commands.items()}
    return "\n\n".join(_command(name, command) for name, command in named.items())


def _command(name: str, command: Any) -> str:
    usage, rows = [name], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            words = parameter.metavar or parameter.name.upper()
            usage.append(words)
        else:
            words = f"{parameter.opts[0]} {parameter.metavar or ''}".strip()
            usage.append(f"[{words}]".replace(" ", "\0"))  # so that no line ends inside it
        default = f" The default is `{parameter.default}`." if parameter.default else ""
        rows.append((f"`{words}`", f"{parameter.help or ''}{default}"))
    options = table(["Argument", "Meaning"], rows)
    synopsis = textwrap.fill(" ".join(usage), 80, subsequent_indent="    ", break_on_hyphens=False).replace("\0", " ")
    purpose = re.sub(r"(?<= )--[\w-]+", r"`\g<0>`", command.help)
    return f"## `{name}`\n\n{purpose}\n\n```text\n{synopsis}\n```\n\n{options}"


def lint_rules() -> str:
    return "\n".join(f"- {rule[0].upper()}{rule[1:]}." for rule in LINT_RULES)


def verbs() -> str:
    return code_list(autograder.helper.__all__)


def helper_names(course: list[Assignment]) -> str:
    return table(["File", "Names"], [(f"`{each.helper}.py`", code_list(_imported(each))) for each in course])


def _imported(assignment: Assignment) -> list[str]:
    code = "\n".join(cell.text for notebook in assignment.notebooks for cell in notebook.cells if cell.kind == "code")
    imports = "\n".join(re.findall(rf"(?m)^from {assignment.helper} import (?:\([^)]*\)|.*)", code))
    return sorted({node.name for node in ast.walk(ast.parse(imports)) if isinstance(node, ast.alias)})


def solution_names(course: list[Assignment]) -> str:
    packages = [f"solutions.{assignment.name}" for assignment in course]
    rows = [(f"`{name}`", code_list(getattr(importlib.import_module(name), "__all__", ()))) for name in packages]
    return table(["Package", "Names"], rows)
