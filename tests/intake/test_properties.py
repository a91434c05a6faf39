"""Whatever arrives, the readers give well-formed submissions and never raise."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UsageError
from autograder.kit.files.text import unix_lines
from autograder.text import decode
from tests.files import tarred, write_files, zipped
from tests.intake.hand_ins import (
    code_of,
    function,
    has_all_of_poker,
    notebook,
    poker_cells,
    poker_notebooks,
    poker_scripts,
    read_all,
    read_one,
)

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)
KEYS = ["cells", "source", "cell_type", "metadata", "nbgrader", "grade_id", "worksheets", "input"]
TEXT = st.text(st.sampled_from("ab \n\r\t\0\ud800\u00a0é`#'\"(:"), max_size=12)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT | st.sampled_from(["code", "markdown", "header", function("calchand")]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=8,
)
PIECES = ["/", "/", "..", "\\", ".py", ".zip", ".txt", "poker", "ada", "submitted", "_1_2_", " ", "é", "user_manual"]
PIECES += ["_x_attempt_2026-10-05-23-41-99", "_3_assignsubmission_file", "1-2 - a - Oct 55, 2026 1141 PM"]
NAMES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def assert_well_formed(submission):
    names = [file.name for file in submission.files]
    assert len(set(names)) == len(names)
    assert set(submission.items.values()) <= set(names)
    assert submission.student and (submission.files or submission.problems)
    texts = [each.text for file in submission.files for each in file.cells]
    assert b"\r" not in "".join([*texts, *names, *submission.repairs, *submission.problems]).encode("utf-8")


@seeded
@given(st.lists(st.dictionaries(st.sampled_from(KEYS), VALUES) | VALUES, max_size=3), st.booleans())
def test_any_json(folder, cells, as_cells):
    assert_well_formed(read_one(folder, {"calchand.ipynb": json.dumps({"cells": cells} if as_cells else cells)}))


@seeded
@given(st.binary(max_size=60), st.sampled_from([b"", b"\xff\xfe", b"# coding: ", b"# coding: utf-7\n+2AA-"]))
def test_any_bytes(folder, data, start):
    assert_well_formed(read_one(folder, {"calchand.py": start + data}))


@seeded
@given(
    st.sampled_from([zipped(poker_scripts()), tarred(poker_scripts(), "w"), tarred(poker_scripts(), "w:xz")]),
    st.lists(st.tuples(st.integers(0, 1500), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_any_damage_to_an_archive(folder, archive, changes):
    data = bytearray(archive)
    for place, value in changes:
        data[place % len(data)] = value
    for submission in read_all(write_files(folder, {"ada.zip": bytes(data)}) / "ada.zip"):
        assert_well_formed(submission)


@seeded
@given(st.dictionaries(NAMES, st.sampled_from([b"", function("calchand"), zipped(poker_scripts())]), max_size=4))
def test_any_names(folder, files):
    try:
        submissions = read_all(write_files(folder, {"all.zip": zipped(files)}) / "all.zip")
    except UsageError as error:
        assert "nothing to grade" in str(error)
        return
    assert len({(each.student, each.assignment) for each in submissions}) == len(submissions)
    for submission in submissions:
        assert_well_formed(submission)


@seeded
@given(st.data())
def test_any_handling_of_cells_keeps_the_answer(folder, data):
    cells = poker_cells("calchand")
    cells = data.draw(st.permutations([cells[3], *data.draw(st.lists(st.sampled_from(cells), max_size=6))]))
    changes = st.sampled_from([{}, {"metadata": {}}, {"cell_type": "markdown"}, {"cell_type": "raw", "metadata": {}}])
    cells = [each | data.draw(changes) for each in cells]
    found = read_one(folder, poker_notebooks() | {"calchand.ipynb": notebook(cells)})
    assert has_all_of_poker(found) and not found.problems
    assert "return ..." not in code_of(found, "calchand")  # the lesson's example


@seeded
@given(
    st.text(st.sampled_from("abc =\n€é—"), max_size=30),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
)
def test_text_survives_any_encoding_and_line_ending(text, encoding, ending):
    text = "def example(first_argument, second_argument):\n" + text
    assert unix_lines(decode(text.replace("\n", ending).encode(encoding)).text) == text
