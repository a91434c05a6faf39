"""Writes an edited statement back into its cell, and leaves the student's other lines as they are."""

import ast
import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.syntax_errors import UNREADABLE

STEP = "    "  # of indentation, as `ast.unparse` writes it


class Line(NamedTuple):
    """One line of a statement as `ast.unparse` writes it."""

    text: str
    source: range  # the indexes of the student's lines that it stands for

    @property
    def depth(self) -> int:
        return _depth(self.text)


def rewritten(text: str, old: ast.stmt, new: Sequence[ast.stmt]) -> str:
    """The cell's text, with `new` in the place of its top-level statement `old`."""
    source, wanted = text.split("\n"), _unparsed(new)
    whole = range(_first_line(old) - 1, old.end_lineno or 0)
    margin = _margin(source[whole.start])
    afresh = "\n".join([*source[: whole.start], *(margin + line for line in wanted), *source[whole.stop :]])
    careful = "\n".join(_patched(source, _lines_of(old, source), [*filter(None, wanted)]))
    return careful if _meaning(careful) == _meaning(afresh) else afresh


def _unparsed(statements: Sequence[ast.stmt]) -> list[str]:
    return ast.unparse(ast.Module([*statements], [])).split("\n")


def _meaning(text: str) -> str:
    try:
        return ast.dump(parse_cell(text)[0])
    except UNREADABLE:
        return ""


def _lines_of(top: ast.stmt, source: list[str]) -> list[Line]:
    texts = [*filter(None, _unparsed([top]))]
    pairs = zip(_statements(ast.parse("\n".join(texts)).body[0]), _statements(top), strict=True)
    own = {_first_line(copy) - 1: _own_lines(original, source) for copy, original in pairs}
    lines: list[Line] = []
    for index, text in enumerate(texts):
        if index in own:
            lines.append(Line(text, own[index]))
        elif text.strip() in ("else:", "finally:"):
            below = range(lines[-1].source.stop, len(source))
            at = next((n for n in below if re.match(r"\s*(else|finally)\b", source[n])), below.start)
            lines.append(Line(text, range(at, at + 1)))
        else:  # as within a docstring
            lines.append(Line(text, lines[-1].source))
    return lines


def _statements(top: ast.stmt) -> list[ast.stmt | ast.ExceptHandler]:
    return [node for node in ast.walk(top) if isinstance(node, ast.stmt | ast.ExceptHandler)]


def _first_line(node: ast.stmt | ast.ExceptHandler) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def _own_lines(node: ast.stmt | ast.ExceptHandler, source: list[str]) -> range:
    """Without the statements inside it, and the comments above those."""
    stop = node.end_lineno or 0
    if body := getattr(node, "body", None):
        stop = max(node.lineno, _first_line(body[0]) - 1)
        while source[stop - 1].strip()[:1] in ("", "#"):
            stop -= 1
    return range(_first_line(node) - 1, stop)


def _patched(source: list[str], old: list[Line], new: list[str]) -> list[str]:
    result = [*source]
    changes = difflib.SequenceMatcher(None, [line.text for line in old], new, autojunk=False).get_opcodes()
    for tag, start, stop, new_start, new_stop in reversed(changes):
        if tag == "equal":
            continue
        # Two statements on one line, as in `if done: break`, are written out again together.
        while 0 < start < len(old) and old[start - 1].source == old[start].source:
            start, new_start = start - 1, new_start - 1
        while 0 < stop < len(old) and old[stop - 1].source == old[stop].source:
            stop, new_stop = stop + 1, new_stop + 1
        added = [_indented(text, start, old, source) for text in new[new_start:new_stop]]
        if start < stop:
            result[old[start].source.start : old[stop - 1].source.stop] = added
        else:
            at = old[start - 1].source.stop if start else old[0].source.start
            result[at:at] = added
    return result


def _indented(text: str, at: int, old: list[Line], source: list[str]) -> str:
    return _margin_for(_depth(text), at, old, source) + text.lstrip()


def _margin_for(depth: int, at: int, old: list[Line], source: list[str]) -> str:
    """As the student indents a line of this depth, in the block round `old[at]`."""
    for way in (reversed(old[:at]), old[at:]):
        line = next((line for line in way if line.depth <= depth), None)
        if line and line.depth == depth:
            return _margin(source[line.source.start])
    return _margin_for(depth - 1, at, old, source) + STEP


def _depth(text: str) -> int:
    return len(_margin(text)) // len(STEP)


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip())
