"""A student's own cells as numbered lines of HTML, with the marked lines ready to link to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from autograder.kit.records.source import Cell, Notebook, Place, SourceFile
from autograder.reports.markup import coloured_lines, markdown_html, without_pictures

MAX_LINES = 2000  # of one submission; after that, only the marked lines and their neighbours are shown
MAX_WIDTH = 2000
MAX_FORMATTED = 100_000  # characters of one submission; formatting is slow, so the rest is plain text


class Remark(NamedTuple):
    text: str
    target: str  # the id of the check or deduction that makes it


class Block(NamedTuple):
    cell: Cell
    html: str


class ShownFile(NamedTuple):
    name: str
    anchor: str
    blocks: list[Block]
    marked: int


class Listing:
    def __init__(
        self, files: Sequence[SourceFile], released: Iterable[Notebook], remarks: Iterable[tuple[Place, Remark]]
    ) -> None:
        self._given = {_normalised(cell) for notebook in released for cell in notebook.cells} | {""}
        self._remarks: dict[tuple[str, int], dict[int, list[Remark]]] = defaultdict(lambda: defaultdict(list))
        for place, remark in remarks:
            self._remarks[place.file, place.cell][place.line].append(remark)
        self._anchors: dict[Place | str, str] = {}
        self._lines_left, self._formatted_left = MAX_LINES, MAX_FORMATTED
        self.files = [shown for index, file in enumerate(files, 1) if (shown := self._show(file, f"f{index}")).blocks]

    def anchor(self, place: Place) -> str:
        """The id of that line, else of its file, else empty."""
        return self._anchors.get(place) or self._anchors.get(place.file, "")

    def _show(self, file: SourceFile, anchor: str) -> ShownFile:
        blocks, marked = [], 0
        for cell in file.cells:
            remarks = self._remarks.get((file.name, cell.number), {})
            if remarks or _normalised(cell) not in self._given:
                blocks.append(Block(cell, "".join(self._lines(file.name, cell, remarks, anchor))))
                marked += len(remarks)
                self._anchors[file.name] = anchor
        return ShownFile(file.name, anchor, blocks, marked)

    def _lines(self, file: str, cell: Cell, remarks: Mapping[int, list[Remark]], anchor: str) -> Iterator[str]:
        lines = re.split(r"\r\n?|\n", without_pictures(cell.text).rstrip())
        head = [_clip(line) for line in lines[: self._lines_left]]
        self._lines_left -= len(head)
        self._formatted_left -= sum(map(len, head))
        formatted = self._formatted_left >= 0
        if formatted and cell.kind == "markdown" and not remarks and len(head) == len(lines):
            yield '<section class="prose">' + markdown_html("\n".join(head)) + "</section>"
            return
        coloured = formatted and head and cell.kind == "code"
        shown = dict(enumerate(coloured_lines("\n".join(head)) if coloured else map(escape, head), 1))
        for number in (near for line in remarks for near in range(line - 2, line + 3)):
            if len(head) < number <= len(lines):
                shown[number] = escape(_clip(lines[number - 1]))
        for number in sorted(shown):
            if number not in remarks:
                yield f'<div data-n="{number}">{shown[number]}</div>'
                continue
            line_id = self._anchors[Place(file, cell.number, number)] = f"{anchor}-{cell.number}-{number}"
            yield f'<div data-n="{number}" class="marked" id="{line_id}">{shown[number]}</div><p class="remarks">'
            yield from (f'<a href="#{target}">{escape(text)}</a>' for text, target in dict.fromkeys(remarks[number]))
            yield "</p>"
        if len(shown) < len(lines):
            yield f'<p class="cut">Lines left out to keep this page small: {len(lines) - len(shown):,}</p>'


def _normalised(cell: Cell) -> str:
    return cell.text.replace("\r\n", "\n").strip()


def _clip(line: str) -> str:
    return line if len(line) <= MAX_WIDTH else line[:MAX_WIDTH] + " …"
