"""The deductions that come from the code itself: style and loops. `hand_in()` warns of just what the grader charges."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from autograder.kit.records.messages import Request, Transport
from autograder.kit.records.plan import HEADER_FIELDS, Plan, is_header
from autograder.kit.records.source import Place, SourceFile
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import Session, Student


class Charge(NamedTuple):
    kind: str
    points: Decimal
    where: str
    reason: str
    places: tuple[Place, ...]


def find_prompts(plan: Plan, transport: Transport, student: Student) -> list[Place]:
    """Where function files ask for typing as they load."""
    if not Decimal(plan.style_points):
        return []
    slowest = max(plan.items.values(), key=lambda item: item.seconds)
    found = Session(slowest, transport, student).run(Script(Request("prompts"))).value
    try:
        return [Place(str(file), int(cell), int(line)) for file, cell, line in found]
    except (TypeError, ValueError, OverflowError):  # student code has run where this list comes from
        return []


def charges(plan: Plan, files: Collection[SourceFile], student: Student, prompts: Iterable[Place]) -> list[Charge]:
    """Call it after the checks, which find the stuck loops."""
    loops = [
        Charge("loop", Decimal(plan.loop_points), str(place), reason, (place,))
        for place, reason in _charged_loops(plan, student)
        if Decimal(plan.loop_points)
    ]
    faults: dict[str, dict[str, list[Place]]] = defaultdict(lambda: defaultdict(list))
    own = [file for file in files if file.name in student.facts.worked_on and Decimal(plan.style_points)]
    asks_for_header = own and any(map(is_header, plan.given))
    if asks_for_header and (fields := min((empty_header_fields(file, plan) for file in files), key=len)):  # one will do
        first = next((file for file in own if any("Email:" in cell.text for cell in file.cells)), own[0])
        faults[first.name][f"the header has no {', '.join(fields)}"] = []
    for fault, place in (*student.facts.style, *(("it asks for typing when it is loaded", at) for at in prompts)):
        faults[place.file][fault.replace("`", "")].append(place)
    return loops + [
        _style(file.name, faults[file.name], Decimal(plan.style_points)) for file in own if file.name in faults
    ]


def _style(file: str, faults: Mapping[str, list[Place]], most: Decimal) -> Charge:
    """Half the amount for each kind of fault in a file, up to the whole."""
    reasons = "; ".join(f"{fault} ({places[0]})" if places else fault for fault, places in faults.items())
    places = tuple(place for found in faults.values() for place in found[:10])
    return Charge("style", min(most, most * len(faults) / 2), file, f"{reasons[0].upper()}{reasons[1:]}.", places)


def stuck_loops(student: Student) -> set[Place]:
    """Those of the answer. A trial's are free."""
    return {place for place, kind in student.caught.items() if kind == "spin"} - {*student.facts.trial_loops}


def _charged_loops(plan: Plan, student: Student) -> Iterator[tuple[Place, str]]:
    """By default only the code decides, so that no hidden test can bring a charge that `hand_in()` did not foresee."""
    way_out, stuck = dict(student.facts.constant_loops), stuck_loops(student)
    for place in sorted(way_out.keys() | stuck):
        if not way_out.get(place, True):
            yield place, "This loop's condition is always true, and nothing in it leaves the loop."
        elif place in stuck and plan.loops != "intentional":
            yield place, "This loop was caught running without end."
        elif plan.loops == "strict":
            yield place, "This course does not allow a loop whose condition is always true."


def empty_header_fields(file: SourceFile, plan: Plan) -> list[str]:
    cells = [cell for cell in file.cells if cell.text.strip() not in plan.given]
    text = "\n".join(line[:300] for cell in cells for line in cell.text.split("\n")[:200])
    return [field for field in HEADER_FIELDS if not header_value(field, text)]


def header_value(field: str, text: str) -> str:
    """Takes `# Name: Ada`, `**Name:** Ada`, a table row, and several fields on a line; not code, nor a lesson."""
    label = field.replace("Email", "E-?mail")
    start = r"(?:^[^\w\n]*(?:(?:student|your|full|\w+(?= e-?mail)) )?|:.*(?:[,;|>\t]|  )\W*)"
    for match in re.finditer(rf"{start}{label}(?:[ /]\w+| ?#\d*)?[*_ ]*[:|](.*)", text, re.IGNORECASE | re.MULTILINE):
        value = re.split(r"<br|\b(?:Name|Course|Assignment|E-?mail)\W*:", match[1])[0]
        if re.search(r"[^\W_]", value):
            return value.strip()
    return ""
