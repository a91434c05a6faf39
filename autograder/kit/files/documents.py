"""One file -> its cells, going by what it holds rather than by its extension."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import Any, NamedTuple

from autograder.kit.files import names
from autograder.kit.files.exports import exported_cells, with_magics
from autograder.kit.files.text import SURROGATE, printable, unix_lines

MB = 2**20
MAX_CELLS = 5000
MAX_LINES = 200_000  # searching code takes far more memory for each line than the line itself does
MAX_CODE_MB = 5  # searching it holds up the whole batch
EMPTY = "is empty"
RELEASE_KEY = "highcard"  # in a notebook's metadata


class Unreadable(Exception):
    """Why a file can't be used, worded to follow its name: "is empty"."""


class RawCell(NamedTuple):
    kind: str  # "code" or "markdown"
    text: str
    number: int = 0
    id: str = ""  # nbgrader's grade_id
    tags: tuple[str, ...] = ()
    editor_id: str = ""  # by which Jupyter tells a kernel what cell it runs


@dataclass(frozen=True, eq=False)
class Document:
    path: str  # within the attempt, through any archives
    modified: float = 0
    form: str = ""  # "notebook", "script" or "text"; "" if it can't be read
    cells: tuple[RawCell, ...] = ()
    repairs: tuple[str, ...] = ()  # each worded to follow the file's name, as `fault` is
    fault: str = ""
    release: str = ""  # the mark of the release that a notebook was made from

    @cached_property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @cached_property
    def key(self) -> str:
        return names.key(self.name)

    @cached_property
    def folders(self) -> list[str]:
        return self.path.split("/")[:-1]

    @cached_property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.cells)

    @cached_property
    def code(self) -> str:
        return "\n".join(cell.text for cell in self.cells if cell.kind == "code")

    @cached_property
    def marks(self) -> set[str]:
        return {mark for cell in self.cells for mark in (cell.id, cell.text.strip())}

    def nearness(self, other: "Document") -> tuple[int, int]:
        """Greater for files that lie closer together."""
        return len(commonprefix([self.folders, other.folders])), -len(other.folders)


def parse_document(path: str, text: str, modified: float, repairs: list[str]) -> Document:
    """Raises Unreadable."""
    form, cells, release = _cells(
        text.lstrip("\ufeff").rstrip("\0\x1a"), names.split(path.rpartition("/")[2])[1], repairs
    )
    if sum(cell.text.count("\n") for cell in cells) > MAX_LINES:
        raise Unreadable(f"has more than {MAX_LINES:,} lines")
    if sum(len(cell.text) for cell in cells if cell.kind == "code") > MAX_CODE_MB * MB:
        raise Unreadable(f"has more than {MAX_CODE_MB} MB of code")
    return Document(path, modified, form, tuple(cells), tuple(dict.fromkeys(repairs)), release=release)


def _cells(text: str, extensions: list[str], repairs: list[str]) -> tuple[str, list[RawCell], str]:
    """The form, the cells, and the release's mark."""
    start = text.lstrip()[:1000]
    _refuse_other_formats(start, extensions)
    if start.startswith(("{", "[")) and ("ipynb" in extensions or '"cell_type"' in text):
        cells, release = _notebook_cells(text, repairs)
        if len(text) - sum(len(cell.text) for cell in cells) > MB:
            repairs.append("holds over a megabyte of saved output, which the tests do not use")
        return "notebook", cells, release
    form, cells = _plain_cells(text, extensions, repairs)
    return form, cells, ""


def _refuse_other_formats(start: str, extensions: list[str]) -> None:
    if not start:
        raise Unreadable(EMPTY)
    if start.startswith("{\\rtf"):
        raise Unreadable("was saved as rich text, not as plain text")
    if re.match(r"<(!doctype|html)", start, re.IGNORECASE) and "md" not in extensions:
        raise Unreadable("is a saved web page, not the file itself")
    if len(re.findall("[\x00-\x08\x0e-\x1a]", start)) > 5 + len(start) // 50:
        raise Unreadable("is not a text file")


def _plain_cells(text: str, extensions: list[str], repairs: list[str]) -> tuple[str, list[RawCell]]:
    if "\r" in text:
        repairs.append("has Windows line endings; they were converted")
    text = _clean(text, repairs)
    has_code = re.search(r"^(?:def \w+ ?\(|import \w|from \w+ import )", text, re.MULTILINE)
    if "ipynb" in extensions and "py" not in extensions:
        if not has_code:
            raise Unreadable("is not a notebook")
        repairs.append("holds plain Python, not a notebook; it was read as a .py file")
    elif not names.CODE.intersection(extensions) and (not has_code or {"md", "markdown"} & set(extensions)):
        return "text", [RawCell("markdown", text)]
    if cells := [RawCell(kind, source, n) for n, (kind, source) in enumerate(exported_cells(text)[:MAX_CELLS], 1)]:
        repairs.append("was exported from a notebook; it was read cell by cell")
    return "script", cells or [RawCell("code", with_magics(text))]


def _notebook_cells(text: str, repairs: list[str]) -> tuple[list[RawCell], str]:
    try:
        notebook = json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable("is nested too deeply to be a notebook") from None
    except json.JSONDecodeError as error:
        if re.search(r"^<{7} ", text, re.MULTILINE):
            raise Unreadable("holds the marks of an unfinished git merge") from None
        raise Unreadable(f"is damaged or cut short: its JSON breaks off at line {error.lineno}") from None
    except ValueError:
        raise Unreadable("is damaged: its JSON holds a number that is too long") from None
    cells = _field(notebook, "cells")
    if cells is None and isinstance(sheets := _field(notebook, "worksheets"), list) and sheets:
        cells = _field(sheets[0], "cells")
        repairs.append("is in an old notebook format; it was converted")
    if not isinstance(cells, list):
        raise Unreadable("is not a notebook: it has no list of cells")
    if len(cells) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    if not cells:
        raise Unreadable(EMPTY)
    mark = _field(notebook, "metadata", RELEASE_KEY)
    release = printable(mark[:10_000]) if isinstance(mark, str) else ""
    return [_cell(cell, number, repairs) for number, cell in enumerate(cells, 1)], release


def _cell(cell: Any, number: int, repairs: list[str]) -> RawCell:
    source = _field(cell, "source") or _field(cell, "input") or ""
    if isinstance(source, list) and all(isinstance(line, str) for line in source):
        source = "".join(source)
    if not isinstance(cell, dict) or not isinstance(source, str):
        raise Unreadable(f"is damaged: cell {number} holds no text")
    id = _field(cell, "metadata", "nbgrader", "grade_id")
    kind = "markdown" if cell.get("cell_type") in ("markdown", "raw", "heading") else "code"
    tags = _field(cell, "metadata", "tags")
    tags = tuple(printable(tag) for tag in tags if isinstance(tag, str)) if isinstance(tags, list) else ()
    id, editor_id = (printable(each) if isinstance(each, str) else "" for each in (id, cell.get("id")))
    return RawCell(kind, _clean(source, repairs), number, id, tags, editor_id)


def _field(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _clean(text: str, repairs: list[str]) -> str:
    if not text.isascii() and SURROGATE.search(text):
        repairs.append("holds broken characters; each was replaced with \ufffd")
        text = SURROGATE.sub("\ufffd", text)
    return unix_lines(text)
