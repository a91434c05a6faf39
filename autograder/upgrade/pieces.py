"""A file as the pieces that are merged one by one: a notebook's cells, a module's statements, or else all its text.

A piece holds only what a person would call an edit. Line endings, encodings, outputs and cell ids are none.
"""

import ast
import json
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.course.game_rules import CONSTANT
from autograder.course.imports import PACKAGES
from autograder.course.reference import defined_names
from autograder.text import decode

CELL_FLAGS = ("grade", "solution", "locked", "task")


@dataclass(frozen=True)
class Piece:
    text: str
    name: str = ""  # a cell's grade_id, or what a statement defines
    role: tuple[object, ...] = ()  # a cell's type, tags and nbgrader settings
    cell: dict[str, Any] = field(default_factory=dict, compare=False)  # as it is saved


def split(path: str, data: bytes) -> list[Piece]:
    """A file that cannot be read as what it should be is one piece."""
    text = decode(data).text.replace("\r\n", "\n").rstrip("\n") if data else ""
    try:
        if path.endswith(".ipynb"):
            return [piece for piece in map(_cell, json.loads(text)["cells"]) if piece.text or piece.name]
        if path.endswith(".py"):
            return _statements(text)
    except (SyntaxError, ValueError, KeyError, TypeError, AttributeError):
        pass
    # A README that was written afresh is no edit of ours. A table of test cases is, however much changed.
    return [Piece(text, path if path.startswith(PACKAGES) else "")]


def is_readable(path: str, data: bytes) -> bool:
    if path.endswith(".ipynb"):
        return all(piece.cell for piece in split(path, data))
    return not path.endswith(".py") or is_python(decode(data).text if data else "")


def is_python(text: str) -> bool:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError):
        return False
    return True


def _cell(cell: dict[str, Any]) -> Piece:
    metadata = cell.get("metadata", {})
    nbgrader = metadata.get("nbgrader", {})
    flags = [flag for flag in CELL_FLAGS if nbgrader.get(flag)]
    name = str(nbgrader.get("grade_id", "")) if flags else ""
    role = (cell["cell_type"], name, flags, float(nbgrader.get("points") or 0), sorted(metadata.get("tags", [])))
    return Piece("".join(cell["source"]).replace("\r\n", "\n").rstrip(), name, role, cell)


def _statements(code: str) -> list[Piece]:
    """Each with the comments and blank lines above it."""
    lines, start, pieces = code.split("\n"), 0, []
    for node in ast.parse(code).body:
        end = node.end_lineno or start
        if end > start:  # else it shares its line with the one before
            pieces.append(Piece("\n".join(lines[start:end]), " ".join(defined_names(node))))
            start = end
    if start < len(lines):
        pieces.append(Piece("\n".join(lines[start:])))
    return pieces


def with_constants_of(saved: list[Piece], pieces: list[Piece]) -> list[Piece]:
    """`verify --sync` writes the rubric's values into lines such as `CASH = 250  # from rules.cash`: no edit."""
    lines = {(line["name"], line["rule"]): line[0] for piece in saved for line in CONSTANT.finditer(piece.text)}
    return [
        replace(piece, text=CONSTANT.sub(lambda line: lines.get((line["name"], line["rule"]), line[0]), piece.text))
        for piece in pieces
    ]


def join(path: str, pieces: list[Piece], like: bytes) -> bytes:
    """The file of these pieces. `like` gives a notebook's metadata, and a text's line endings."""
    if not path.endswith(".ipynb"):
        text = "\n".join(piece.text for piece in pieces) + "\n"
        return (text.replace("\n", "\r\n") if b"\r\n" in like else text).encode()
    cells: list[dict[str, Any]] = []
    for piece in pieces:
        cell_id = piece.cell.get("id", "cell")
        while any(cell_id == cell["id"] for cell in cells):
            cell_id = f"{cell_id[:50]}-{len(cells)}"
        cells.append(piece.cell | {"id": cell_id, "source": piece.text.splitlines(keepends=True)})
    notebook = json.loads(decode(like).text) | {"cells": cells, "nbformat_minor": 5}  # the first to have cell ids
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
