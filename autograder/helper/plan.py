"""What the helper knows of an assignment. Students hold all of it, so nothing here is secret."""

import zlib
from typing import Any, NamedTuple


class PartPlan(NamedTuple):
    name: str
    notebook: str
    kind: str
    functions: tuple[str, ...]
    seconds: float


class Plan(NamedTuple):
    name: str
    zip_name: str
    parts: dict[str, PartPlan]
    tests: list[tuple[str, str, str]]  # the visible tests: part, title, source
    given: list[int]  # fingerprints of the released cells
    given_functions: list[str]  # those that the release defines for the student
    loops: str
    loop_points: str
    check_seconds: int
    output_mb: int
    functions: dict[str, str]  # each required function, with the first part that asks for it


def read_plan(data: dict[str, Any]) -> Plan:
    parts = [PartPlan(*row) for row in data["parts"]]
    functions = {name: part.name for part in reversed(parts) if part.kind == "function" for name in part.functions}
    return Plan(**{**data, "parts": {part.name: part for part in parts}, "functions": functions})


def fingerprint(text: str) -> int:
    return zlib.crc32(text.strip().encode("utf-8", "replace"))
