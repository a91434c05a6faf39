"""Times small changes to a term that is already graded: ten assignments of the invented nbgrader course."""

import csv
import itertools
import json
import shutil
from functools import cache, partial
from pathlib import Path

from benchmarks.ordinary_course import MISTAKES, NAME, solved, write, write_course
from benchmarks.speed.race import Race
from benchmarks.speed.versions import Cost, Version, measure

ASSIGNMENTS = [f"hw{number}" for number in range(10)]
ANSWERS = 6  # different ones for each assignment: more would only make the term slower to set up
changes = itertools.count(1)


def _students(size: int) -> list[str]:
    return [f"student{number:04}" for number in range(size)]


@cache
def _graded_term(version: Version, size: int) -> Path:
    """The course's folder, with `grades/` in it."""
    course = write_course(version.new_folder())
    measure(["nbgrader", "generate_assignment", NAME], course)
    answers = [solved(course / "release" / NAME, *MISTAKES[:mistakes]) for mistakes in range(ANSWERS)]
    for name in ASSIGNMENTS:
        shutil.copytree(course / "source" / NAME, course / "source" / name)
        for student, files in zip(_students(size), itertools.cycle(answers)):
            write(course / "submitted" / student / name, files)
    shutil.rmtree(course / "source" / NAME)
    version.run("autograde", "submitted", "--course", ".", cwd=course)
    return course


def _late_student(size: int, version: Version) -> Cost:
    course, student = _graded_term(version, size), f"late{next(changes)}"
    files = solved(course / "release" / NAME, ("total = ", f"author = {student!r}\ntotal = "))
    write(course / f"from-{student}" / student / ASSIGNMENTS[5], files)
    cost = version.run("autograde", f"from-{student}", "--add", "--course", ".", cwd=course)
    results = json.loads((course / "grades/results.json").read_bytes())["results"]
    return cost._replace(note=f"{len(results)} results")


def _adjustment(size: int, version: Version) -> Cost:
    course = _graded_term(version, size)
    reason = f"Appeal {next(changes)} is upheld."
    rows = f"student,assignment,action,value,reason\nstudent0001,{ASSIGNMENTS[5]},points,1,{reason}\n"
    write(course / "grades", {"adjustments.csv": rows})
    # The last release needs a path, and is quickest with a small one.
    shutil.copytree(course / "submitted/student0001", course / "again/student0001", dirs_exist_ok=True)
    cost = version.run("autograde", "again", "--add", "--course", ".", cwd=course)
    if reason not in (course / f"grades/feedback/student0001-{ASSIGNMENTS[5]}.html").read_text(encoding="utf-8"):
        raise RuntimeError(f"{version.name} did not show the adjustment")
    return cost


def _export(size: int, version: Version) -> Cost:
    course = _graded_term(version, size)
    with (course / "sheet.csv").open("w", newline="", encoding="utf-8") as file:
        columns = [f"{name} [Total Pts: 100 Score] |{number}" for number, name in enumerate(ASSIGNMENTS, 1000)]
        rows = [["Kim", "Ada", student, *[""] * len(columns)] for student in _students(size)]
        csv.writer(file).writerows([["Last Name", "First Name", "Username", *columns], *rows])
    return version.run("highcard", "export", "sheet.csv", cwd=course)


def _split(size: int, version: Version) -> Cost:
    return version.run("highcard", "mark", "--split", "ann,bo", cwd=_graded_term(version, size))


def _sizes(race: Race) -> list[tuple[int, str]]:
    return [(size, f"{size * len(ASSIGNMENTS)} results") for size in (race.size(30), race.size(300))]


def small_changes(race: Race) -> None:
    for size, title in _sizes(race):
        race.compare(f"a late student, {title}", partial(_late_student, size), 3)
        race.compare(f"an adjustment, {title}", partial(_adjustment, size), 3)


def export(race: Race) -> None:
    for size, title in _sizes(race):
        race.compare(title, partial(_export, size), 3)


def mark(race: Race) -> None:
    for size, title in _sizes(race):
        race.compare(f"--split, {title}", partial(_split, size), 3)
