"""`similar.csv`, and a page for each pair with the two programs side by side. All are for the instructor alone."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from autograder.model import Assignment
from autograder.reports.listing import MAX_LINES, MAX_WIDTH
from autograder.reports.pages import render
from autograder.reports.wording import cell_text
from autograder.similarity.pairs import Pair, shared_lines
from autograder.similarity.programs import Code, Program
from autograder.spreadsheet import write_table
from autograder.storage import write_atomically

MOST_PAGES = 200  # for one assignment


def write_similar(out: Path, pairs: Sequence[Pair], assignments: Mapping[str, Assignment]) -> list[tuple[Pair, str]]:
    """Returns each pair with the path of its page, which is empty beyond the likeliest."""
    rows = [["assignment", "student", "other", "score"]]
    listed, seen = [], Counter[str]()
    for pair in pairs:
        names = (pair.first.assignment, pair.first.student, pair.second.student)
        rows.append([*map(cell_text, names), f"{pair.score:.2f}"])
        seen[names[0]] += 1
        path = f"similar/{hashlib.sha256(ascii(names).encode()).hexdigest()[:16]}.html"
        if seen[names[0]] <= MOST_PAGES:
            sides = [(each, list(_cells(each, pair))) for each in (pair.first, pair.second)]
            write_atomically(out / path, render("similar", pair=pair, sides=sides, assignment=assignments[names[0]]))
        listed.append((pair, path if seen[names[0]] <= MOST_PAGES else ""))
    write_table(out / "similar.csv", rows)
    current = {path for _, path in listed}
    for page in list(out.glob("similar/*.html")):
        if f"similar/{page.name}" not in current and re.fullmatch("[0-9a-f]{16}", page.stem):
            page.unlink()
    return listed


def _cells(program: Program, pair: Pair) -> Iterator[tuple[Code, str]]:
    marked, room = shared_lines(program, pair.shared), MAX_LINES
    for index, code in enumerate(program.code):
        html = []
        for number, line in enumerate(code.text.rstrip().split("\n"), 1):
            text, room = escape(line[:MAX_WIDTH]), room - 1
            if (index, number) in marked:
                html.append(f'<div data-n="{number}" class="shared"><mark>{text}</mark></div>')
            elif room >= 0:
                html.append(f'<div data-n="{number}">{text}</div>')
        yield code, "".join(html)
