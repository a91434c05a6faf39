"""The example class's Connect 4 work, and the released notebooks in a real kernel."""

import zipfile

import nbformat
from nbclient import NotebookClient

from autograder.course.load import BUILT_IN
from autograder.release.bundle import student_files
from tests.built_in import as_files, assignment, solved_notebooks
from tests.files import write_files
from tests.grader import failed, mark_path

EXAMPLES = BUILT_IN / "examples" / "submissions" / "connect4"


def test_dana_has_every_automatic_point_and_waits_for_a_person():
    result = mark_path("connect4", EXAMPLES / "dana.zip")
    assert (result.status, result.total, failed(result), result.deductions) == ("pending", 80 + 4 + 4, set(), ())
    assert [check.item for check in result.checks if check.state == "open"] == ["user_manual", "technical_manual"]


def test_emeka_loses_what_the_rubric_says():
    losses = {
        "input-often": 2,  # `if` in place of `while`
        "winner-wrap": 3,  # a rising diagonal runs off the top
        "game-start": 2,  # y starts the game
        "game-move-42": 1,  # a win and a draw
        "user_manual-starting": 0.5,  # two words
        "user_manual-bad-input": 1,  # not written
        "technical_manual-functions": 1.5,  # three of eight
        "technical_manual-variables": 1,  # not written
    }
    result = mark_path("connect4", EXAMPLES / "emeka.zip")
    assert failed(result) == set(losses)
    assert (result.status, result.total) == ("pending", 88 - sum(losses.values()))


def test_a_solved_release_passes_its_visible_tests_in_a_kernel_and_makes_the_zip(tmp_path):
    write_files(tmp_path, {**student_files(assignment("connect4")), **as_files(solved_notebooks("connect4"))})
    notebook = nbformat.read(tmp_path / "connect4.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    assert printed.count("Passed: ") == sum(len(p.checks) for p in assignment("connect4").items if p.kind != "text")
    assert "Not yet" not in printed and "Warning" not in printed
    assert any("image/svg+xml" in output.get("data", ()) for output in outputs)
    with zipfile.ZipFile(tmp_path / "Connect4.zip") as archive:
        assert sorted(archive.namelist()) == ["connect4.ipynb", "technical_manual.ipynb", "user_manual.ipynb"]
