"""Writes the files that students get beside the notebooks.

The helper file carries the kit's modules as text, and imports them under a package name of its own. So they stay real
modules, and no name in them can clash with an instructor's or with another assignment's helper.
"""

import pprint
import re
from collections.abc import Iterator
from pathlib import Path

import autograder
from autograder.course.data_files import starter_files
from autograder.course.load import source_cells
from autograder.course.notebooks import refuse_bad_markers
from autograder.course.public import helper_source, public_plan
from autograder.errors import UsageError
from autograder.model import Assignment

ROOT = Path(autograder.__file__).parent
PACKAGES = ("kit", "helper")
CARRIED_BYTES = 2**20
HELPER_FILE = """{title!r}

import importlib.abc
import importlib.util
import linecache
import sys

__plan__ = {plan}

__data__ = {data}

_SOURCES = {{
{sources}
}}


class _Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path=None, target=None):
        return importlib.util.spec_from_loader(name, self, is_package=True) if name in _SOURCES else None

    def exec_module(self, module):
        _run(module.__name__, vars(module))


def _run(name, namespace):
    linecache.cache[f"<{{name}}>"] = (0, None, _SOURCES[name].splitlines(keepends=True), f"<{{name}}>")
    exec(compile(_SOURCES[name], f"<{{name}}>", "exec"), namespace)


sys.meta_path.append(_Importer())
_run({own!r}, globals())
"""
PYTEST_FILE = '''"""Run `pytest` in this folder to try the visible tests on your saved files."""

import pytest

import {helper}


@pytest.mark.parametrize("title", {helper}.visible_tests())
def test(title):
    problem = {helper}.run_visible_test(title)
    if problem:
        pytest.fail(problem, pytrace=False)
'''
README = """# {title}

Open this folder in JupyterLab, which the command `jupyter lab` starts. Begin with `{first}`.{order}

Run each cell in turn with Shift+Enter. When you are done, save every notebook and run `{hand_in}`. It makes
`{zip}`, which is the one file to hand in.

Keep the files together, with their names as they are. `{helper}.py` runs the tests: you need not read it.
"""


def files_beside(assignment: Assignment) -> dict[str, bytes]:
    """All of the release but its notebooks. It raises if the release would give something away."""
    config = assignment.nbgrader
    for cell in (cell for cells in source_cells(assignment).values() for cell in cells):
        refuse_bad_markers(cell, config)
    files = {name: (assignment.folder / name).read_bytes() for name in (*assignment.files, *starter_files(assignment))}
    for name, data in files.items():
        for marker in (config.solution[0], config.hidden_tests[0]):
            if marker.encode() in data:  # an editor's backup of a notebook, or an export of one
                advice = "Delete it, or move it out of the folder."
                raise UsageError(f"{assignment.folder / name} would be released, and it has {marker}. {advice}")
    return {name: text.encode() for name, text in student_files(assignment).items()} | files


def student_files(assignment: Assignment) -> dict[str, str]:
    first, *later = (f"{notebook.name}.ipynb" for notebook in assignment.notebooks)
    order = "\n".join(
        [" Then take the others in this order:\n", *(f"{n}. `{name}`" for n, name in enumerate(later, 2))]
    )
    code = (cell.text for book in assignment.notebooks for cell in book.cells if cell.kind == "code")
    is_imported = any(re.search(rf"\bhand_in\b|{assignment.helper} import \*", text) for text in code)
    readme = README.format(
        title=assignment.title,
        first=first,
        order=order if later else "",
        zip=assignment.zip_name,
        helper=assignment.helper,
        hand_in="hand_in()" if is_imported else f"import {assignment.helper}; {assignment.helper}.hand_in()",
    )
    files = {
        f"{assignment.helper}.py": bundle(assignment),
        f"{assignment.helper.replace('highcard', 'test', 1)}.py": PYTEST_FILE.format(helper=assignment.helper),
    }
    return files if "README.md" in assignment.files else files | {"README.md": readme}


def kit_modules() -> list[Path]:
    """Those of ours that every helper file carries."""
    return [path for name in PACKAGES for path in sorted((ROOT / name).rglob("*.py"))]


def bundle(assignment: Assignment) -> str:
    package, own = f"_{assignment.helper}", f"_{assignment.helper}.own_helper"
    sources = {own: helper_source(assignment), package: ""}
    for path in kit_modules():
        module = ".".join([package, *path.relative_to(ROOT).with_suffix("").parts])
        sources[module.removesuffix(".__init__")] = path.read_text(encoding="utf-8")
    renamed = {
        name: re.sub(r"(?m)^( *(?:from|import) )autograder\b", rf"\1{package}", text) for name, text in sources.items()
    }
    return HELPER_FILE.format(
        title=f"{assignment.title}: this file loads your work and runs the visible tests. You need not read it.",
        plan=pprint.pformat(public_plan(assignment).data, width=120),
        data="[\n" + "".join(f"{each!r},\n" for each in _carried(assignment)) + "]",
        sources="\n".join(f"{name!r}: {_quoted(text)}," for name, text in renamed.items()),
        own=own,
    )


def _carried(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    """The smaller data files, so that a test has them whatever has become of the student's copies."""
    room = CARRIED_BYTES
    for size, name in sorted(((assignment.folder / name).stat().st_size, name) for name in assignment.files):
        if (room := room - size) >= 0:
            yield name, (assignment.folder / name).read_bytes()


def _quoted(text: str) -> str:
    """A string literal that keeps the text's lines."""
    return "'''" + text.replace("\\", "\\\\").replace("'''", r"\'\'\'") + "\n'''"
