"""Reads an nbgrader source notebook, and works out its released text without the slow import of nbgrader."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.errors import UsageError
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.records.plan import HEADER_FIELDS
from autograder.kit.records.source import Cell, Notebook, own_id
from autograder.model import Check, NbgraderSettings

TITLE = re.compile(r"""(?m)^with check\(\s*("(?:[^"\\\n]|\\.)+"|'(?:[^'\\\n]|\\.)+'),?\s*\) *:""")
NEAR_MARKER = re.compile(r"(?im)^[ \t]*##+[ \t]*(?:begin|end)[\W_]+(?:solutions?|hidden(?:[\W_]+tests?)?)[ \t#]*$")


@dataclass(frozen=True)
class SourceCell:
    where: str
    kind: str
    source: str
    released: str
    id: str
    answer: bool
    points: Decimal | None  # None unless it is a grade cell or a task
    locked: bool = False  # the instructor's copy is run, whatever a student has made of theirs
    task: bool = False
    skipped: bool = False  # it is tagged so that nbgrader does not run it
    added: bool = False  # it is not in the saved notebook: the release writes it

    @property
    def is_test(self) -> bool:
        return self.points is not None and not self.answer

    @cached_property
    def title(self) -> str:
        """From `with check("...")`. Any other cell has none."""
        found = TITLE.search(self.source)
        return str(ast.literal_eval(found[1])) if found else ""

    def has_autotests(self, settings: NbgraderSettings) -> bool:
        hashed, autotest = re.escape(settings.hashed_word), re.escape(settings.autotest_word)
        line = rf"(?m)^[ \t]*#+[ \t]*(?:{hashed}[ \t]+)?{autotest}\b"
        return self.kind == "code" and bool(re.search(line, self.source))

    def as_cell(self, notebook: str, text: str, number: int) -> Cell:
        return Cell(self.kind, text, number, self.answer, own_id(notebook, self.id) if self.answer else "")

    def as_check(self, title: str, item: str) -> Check:
        manual = self.answer or self.task
        source = self.released if manual else self.source
        return Check(self.id, title, item, self.points or Decimal(0), source, self.released, manual)


def released_notebook(name: str, cells: list[SourceCell]) -> Notebook:
    return Notebook(
        name,
        tuple(cell.as_cell(name, cell.released, number) for number, cell in enumerate(cells, 1)),
        frozenset(cell.id for cell in cells if cell.answer),
        frozenset(cell.id for cell in cells if cell.is_test),
    )


def read_cells(path: Path, settings: NbgraderSettings) -> list[SourceCell]:
    with _errors_named(path):
        cells = json.loads(path.read_bytes())["cells"]
        return [_read_cell(f"{path}, cell {number}", cell, settings) for number, cell in enumerate(cells, 1)]


def read_metadata(path: Path) -> dict[str, Any]:
    with _errors_named(path):
        return dict(json.loads(path.read_bytes()).get("metadata", {}))


@contextmanager
def _errors_named(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{path}: not a notebook ({error})") from None


def _read_cell(where: str, cell: dict[str, Any], settings: NbgraderSettings) -> SourceCell:
    source, meta = "".join(cell["source"]), cell.get("metadata", {}).get("nbgrader", {})
    kind = "code" if cell["cell_type"] == "code" else "markdown"
    answer, graded, points = bool(meta.get("solution")), bool(meta.get("grade") or meta.get("task")), None
    locked = not answer and bool(graded or meta.get("locked"))
    # A cell that was made an ordinary one again may keep its id, which nbgrader then ignores.
    grade_id = (meta.get("grade_id") or "") if answer or locked else ""
    if (answer or graded) and not grade_id:
        raise UsageError(f"{where}: grade_id: a graded or answer cell needs one")
    if not re.fullmatch(r"[\w-]*", grade_id, re.ASCII):
        raise UsageError(f"{where}: grade_id: may hold only letters, digits, - and _")
    if kind == "markdown" and meta.get("grade") and not answer and not meta.get("task"):
        raise UsageError(f"{where}: cell_type: a test must be a code cell")
    if graded:
        try:
            points = Decimal(str(meta.get("points")))
        except InvalidOperation:
            points = Decimal(-1)
        if not points.is_finite() or points < 0:
            raise UsageError(f"{where}: points: must be a number, 0 or more")
    task, skipped = bool(meta.get("task")), settings.skip_tag in cell.get("metadata", {}).get("tags", ())
    return with_source(
        SourceCell(where, kind, "", "", grade_id, answer, points, locked, task, skipped), source, settings
    )


def with_source(cell: SourceCell, source: str, settings: NbgraderSettings) -> SourceCell:
    """The cell with this text, and with what a release leaves of it."""
    stub = settings.code_stub if cell.kind == "code" else settings.text_stub
    released = stub if cell.answer and settings.solution[0] not in source else source
    released = _replace_regions(cell.where, released, settings.solution, stub.split("\n"))
    for marker in (settings.hidden_tests, settings.mark_scheme):
        released = _replace_regions(cell.where, released, marker, [])
    return replace(cell, source=source, released=released if cell.kind == "code" else blank_header(released))


def refuse_bad_markers(cell: SourceCell, settings: NbgraderSettings) -> None:
    """Before a release, which would give away what the marker was meant to hide."""
    regions = (
        (settings.solution, cell.answer, "an answer"),
        (settings.hidden_tests, cell.points is not None, "a test"),
        (settings.mark_scheme, cell.task, "a task"),
    )
    for (begin, end), allowed, cell_type in regions:
        if cell.source.count(end) > cell.source.count(begin):  # nbgrader lets that by
            raise UsageError(f"{cell.where}: {begin} and {end} do not pair up")
        if begin in cell.source and not allowed:
            raise UsageError(f"{cell.where}: {begin} is allowed only in {cell_type} cell")
    markers = (*settings.solution, *settings.hidden_tests)
    for line in NEAR_MARKER.findall(cell.source):
        if not any(marker in line for marker in markers):
            raise UsageError(f"{cell.where}: {line.strip()}: write one of {', '.join(markers)}")


def refuse_bad_python(cell: SourceCell) -> None:
    for text in dict.fromkeys([cell.source, cell.released]):
        try:
            parse_cell(text)
        except SyntaxError as error:
            start = f"{cell.where}, line {error.lineno}: {cell.id} is not Python"
            if text == cell.source:
                raise UsageError(f"{start}: {error.msg}") from None
            advice = "To hide a whole check, put its `with` line among the hidden tests too."
            raise UsageError(f"{start} once its hidden tests are removed: {error.msg}. {advice}") from None


def blank_header(markdown: str) -> str:
    """A source notebook's header is filled in, so that it is a full-marks hand-in as it stands."""
    blank, count = re.subn(rf"(?m)^({'|'.join(HEADER_FIELDS)}):.*", r"\1:", markdown)
    return blank if count == len(HEADER_FIELDS) else markdown


def _replace_regions(where: str, text: str, marker: tuple[str, str], replacement: list[str]) -> str:
    (begin, end), lines, inside = marker, [], False
    if begin not in text and end not in text:
        return text
    for line in text.split("\n"):
        if inside and begin in line:
            raise UsageError(f"{where}: {begin} and {end} do not pair up")
        if begin in line:
            inside = True
            lines += [line[: len(line) - len(line.lstrip())] + new for new in replacement]
        elif end in line:
            inside = False
        elif not inside:
            lines.append(line)
    if inside:
        raise UsageError(f"{where}: {begin} has no {end}")
    return "\n".join(lines)
