"""Poker notebooks with a student's own cells in them."""

import json

from tests.marking import mark, solved_notebooks
from tests.poker.programs import PARTS
from tests.student.kit import answer_in, code_cell


def notebook(name, answer=None, above=(), below=()):
    """With cells just above the answer cell, and at the end."""
    book = solved_notebooks("poker")[f"{name}.ipynb"]
    cell = answer_in(book)
    cell["source"] = answer or PARTS[name]
    at = book["cells"].index(cell)
    book["cells"][at:at] = map(code_cell, above)
    book["cells"] += map(code_cell, below)
    return {f"{name}.ipynb": json.dumps(book)}


def earned(part, files):
    return mark("poker", files, only=part).items[part].earned
