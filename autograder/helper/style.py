"""What can be said of a program without running it: its header, docstrings, functions and loops."""

import re
from typing import Any

from autograder.helper.plan import Plan, fingerprint
from autograder.helper.program import Program
from autograder.helper.source import Place, SourceFile

HEADER_FIELDS = ("Name", "Course", "Assignment", "Email")


def empty_header_fields(file: SourceFile, plan: Plan) -> list[str]:
    cells = [cell for cell in file.cells if fingerprint(cell.text) not in plan.given]
    text = "\n".join(line[:300] for cell in cells for line in cell.text.split("\n")[:200])
    return [field for field in HEADER_FIELDS if not _is_filled(field, text)]


def _is_filled(field: str, text: str) -> bool:
    """Takes `# Name: Ada`, `**Name:** Ada`, a table row, and several fields on a line; not code, nor a lesson."""
    label = field.replace("Email", "E-?mail")
    start = r"(?:^[^\w\n]*(?:(?:student|your|full|\w+(?= e-?mail)) )?|:.*[,;|>]\W*)"
    for match in re.finditer(rf"{start}{label}(?: \w+| ?#)?[*_ ]*[:|](.*)", text, re.IGNORECASE | re.MULTILINE):
        value = re.split(r"<br|\b(?:Name|Course|Assignment|E-?mail)\W*:", match[1])[0]
        if re.search(r"[^\W_]", value):
            return True
    return False


def survey(program: Program) -> dict[str, Any]:
    undocumented: list[tuple[str, Place]] = []
    main_only = False
    for part in program.plan.parts.values():
        defined = program.defined_in(program.parts.get(part.name, ""))
        undocumented += [(f, defined[f].place) for f in part.functions if f in defined and not defined[f].documented]
        if part.kind == "game" and "main" in defined:
            main_only = not defined["main"].required_arguments
    not_theirs = {"_main", *program.plan.given_functions}
    own = [definition for definition in program.definitions if definition.name not in not_theirs]
    games = [file for part, file in program.parts.items() if program.plan.parts[part].kind == "game"]
    trials = any(s.acts and not (s.calls_main or s.given) for file in games for s in program.statements[file])
    return {
        "functions": list(dict.fromkeys(definition.name for definition in own)),
        "undocumented": list(dict.fromkeys(undocumented)),
        "constant_loops": [(loop.place, loop.way_out) for loop in program.loops if loop.constant_true],
        "syntax_errors": program.syntax_errors,
        "python": [(cell.file, cell.number, cell.python) for cell in program.cells.values() if not cell.given],
        "has_main": main_only,
        "has_trials": trials,
    }


def charged_loops(
    constant: dict[Place, bool], spinning: set[Place], setting: str
) -> tuple[dict[Place, str], list[Place]]:
    """The loops that cost points, each with its reason, and those taken for accidents.

    `constant` has each constant-true loop, and whether it has a way out.
    """
    charged = {}
    for place in sorted(constant.keys() | spinning):
        if not constant.get(place, True):
            charged[place] = "This loop's condition is always true, and nothing in it leaves the loop."
        elif place in spinning and place in constant:
            charged[place] = "This loop's condition is always true, and it was caught running without end."
        elif place in spinning and setting != "intentional":
            charged[place] = "This loop was caught running without end."
        elif setting == "strict":
            charged[place] = "This course does not allow a loop whose condition is always true."
    return charged, sorted(spinning - charged.keys())
