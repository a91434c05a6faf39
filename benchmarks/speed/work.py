"""Students' work: the programs of the fair-marks sets, typed into a version's own released notebooks."""

import ast
import itertools
import json
import random
import re
import tomllib
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from benchmarks.fair_marks import SETS, cases_in
from benchmarks.speed.versions import CHECKOUT

Program = Mapping[str, str]  # the text of each `.py` file, by its name
Class = Iterable[tuple[str, Program]]
SPINS = {
    "counting": "turns = 0\nwhile turns != -1:\n    turns += 1",
    "printing": "done = False\nwhile not done:\n    print('Working...')",
    "retrying": "while True:\n    try:\n        int('')\n    except:\n        pass",
}
ENTRIES = {"poker.py": "main", "showdown.py": "compare_poker_hands_init"}  # any other has its file's name


def right_programs(game: str) -> list[Program]:
    if game == "showdown":
        paths = sorted(CHECKOUT.glob("tests/showdown_assignment/programs/*.py"))
        return [{"showdown.py": path.read_text(encoding="utf-8")} for path in paths]
    authors = sorted(
        {
            labels.parent / case["base"]
            for labels in SETS.glob(f"*/{game}/cases.toml")
            for case in tomllib.loads(labels.read_text(encoding="utf-8"))["case"]
            if not case["loss"][1]  # some of the other bases have a slip built in
        }
    )
    return [{path.name: path.read_text(encoding="utf-8") for path in sorted(each.glob("*.py"))} for each in authors]


def wrong_programs(game: str) -> list[Program]:
    """In a mixed order that is the same each time. Each has a slip or two, and a few have a stuck loop."""
    programs: list[Program] = [
        case.files for folder in sorted(SETS.glob(f"*/{game}")) for case in cases_in(folder) if case.most
    ]
    return random.Random(0).sample(programs, len(programs))


def mixed_class(game: str, size: int) -> Class:
    """Every second student is right. The showdown has no wrong programs."""
    right = itertools.cycle(right_programs(game))
    wrong = itertools.cycle(wrong_programs(game) or right_programs(game))
    return [(f"student{number:04}", next(wrong if number % 2 else right)) for number in range(size)]


def starting_with(program: Program, file: str, lines: str) -> Program:
    """The program, with these lines at the top of that file's function."""
    name = ENTRIES.get(file, file.removesuffix(".py"))
    (function,) = (each for each in ast.parse(program[file]).body if getattr(each, "name", "") == name)
    first = function.body[bool(ast.get_docstring(function))]  # type: ignore[attr-defined, arg-type]
    text = program[file].split("\n")
    text[first.lineno - 1 : first.lineno - 1] = [" " * first.col_offset + line for line in lines.split("\n")]
    return {**program, file: "\n".join(text)}


def stuck_everywhere(program: Program, kind: str) -> Program:
    for file in [*program]:
        program = starting_with(program, file, SPINS[kind])
    return program


def role(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def notebooks(release: Path, student: str, program: Program) -> dict[str, str]:
    """Each file's code ends with the student's name, so that no two students have the same code."""
    files = {}
    for path in sorted(release.glob("*.ipynb")):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                cell["source"] = re.sub(r"(?m)^(Name|Course|Assignment|Email):$", rf"\1: {student}", _text(cell))
        if code := program.get(f"{path.stem}.py"):
            _type_in(f"{code}\nAUTHOR = {student!r}\n", notebook["cells"])
        files[path.name] = json.dumps(notebook, indent=1)
    return files


def write_zips(folder: Path, release: Path, students: Class) -> Path:
    folder.mkdir(exist_ok=True)
    for student, program in students:
        with zipfile.ZipFile(folder / f"{student}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in notebooks(release, student, program).items():
                archive.writestr(name, text)
    return folder


def _text(cell: dict[str, Any]) -> str:
    return "".join(cell["source"])


def _type_in(code: str, cells: list[dict[str, Any]]) -> None:
    """The code keeps its order. It moves on to a later answer cell when it comes to that cell's function."""
    answers = [cell for cell in cells if cell["cell_type"] == "code" and role(cell).get("solution")]
    asked_for = [re.findall(r"(?m)^def (\w+)", _text(cell)) for cell in answers]
    for cell in answers:
        cell["source"] = ""
    place = 0
    for name, text in _pieces(code):
        place = next((later for later in range(place, len(answers)) if name in asked_for[later]), place)
        answers[place]["source"] += text


def _pieces(code: str) -> Iterator[tuple[str, str]]:
    """Split before each top-level `def`, with its name. The code need not parse."""
    for text in re.split(r"(?m)^(?=def )", code):
        found = re.match(r"def (\w+)", text)
        yield found[1] if found else "", text
