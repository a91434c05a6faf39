"""Writes small courses."""

import json

from tests.files import write_files


def cell(text, kind="code", id="", points=None, answer=False):
    made = {"cell_type": kind, "metadata": {}, "source": text}
    if id:
        flags = {"grade": points is not None, "solution": answer, "locked": not answer, "task": False}
        made["metadata"]["nbgrader"] = {"schema_version": 3, "grade_id": id, **flags}
    if points is not None:
        made["metadata"]["nbgrader"]["points"] = points
    return made | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def notebook(*cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4})


DOUBLE = 'def double(n):\n    """Twice n."""\n    return 2 * n\n'
DOUBLE_CELLS = [
    cell("Write `double`.", "markdown"),
    cell(
        'def double(n):\n    """Twice n."""\n    ### BEGIN SOLUTION\n    return 2 * n\n    ### END SOLUTION',
        id="code",
        answer=True,
    ),
    cell("assert double(2) == 4", id="two", points=3),
    cell(
        "assert double(0) == 0\n### BEGIN HIDDEN TESTS\nassert double(-7) == -14\n### END HIDDEN TESTS",
        id="signs",
        points=2,
    ),
]
ESSAY_CELLS = [
    cell("Why does it work?", "markdown"),
    cell("It adds a number to itself.", "markdown", id="essay-why", points=5, answer=True),
]
RUBRIC = """title = "Twice"
[deductions]
style = 0
[items.double]
points = 5
[items.essay]
kind = "text"
points = 5
"""


def small_course(folder, rubric=RUBRIC, double=DOUBLE_CELLS, essay=ESSAY_CELLS):
    """Plain nbgrader cells alone: 5 points for a function, and 5 that a person gives."""
    files = {
        "course.toml": 'name = "Night class"\ntimezone = "Europe/Berlin"\n',
        "assignments/twice/rubric.toml": rubric,
        "assignments/twice/double.ipynb": notebook(*double),
        "assignments/twice/essay.ipynb": notebook(*essay),
        "solutions/twice/double.py": DOUBLE,
    }
    return write_files(folder, files)
