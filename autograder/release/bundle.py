"""Joins the driver's modules and an assignment's own helper into the one file that students get."""

import ast
import pprint
from pathlib import Path

import autograder.helper
from autograder.course.model import Assignment
from autograder.course.public import helper_source, public_plan
from autograder.course.reference import defined_names
from autograder.errors import UsageError

DRIVER = Path(autograder.helper.__file__).parent
PYTEST_FILE = '''"""Run `pytest` in this folder to try the visible tests on your saved files."""

import pytest

import {helper}


@pytest.mark.parametrize("title", {helper}.visible_tests())
def test(title):
    problem = {helper}.run_visible_test(title)
    if problem:
        pytest.fail(problem, pytrace=False)
'''


def student_files(assignment: Assignment) -> dict[str, str]:
    return {
        f"{assignment.helper}.py": bundle(assignment),
        f"test_{assignment.name}.py": PYTEST_FILE.format(helper=assignment.helper),
    }


def bundle(assignment: Assignment) -> str:
    sources: dict[str, str] = {}
    _add_with_imports("__init__", sources)
    del sources["__init__"]
    sources["plan of this assignment"] = (
        f"RELEASED_PLAN.update(\n{pprint.pformat(public_plan(assignment), width=120)}\n)"
    )
    sources[assignment.helper] = helper_source(assignment)
    imports: set[str] = set()
    owners: dict[str, str] = {}
    sections = []
    for name, source in sources.items():
        lines = source.split("\n")
        for node in reversed(ast.parse(source).body):
            if isinstance(node, ast.Import | ast.ImportFrom):
                del lines[node.lineno - 1 : node.end_lineno]
                if not _driver_module(node):
                    imports.add(ast.unparse(node))
            for defined in defined_names(node):
                if owners.setdefault(defined, name) != name:
                    raise UsageError(f"{assignment.folder / name}.py: {defined}: the kit's own helper uses this name")
        sections.append(f"# {f' {name} ':-^100}\n" + "\n".join(lines).strip())
    title = f"{assignment.title}: this file loads your work and runs the visible tests. You need not read it."
    return "\n\n\n".join([repr(title) + "\n\n" + "\n".join(sorted(imports)), *sections]) + "\n"


def _add_with_imports(name: str, sources: dict[str, str]) -> None:
    source = (DRIVER / f"{name}.py").read_text(encoding="utf-8")
    for node in ast.parse(source).body:
        if (module := _driver_module(node)) and module not in sources:
            _add_with_imports(module, sources)
    sources[name] = source


def _driver_module(node: ast.stmt) -> str:
    module = node.module or "" if isinstance(node, ast.ImportFrom) else ""
    return module.rpartition(".")[2] if module.startswith("autograder.helper") else ""
