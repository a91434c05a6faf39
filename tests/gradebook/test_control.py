"""The course's own solution is graded too, so that a wrong test is not taken for the class's mistake."""

import pytest

from autograder.batch import runner
from tests.commands import run
from tests.files import edited
from tests.gradebook.term_folder import Folder, work
from tests.nbgrader_course.courses import answer, earned, grade, plain


def test_a_check_that_the_solution_fails_stays_open_and_heads_both_reports(tmp_path, monkeypatch):
    folder = Folder(tmp_path)
    source = folder.call.course / "assignments/twice/twice.ipynb"
    source.write_text(edited(source.read_text(), "== -2", "== 2"))
    folder.grade({"ada.zip": work("twice"), "bo.zip": work("twice", right=False)})
    assert [(each.status, each.total, each.open) for each in folder.batch.results] == [
        ("pending", 6, 4),
        ("graded", 10, 0),
    ]
    warning = 'own solution fails 1 check of twice here: "twice: negative"'
    assert warning in run("autograde", cwd=tmp_path).splitlines()[1]
    page = (folder.out / "index.html").read_text()
    assert page.index("own solution fails") < page.index("No check failed.")

    with monkeypatch.context() as patch:
        patch.setattr(runner, "grade", None)  # so it must come from the cache
        assert folder.grade({"cy.zip": work("twice")})["cy", "twice"] == 6
    source.write_text(edited(source.read_text(), "(-1) == 2", "(-1) == -2"))
    assert [*folder.update().values()] == [10, 6, 10] and "own solution" not in folder.told()


REGION = "def f(n):\n    ### BEGIN SOLUTION\n    {}\n    ### END SOLUTION"


@pytest.mark.parametrize(
    ("solution", "outcome"),
    [
        (REGION.format("return 0"), "open"),
        ("def f(n):\n    return n", "open"),  # the whole cell is the solution
        (REGION.format("pass"), 0),
        (REGION.format("x = ...\n    raise NotImplementedError()"), 0),
        ("def f(n):\n    # Write this part.\n    return result", 0),
        ("def f(<what goes here?>):\n    pass", 0),
        ("def f(n):\n    return 1  # Change this.", 0),
        ("", 0),
    ],
)
def test_a_source_notebook_with_no_solution_has_no_control(tmp_path, solution, outcome):
    tests = [plain(f"assert f({n}) == {result}", f"t{n}") for n, result in ((1, 1), (2, 2), (3, 30))]
    results = grade(tmp_path, [answer(solution), *tests], {"ada": [answer("def f(n):\n    return n"), *tests]})
    assert earned(results["ada"]) == {"t1": 1, "t2": 1, "t3": outcome}


def test_the_solution_is_not_graded_until_someone_fails_a_check(tmp_path, monkeypatch):
    folder, graded, grade = Folder(tmp_path), [], runner.grade
    monkeypatch.setattr(runner, "grade", lambda *given: graded.append(given[1].assignment) or grade(*given))
    assert folder.grade({"ada.zip": work("twice")}) == {("ada", "twice"): 10} and not graded
    assert folder.grade({"bo.zip": work("twice", right=False)})["bo", "twice"] == 6 and graded == ["twice"]
