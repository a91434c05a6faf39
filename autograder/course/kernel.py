"""Sets up the helper in an instructor's kernel: in a source notebook, or under stock `nbgrader autograde`."""

import os
from pathlib import Path

from autograder.course.imports import use_course
from autograder.course.load import load_assignment
from autograder.course.public import public_plan
from autograder.runtime.plan import Plan


def locate(helper: Path) -> tuple[Plan, Path]:
    """The assignment's plan, and the folder that holds the notebooks."""
    folder = helper.resolve().parent
    course = Path(os.environ["HIGHCARD_COURSE"]) if not (folder / "rubric.toml").exists() else folder.parents[1]
    if folder.parents[1].name == "autograded":  # nbgrader fills that folder one notebook at a time
        folder = folder.parents[2].joinpath("submitted", *folder.parts[-2:])
    use_course(course)
    return public_plan(load_assignment(course, helper.stem.removeprefix("highcard_"))), folder
