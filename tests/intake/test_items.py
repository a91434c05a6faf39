"""Which file answers which item, of which assignment."""

import zipfile

import pytest

from tests.files import write_files, zipped
from tests.intake.hand_ins import (
    BLACKJACK,
    FOUR,
    FUNCTIONS,
    MANUALS,
    POKER,
    TWENTY_ONE,
    cell,
    code_cells,
    function,
    game,
    has_all_of_poker,
    manual_cells,
    notebook,
    poker_notebooks,
    poker_release,
    poker_scripts,
    project_notebooks,
    read_all,
    read_one,
    stub,
    under,
)

SCRIPTS, RELEASE = poker_scripts(), poker_release()
NO_GAME = {name: text for name, text in SCRIPTS.items() if name != "poker.py"}
GAME = game(*FUNCTIONS)
SCRIPT = GAME.replace("def main():", "while True:")
TRIAL = '\ndef main():\n    print(calchand(input("Hand? ")))\n\nmain()\n'
PROJECT = project_notebooks("blackjack", TWENTY_ONE)
CARDS = "".join(map(function, TWENTY_ONE))
UNTOUCHED = {"blackjack.ipynb": notebook(code_cells("blackjack", {f: stub(f) for f in (*TWENTY_ONE, "main")}))}


def test_a_function_is_found_by_what_a_file_defines(tmp_path):
    swapped = {"initdeck.py": function("calchand"), "calchand.py": function("initdeck")}
    found = read_one(tmp_path, SCRIPTS | swapped)
    assert (found.items["initdeck"], found.items["calchand"]) == ("calchand.py", "initdeck.py")


def test_the_named_file_wins_and_the_other_is_noted(tmp_path):
    found = read_one(tmp_path, SCRIPTS | {"poker.py": function("calchand", 9) + GAME})
    assert has_all_of_poker(found) and not found.problems
    assert found.repairs == ("poker.py has another version of calchand; the one in calchand.py was graded.",)


def test_real_work_beats_a_stub_with_the_right_name(tmp_path):
    found = read_one(tmp_path, RELEASE | {"all.py": "".join(map(function, FUNCTIONS)) + GAME})
    assert set(found.items.values()) == {"all.py"} == {file.name for file in found.files}


@pytest.mark.parametrize("below", ["", stub("calchand")])
def test_real_work_beats_a_draft_in_triple_quotes_with_the_right_name(tmp_path, below):
    draft = f"'''\n{function('calchand', 9)}'''\n{below}"
    found = read_one(tmp_path, SCRIPTS | {"calchand.py": draft, "poker.py": function("calchand") + GAME})
    assert found.items["calchand"] == "poker.py"


def test_a_quote_left_open_in_another_cell_hides_no_work(tmp_path):
    cells = [cell('"""'), cell(function("calchand"))]
    found = read_one(tmp_path, {"calchand.ipynb": notebook(cells), "old.py": function("calchand", 9)})
    assert found.items["calchand"] == "calchand.ipynb"


def test_equal_claims_are_a_problem_and_the_better_name_is_graded(tmp_path):
    found = read_one(tmp_path, SCRIPTS | {"calchand (1).py": function("calchand", 9)})
    assert has_all_of_poker(found)
    assert found.problems == (
        "calchand.py and calchand (1).py differ, with equal claim to calchand; calchand.py was graded.",
    )


def test_between_equal_names_the_newer_is_graded(tmp_path):
    newer = zipfile.ZipInfo("final/calchand.py", (2026, 10, 6, 0, 0, 0))
    found = read_one(tmp_path, under("old", poker_scripts()) | {newer: function("calchand", 9)})
    assert "final/calchand.py and ada.zip/old/calchand.py differ" in found.problems[0]
    assert "total = 9" in found.files[4].cells[0].text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"poker.py": SCRIPT}, "poker.py"),
        ({"main.py": SCRIPT, "poker.ipynb": RELEASE["poker.ipynb"]}, "main.py"),
        ({"casino.py": GAME, "poker.ipynb": RELEASE["poker.ipynb"]}, "casino.py"),
        ({"poker.py": "import engine\nengine.go()\n", "engine.py": GAME.replace("main", "go")}, "poker.py"),
        ({"poker.py": GAME, "calchand.py": function("calchand") + TRIAL}, "poker.py"),
        ({"poker.ipynb": RELEASE["poker.ipynb"], "calchand.py": function("calchand") + TRIAL}, "poker.ipynb"),
        ({"calchand.py": function("calchand") + TRIAL}, None),
        ({"calchand.py": function("calchand") + GAME}, "calchand.py"),
        ({"poker.py": "print('soon')"}, "poker.py"),
        ({"mine.py": "bet = input()"}, "mine.py"),
    ],
)
def test_which_file_is_the_game(tmp_path, files, expected):
    found = read_one(tmp_path, NO_GAME | files)
    assert (found.items.get("poker"), found.problems) == (expected, ())


def test_two_whole_games_are_a_problem(tmp_path):
    found = read_one(tmp_path, NO_GAME | {"poker.py": GAME + "    input()\n", "main.py": SCRIPT + "    input()\n"})
    assert found.problems == ("poker.py and main.py differ, with equal claim to poker; poker.py was graded.",)


def test_helpers_come_only_if_they_are_loaded(tmp_path):
    loads = "import os, first as f\nfrom lib import second\n%run ./third.ipynb\n# import unused\n"
    loads += "import highcard_poker, test_poker\nfrom random import shuffle\n"
    helpers = {
        "first (1).py": "def f():\n    from fourth import (a,\n b)\n",
        "lib/second.py": "import first",
        "third.ipynb": notebook(code_cells("poker", {})),
        "fourth.py": "a = b = 1",
        "unused.py": "while True: pass",
        "shuffle.py": "x = 1",
    }
    found = read_one(tmp_path, RELEASE | SCRIPTS | helpers | {"poker.py": loads + GAME})
    assert {file.module for file in found.files} == {*FUNCTIONS, "poker", "first", "lib.second", "third", "fourth"}


def test_a_helper_that_cannot_be_read_is_a_problem_only_if_loaded(tmp_path):
    files = SCRIPTS | {"cards.ipynb": "{"}
    assert read_one(tmp_path, files).problems == ()
    assert "cards.ipynb" in read_one(tmp_path, files | {"poker.py": "import cards\n" + GAME}).problems[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (PROJECT, ["blackjack.ipynb"] * 3),
        (UNTOUCHED, ["blackjack.ipynb"] * 3),
        ({"blackjack.py": CARDS, "main.py": game(*TWENTY_ONE)}, ["blackjack.py", "blackjack.py", "main.py"]),
        ({"blackjack.py": CARDS + TRIAL, "game.py": game(*TWENTY_ONE)}, ["blackjack.py", "blackjack.py", "game.py"]),
        (
            UNTOUCHED | {f"{name}.py": function(name) for name in TWENTY_ONE} | {"game.py": game(*TWENTY_ONE)},
            ["player_card.py", "dealer_check.py", "game.py"],
        ),
    ],
)
def test_a_projects_code_may_be_split_at_will(tmp_path, files, expected):
    found = read_one(tmp_path, files)
    assert [found.items[item] for item in (*TWENTY_ONE, "main")] == expected
    assert (found.assignment, found.repairs, found.problems) == ("blackjack", (), ())


def test_manuals_in_other_forms(tmp_path):
    quoting = f"# Functions\n\n{function('player_card', 9)}"
    blank = {f"{name}.ipynb": notebook(manual_cells(name)) for name in MANUALS}
    found = read_one(tmp_path, PROJECT | blank | {"User Manual.md": "Type hit.", "technical_manual.txt": quoting})
    assert list(found.items.values()) == ["blackjack.ipynb"] * 3 + ["User Manual.md", "technical_manual.txt"]
    assert [file.cells[0].kind for file in found.files[1:]] == ["markdown", "markdown"]
    assert not found.problems


def test_code_quoted_in_a_manual_is_not_the_program(tmp_path):
    manual = notebook(manual_cells("technical_manual", f"```python\n{CARDS}```"))
    found = read_one(tmp_path, UNTOUCHED | {"technical_manual.ipynb": manual})
    assert found.items["player_card"] == "blackjack.ipynb"
    assert {each.kind for each in found.files[1].cells} == {"markdown"}


def test_a_manual_is_found_by_its_cells_in_another_notebook(tmp_path):
    cells = code_cells("blackjack", {"player_card": CARDS}) + manual_cells("user_manual", "Type hit.")
    found = read_one(tmp_path, {"blackjack.ipynb": notebook(cells)})
    assert (found.items["user_manual"], found.items.get("technical_manual")) == ("blackjack.ipynb", None)


def test_code_and_manual_in_a_file_named_for_both(tmp_path):
    cells = code_cells("blackjack", {"player_card": CARDS}) + manual_cells("user_manual", "Type hit.")
    found = read_one(tmp_path, {"code and user manual.ipynb": notebook(cells)})
    assert {*TWENTY_ONE, "user_manual"} <= found.items.keys()


def test_a_handout_is_not_a_second_submission(tmp_path):
    assert has_all_of_poker(read_one(tmp_path, SCRIPTS | {"blackjack.pdf": "%PDF", "plain.py": "x = 1"}))


def test_a_manual_as_a_pdf_is_named(tmp_path):
    found = read_one(tmp_path, {"blackjack.ipynb": PROJECT["blackjack.ipynb"], "user_manual.pdf": "%PDF"})
    assert found.problems == ("ada.zip/user_manual.pdf is a PDF, which can't be graded.",)


def test_two_projects_in_one_zip_keep_their_own_manuals(tmp_path):
    files = under("one", PROJECT) | under("two", project_notebooks("connect4", FOUR)) | poker_notebooks()
    poker, *projects = read_all(write_files(tmp_path, {"ada.zip": zipped(files), "bo.zip": b""}))[:3]
    assert has_all_of_poker(poker)
    for found, name in zip(projects, ("blackjack", "connect4"), strict=True):
        assert (found.assignment, found.problems) == (name, ())
        assert found.files[1].cells[1].text == f"How my {name} works."


def test_a_file_borrowed_from_earlier_work_is_a_helper(tmp_path):
    files = {"showdown.py": "import poker\n" + function("prepare") + function("compare")}
    found = read_one(tmp_path, files | {"poker.py": function("calchand")})
    assert (found.assignment, dict(found.items)) == ("showdown", {"init": "showdown.py", "plain": "showdown.py"})
    assert [file.name for file in found.files] == ["showdown.py", "poker.py"]


def test_work_that_tells_nothing(tmp_path):
    files = {"hello.py": "print('hello')"}
    for assignments, name in (((POKER, BLACKJACK), ""), ((POKER,), "poker")):
        found = read_one(tmp_path, files, assignments)
        assert (found.assignment, found.files) == (name, ())
        assert "hello.py" in found.problems[0]


def test_matlab_files_tell_their_assignment_and_their_fault(tmp_path):
    found = read_one(tmp_path, {f"{name}.m": "clear; clc" for name in FUNCTIONS})
    assert (found.assignment, found.files) == ("poker", ())
    [problem] = found.problems
    assert "MATLAB" in problem and all(f"{name}.m" in problem for name in FUNCTIONS)


@pytest.mark.parametrize(
    ("code", "paths"),
    [
        ('open("pays.json")', ["pays.json"]),
        ('open("pays" + ending)', ["pays.json"]),
        ('open(f"{suit}.txt")', ["art/ace.txt", "notes.txt"]),
        ('Path("art") / name', ["art/ace.txt"]),
        ('print("It pays to take notes on art")  # see "pays.json"', []),
    ],
)
def test_data_files_come_only_if_the_code_names_them(tmp_path, code, paths):
    files = poker_scripts() | dict.fromkeys(["pays.json", "art/ace.txt", "notes.txt"], "[]")
    files["poker.py"] += f"    {code}\n"
    found = read_one(tmp_path, {f"My work/{name}": text for name, text in files.items()})
    assert found.data == tuple((path, b"[]") for path in paths)
