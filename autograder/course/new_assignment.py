"""`highcard new`: a small assignment to start from."""

import json
import os
import re
from pathlib import Path

from autograder.course.choice import SETTINGS, is_course
from autograder.course.config import read_config, source_folders
from autograder.course.data_files import UNRELEASED
from autograder.course.public import PLAIN_HELPER
from autograder.course.scaffold import course_settings
from autograder.course.sources import assignment_folders
from autograder.errors import UsageError
from autograder.kit.records.plan import helper_name
from autograder.model import NbgraderSettings
from autograder.storage import write_atomically

ANSWER = '''def shout(text):
    """Return the text in capitals, with an exclamation mark at the end."""
    ### {}
    return text.upper() + "!"
    ### {}'''
CHECK = """with check("shout: gives capitals and an exclamation mark"):
    expect('shout("hello")', "HELLO!")
    ### {}
    expect('shout("Good day")', "GOOD DAY!", hint="Every word needs its capitals.")
    ### {}"""
WHY_HELD = "The handbook leaves this assignment out until `highcard release` has released it, and deleted this file.\n"


def make_assignment(course: Path, name: str) -> Path:
    """Returns its notebook. The helper file beside that lets the instructor run its checks in Jupyter."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,59}", name, re.ASCII):
        raise UsageError(f"{name!r} cannot be an assignment's name. Use letters, digits, - and _, as in hw3.")
    config = read_config(course)
    folder = _folder_for(course, name, config)
    if not is_course(course):
        write_atomically(course / SETTINGS, course_settings(course.resolve().name))
    write_atomically(folder / UNRELEASED, WHY_HELD)
    write_atomically(folder / f"{helper_name(name)}.py", PLAIN_HELPER)
    write_atomically(path := folder / f"{name}.ipynb", json.dumps(_notebook(name, config), indent=1) + "\n")
    return path


def _folder_for(course: Path, name: str, config: NbgraderSettings) -> Path:
    """Where nbgrader looks, in a course that keeps its assignments there."""
    for other, place in assignment_folders(course, config).items():
        if helper_name(other).casefold() == helper_name(name).casefold():
            raise UsageError(f"The course already has {other}, in {place}. Choose another name.")
    folder = course / "assignments" / name
    if source_folders(course, config) or (course / config.root / config.source_directory).is_dir():
        steps = config.structure.format(nbgrader_step=config.source_directory, student_id=".", assignment_id=name)
        folder = Path(os.path.normpath(course / config.root / steps))
    if folder.is_file() or any((folder / each).exists() for each in (f"{helper_name(name)}.py", "rubric.toml")):
        raise UsageError(f"{folder} is in use. Choose another name.")
    return folder


def _notebook(name: str, config: NbgraderSettings) -> dict[str, object]:
    cells = [
        _cell("title", "markdown", f"# {name}\n\nRun each cell in turn with Shift+Enter."),
        _cell("setup", "code", f"from {helper_name(name)} import check, expect, hand_in"),
        _cell("task", "markdown", 'Write `shout(text)`. For example, `shout("hello")` returns `"HELLO!"`.'),
        _cell("shout-answer", "code", ANSWER.format(*config.solution), solution=True),
        _cell("shout-check", "code", CHECK.format(*config.hidden_tests), grade=True, locked=True, points=10),
        _cell("finish", "markdown", "Save this notebook, and run the next cell. Hand in the ZIP file that it makes."),
        _cell("hand-in", "code", "hand_in()"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def _cell(id: str, kind: str, text: str, **role: object) -> dict[str, object]:
    usual = {"grade": False, "grade_id": id, "locked": False, "schema_version": 3, "solution": False, "task": False}
    metadata = {"nbgrader": usual | role} if role else {}
    cell: dict[str, object] = {"cell_type": kind, "id": id, "metadata": metadata, "source": text.splitlines(True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})
