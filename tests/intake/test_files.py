"""Each form in which files arrive gives a clean one's code, or a named cause."""

import json

import pytest

from tests.files import tarred, zipped
from tests.intake.hand_ins import (
    POKER,
    cell,
    code_of,
    function,
    has_all_of_poker,
    notebook,
    poker_cells,
    poker_notebooks,
    poker_release,
    poker_scripts,
    read_one,
    under,
)

WORK, SCRIPTS = poker_notebooks(), poker_scripts()
REST = {name: data for name, data in WORK.items() if name != "calchand.ipynb"}
BOOK, CODE = WORK["calchand.ipynb"], function("calchand")
HEADER, IMPORT, LESSON, ANSWER, TEST = CELLS = poker_cells("calchand")
ANSWER_ID, TEST_ID = (each["metadata"]["nbgrader"]["grade_id"] for each in (ANSWER, TEST))
TOP, BOTTOM = CODE.split("    return")


def book(*cells):
    return {"calchand.ipynb": notebook([HEADER, IMPORT, LESSON, *cells])}


@pytest.mark.parametrize(
    "files",
    [
        WORK,
        SCRIPTS,
        under("Mon dossier à moi", WORK),
        poker_release() | WORK,
        poker_release() | SCRIPTS,
        WORK | {"calchand.py": "# My answer\n\n" + CODE + "\ncalchand(3)\n"},
        WORK | under("copy", WORK),
        WORK | {"README.md": "hi", "a.png": "", "__pycache__/a.pyc": "", "__init__.py": "", "report.pdf": "%PDF"},
        REST | book(cell("x = 1"), ANSWER, cell("My notes", kind="markdown"), cell("print(x %\n  y)"), TEST),
        REST | book(ANSWER, cell("def broken(:"), TEST),
        REST | book(ANSWER, cell("    calchand(3)\n"), TEST),
        REST | book(ANSWER, TEST, cell(f"My first try:\n```\n{function('calchand', 9)}```", kind="markdown")),
        REST | {"calchand.py": CODE + "# no\u00a0break\ntext = '''\n\u200b'''\n"},
    ],
)
def test_clean_work_needs_no_note(tmp_path, files):
    found = read_one(tmp_path, files)
    assert has_all_of_poker(found)
    assert (found.repairs, found.problems, found.not_zipped, len(found.files)) == ((), (), "", 6)
    assert "total = 9" not in code_of(found, "calchand")


REPAIRS = {
    "lost its cell metadata": {"calchand.ipynb": notebook([each | {"metadata": {}} for each in CELLS])},
    f"lacks the released cell {TEST_ID}": book(ANSWER),
    f"lacks the released cell {ANSWER_ID}": book(cell(CODE), TEST),
    f"{ANSWER_ID} doubled": book(ANSWER, ANSWER, TEST),
    f"{TEST_ID} doubled": book(ANSWER, TEST, TEST),
    "split between cells 4 and 5": book(cell(TOP.rstrip(), ANSWER_ID), cell("    return" + BOTTOM), TEST),
    "split between cells 5 and 6": book(ANSWER, cell("NAMES = [\n    1,"), cell("]"), TEST),
    "another order": book(TEST, ANSWER),
    "raw cell (cell 4)": book(ANSWER | {"cell_type": "markdown"}, TEST),
    "raw cell (cell 5)": book(cell("", ANSWER_ID), cell(CODE, kind="raw"), TEST),
    "raw cell (cell 6)": book(cell("", ANSWER_ID), TEST, cell(f"Here:\n```python\n{CODE}```\nDone.", kind="markdown")),
    "test cell turned to text": book(ANSWER, TEST | {"cell_type": "markdown"}),
    "calchand in a test cell": book(cell("", ANSWER_ID), cell(CODE, TEST_ID)),
    "(!pip and %time)": book(cell("!pip install x\n%time y = 1"), ANSWER, TEST),
    "saved output": book(ANSWER | {"outputs": [{"text": "spam\n" * 400_000}]}, TEST),
    "broken characters": {"calchand.ipynb": json.dumps({"cells": [*CELLS, cell("# \ud83d")]})},
    "old notebook format": {"calchand.ipynb": json.dumps({"worksheets": [{"cells": [{"input": CODE}]}]})},
    "plain Python": {"calchand.ipynb": CODE},
    "byte order mark": {"calchand.ipynb": BOOK.encode("utf-8-sig")},
    "ipynb was saved as UTF-16": {"calchand.ipynb": BOOK.encode("utf-16")},
    "py was saved as UTF-16": {"calchand.py": ("\ufeff" + CODE).encode("utf-16-be")},
    "ipynb was saved as Windows-1252": {"calchand.ipynb": BOOK.encode("cp1252")},
    "py was saved as Windows-1252": {"calchand.py": CODE.encode("cp1252")},
    "saved as Latin-1": {"calchand.py": b"# \x81\n" + CODE.encode("cp1252")},
    "py was saved as UTF-8": {"calchand.py": ("\ufeff" + CODE).encode("utf-8-sig")},
    "line endings": {"calchand.py": CODE.replace("\n", "\r\n")},
}


@pytest.mark.parametrize("note", REPAIRS)
def test_a_repair_gives_the_clean_code_and_names_the_file(tmp_path, note):
    found = read_one(tmp_path, REST | REPAIRS[note])
    assert has_all_of_poker(found) and not found.problems
    assert any(note in repair for repair in found.repairs), found.repairs
    assert all(repair.startswith("calchand.") for repair in found.repairs)
    assert "with check" not in code_of(found, "calchand")


@pytest.mark.parametrize(
    ("name", "data", "module"),
    [
        ("calchand (1).ipynb", BOOK, "calchand"),
        ("CalcHand.IPYNB", BOOK, "CalcHand"),
        ("calchand-1.ipynb", BOOK, "calchand"),
        ("calchand-Copy1.ipynb", BOOK, "calchand"),
        ("calchand-0b1c2d3e-1111-2222-3333-444455556666.ipynb", BOOK, "calchand"),
        ("calchand.ipynb.json", BOOK, "calchand"),
        ("calchand.json", BOOK, "calchand"),
        ("calchand.py", BOOK, "calchand"),
        ("calchand.py.txt", CODE, "calchand"),
        ("calchand.txt", CODE, "calchand"),
        ("calchand", CODE, "calchand"),
        ("la main de Zoë.py", CODE, "la main de Zoë"),
        ("blackjack.py", CODE, "blackjack"),
    ],
)
def test_a_renamed_file_is_found(tmp_path, name, data, module):
    found = read_one(tmp_path, REST | {name: data})
    assert has_all_of_poker(found) and not found.problems
    assert (found.items["calchand"], found.files[4].module) == (name, module)
    assert [repair.startswith(name) for repair in found.repairs] == [True]


JUNK = {
    "__MACOSX/._calchand.ipynb": b"\0\5",
    ".ipynb_checkpoints/calchand-checkpoint.ipynb": notebook(poker_cells("calchand", 9)),
    ".venv/lib/calchand.py": function("calchand", 9),
    "myenv/pyvenv.cfg": "",
    "myenv/bin/calchand.py": function("calchand", 9),
}


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (zipped(WORK | JUNK), ".ipynb_checkpoints, .venv, __MACOSX and myenv"),
        (zipped({"Homework7.zip": zipped(WORK)}), "inside an archive"),
        (zipped({f"My work\\{name}": data for name, data in WORK.items()}), "backslashes"),
        (tarred(under(".", WORK), links={".venv/bin/python": "/usr/bin/python3"}), ".tar.gz archive"),
        (tarred(WORK, "w"), ".tar archive"),
        (tarred(WORK, "w:bz2"), ".tar.bz2 archive"),
        (tarred(WORK, "w:xz"), ".tar.xz archive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_archive_forms(tmp_path, data, note):
    found = read_one(tmp_path, data)
    assert has_all_of_poker(found) and not found.problems
    assert any(note in repair for repair in found.repairs), found.repairs


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("calchand.ipynb", "", "is empty"),
        ("calchand.py", " \n", "is empty"),
        ("calchand.ipynb", BOOK[:300], "cut short"),
        ("calchand.ipynb", BOOK.replace('"cells": [', '"cells": [\n<<<<<<< HEAD\n'), "git merge"),
        ("calchand.ipynb", "[" * 100_000, "nested too deeply"),
        ("calchand.ipynb", '{"cells": ' + "9" * 5000 + "}", "number that is too long"),
        ("calchand.ipynb", '{"cells": 3}', "no list of cells"),
        ("calchand.ipynb", '{"cells": [{"source": [1]}]}', "cell 1 holds no text"),
        ("calchand.ipynb", notebook([cell("")] * 5001), "5,000 cells"),
        ("calchand.ipynb", "<!DOCTYPE html><html>", "web page"),
        ("calchand.py", "{\\rtf1 def", "rich text"),
        ("calchand.py", bytes(range(256)), "not a text file"),
        ("calchand.m", "function r = calchand(h)", "MATLAB"),
        ("calchand.rar", b"Rar!\x1a\x07\0", ".rar archive"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_past_repair_is_named_and_the_rest_is_graded(tmp_path, name, data, cause):
    found = read_one(tmp_path, REST | {name: data})
    assert set(found.items) == {item.name for item in POKER.items} - {"calchand"}
    [problem] = found.problems
    assert name in problem and cause in problem


@pytest.mark.parametrize(
    ("files", "place", "character"),
    [
        ({"calchand.py": CODE.replace("    total", "\u00a0   total")}, "calchand.py:3", "U+00A0, no-break space"),
        ({"calchand.py": CODE + "# a\0b\n"}, "calchand.py:5", "U+0000"),
        (book(cell(CODE + "x\u200b = 1", ANSWER_ID), TEST), "calchand.ipynb, cell 4, line 5", "zero width space"),
    ],
)
def test_an_invisible_character_is_named_with_its_line(tmp_path, files, place, character):
    found = read_one(tmp_path, REST | files)
    [problem] = found.problems
    assert problem.startswith(place) and character in problem
    assert "calchand" in found.items


def test_cells_keep_their_numbers_and_lose_their_tests(tmp_path):
    found = read_one(tmp_path, book(ANSWER, cell("assert False", TEST_ID), cell("x", kind="raw")))
    kinds = [(each.number, each.kind) for each in found.files[0].cells]
    assert kinds == [(1, "markdown"), (2, "code"), (3, "markdown"), (4, "code"), (6, "markdown")]


def test_a_helper_function_is_rescued_from_a_test_or_markdown_cell(tmp_path):
    answer = cell(CODE.replace("= 1", "= first(1) + second(2)"), ANSWER_ID)
    cells = cell(function("first"), kind="markdown"), answer, cell(function("second"), TEST_ID)
    text = code_of(read_one(tmp_path, book(*cells, cell(function("unused"), kind="markdown"))), "calchand")
    assert "def first" in text and "def second" in text and "def unused" not in text


def test_a_game_script_in_a_markdown_cell_is_code(tmp_path):
    script = 'cash = 100\nwhile cash:\n    cash -= int(input("Bet? "))\n'
    cells = [cell("It calls input() for the bet.", kind="markdown"), cell(script, kind="markdown")]
    assert code_of(read_one(tmp_path, {"poker.ipynb": notebook(cells)}), "poker") == script
