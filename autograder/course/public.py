"""What students may know of an assignment, as the plain data that their helper file carries."""

import re
from typing import Any

from autograder.course.model import Assignment
from autograder.course.rules import loop_points, plain_number
from autograder.helper.plan import fingerprint
from autograder.helper.source import writes_function


def public_plan(assignment: Assignment) -> dict[str, Any]:
    code = "\n".join(c.text for notebook in assignment.notebooks for c in notebook.cells if c.kind == "code")
    return {
        "name": assignment.name,
        "zip_name": assignment.zip_name,
        "parts": [(part.name, part.notebook, part.kind, part.functions, part.seconds) for part in assignment.parts],
        "tests": [(check.part, check.title, check.visible) for check in assignment.checks if not check.manual],
        "given": sorted({fingerprint(cell.text) for notebook in assignment.notebooks for cell in notebook.cells}),
        "given_functions": [name for name in re.findall(r"(?m)^def (\w+)", code) if writes_function(code, name)],
        "loops": assignment.deductions.loops,
        "loop_points": plain_number(loop_points(assignment)),
        "check_seconds": assignment.limits.check_seconds,
        "output_mb": assignment.limits.output_mb,
    }


def helper_source(assignment: Assignment) -> str:
    """The assignment's own part of the helper file. An assignment without one gets just the verbs."""
    path = assignment.folder / f"{assignment.helper}.py"
    if path.exists():
        return path.read_text(encoding="utf-8")
    return "from autograder.helper import *\n\nstart(__name__)\n"
