"""The deductions that come from the code itself: loops and style."""

import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.course.model import Assignment
from autograder.course.rules import LINT_RULES, loop_points
from autograder.grading.model import Deduction
from autograder.helper.plan import Plan
from autograder.helper.source import Place
from autograder.helper.style import charged_loops, empty_header_fields
from autograder.intake.model import Submission

RUFF_OPTIONS = "check --isolated --no-cache --ignore-noqa --exit-zero --line-length 120 --output-format json"


def loop_deductions(
    assignment: Assignment, survey: Mapping[str, Any], caught: Mapping[Place, str]
) -> tuple[list[Deduction], list[str]]:
    """The charged loops, and a note for review on each accident."""
    constant = {Place(*place): way_out for place, way_out in survey["constant_loops"]}
    spinning = {place for place, kind in caught.items() if kind == "spin"}
    charged, accidents = charged_loops(constant, spinning, assignment.deductions.loops)
    return (
        [Deduction("loop", loop_points(assignment), str(at), reason, (at,)) for at, reason in charged.items()],
        [f"A loop never ended at {place}. It was taken for an accident, and is not charged." for place in accidents],
    )


def style_deductions(
    assignment: Assignment, plan: Plan, submission: Submission, survey: Mapping[str, Any], prompts: Any
) -> list[Deduction]:
    """Half the amount for each kind of fault in a file, up to the whole."""
    amount = assignment.deductions.style
    worked_on = {file for file, _, _ in survey["python"]}
    code_files = {submission.parts.get(part.name) for part in assignment.parts if part.kind != "text"}
    files = {file.name: file for file in submission.files if file.name in code_files & worked_on}
    if not amount or not files:
        return []
    faults: dict[str, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    for file in files.values():
        if fields := empty_header_fields(file, plan):
            faults[file.name][f"the header has no {', '.join(fields)}"] = []
    for place in (Place(*place) for _, place in survey["undocumented"]):
        faults[place.file]["a required function has no docstring"].append(place)
    for place in _places(prompts):
        faults[place.file]["it asks for typing when it is loaded"].append(place)
    for rule, place in _lint(assignment, [cell for cell in survey["python"] if cell[0] in files]):
        faults[place.file][LINT_RULES[rule].replace("`", "")].append(place)
    return [_style(name, faults[name], amount) for name in files if name in faults]


def _style(file: str, faults: Mapping[str, list[Place]], amount: Any) -> Deduction:
    reasons = "; ".join(f"{fault} ({places[0]})" if places else fault for fault, places in faults.items())
    places = tuple(place for found in faults.values() for place in found[:10])
    points = min(amount, amount * len(faults) / 2)
    return Deduction("style", points, file, f"{reasons[0].upper()}{reasons[1:]}.", places)


def _places(data: Any) -> list[Place]:
    """This list comes from a child in which student code has run."""
    try:
        return [Place(str(file), int(cell), int(line)) for file, cell, line in data]
    except (TypeError, ValueError, OverflowError):
        return []


def _lint(assignment: Assignment, cells: list[tuple[str, int, str]]) -> list[tuple[str, Place]]:
    from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

    released = {line for notebook in assignment.notebooks for cell in notebook.cells for line in cell.text.split("\n")}
    with tempfile.TemporaryDirectory(prefix="highcard-") as folder:
        paths = [Path(folder, f"{index}.py") for index in range(len(cells[:200]))]
        for path, (_, _, python) in zip(paths, cells, strict=False):
            path.write_bytes(python.encode("utf-8", "replace"))
        command = [find_ruff_bin(), *RUFF_OPTIONS.split(), "--select", ",".join(LINT_RULES), *paths]
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    found = []
    for message in json.loads(done.stdout) if done.returncode == 0 else ():  # it can give up on very deep code
        file, cell, python = cells[int(Path(message["filename"]).stem)]
        row = message["location"]["row"]
        line = "".join(python.split("\n", row)[row - 1 : row])
        names_an_error = message["code"] == "F841" and line.lstrip().startswith("except")
        if message["code"] in LINT_RULES and line not in released and not names_an_error:
            found.append((message["code"], Place(file, cell, row)))
    return sorted(found)
