"""What saves time must change no mark and no feedback."""

import pytest

from autograder.sandbox.box import ReusedChild
from autograder.sandbox.connections import ForkedConnection
from tests.marking import as_files, edited, failed, mark, solved_notebooks, told
from tests.poker.programs import PARTS, program

KEEPS = '        if words == ["0"]'
SHUFFLES = "        deck = shuffledeck(initdeck(decks))\n"
DECKS = """def ask_decks():
    text = input("Decks? ")
    while True:
        if text.isdigit():
            break
    return int(text)


def main"""
PROGRAMS = {
    "right": program(),
    "one swap of 34 is wrong": program(
        poker=(KEEPS, f'        words = ["1"] if words == ["2", "5"] else words\n{KEEPS}')
    ),
    "a later bad argument is taken": program(initdeck=("num_decks <= 0", "-3 < num_decks <= 0")),
    "two faulty functions": program(dealcard=("== 0", "< 52"), printcard=("    print(card", "    return (card")),
    "pays the rank": program(poker=("PAYS[rank] * bet", "rank * bet")),
    "spins on an answer that the check never gets to": program(
        poker=('ask_number("Decks? ", 1000)', "ask_decks()", "def main", DECKS)
    ),
    "spins on an answer that the check does give": program(
        poker=(KEEPS, f'        while words == ["12"]:\n            pass\n{KEEPS}')
    ),
    "shuffles twice": program(poker=(SHUFFLES, SHUFFLES + "        deck = shuffledeck(deck)\n")),
    "a function file keeps state": program(
        initdeck=("def initdeck", "deck = []\n\n\ndef initdeck", "    deck = []\n    for", "    for")
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_result_is_that_of_a_fresh_child_a_check_with_nothing_sent_ahead(name, monkeypatch):
    quick = mark("poker", PROGRAMS[name])

    monkeypatch.setattr(ReusedChild, "next_check", ReusedChild.close)
    assert mark("poker", PROGRAMS[name]) == quick


def test_a_right_program_needs_few_messages(monkeypatch):
    """Each costs more than the student's own code does. Asking for everything in its turn takes over 2,000."""
    sent, exchange = [], ForkedConnection.exchange
    monkeypatch.setattr(ForkedConnection, "exchange", lambda line, payload: sent.append(1) or exchange(line, payload))
    assert mark("poker", program()).total == 100
    assert 58 < len(sent) < 350


def test_a_game_that_ends_python_is_shown_up_to_the_answer_that_did_it():
    crash = f'        if words == ["2", "4", "5"]:\n            __import__("ctypes").string_at(0)\n{KEEPS}'
    result = mark("poker", program(poker=(KEEPS, crash)))
    assert failed(result) == {"poker-swap"}
    assert told(result, "poker-swap")["Dialogue"].endswith("«[2 4 5]»")


def test_what_one_part_does_to_python_reaches_no_other():
    deep = "def depth(n):\n    return n and depth(n - 1)\n\n\ndef calchand("
    needs_depth = ("def calchand(", deep, "    s = sorted", "    depth(1500)\n    s = sorted")
    raised = "import sys\nsys.setrecursionlimit(5000)\n" + PARTS["printcard"]
    assert "calchand-nothing" in failed(mark("poker", program(printcard=raised, calchand=needs_depth, poker=None)))


def test_a_loop_that_has_spun_is_not_cut_short_while_it_nears_its_end():
    counts = """    n, last = 0, -1 if card == 5 else 150_000 * (card == {"suit": "Spades", "value": "2", "score": 2})
    while n != last:
        n += 1
    if not is_card"""
    assert failed(mark("poker", program(printcard=("    if not is_card", counts)))) == {"printcard-not-dict"}


def test_a_student_may_use_what_a_lesson_defines():
    notebooks = solved_notebooks("poker")
    answer = next(cell for cell in notebooks["calchand.ipynb"]["cells"] if "def calchand" in cell["source"])
    answer["source"] = edited(answer["source"], "len(hand) != 5", "len(hand) != len(example_scores)")
    assert not failed(mark("poker", as_files(notebooks)))
