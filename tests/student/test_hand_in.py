"""`hand_in()` predicts `autograde`. `tests/grader.py` also holds it to that for every program that is charged."""

import json
import os
import re
import subprocess
import time
import zipfile

import pytest

from tests.built_in import HEADER
from tests.files import edited, write_files
from tests.grader import hasty_worker, mark_path
from tests.poker.notebooks import code_cell, first_cell, save, save_all, solution
from tests.poker.programs import IS_CARD, ITEMS, program

PAYS = "PAYS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]"


@pytest.fixture
def hand_in(python, folder):
    """What it says, the files in its ZIP, and what the grader makes of that ZIP."""

    def run(at=None):
        said = subprocess.check_output([python, "highcard_poker.py"], cwd=folder, text=True)
        with zipfile.ZipFile(folder / "Homework7.zip") as archive:
            assert re.findall(r"(?m)^  (.*?) +saved ", said) == archive.namelist()
            return said, set(archive.namelist()), mark_path("poker", folder / "Homework7.zip", at)

    return run


def test_own_data_modules_and_packages_are_packed_and_graded(folder, hand_in):
    save_all(folder)
    reads = 'import json\n\nwith open("pays.json") as file:\n    PAYS = json.load(file)'
    game = edited(solution("poker"), PAYS, reads, '"Royal Flush"', "art.text.words.ROYAL")
    save(folder, "poker", f"import art.text.words\n{game}")
    uses = "from tools.cards import is_card\nfrom tools import ONE\n" + ITEMS["dealcard"].replace(IS_CARD, "")
    save(folder, "dealcard", edited(uses, "deck[1:]", "deck[ONE:]"))
    own = {
        "pays.json": PAYS.partition("= ")[2],
        "tools/__init__.py": "from .words import ONE\n",
        "tools/words.py": "ONE = 1\n",
        "tools/cards.py": IS_CARD,
        "art/text/words.py": 'from pathlib import Path\n\nROYAL = (Path(__file__).parent / "best.txt").read_text()\n',
        "art/text/best.txt": "Royal Flush",
    }
    junk = {"diary.txt": "private", "old/poker.py": "x = 1", "scratch.py": "x = 1", "env/pyvenv.cfg": ""}
    write_files(folder, own | junk)
    said, packed, result = hand_in()
    assert packed == {*own, *(f"{name}.ipynb" for name in ITEMS)}
    assert (result.total, "Warning" in said, "Not yet" in said) == (100, False, False)


def test_a_file_that_would_be_left_behind_fails_there_as_it_would_in_grading(folder, hand_in):
    save_all(folder)
    save(folder, "printcard", edited(solution("printcard"), "    print(", '    open("../elsewhere.txt")\n    print('))
    write_files(folder.parent, {"elsewhere.txt": ""})
    said, _, result = hand_in()
    assert "FileNotFoundError" in said and result.items["printcard"].earned == 0


def test_outputs_are_left_out_and_the_grader_reads_past_them(folder, hand_in):
    save_all(folder)
    flood = {"output_type": "stream", "name": "stdout", "text": "Try again! " * 5_500_000}
    save(folder, "poker", None, code_cell("main()", [flood]))
    assert hand_in()[2].total == 100
    with zipfile.ZipFile(folder / "Homework7.zip") as archive:
        assert json.loads(archive.read("poker.ipynb"))["cells"][-1]["outputs"] == []
    (folder / "Homework7.zip").unlink()
    assert (folder / "poker.ipynb").stat().st_size > 55 * 2**20 and mark_path("poker", folder).total == 100


def test_style_is_charged_in_answers_and_their_helpers_but_not_in_trials(folder, hand_in):
    save_all(folder)
    trial = "def attempt(hand):\n    unused = 1; return calchand(hand) == None\n\n\nprint(attempt is 5)"
    save(folder, "calchand", None, trial)
    helper = "def is_card(thing):\n    spare = 0\n    return type(thing) is dict and len(thing) == 3 and thing != None"
    save(folder, "printcard", ITEMS["printcard"].replace(IS_CARD, ""), helper)
    said, _, result = hand_in()
    assert [(each.where, each.points) for each in result.deductions] == [("printcard.ipynb", 1)]
    assert said.count("Warning") == 1 and "That costs 1 point." in said


@pytest.mark.parametrize("answer", ["not text.lstrip('[-').replace(' ', '')[:1].isdigit()", "text.startswith('-')"])
def test_a_loop_that_spins_on_a_word_or_a_negative_number_only_fails_a_test(folder, hand_in, hasty, answer):
    spins = f'text = input("Swap? ")\n        while True:\n            if not ({answer}):\n                break\n'
    write_files(folder, program(poker=('words = input("Swap? ")', f"{spins}        words = text")))
    said, _, result = hand_in(hasty_worker("poker"))
    assert not result.deductions and "This loop never ended" in said and "That costs" not in said


def test_the_same_file_is_picked_for_each_item(folder, hand_in):
    save_all(folder)
    (folder / "initdeck.ipynb").rename(folder / "InitDeck (1).IPYNB")
    save(folder, "dealcard", "def dealcard(deck):\n    return 0", to="dealcard-Copy1.ipynb")
    (folder / "poker.ipynb").unlink()
    write_files(folder, {"main.py": HEADER + ITEMS["poker"]})
    whole_folder = mark_path("poker", folder)
    _, packed, result = hand_in()
    assert {"InitDeck (1).IPYNB", "main.py", "dealcard.ipynb"} < packed and len(packed) == 6
    assert result.total == whole_folder.total == 100


def test_unsaved_or_damaged_work_leaves_the_earlier_zip_alone(cell, folder):
    write_files(folder, {"Homework7.zip": "earlier"})
    cell(first_cell("poker"))
    cell(solution("poker"))
    said = cell("hand_in()")
    assert "not saved in poker.ipynb" in said and "Save every notebook" in said and "not written" not in said
    save_all(folder)
    cell(PAYS.replace("35", "36"))
    assert "changes to PAYS are not saved" in cell("hand_in()")
    cell(PAYS)
    write_files(folder, {"calchand.ipynb": '{"cells": [{"cell_type"'})
    assert "calchand.ipynb is damaged" in cell("hand_in()")
    assert (folder / "Homework7.zip").read_text() == "earlier"
    save_all(folder)
    cell("trial = initdeck(1)")
    assert "Made Homework7.zip" in cell("hand_in()")


def test_unsaved_work_in_another_notebook_is_noticed_even_after_a_restart(new_kernel, python, folder):
    save_all(folder)
    other, last = new_kernel(), new_kernel()
    other(first_cell("calchand"))
    other(solution("calchand").replace("return 10", "return 5 + 5"), "calchand-answer")
    last(first_cell("poker"))
    assert "Your changes to best_rank are not saved in calchand.ipynb" in last("hand_in()")
    assert "not saved" in subprocess.check_output([python, "highcard_poker.py"], cwd=folder, text=True)
    assert not (folder / "Homework7.zip").exists()
    save(folder, "calchand")  # she undid the change
    assert "Made Homework7.zip" in last("hand_in()")


def test_each_files_age_stands_beside_the_zips_name(folder, hand_in):
    save_all(folder)
    os.utime(folder / "calchand.ipynb", (0, time.time() - 3 * 3600 - 60))
    assert re.search(r"Made Homework7.zip .*\n  calchand.ipynb +saved 3 hours ago\n", hand_in()[0])


def test_one_header_counts_for_all_and_its_lack_costs_once(folder, hand_in):
    files = {name: text.replace(HEADER, "") for name, text in program().items()}
    write_files(folder, files)
    said, _, result = hand_in()
    assert [(each.where, each.points) for each in result.deductions] == [("initdeck.py", 0.5)]
    assert said.count("The header has no Name") == 1
    write_files(folder, {"calchand.py": HEADER + files["calchand.py"]})
    assert hand_in()[2].total == 100


def test_the_readme_gives_the_order(release):
    text = (release / "README.md").read_text()
    assert "Begin with `initdeck.ipynb`" in text and "6. `poker.ipynb`" in text
