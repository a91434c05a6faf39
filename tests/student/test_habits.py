"""The student's side reads work as the grader does."""

import subprocess

from tests.files import edited, write_files
from tests.habits.test_borrowing import BORROWS
from tests.habits.test_readings import AWAITS, DRAFT, SUITS, USES
from tests.poker.notebooks import first_cell, notebook, save_all, visible
from tests.poker.programs import INITDECK, ITEMS


def test_hand_in_takes_the_better_reading_and_newer_syntax_but_not_the_helpers_cards(python, folder):
    newer = edited(ITEMS["printcard"], 'card["value"] + " of "', 'f"{card["value"]} of "')
    borrows = edited(ITEMS["shuffledeck"], "deck = deck[:]", "deck = [card('2C') for each in deck]")
    write_files(folder, notebook("initdeck", f"ALL = SUITS\n{USES}", below=[SUITS, DRAFT]))
    write_files(folder, notebook("printcard", newer) | notebook("shuffledeck", borrows))
    said = " ".join(subprocess.check_output([python, "highcard_poker.py"], cwd=folder, text=True).split())
    assert "initdeck 4 of 4" in said and "printcard 4 of 4" in said and "shuffledeck 0 of 5" in said
    assert "shuffledeck takes its result from `card`" in said


def test_a_visible_test_refuses_the_helpers_cards_until_the_answer_is_rewritten(cell):
    cell(first_cell("initdeck"))
    cell(BORROWS["a call"])
    assert "takes its result from `deck`" in cell(visible("initdeck-one"))
    cell(INITDECK)
    cell("print(len(deck(1)))")
    assert "Passed" in cell(visible("initdeck-one"))


def test_an_async_game_is_tested_inside_jupyters_own_event_loop(cell, folder):
    save_all(folder)
    cell(first_cell("poker"))
    for answer, _ in AWAITS.values():
        cell(answer)
        assert "Passed" in cell(visible("poker-keep"))
