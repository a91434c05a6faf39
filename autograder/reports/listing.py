"""A student's own cells as numbered lines of HTML, with the marked lines ready to link to."""

import keyword
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import NamedTuple

from autograder.course.model import Notebook
from autograder.runtime.source import Cell, Place, SourceFile

MAX_LINES = 2000  # of one submission; after that, only the marked lines and their neighbours are shown
MAX_WIDTH = 2000
TOKENS = re.compile(
    r"(?P<c>#.*)"
    r"|(?P<s>\"\"\"(?s:.*?)(?:\"\"\"|\Z)|'''(?s:.*?)(?:'''|\Z)|\"(?:[^\"\\\n]|\\.)*+\"?|'(?:[^'\\\n]|\\.)*+'?)"
    rf"|\b(?P<k>{'|'.join(keyword.kwlist)})\b"
)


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
        self._given = {_essence(cell) for notebook in released for cell in notebook.cells} | {""}
        self._remarks: dict[tuple[str, int], dict[int, list[Remark]]] = defaultdict(lambda: defaultdict(list))
        for place, remark in remarks:
            self._remarks[place.file, place.cell][place.line].append(remark)
        self._anchors: dict[Place | str, str] = {}
        self._lines_left = MAX_LINES
        self.files = [shown for index, file in enumerate(files, 1) if (shown := self._show(file, f"f{index}")).blocks]

    def anchor(self, place: Place) -> str:
        """The id of that line, else of its file, else empty."""
        return self._anchors.get(place) or self._anchors.get(place.file, "")

    def _show(self, file: SourceFile, anchor: str) -> ShownFile:
        blocks, marked = [], 0
        for cell in file.cells:
            remarks = self._remarks.get((file.name, cell.number), {})
            if remarks or _essence(cell) not in self._given:
                blocks.append(Block(cell, "".join(self._lines(file.name, cell, remarks, anchor))))
                marked += len(remarks)
                self._anchors[file.name] = anchor
        return ShownFile(file.name, anchor, blocks, marked)

    def _lines(self, file: str, cell: Cell, remarks: Mapping[int, list[Remark]], anchor: str) -> Iterator[str]:
        lines = re.split(r"\r\n?|\n", cell.text.rstrip())
        head = [_clip(line) for line in lines[: self._lines_left]]
        self._lines_left -= len(head)
        shown = dict(enumerate(_coloured(head) if cell.kind == "code" else map(_prose, head), 1))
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


def _essence(cell: Cell) -> str:
    return cell.text.replace("\r\n", "\n").strip()


def _clip(line: str) -> str:
    return line if len(line) <= MAX_WIDTH else line[:MAX_WIDTH] + " …"


def _prose(line: str) -> str:
    """Markdown stays text, so that nothing in it can load or link to anything."""
    return f"<b>{escape(line)}</b>" if re.match(r"#{1,6} ", line) else escape(line)


def _coloured(lines: list[str]) -> list[str]:
    def paint(token: re.Match[str]) -> str:
        start = f'<i class="{token.lastgroup}">'
        return start + token[0].replace("\n", f"</i>\n{start}") + "</i>"

    # Escaping comes first: &amp; &lt; and &gt; hold no quote, hash or keyword, so the tokens fall the same.
    return TOKENS.sub(paint, escape("\n".join(lines), quote=False)).split("\n") if lines else []
