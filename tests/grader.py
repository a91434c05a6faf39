"""Grades files as `autograde` does, through the real intake and sandbox, without starting a process for each."""

import atexit
import copy
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from autograder.batch.workers import WorkerState
from autograder.course.public import helper_source, public_plan
from autograder.gradebook.settle import settle
from autograder.intake import find_hand_ins, read_hand_in
from tests.built_in import assignment, hasty_assignment
from tests.files import write_files


def narrowed(whole, only):
    """The assignment with no checks but those of these items or with these ids. `only` has spaces between them."""
    wanted = set(only.split())
    assert wanted <= {name for check in whole.checks for name in (check.id, check.item)}, only
    items = tuple(
        replace(item, checks=tuple(check for check in item.checks if wanted & {check.id, check.item}))
        for item in whole.items
    )
    return replace(whole, items=items)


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
    return {
        f"{settings.helper}.py": f"__plan__, __data__ = {public_plan(settings).data!r}, []\n{helper_source(settings)}"
    }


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
    return sum(check.max - check.earned for check in result.checks if "manual" not in check.item)


def told(result, check_id):
    """One check's feedback, by label."""
    return dict(next(check for check in result.checks if check.id == check_id).lines)
