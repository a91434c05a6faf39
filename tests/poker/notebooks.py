"""The poker release's cells, and its notebooks with a student's work in them."""

import json

from tests.built_in import as_files, assignment, solved_notebooks
from tests.files import write_files
from tests.grader import mark
from tests.poker.programs import ITEMS


def first_cell(name):
    book = next(book for book in assignment("poker").notebooks if book.name == name)
    return next(cell.text for cell in book.cells if cell.kind == "code")


def visible(check_id):
    return next(check.visible for check in assignment("poker").checks if check.id == check_id)


def answer_in(notebook):
    return next(cell for cell in notebook["cells"] if cell["id"].endswith("-answer"))


def solution(name):
    return answer_in(solved_notebooks("poker")[f"{name}.ipynb"])["source"]


def code_cell(text, outputs=()):
    return {"cell_type": "code", "id": "own", "metadata": {}, "source": text, "outputs": outputs, "execution_count": 1}


def save(folder, name, answer=None, *more, to=None):
    """Saves that notebook, solved or with this answer, and with more cells at its end."""
    notebook = solved_notebooks("poker")[f"{name}.ipynb"]
    answer_in(notebook)["source"] = answer or solution(name)
    notebook["cells"] += [code_cell(each) if isinstance(each, str) else each for each in more]
    write_files(folder, {to or f"{name}.ipynb": json.dumps(notebook)})


def save_all(folder):
    write_files(folder, as_files(solved_notebooks("poker")))


def notebook(name, answer=None, above=(), below=()):
    """With cells just above the answer cell, and at the end."""
    book = solved_notebooks("poker")[f"{name}.ipynb"]
    cell = answer_in(book)
    cell["source"] = answer or ITEMS[name]
    at = book["cells"].index(cell)
    book["cells"][at:at] = map(code_cell, above)
    book["cells"] += map(code_cell, below)
    return {f"{name}.ipynb": json.dumps(book)}


def earned(item, files):
    return mark("poker", files, only=item).items[item].earned
