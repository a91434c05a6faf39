"""`highcard release` writes the notebooks without nbgrader, so each thing that it does is compared with nbgrader."""

import importlib.resources
import json

import pytest

from autograder.kit.files.documents import RELEASE_KEY
from benchmarks.ordinary_course import NAME, cell, notebook, write, write_course
from tests.commands import run
from tests.nbgrader_course.courses import answer, nbgraders_scores, plain

CONFIG = """
c.IncludeHeaderFooter.header, c.IncludeHeaderFooter.footer = "source/top.ipynb", "source/end.ipynb"
c.ClearSolutions.code_stub, c.ClearSolutions.text_stub = {"python": "# À vous\\npass"}, "Réponse :"
c.ClearSolutions.begin_solution_delimeter, c.ClearSolutions.end_solution_delimeter = "<<sol", "sol>>"
c.ClearHiddenTests.begin_test_delimeter, c.ClearHiddenTests.end_test_delimeter = "<<hid", "hid>>"
c.ClearMarkScheme.begin_mark_scheme_delimeter, c.ClearMarkScheme.end_mark_scheme_delimeter = "<<ms", "ms>>"
"""
OUTPUT = {"execution_count": 3, "outputs": [{"output_type": "stream", "name": "stdout", "text": "the answer"}]}
PICTURE = {"attachments": {"dot.png": {"image/png": "AAAA"}}}
CELLS = [
    cell("x = 1") | OUTPUT | {"metadata": {"collapsed": True, "scrolled": True, "trusted": True, "tags": ["a"]}},
    cell("![A dot](attachment:dot.png) \N{SNOWMAN}\x0cmore\r\n", kind="markdown") | PICTURE,
    cell("raw text", kind="raw"),
    cell(""),
    cell("LIMIT = 5", "given"),
    cell("Read this.", "notice", "markdown"),
    cell("y = 2", "was-a-test", locked=False),
    answer("def f(x):\n\t# <<sol\n\treturn x + 1\n\t# sol>>\n\n# <<sol\nz = 2\n# sol>>") | OUTPUT,
    answer("def g():\n    return 7", "whole"),
    cell("print(f(1))", "by-hand", points=1.5, solution=True),
    cell("Because.", "why", "markdown", 2, solution=True),
    cell("Draw it.\n<<ms\nOne for the axes.\nms>>", "draw", "markdown", 3, task=True),
    cell("Unlocked.", "loose", "markdown", 1, task=True, locked=False),
    plain("assert f(1) == 2\n# <<hid\nassert f(2) == 3\n# hid>>", "test", 2),
    plain("# <<hid\nassert g() == 7\n# hid>>", "all-hidden", 0),
]
AUTOTESTS = [
    CELLS[7],
    plain("### AUTOTEST f(1)\n# <<hid\n### HASHED AUTOTEST f(5); [f(2)]\n# hid>>", "auto"),
]


def book(cells, minor=4, ids=(), **metadata):
    made = json.loads(notebook(cells)) | {"nbformat_minor": minor}
    made["metadata"] |= metadata
    made["cells"] = [each | {"id": id} for each, id in zip(cells, ids, strict=True)] if ids else cells
    return json.dumps(made)


def both_releases(course, name):
    """Ours without its mark, which only a course that calls `configure` gets from nbgrader."""
    run("highcard", "release", name, "--out", "ours", cwd=course)
    run("nbgrader", "generate_assignment", name, cwd=course)
    ours, theirs = (
        {path.name: json.loads(path.read_bytes()) for path in (course / folder / name).glob("*.ipynb")}
        for folder in ("ours", "release")
    )
    for each in ours.values():
        del each["metadata"][RELEASE_KEY]
    return ours, theirs


def test_every_kind_of_cell_under_a_courses_own_config(tmp_path):
    files = {
        "nbgrader_config.py": CONFIG,
        "autotests.yml": (importlib.resources.files("nbgrader") / "tests/apps/files/autotests.yml").read_text("utf-8"),
        "source/top.ipynb": book([cell("Welcome.", "top", "markdown"), cell("NAME = ''") | OUTPUT]),
        "source/end.ipynb": book([cell("Goodbye.", kind="markdown")]),
        "source/hw/cells.ipynb": book(CELLS, celltoolbar="Create Assignment", signature="sha256:0", own={"a": 1}),
        "source/hw/auto.ipynb": book(AUTOTESTS),
    }
    ours, theirs = both_releases(write(tmp_path, files), "hw")
    assert len(ours) == 2 and ours == theirs


@pytest.mark.journey
def test_nbgrader_grades_work_that_was_done_in_our_release(tmp_path):
    ours, theirs = both_releases(write_course(tmp_path), NAME)
    assert ours == theirs
    write(tmp_path / "submitted/ada" / NAME, {name: json.dumps(each) for name, each in ours.items()})
    run("nbgrader", "autograde", NAME, cwd=tmp_path)
    assert nbgraders_scores(tmp_path)["ada", "basics", "why"] == 0  # by its checksum, it was not answered


def test_a_headers_cells_get_ids_of_their_own_and_the_same_ones_each_time(tmp_path):
    cells = [answer("x = 1"), plain("assert x", "test")]
    files = {
        "nbgrader_config.py": CONFIG,
        "source/top.ipynb": book([cell("Welcome.", kind="markdown")]),
        "source/end.ipynb": book([cell("Goodbye.", kind="markdown")], 5, ["a"]),
        "source/hw/hw.ipynb": book(cells, 5, ["a", "b"]),
    }
    for _ in range(2):
        run("highcard", "release", cwd=write(tmp_path, files))
    ids = [each["id"] for each in json.loads((tmp_path / "release/hw/hw.ipynb").read_bytes())["cells"]]
    assert ids[1:3] == ["a", "b"] and len(set(ids)) == 4


SCHEME = "Draw.\n=== BEGIN MARK SCHEME ===\n![Right](attachment:dot.png)\n=== END MARK SCHEME ==="


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (cell("x = 1", "old", schema_version=1), "nbgrader update"),
        (cell("x = 1", "odd", colour=True), "must not contain {'colour'}"),
        (cell("x = 1", "nameless", grade_id=""), "a locked cell needs one"),
        (cell("x = 1", "task", points=1, task=True), "a task must be a Markdown cell"),
        (cell("Because.", "why", "markdown", solution=True), "a written answer must be graded"),
        (cell(SCHEME, "draw", "markdown", 1, task=True) | PICTURE, "attachment, which students would get"),
        (cell("x = 1") | {"metadata": {"tags": ["a", "a"]}}, "metadata.tags must contain unique items"),
        (cell("x = 1", kind="heading"), "must be code, markdown or raw"),
    ],
)
def test_a_cell_that_nbgrader_would_refuse_is_named(tmp_path, bad, cause):
    write(tmp_path, {"source/hw/hw.ipynb": book([answer("x = 1"), plain("assert x", "test"), bad])})
    said = run("highcard", "release", cwd=tmp_path, status=2)
    assert "hw.ipynb, cell 3: " in said and cause in said
    assert not (tmp_path / "release").exists()
