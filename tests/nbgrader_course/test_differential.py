"""Real nbgrader and `autograde` on the same ordinary course, cell by cell."""

import json

import pytest

from benchmarks.ordinary_course import MISTAKES, NAME, cell, solved, write, write_course
from tests.commands import results_in, run
from tests.nbgrader_course.courses import nbgraders_scores, our_scores

ENDLESS = ("xs[n] = 2 * x", "while x: x += 1")
BROKEN = [
    ("def median(xs):", "def median(xs)"),
    ("    return math.pi", "    raise SystemExit\n    return math.pi"),
    ("def evens():", "input()\ndef evens():"),
    ("'data/rain.csv'", "'data/snow.csv'"),
    ("    with open(source)", "    import warnings; warnings.warn('Slow')\n    with open(source)"),
]


def edited(files, name, change):
    book = json.loads(files[name])
    change(book["cells"])
    return files | {name: json.dumps(book)}


def position(cells, id):
    return next(n for n, each in enumerate(cells) if each["metadata"].get("nbgrader", {}).get("grade_id") == id)


def meddle(cells):
    cells[position(cells, "setup")]["source"] = "PRICES = {}"
    cells[position(cells, "median-keeps")]["source"] = "pass"
    cells[position(cells, "stack-order")]["metadata"]["nbgrader"]["points"] = 50
    cells.insert(position(cells, "median-names"), cell("xs = [100]"))
    cells.insert(position(cells, "stack-carries-on"), cell("stack.push(7)\n1 / 0\nstack.pop()"))
    cells.insert(1, cells.pop(position(cells, "area-close")))  # above its answer


@pytest.mark.journey
def test_every_cells_score_agrees(tmp_path):
    course = write_course(tmp_path, "c.Execute.timeout = 10")
    run("nbgrader", "generate_assignment", NAME, cwd=course)
    release = course / "release" / NAME
    students = {
        "right": solved(release),
        "wrong": solved(release, *MISTAKES) | {"data/rain.csv": "mine"},
        "broken": solved(release, *BROKEN),
        "meddler": edited(solved(release, MISTAKES[1], ENDLESS), "basics.ipynb", meddle),
        "untouched": {"basics.ipynb": (release / "basics.ipynb").read_text(encoding="utf-8")},
    }
    del students["meddler"]["Tables and charts.ipynb"]
    for student, files in students.items():
        write(course / "submitted" / student / NAME, files)
    run("nbgrader", "autograde", NAME, cwd=course)
    run("autograde", "submitted", "--course", ".", "--jobs", 1, cwd=course)
    found = results_in(course / "grades")
    assert our_scores(found) == nbgraders_scores(course)
    assert len(found["right"]["checks"]) > 30
    assert found["right"]["total"] == found["right"]["max"] - 3
    assert len({result["total"] for result in found.values()}) == len(found)
    assert not any(result["deductions"] for result in found.values())

    lines = dict(next(check for check in found["wrong"]["checks"] if check["id"] == "basics--first")["lines"])
    assert lines["It compared"] == "4950 == 5050"
    assert lines["At"].endswith("total = sum(range(1, 100))")
    pages = "".join(page.read_text(encoding="utf-8") for page in (course / "grades/feedback").iterdir())
    assert "4950 == 5050" in pages
    for secret in ("total == 5050", "[9, 5, 7, 1, 3]", "to_dict", "Names: 1"):
        assert secret not in pages


def test_verify_takes_the_reference_from_the_solution_regions(tmp_path):
    said = run("highcard", "verify", "--quick", "--course", ".", cwd=write_course(tmp_path), status=1)
    assert "ok   the reference scores full marks" in said
    assert "basics: rebound" in said.partition("the untouched release passes")[2]  # that cell tests nothing of theirs
