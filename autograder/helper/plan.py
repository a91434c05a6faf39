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

    @property
    def functions(self) -> dict[str, str]:
        """Each required function, with the first part that asks for it."""
        parts = reversed(self.parts.values())
        return {function: part.name for part in parts if part.kind == "function" for function in part.functions}


def read_plan(data: dict[str, Any]) -> Plan:
    return Plan(**{**data, "parts": {row[0]: PartPlan(*row) for row in data["parts"]}})


def fingerprint(text: str) -> int:
    return zlib.crc32(text.strip().encode("utf-8", "replace"))
