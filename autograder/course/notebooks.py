"""Reads an nbgrader source notebook, and works out its released text without the slow import of nbgrader."""

import ast
import json
import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from autograder.checks.deductions import HEADER_FIELDS
from autograder.errors import UsageError

CODE_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
TEXT_STUB = ("YOUR ANSWER HERE",)
NEAR_MARKER = re.compile(r"(?im)^[ \t]*##+[ \t]*(?:begin|end)[\W_]+(?:solutions?|hidden(?:[\W_]+tests?)?)[ \t#]*$")


@dataclass(frozen=True)
class SourceCell:
    where: str
    kind: str
    source: str
    released: str
    id: str
    answer: bool
    points: Decimal | None  # None unless it is a grade cell

    @property
    def is_test(self) -> bool:
        return self.points is not None and not self.answer

    @property
    def title(self) -> str:
        """From `with check("...")`, or else from the cell's id."""
        found = re.search(r"^with check\(([\"'])(.+)\1\):", self.source, re.MULTILINE)
        return found[2] if found else self.id


def read_source_notebook(path: Path) -> list[SourceCell]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return [_read_cell(f"{path}, cell {number}", cell) for number, cell in enumerate(cells, 1)]
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path}: not a notebook ({error})") from None


def _read_cell(where: str, cell: dict[str, Any]) -> SourceCell:
    source, meta = "".join(cell["source"]), cell.get("metadata", {}).get("nbgrader", {})
    kind = "code" if cell["cell_type"] == "code" else "markdown"
    answer, points = bool(meta.get("solution")), None
    if (answer or meta.get("grade")) and not meta.get("grade_id"):
        raise UsageError(f"{where}: grade_id: a graded or answer cell needs one")
    if not re.fullmatch(r"[\w-]*", meta.get("grade_id", ""), re.ASCII):
        raise UsageError(f"{where}: grade_id: may hold only letters, digits, - and _")
    if meta.get("task") or "BEGIN MARK SCHEME" in source:
        raise UsageError(f"{where}: task: task cells and mark schemes are not supported; use a manually graded answer")
    if kind == "markdown" and meta.get("grade") and not answer:
        raise UsageError(f"{where}: cell_type: a test must be a code cell")
    if meta.get("grade"):
        try:
            points = Decimal(str(meta.get("points")))
        except InvalidOperation:
            points = Decimal(-1)
        if not points.is_finite() or points < 0:
            raise UsageError(f"{where}: points: must be a number, 0 or more")
    for marker, allowed, cell_type in (
        ("SOLUTION", answer, "an answer"),
        ("HIDDEN TESTS", points is not None, "a test"),
    ):
        if f"BEGIN {marker}" in source and not allowed:
            raise UsageError(f"{where}: BEGIN {marker} is allowed only in {cell_type} cell")
    for line in NEAR_MARKER.findall(source):  # what it was meant to hide would be released
        if not re.search("(BEGIN|END) (SOLUTION|HIDDEN TESTS)", line):
            raise UsageError(f"{where}: {line.strip()}: write BEGIN or END, then SOLUTION or HIDDEN TESTS, in capitals")
    stub = CODE_STUB if kind == "code" else TEXT_STUB
    released = "\n".join(stub) if answer and "BEGIN SOLUTION" not in source else source
    for marker, replacement in (("SOLUTION", stub), ("HIDDEN TESTS", ())):
        released = _replace_regions(where, released, marker, replacement)
    released = blank_header(released) if kind == "markdown" else released
    result = SourceCell(where, kind, source, released, meta.get("grade_id", ""), answer, points)
    if result.is_test:
        for text in {source, released}:
            try:
                ast.parse(text)
            except SyntaxError as error:
                which = "" if text == source else " once its hidden tests are removed"
                raise UsageError(
                    f"{where}, line {error.lineno}: {result.id} is not Python{which}: {error.msg}"
                ) from None
    return result


def blank_header(markdown: str) -> str:
    """A source notebook's header is filled in, so that it is a full-marks hand-in as it stands."""
    blank, count = re.subn(rf"(?m)^({'|'.join(HEADER_FIELDS)}):.*", r"\1:", markdown)
    return blank if count == len(HEADER_FIELDS) else markdown


def _replace_regions(where: str, text: str, marker: str, replacement: tuple[str, ...]) -> str:
    lines, inside = [], False
    for line in text.split("\n"):
        if f"{'BEGIN' if inside else 'END'} {marker}" in line:
            raise UsageError(f"{where}: BEGIN {marker} and END {marker} do not pair up")
        if f"BEGIN {marker}" in line:
            inside = True
            lines += [line[: len(line) - len(line.lstrip())] + new for new in replacement]
        elif f"END {marker}" in line:
            inside = False
        elif not inside:
            lines.append(line)
    if inside:
        raise UsageError(f"{where}: BEGIN {marker} has no END {marker}")
    return "\n".join(lines)
