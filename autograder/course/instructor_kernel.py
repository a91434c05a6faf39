"""Sets up the helper in an instructor's kernel: in a source notebook, or under stock `nbgrader autograde`."""

import os
import re
import sys
from pathlib import Path

from autograder.course.game_rules import set_constants
from autograder.course.imports import use_course
from autograder.course.load import load_assignment
from autograder.course.placeholders import fill
from autograder.course.public import public_plan
from autograder.kit.records.plan import Plan
from autograder.model import Assignment


def locate(helper: Path) -> tuple[Plan, Path]:
    """The assignment's plan, and the folder that holds the notebooks."""
    folder = helper.resolve().parent
    is_source = (folder / "rubric.toml").exists()
    course = folder.parents[1] if is_source else Path(os.environ["HIGHCARD_COURSE"])
    if folder.parents[1].name == "autograded":  # nbgrader fills that folder one notebook at a time
        folder = folder.parents[2].joinpath("submitted", *folder.parts[-2:])
    use_course(course)
    assignment = load_assignment(course, helper.stem.removeprefix("highcard_"))
    _run_with_the_rules(helper, assignment)
    if is_source and (shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython()):
        shell.input_transformers_cleanup.append(lambda lines: fill("".join(lines), assignment, "").splitlines(True))
    return public_plan(assignment), folder


def _run_with_the_rules(helper: Path, assignment: Assignment) -> None:
    """Python has just run the helper file as it is saved, and is at its last line, `start(__name__)`."""
    saved = helper.read_text(encoding="utf-8-sig")
    if (code := set_constants(saved, dict(assignment.rules), helper)) != saved:
        module = sys.modules.get(helper.stem) or sys.modules["__main__"]
        exec(compile(re.sub(r"(?m)^start\(__name__\)", "", code), helper, "exec"), vars(module))
