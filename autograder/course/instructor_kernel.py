"""Sets up the helper in an instructor's kernel: in a source notebook, or under stock `nbgrader autograde`."""

import os
import re
import sys
from pathlib import Path

from autograder.course.data_files import read_data_files
from autograder.course.game_rules import set_constants
from autograder.course.imports import use_course
from autograder.course.load import Course
from autograder.course.placeholders import fill
from autograder.course.public import public_plan
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import DataFile
from autograder.model import Assignment


def locate(helper: Path) -> tuple[Plan, Path, list[DataFile]]:
    """The assignment's plan, the folder that holds the notebooks, and its data files."""
    folder = helper.resolve().parent
    is_source = folder.parents[1].name != "autograded"
    course = Course(folder.parents[1] if is_source else Path(os.environ.get("HIGHCARD_COURSE", folder.parents[2])))
    if not is_source:  # nbgrader fills that folder one notebook at a time
        folder = folder.parents[2].joinpath("submitted", *folder.parts[-2:])
    use_course(course.path)
    assignment = course.load(folder.name)
    _run_with_the_rules(helper, assignment)
    if is_source and (shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython()):
        shell.input_transformers_cleanup.append(lambda lines: fill("".join(lines), assignment, "").splitlines(True))
    return public_plan(assignment), folder, read_data_files(assignment)


def _run_with_the_rules(helper: Path, assignment: Assignment) -> None:
    """Python has just run the helper file as it is saved, and is at its last line, `start(__name__)`."""
    saved = helper.read_text(encoding="utf-8-sig")
    if (code := set_constants(saved, dict(assignment.rules), helper)) != saved:
        module = sys.modules.get(helper.stem) or sys.modules["__main__"]
        exec(compile(re.sub(r"(?m)^start\(__name__\)", "", code), helper, "exec"), vars(module))
