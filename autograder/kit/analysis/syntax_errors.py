"""Keeps a syntax error in one item from costing the other items in its cell or file."""

import contextlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Cell, writes_function

MOST_ERRORS = 8
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
LONG_STRING = re.compile(r"(?s)\"\"\".*?\"\"\"|'''.*?'''")
STARTS_A_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
ONLY_DEFINES = re.compile(r"(?!def main\b)(?:def |class |import |from |@|[\w, ]+(?::.*)?=(?!.*input\())")


class Broken(NamedTuple):
    lines: range  # of a top-level statement, counted from 0
    error: SyntaxError


def broken_blocks(text: str) -> list[Broken]:
    """The top-level statements without which the text parses. Empty if there are none, or too many."""
    blocks, found = _blocks(text), list[Broken]()
    with contextlib.suppress(*UNREADABLE, StopIteration):
        while len(found) <= MOST_ERRORS:
            try:
                parse_cell(_without(text, [each.lines for each in found]))
                return found
            except SyntaxError as error:
                line = min((error.lineno or 1) - 1, blocks[-1][-1])
                index = next(index for index, block in enumerate(blocks) if line in block)
                lines = blocks[index]
                if isinstance(error, IndentationError) and index and not text.split("\n")[lines[0]].startswith("def "):
                    lines = range(blocks[index - 1].start, lines.stop)  # it may have slipped out of the block above
                found.append(Broken(lines, error))
    return []


def readable_rest(cell: Cell, cells: Sequence[Cell], plan: Plan, in_game: bool) -> tuple[str, list[Exception]]:
    """The cell without the items that have syntax errors, line for line, and those errors; none if nothing is saved.

    An error outside the required functions is the game's. So some item always pays for it.
    """
    written = [name for name in plan.functions if writes_function(cell.text, name)]
    others = [other.text for other in cells if other.text != cell.text]
    if cell.number and all(any(writes_function(text, name) for text in others) for name in written):
        return "", []  # a draft or a trial, which never ran for the student either
    lines, broken = cell.text.split("\n"), broken_blocks(cell.text)
    dropped = [each.lines for each in broken]
    if not all(_function_at(lines[block.start]) in written for block in dropped):
        if not in_game or (cell.number and any(writes_function(text, "main") for text in others)):
            return "", []
        dropped += [block for block in _blocks(cell.text) if not ONLY_DEFINES.match(lines[block.start])]
    with contextlib.suppress(*UNREADABLE):
        parse_cell(rest := _without(cell.text, dropped))
        return rest, [each.error for each in broken]
    return "", []


def function_above(text: str, line: int) -> str:
    """The last top-level function or class that starts at or above the line."""
    return next(filter(None, map(_function_at, text.split("\n")[:line][::-1])), "")


def _function_at(line: str) -> str:
    return match[1] if (match := re.match(r"(?:def|class)\s+(\w+)", line)) else ""


def _blocks(text: str) -> list[range]:
    lines = LONG_STRING.sub(lambda match: '""' + "\n " * match[0].count("\n"), text).split("\n")
    starts = [n for n, line in enumerate(lines) if not n or (STARTS_A_BLOCK.match(line) and lines[n - 1][:1] != "@")]
    return [*map(range, starts, [*starts[1:], len(lines)])]


def _without(text: str, blocks: Sequence[range]) -> str:
    dropped = {number for block in blocks for number in block}
    return "\n".join("" if number in dropped else line for number, line in enumerate(text.split("\n")))
