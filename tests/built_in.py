"""The built-in assignments: their settings, releases and solutions, each made once."""

import atexit
import json
import re
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from autograder.course.load import BUILT_IN, load_assignment
from autograder.release.make import release

LABS = ["lab1", "lab2", "lab3", "lab4", "lab5"]
HEADER = "# Name: Ada Kim\n# Course: CS 1\n# Assignment: homework\n# Email: ada@example.org\n"


@cache
def assignment(name):
    return load_assignment(BUILT_IN, name)


@cache
def hasty_assignment(name):
    """With a short time limit, for programs that run to it."""
    usual = assignment(name)
    return replace(usual, items=tuple(replace(item, seconds=0.3) for item in usual.items))


@cache
def released(settings):
    """The folder that students get. Copy it to change it."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return release(settings, Path(folder.name))


def reference_files(name):
    paths = (BUILT_IN / "solutions" / name).glob("*.py")
    return {path.name: path.read_text(encoding="utf-8") for path in paths if path.name != "__init__.py"}


def solved_notebooks(name):
    """The source notebooks as a student would hand them in: answers written, and no hidden tests."""
    notebooks = {}
    for path in assignment(name).folder.glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        released = next(book for book in assignment(name).notebooks if book.name == path.stem)
        for cell, as_released in zip(notebook["cells"], released.cells, strict=True):
            text = "".join(cell["source"])
            if cell["metadata"].get("nbgrader", {}).get("solution") or "\nEmail:" in text:
                cell["source"] = re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", text)
            else:
                cell["source"] = as_released.text
        notebooks[path.name] = notebook
    return notebooks


def as_files(notebooks):
    return {name: json.dumps(notebook, indent=1) for name, notebook in notebooks.items()}
