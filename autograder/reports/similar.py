"""`similar.csv`, and a page for each pair with their shared passages side by side. All are for the instructor alone."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from autograder.model import Assignment
from autograder.reports.listing import MAX_LINES, MAX_WIDTH
from autograder.reports.pages import render
from autograder.reports.wording import cell_text
from autograder.similarity import independent, reference
from autograder.similarity.pairs import LOWEST_SCORE, Pair
from autograder.similarity.passages import Excerpt, Line, passages
from autograder.similarity.programs import Program
from autograder.spreadsheet import write_table
from autograder.storage import write_atomically

MOST_PAGES = 200  # for one assignment
MOST_PASSAGES = 100  # on one page


class ShownLine(NamedTuple):
    number: int
    text: str
    shared: bool
    starts: Sequence[int]  # the numbers of the passages that begin here


class ShownCode(NamedTuple):
    place: str
    lines: list[ShownLine]


class Side(NamedTuple):
    program: Program
    passages: list[list[ShownCode]]
    whole: list[ShownCode]
    left_out: int  # lines


class ListedPair(NamedTuple):
    """A pair as the class's reports name it."""

    assignment: str
    students: tuple[str, str]
    labels: tuple[str, str]
    score: float
    page: str  # its path in the output folder; empty beyond the likeliest


def listed_pairs(pairs: Sequence[Pair]) -> list[ListedPair]:
    """`pairs` are one assignment's, likeliest first."""
    listed = []
    for place, (first, second, score, *_) in enumerate(pairs):
        names = (first.assignment, first.student, second.student)
        page = f"similar/{hashlib.sha256(ascii(names).encode()).hexdigest()[:16]}.html" if place < MOST_PAGES else ""
        listed.append(ListedPair(names[0], names[1:], (first.label, second.label), score, page))
    return listed


def write_similar(out: Path, pairs: Sequence[ListedPair]) -> None:
    """Writes the table, and removes the pages of pairs that it no longer has."""
    rows = ([*map(cell_text, (pair.assignment, *pair.students)), f"{pair.score:.2f}"] for pair in pairs)
    write_table(out / "similar.csv", [["assignment", "student", "other", "score"], *rows])
    current = {pair.page for pair in pairs}
    for page in list(out.glob("similar/*.html")):
        if f"similar/{page.name}" not in current and re.fullmatch("[0-9a-f]{16}", page.stem):
            page.unlink()


def write_pair_page(path: Path, pair: Pair, assignment: Assignment) -> None:
    found = passages(pair)
    shown = found[:MOST_PASSAGES]
    page = render(
        "similar",
        pair=pair,
        assignment=assignment,
        sides=[_side(pair.first, [each.first for each in shown]), _side(pair.second, [each.second for each in shown])],
        passages=len(found),
        independent=independent.WITH_REFERENCE if pair.second.reference else independent.BETWEEN_STUDENTS,
        lowest=reference.LEAST_SHARE if pair.second.reference else LOWEST_SCORE,
    )
    write_atomically(path, page)


def _side(program: Program, excerpts: Sequence[Excerpt]) -> Side:
    texts = {
        Line(index, number): text[:MAX_WIDTH]
        for index, code in enumerate(program.code)
        for number, text in enumerate(re.split(r"\r\n?|\n", code.text.rstrip()), 1)
    }

    def shown(lines: Iterable[Line], shared: Set[Line], starts: Mapping[Line, list[int]]) -> list[ShownCode]:
        return [
            ShownCode(
                program.code[index].place,
                [ShownLine(line.number, texts.get(line, ""), line in shared, starts.get(line, ())) for line in group],
            )
            for index, group in groupby(lines, key=lambda line: line.code)
        ]

    starts: dict[Line, list[int]] = {}
    for number, excerpt in enumerate(excerpts, 1):
        starts.setdefault(excerpt.lines[0], []).append(number)
    shared = {line for excerpt in excerpts for line in excerpt.shared}
    kept = sorted({*list(texts)[:MAX_LINES], *shared, *starts})
    pieces = [shown(excerpt.lines, excerpt.shared, {}) for excerpt in excerpts]
    return Side(program, pieces, shown(kept, shared, starts), len(texts.keys() - kept))
