"""Stock nbgrader gives the labs' marks too, although it answers no script's questions."""

import csv
import shutil

import pytest

from autograder.course.load import BUILT_IN
from tests.built_in import as_files, solved_notebooks
from tests.commands import run
from tests.files import write_files


@pytest.mark.journey
@pytest.mark.parametrize("lab", ["lab2", "lab5"])
def test_the_solution_earns_everything(tmp_path, lab):
    shutil.copytree(BUILT_IN / "assignments" / lab, tmp_path / "assignments" / lab)
    shutil.copy(BUILT_IN / "nbgrader_config.py", tmp_path)
    write_files(tmp_path / "submitted/ada" / lab, as_files(solved_notebooks(lab)))
    for words in (["generate_assignment", lab], ["autograde", lab], ["export"]):
        run("nbgrader", *words, cwd=tmp_path)
    (row,) = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert row["score"] == row["max_score"] == "20.0"
