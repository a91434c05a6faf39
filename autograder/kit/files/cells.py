"""Mend a notebook's cells, and say how it differs from the one that was released."""

import re
from collections import Counter
from dataclasses import replace

from autograder.kit.files import code
from autograder.kit.files.documents import Document, RawCell
from autograder.kit.files.index import AssignmentIndex
from autograder.kit.files.names import kind, squeezed
from autograder.kit.files.text import bare, listed
from autograder.kit.records.source import Notebook, own_id

MAGIC = re.compile(r"^[ \t]*+(?:%%?|!)[A-Za-z]\w*", re.MULTILINE)


def is_prose(document: Document, index: AssignmentIndex) -> bool:
    """A manual may quote any amount of code without being the program."""
    is_python = document.form == "script" and kind(document.name) == "code"
    return document.form == "text" or (not is_python and any(name in document.key for name in index.text_names))


def mended(document: Document, index: AssignmentIndex) -> Document:
    """The document without our test cells, and with all of the student's code in code cells."""
    if document.form == "script" and is_prose(document, index):
        return replace(document, form="text", cells=(RawCell("markdown", document.text),))
    if document.form != "notebook":
        return document
    repairs = list(document.repairs)
    cells = _without_tests(document, index, repairs)
    if not (is_prose(document, index) or index.has_notebook_items):
        cells = _rejoined(_with_code_restored(cells, document.key, index, repairs), repairs)
    return replace(document, cells=tuple(cells), repairs=tuple(repairs))


def own_code(document: Document, index: AssignmentIndex) -> str:
    cells = [cell for cell in document.cells if cell.kind == "code" and cell.text.strip() not in index.plan.given]
    return "\n".join(cell.text for cell in cells)


def _is_test(cell: RawCell, index: AssignmentIndex) -> bool:
    return cell.id in index.tests or cell.text.strip() in index.tests


def _needed(text: str, rest: str, index: AssignmentIndex) -> set[str]:
    """The functions in `text` that the rest of the code lacks, though it calls them or the rubric asks for them."""
    functions = code.written(text, code.defined(text))
    if functions:
        functions &= index.functions | index.entry_points | code.called(rest)
    return functions - code.written(rest, functions)


def _without_tests(document: Document, index: AssignmentIndex, repairs: list[str]) -> list[RawCell]:
    rest = "\n".join(cell.text for cell in document.cells if cell.kind == "code" and not _is_test(cell, index))
    kept = []
    for cell in document.cells:
        if not _is_test(cell, index):
            kept.append(cell)
        elif cell.text.strip() not in index.plan.given and (functions := _needed(cell.text, rest, index)):
            repairs.append(f"has {listed(sorted(functions))} in a test cell (cell {cell.number}); it was read there")
            kept.append(cell)
    return kept


def _with_code_restored(cells: list[RawCell], key: str, index: AssignmentIndex, repairs: list[str]) -> list[RawCell]:
    rest = "\n".join(cell.text for cell in cells if cell.kind == "code")
    restored = []
    for cell in cells:
        if cell.kind != "code" and (text := _lost_code(cell, rest, key, index)):
            repairs.append(f"has code in a Markdown or raw cell (cell {cell.number}); it was read as code")
            cell = cell._replace(kind="code", text=text)
        restored.append(cell)
    return restored


def _lost_code(cell: RawCell, rest: str, key: str, index: AssignmentIndex) -> str:
    """The code in a text cell, unless it is a lesson, a note, or a draft of what the code cells hold."""
    if released_as := index.plan.given.get(cell.text.strip()):
        return cell.text if released_as == "code" and not code.defined(cell.text) & code.defined(rest) else ""
    if cell.id in index.marks and cell.id not in index.answers:
        return ""
    text = code.unfenced(cell.text)
    if _needed(text, rest, index):
        return text
    if code.written(rest, code.defined(text)) or not code.looks_like_code(text):
        return ""
    is_the_program = "input(" in text and "input(" not in rest and _is_game_notebook(key, index)
    return text if cell.id in index.answers or is_the_program else ""


def _is_game_notebook(key: str, index: AssignmentIndex) -> bool:
    games = {squeezed(item.notebook) for item in index.plan.items.values() if item.kind == "game"}
    return key in games or key not in index.code_names


def _rejoined(cells: list[RawCell], repairs: list[str]) -> list[RawCell]:
    """Put together a cell that was split in the middle of a block, since neither half works alone."""
    joined: list[RawCell] = []
    for cell in cells:
        if joined and joined[-1].kind == "code" and _continues(joined[-1], cell):
            first = joined.pop()
            repairs.append(f"has a block split between cells {first.number} and {cell.number}; they were joined")
            cell = first._replace(text=first.text.removesuffix("\n") + "\n" + cell.text)
        joined.append(cell)
    return joined


def _continues(first: RawCell, second: RawCell) -> bool:
    start = re.search(r"^([ \t]*+)([^\s#].*)", second.text, re.MULTILINE)
    if second.kind != "code" or not start or len(first.text) > 100_000:
        return False
    indent, line = start.groups()
    if not indent:
        return bool(re.match(r"(else|elif|except|finally)\b|[)\]}]", line))
    block = code.blocks(first.text)[-1].rstrip()
    if block.endswith((":", ",", "(", "[", "{")):
        return True
    # Jupyter also runs a cell that is merely indented, such as a trial call of the function above it.
    is_trial = code.called(second.text) & code.defined(block) and not re.search(r"\b(return|input)\b", second.text)
    were_one = bool(first.id) and first.id == second.id
    return indent in re.findall(r"^([ \t]++)\S", block, re.MULTILINE) and (were_one or not is_trial)


def differences(document: Document, index: AssignmentIndex) -> list[str]:
    """What changed since the release without doing harm, each worded to follow the file's name."""
    own = own_code(document, index)
    notes = []
    if (
        not index.has_notebook_items
        and MAGIC.search(own)
        and (magics := [magic.strip() for magic in MAGIC.findall(bare(own))])
    ):
        notes.append(f"has lines that only Jupyter understands ({listed(magics)}); they were set aside")
    book = _origin(document, index) if document.form == "notebook" else None
    if book is None:
        return notes
    expected = {own_id(book.name, id) for id in book.answer_ids | book.test_ids}
    ids = Counter(cell.id for cell in document.cells if cell.id in expected)
    if expected and not ids:
        notes.append("has lost its cell metadata; the work was found by what the cells hold")
    elif missing := sorted(expected - ids.keys()):
        notes.append(f"lacks {_named(missing)}; the other cells were read, and our own tests used")
    if doubled := [id for id, count in ids.items() if count > 1]:
        notes.append(f"has {_named(doubled)} doubled or split; the last definition of a function counts")
    texts = (cell for cell in document.cells if cell.kind != "code" and cell.id in book.test_ids)
    if any(index.plan.given.get(cell.text.strip()) != "markdown" for cell in texts):  # a task is text from the start
        notes.append("has a test cell turned to text; our own copy of the test was used")
    if _is_reordered(document, book, index):
        notes.append("has its cells in another order than the release; the work was found by what the cells hold")
    return notes


def _named(ids: list[str]) -> str:
    return f"the released {'cells' if len(ids) > 1 else 'cell'} {listed(ids)}"


def marks_of(book: Notebook) -> set[str]:
    """What a copy of it carries."""
    return ({cell.text.strip() for cell in book.cells} | book.answer_ids | book.test_ids) - {""}


def _origin(document: Document, index: AssignmentIndex) -> Notebook | None:
    def likeness(book: Notebook) -> tuple[int, bool]:
        return len(marks_of(book) & document.marks), squeezed(book.name) == document.key

    book = max(index.plan.notebooks, key=likeness, default=None)
    return book if book and any(likeness(book)) else None


def _is_reordered(document: Document, book: Notebook, index: AssignmentIndex) -> bool:
    required = index.functions | index.entry_points
    texts = Counter(cell.text.strip() for cell in book.cells)
    places = {cell.text.strip(): place for place, cell in enumerate(book.cells) if texts[cell.text.strip()] == 1}
    stubs = {
        name: place
        for place, cell in enumerate(book.cells)
        if cell.kind == "code"
        for name in code.defined(cell.text) & required
    }
    order = []
    for cell in document.cells:
        if cell.text.strip() in places:
            order.append(places[cell.text.strip()])
        elif cell.id in book.answer_ids:
            order += sorted(stubs[name] for name in code.defined(cell.text) if name in stubs)[:1]
    order = list(dict.fromkeys(order))
    return order != sorted(order)
