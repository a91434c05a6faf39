"""An nbgrader course can take up `with check` one cell at a time."""

from benchmarks.ordinary_course import cell
from tests.nbgrader_course.courses import answer, earned, grade, plain, with_answer

RIGHT = "def double(n):\n    return 2 * n"
CELLS = [
    answer(RIGHT),
    plain("points = [double(2)]\nassert f'{{points[0]}}' == '{points' + '[0]}' and points == [4]", "two"),
    answer("def play(n):\n    return double(n) + 1", "second"),
    plain("assert play(1) == 3 and open('hidden/key.txt').read() == 'k'", "verb"),
]
CHECK = plain('with check("hw: doubles below 0"):\n    expect("double(-1)", -2)', "new", 5)
STUDENTS = {
    "right": CELLS,
    "positive": with_answer(CELLS, RIGHT.replace("2 * n", "2 * abs(n)")),
    "spoilt": [CELLS[0], cell("def double(n):\n    return 0"), *CELLS[1:]],
    "stuck": with_answer(CELLS, "def double(n):\n    while n < 0:\n        pass\n    return 2 * n"),
}


def test_one_check_changes_no_other_mark(tmp_path):
    def marks(name, source):
        results = grade(tmp_path / name, source, STUDENTS, {"source/hw/hidden/key.txt": "k"})
        return {student: earned(result) for student, result in results.items()}

    before, after = marks("before", CELLS), marks("after", [CELLS[0], CHECK, *CELLS[1:]])
    new = {student: scores.pop("new") for student, scores in after.items()}
    assert after == before and (before["right"], before["spoilt"]) == ({"two": 1, "verb": 1}, {"two": 0, "verb": 0})
    assert new == {"right": 5, "positive": 0, "spoilt": 5, "stuck": 0}
