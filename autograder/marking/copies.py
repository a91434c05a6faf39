"""The notebook that a marker sees: the release, with one student's answers in it as text that cannot run."""

from collections.abc import Mapping
from typing import Any

from autograder.gradebook.answers import Answers, ReleasedCell
from autograder.kit.testing.deductions import HEADER_FIELDS
from autograder.model import CheckResult
from autograder.reports.feedback import check_text
from autograder.reports.markup import clipped, markdown_html
from autograder.reports.wording import visible

NOTHING = "Nothing was written here."
ELSEWHERE = "Nothing was found in this place. Look for it among the student's other answers from the same file."


def marker_copy(slots: list[ReleasedCell], answers: Answers, checks: Mapping[str, CheckResult]) -> dict[str, Any]:
    cells = []
    for slot in slots:
        cell = slot.cell
        if cell.answer:
            absent = ELSEWHERE if answers.beside(slot) else NOTHING
            text = answers.texts.get(cell.id, absent if cell.kind == "markdown" else f"# {absent}")
            cells.append(_cell(cell.kind, _escaped(cell.kind, text), slot))
        elif cell.task:
            cells.append(_cell(cell.kind, cell.source, slot))  # with its mark scheme
            if cell.id in answers.texts:
                cells.append(_cell("markdown", _escaped("markdown", answers.texts[cell.id])))
            continue
        elif slot.part or not all(f"\n{field}:" in f"\n{slot.text}" for field in HEADER_FIELDS):
            cells.append(_cell(cell.kind, slot.text, slot))  # the release's blank header would pass for the student's
        if cell.is_test and cell.id in checks and (feedback := check_text(checks[cell.id])):
            cells[-1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": visible(feedback)}]
    if any(slot.cell.answer and slot.cell.kind == "code" for slot in slots):
        for file in answers.helpers:
            code = "\n\n".join(cell.text for cell in file.cells if cell.kind == "code")
            cells.append(_cell("code", _escaped("code", f"# From {file.name}\n{code}")))
    return {"cells": cells, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4, "nbformat_minor": 4}


def _escaped(kind: str, text: str) -> str:
    """The formgrader escapes code, but lets any HTML in Markdown through."""
    text = visible(clipped(text))
    if kind == "code":
        return text
    # On one line, so that the formgrader takes all of it as finished HTML and reads no Markdown in it.
    return f"<div>{markdown_html(text)}</div>".replace("\n", "&#10;")


def _cell(kind: str, text: str, slot: ReleasedCell | None = None) -> dict[str, Any]:
    metadata = {}
    if slot and slot.part:
        cell = slot.cell
        points = {} if cell.points is None else {"points": float(cell.points)}
        flags = {"grade": bool(points) and not cell.task, "solution": cell.answer, "locked": not cell.answer}
        flags["task"] = cell.task
        metadata["nbgrader"] = {"schema_version": 3, "grade_id": cell.id, **flags, **points}
    unexecuted: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "metadata": metadata, "source": text, **unexecuted}
