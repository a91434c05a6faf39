"""Grades files as `autograde` does, through the real intake and sandbox, without starting a process for each."""

import atexit
import copy
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from autograder.batch.workers import WorkerState
from autograder.course.load import BUILT_IN, load_assignment
from autograder.course.public import helper_source, public_plan
from autograder.gradebook.settle import settle
from autograder.intake import find_hand_ins, read_hand_in
from autograder.release.make import release

HEADER = "# Name: Ada Kim\n# Course: CS 1\n# Assignment: homework\n# Email: ada@example.org\n"


@cache
def assignment(name):
    return load_assignment(BUILT_IN, name)


def narrowed(whole, only):
    """The assignment with no checks but those of these items or with these ids. `only` has spaces between them."""
    wanted = set(only.split())
    assert wanted <= {name for check in whole.checks for name in (check.id, check.part)}, only
    parts = tuple(
        replace(part, checks=tuple(check for check in part.checks if wanted & {check.id, check.part}))
        for part in whole.parts
    )
    return replace(whole, parts=parts)


@cache
def hasty_assignment(name):
    """With a short time limit, for programs that run to it."""
    usual = assignment(name)
    return replace(usual, parts=tuple(replace(part, seconds=0.3) for part in usual.parts))


@cache
def worker_for(settings):
    made = WorkerState([settings], [])
    atexit.register(lambda: made.sandbox.close())
    return made


@cache
def worker(name):
    return worker_for(assignment(name))


def hasty_worker(name):
    return worker_for(hasty_assignment(name))


@cache
def released(settings):
    """The folder that students get. Copy it to change it."""
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return release(settings, Path(folder.name))


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def mark_path(name, path, at=None, only=""):
    """The Result for one student's folder or ZIP. `at` is a worker with other settings; `only` is as in `narrowed`."""
    grader = copy.copy((at or worker(name)).grader(name))
    course = [grader.assignment]
    with find_hand_ins(Path(path), course) as (hand_in,):
        (submission,) = read_hand_in(hand_in, course)
    if only:
        grader.assignment = narrowed(grader.assignment, only)
    result = settle(grader.assignment, submission, grader.grade(submission), {}, [])
    assert not [check.id for check in result.checks if check.broke], result.review
    if charged := [deduction for deduction in result.deductions if deduction.kind in ("style", "loop")]:
        said = hand_in_says(grader.assignment, Path(path))
        assert not [each for each in charged if f"Warning: {each.where}: {each.reason}" not in said], said
    return result


@cache
def thin_helper(settings):
    """The helper file, but importing the kit. The real one holds it as text, which is slow to compile."""
    return {f"{settings.helper}.py": f"__plan__ = {public_plan(settings).data!r}\n{helper_source(settings)}"}


def hand_in_says(settings, path):
    """What `hand_in()` prints for this work. Every program that loses points for its code is tried with it."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(path, folder, dirs_exist_ok=True) if path.is_dir() else shutil.unpack_archive(path, folder)
        write_files(folder, thin_helper(settings))
        command = [sys.executable, f"{settings.helper}.py"]
        return subprocess.run(command, cwd=folder, input="", capture_output=True, text=True, timeout=200).stdout


def mark(name, files, at=None, only=""):
    """The Result for these files: a mapping of name to text."""
    with tempfile.TemporaryDirectory() as folder:
        return mark_path(name, write_files(Path(folder, "ada"), files), at, only)


def failed(result):
    """The ids of the checks that lost points."""
    return {check.id for check in result.checks if check.state == "failed"}


def loss(result):
    """The points that the code did not earn, open ones too."""
    return sum(check.max - check.earned for check in result.checks if "manual" not in check.part)


def told(result, check_id):
    """One check's feedback, by label."""
    return dict(next(check for check in result.checks if check.id == check_id).lines)


def reference_files(name):
    paths = (BUILT_IN / "solutions" / name).glob("*.py")
    return {path.name: path.read_text(encoding="utf-8") for path in paths if path.name != "__init__.py"}


def edited(text, *changes):
    """The text with each old, new pair replaced. A change that matches nothing is a slip in the test."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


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
