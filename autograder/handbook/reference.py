"""Lists that are read off the code: the lint rules and the public names."""

import ast
import importlib
import re

import autograder.helper
from autograder.course.reference import solution_files
from autograder.handbook.markup import code_list, table
from autograder.kit.analysis.lint import LINT_RULES
from autograder.model import Assignment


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
    packages = [f"solutions.{assignment.name}" for assignment in course if solution_files(assignment)]
    rows = [(f"`{name}`", code_list(getattr(importlib.import_module(name), "__all__", ()))) for name in packages]
    return table(["Package", "Names"], rows)
