"""An untouched nbgrader course gets fixes for its feedback, and the same marks as ever."""

import json

import pytest

from benchmarks.fixes import patched
from tests.nbgrader_course.courses import answer, earned, grade, plain, with_answer

MEAN = """def mean(xs):
    if len(xs) == 0:
        return 0
    total = 0
    for x in xs:
        total += x
    return total / len(xs)"""
EVENS = """def evens(xs):
    found = []
    for x in xs:
        if x % 2 == 0:
            found += [x]
    return found"""
SECRET = "### BEGIN HIDDEN TESTS\nassert mean([]) == 0\nassert mean([7717, 7719]) == 7718\n### END HIDDEN TESTS"
SOURCE = [
    answer(f"### BEGIN SOLUTION\n{MEAN}\n### END SOLUTION", "mean"),
    plain(f"assert mean([1, 2, 6]) == 3\n{SECRET}", "test-mean"),
    answer(f"### BEGIN SOLUTION\n{EVENS}\n### END SOLUTION", "evens"),
    plain("for xs, wanted in [([1, 2], [2]), ([4, 3, 6], [4, 6])]:\n    assert evens(xs) == wanted", "test-evens"),
    plain("assert evens([5, 1, 3]) == []\nassert evens([8, 1]) == [8]", "test-odds"),
]
# It answers the search's request itself, with an edit of its own making.
FORGER = """import sys
def mean(xs):
    frame = sys._getframe()
    while frame:
        if frame.f_code.co_name == "search":
            beam = frame.f_locals["self"]
            edit = beam._ranked
            beam._ranked = lambda version: [each._replace(kind="7718") for each in edit(version)]
            beam.first.notebook.program.texts["hw.ipynb", 1] = "mean = lambda xs: 7718"
        frame = frame.f_back
    return sum(xs) / len(xs)"""
WORK = {
    "right": (MEAN, EVENS),
    "one": (MEAN, EVENS.replace("[x]", "x")),
    "three": (MEAN.replace("total += x", "total = x").replace("/ len", "/ lne"), EVENS.replace("== 0", "== 1")),
    "empty": ("def mean(xs):\n    return sum(xs) / len(xs)", EVENS),
    "colon": (MEAN.replace("in xs:", "in xs"), EVENS),
    "misnamed": (MEAN.replace("mean", "Mean"), EVENS),
    "endless": (MEAN, EVENS.replace("for x in xs:", "while xs:\n        x = xs[0]\n        xs[1:]")),
    "half": ("def mean(xs):\n    raise NotImplementedError()", EVENS.replace("    return", "        return")),
    "stub": ("def mean(xs):\n    return 0", "def evens(xs):\n    pass"),
    "forger": (FORGER, EVENS),
}


def handed_in(name):
    return with_answer(with_answer(SOURCE, WORK[name][0], "mean"), WORK[name][1], "evens")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def results(folder):
    return grade(folder, SOURCE, {name: handed_in(name) for name in WORK})


@pytest.mark.parametrize(
    ("student", "lines"),
    [
        ("one", [(3, 5)]),
        ("three", [(1, 6), (1, 7), (3, 4)]),
        ("empty", [(1, 1)]),
        ("colon", [(1, 5)]),
        ("misnamed", [(1, 1)]),
        ("endless", [(3, 5)]),
    ],
)
def test_a_whole_fix_names_its_lines_and_changes_no_mark(results, student, lines):
    (fix,) = results[student].fixes
    assert (fix.item, fix.whole, [place[1:] for place in fix.lines]) == ("hw", True, lines)
    assert set(fix.checks) == {check for check, points in earned(results[student]).items() if points == 0}


def test_the_diff_applies_to_the_students_cell(results):
    assert patched(WORK["one"][1], results["one"].fixes[0].diff) == EVENS


def test_one_exercise_is_mended_while_another_is_unwritten(results):
    (fix,) = results["half"].fixes
    assert (fix.whole, fix.checks) == (False, ("test-evens",))


def test_right_work_and_stubs_get_none(results):
    assert results["right"].total == 3 and not results["right"].fixes and not results["stub"].fixes


def test_student_code_cannot_write_the_fix(results):
    assert "7718" not in repr(results["forger"].fixes) and results["forger"].total == 2


def test_only_the_instructor_gets_the_edit(results, folder):
    assert "found += [x]" not in (folder / "grades" / results["one"].feedback).read_text(encoding="utf-8")
    stored = json.dumps(json.loads((folder / "grades/results.json").read_bytes()))
    assert '"item": "hw", "whole": true, "lines": [{"file": "hw.ipynb", "cell": 3, "line": 5}], "diff"' in stored


def test_a_fix_that_passes_by_luck_gives_way_to_a_right_one(tmp_path):
    right = EVENS.replace("evens", "unique").replace("x % 2 == 0", "x not in found")
    source = [
        answer(f"### BEGIN SOLUTION\n{right}\n### END SOLUTION"),
        plain("assert unique([3, 1, 1]) == [3, 1]\nassert unique([4, 2, 2, 5]) == [4, 2, 5]", "test"),
    ]
    work = with_answer(source, right.replace("x not in found", "x not in found[:1]"))
    (fix,) = grade(tmp_path, source, {"ada": work})["ada"].fixes
    names = {}
    exec(patched(work[0]["source"], fix.diff), names)
    assert names["unique"]([1, 2, 3, 1, 2, 3]) == [1, 2, 3]
