"""Times `autograde` beside stock nbgrader, each with one worker, and each writing feedback."""

import contextlib
import itertools
import json
import random
import re
import shutil
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.ordinary_course import write
from benchmarks.speed.race import Race
from benchmarks.speed.versions import CHECKOUT, Cost, Version, measure
from benchmarks.speed.work import mixed_class, notebooks, role

SAMPLE = 4  # kinds of student. nbgrader gets one of each, and we get several, as our time a student is harder to see
Work = Callable[[int], dict[str, str]]  # a student's files, by their number
Grader = Callable[[Path, str], tuple[Cost, float]]  # for a course and its assignment, the cost and the first four marks


def beside_nbgrader(race: Race) -> None:
    for source in race.courses:
        course = _copy_of_course(source, race.now.new_folder())
        measure(["nbgrader", "generate_assignment", source.name], course)
        _compare(race, f"{source.parent.parent.name}, {source.name}", course, source.name, partial(_answers, course))
    if not race.courses:
        course = race.now.new_folder()
        for folder in ("assignments/poker", "solutions/poker"):
            shutil.copytree(CHECKOUT / folder, course / folder)
        shutil.copy(CHECKOUT / "nbgrader_config.py", course)
        measure(["nbgrader", "generate_assignment", "poker"], course)
        _compare(race, "poker", course, "poker", partial(_poker, course))


def _copy_of_course(source: Path, folder: Path) -> Path:
    """With that one assignment, and nothing that nbgrader has written."""
    made = {"release", "submitted", "autograded", "feedback", "gradebook.db", ".git"}
    course = shutil.copytree(source.parent.parent, folder / "course", ignore=lambda *_: made)
    for other in course.glob(f"{source.parent.name}/*/"):
        if other.name != source.name:
            shutil.rmtree(other)
    return course


def _compare(race: Race, title: str, course: Path, assignment: str, work: Work) -> None:
    each = partial(_each_student, race.now, course, assignment, work)
    ours = partial(each, partial(_highcard, race.now), SAMPLE * race.size(5))
    race.between(f"{title}, for each student", {"nbgrader": partial(each, _nbgrader, SAMPLE), "highcard": ours}, 1)


def _each_student(version: Version, course: Path, assignment: str, work: Work, grader: Grader, more: int) -> Cost:
    """What each of `more` students adds to the first one's run, so that neither program's start-up counts."""
    runs = []
    for size in (1, 1 + more):
        copy = shutil.copytree(course, version.new_folder() / "course")
        for number in range(size):
            write(copy / "submitted" / f"student{number:04}" / assignment, work(number))
        runs.append(grader(copy, assignment))
        shutil.rmtree(copy)
    (one, _), (many, points) = runs
    note = f"one alone takes {one.wall:.1f} s; the first {SAMPLE} earn {points:g} points"
    return Cost((many.wall - one.wall) / more, ((many.cpu or 0) - (one.cpu or 0)) / more, note=note)


def _nbgrader(course: Path, assignment: str) -> tuple[Cost, float]:
    costs = [measure(["nbgrader", step, assignment], course) for step in ("autograde", "generate_feedback")]
    query = """
        SELECT total(auto_score) FROM grade
        JOIN submitted_notebook AS book ON book.id = grade.notebook_id
        JOIN submitted_assignment AS work ON work.id = book.assignment_id WHERE student_id < ?
    """
    with contextlib.closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        (points,) = gradebook.execute(query, [f"student{SAMPLE:04}"]).fetchone()
    return Cost(sum(cost.wall for cost in costs), sum(cost.cpu or 0 for cost in costs)), points


def _highcard(version: Version, course: Path, assignment: str) -> tuple[Cost, float]:
    options = ("--course", ".", "--assignment", assignment, "--jobs", 1, "--require-sandbox")
    cost = version.run("autograde", "submitted", *options, cwd=course)
    results = json.loads((course / "grades/results.json").read_bytes())["results"][:SAMPLE]
    return cost, sum(check["earned"] for result in results for check in result["checks"])


def _poker(course: Path, number: int) -> dict[str, str]:
    programs = [program for _, program in mixed_class("poker", SAMPLE)]
    return notebooks(course / "release/poker", f"student{number:04}", programs[number % SAMPLE])


def _answers(course: Path, number: int) -> dict[str, str]:
    """The release, with the model answers typed in. Every second student leaves one of them out."""
    books = {path: json.loads(path.read_bytes()) for path in sorted(course.glob("release/*/*.ipynb"))}
    answers = [
        (cell, _model_answer(course / "source" / path.parent.name / path.name, role(cell)["grade_id"]))
        for path, book in books.items()
        for cell in _answer_cells(book["cells"])
    ]
    if number % 2:
        answers.pop(random.Random(number % SAMPLE).randrange(len(answers)))
    for cell, text in answers:
        cell["source"] = text
    for book in books.values():
        for cell in itertools.islice(_answer_cells(book["cells"]), 1):
            cell["source"] = f"{''.join(cell['source'])}\nAUTHOR = {number}"  # so that no result can be used again
    return {path.name: json.dumps(book, indent=1) for path, book in books.items()}


def _answer_cells(cells: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [cell for cell in cells if cell["cell_type"] == "code" and role(cell).get("solution")]


def _model_answer(notebook: Path, grade_id: str) -> str:
    cells = _answer_cells(json.loads(notebook.read_bytes())["cells"])
    text = next("".join(cell["source"]) for cell in cells if role(cell)["grade_id"] == grade_id)
    return re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", text)
