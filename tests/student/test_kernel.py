"""A visible test judges what the kernel holds now."""

import re
import sys

import pytest

from tests.files import edited, write_files
from tests.poker.notebooks import first_cell, save, save_all, solution, visible
from tests.poker.programs import GAME, IS_CARD, ITEMS

PRINTCARD = 'def printcard(card):\n    """Print a card."""\n    print(card["value"], "of", card["suit"])\n'
STUCK = "def printcard(card):\n    while True:\n        try:\n            x = 1\n        except:\n            pass"
BUILDS = """def initdeck(num_decks):
    return [{"suit": s, "value": v, "score": SCORES[v]} for s in SUITS for v in SCORES] * num_decks
"""
CONSTANTS = """SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]
SCORES = {v: n for n, v in enumerate([*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace"], 2)}
"""


def test_a_loop_is_stopped_however_its_function_came_to_be(cell, folder, hasty):
    cell(STUCK)  # before the first cell
    cell(first_cell("printcard"))
    stuck = cell(visible("printcard-line"))
    assert "This loop never ended" in stuck and "cell [1], line 2" in stuck and "highcard_poker" not in stuck
    cell(f"%%time\n{STUCK}")
    assert "This loop never ended" in cell(visible("printcard-line"))
    write_files(folder, {"tools/show.py": STUCK})
    cell("from tools.show import printcard")
    assert "show.py:2" in cell(visible("printcard-line"))
    cell("class Shower:\n    def show(self, card):\n        while card:\n            pass\nprintcard = Shower().show")
    assert "line 3" in cell(visible("printcard-line"))
    cell("def printcard(card):\n    input('Which card? ')")
    assert "asked for typing" in cell(visible("printcard-line"))


def test_the_students_names_and_the_tests_do_not_meet(cell):
    cell(first_cell("printcard"))
    cell(PRINTCARD.replace('"of"', "sum") + 'check = expect_line = 5\nsum = "of"')
    assert cell('with check("printcard: own test"):\n    assert sum([1, 2]) == 3') == "Passed: printcard: own test\n"
    assert cell(visible("printcard-line")) == "Passed: printcard: prints the value and the suit\n"
    assert cell("check, sum") == "(5, 'of')"


def test_a_copy_of_the_notebook_is_not_tested_in_its_place(cell, folder):
    save(folder, "initdeck", to="initdeck-Copy1.ipynb")
    cell(first_cell("initdeck"))
    cell("def initdeck(num_decks):\n    # YOUR CODE HERE\n    raise NotImplementedError()")
    assert cell(visible("initdeck-one")).startswith("Not yet")


def test_an_answer_that_was_saved_but_not_run_is_named(cell, folder):
    cell(first_cell("printcard"))
    assert "is not written yet" in cell(visible("printcard-line"))
    save(folder, "printcard", PRINTCARD)
    assert "saved in printcard.ipynb, but has not been run" in cell(visible("printcard-line"))
    cell(PRINTCARD)
    assert "Note" not in cell(visible("printcard-line"))
    save(folder, "printcard", PRINTCARD.replace("of", "off"))
    assert re.match("(?s)Not yet.*printcard is out of date.*def printcard", cell(visible("printcard-line")))
    cell(PRINTCARD.replace('"of"', "'of'.lower()"))  # newer than the saved one, as while anyone works
    assert "Note" not in cell(visible("printcard-line"))
    cell(PRINTCARD + "    raise NotImplementedError()")
    assert "only held the place for your code" in cell(visible("printcard-line"))


def test_the_game_notebook_follows_edits_to_earlier_items(cell, folder):
    cell(first_cell("poker"))
    assert "initdeck is not written yet" in cell("initdeck(1)")
    save_all(folder)
    assert cell("len(initdeck(1))") == "52"
    cell(solution("poker"))
    assert cell(visible("poker-small-wins")).startswith("Passed")
    save(folder, "calchand", edited(solution("calchand"), "return 2", "return 3"))
    assert "$107" in cell(visible("poker-small-wins"))
    save(folder, "calchand", solution("calchand").replace("):", ")", 1))
    for shown in (cell(visible("poker-small-wins")), cell("calchand([])")):
        assert re.search(r"calchand.ipynb, cell \d+, line 1\b.*SyntaxError", shown)


def test_items_that_came_by_percent_run(cell, folder):
    save_all(folder)
    cell("from highcard_poker import check, robot")
    for name in ("initdeck", "shuffledeck", "dealcard", "printcard", "calchand"):
        assert not re.search("Passed|Not yet|Error", cell(f"%run {name}.ipynb"))
    cell(GAME)
    assert cell(visible("poker-small-wins")).startswith("Passed")


def test_each_game_starts_from_the_kernels_variables_and_leaves_them_alone(cell, folder):
    save_all(folder)
    cell(first_cell("poker"))
    cell("from time import sleep\nfrom IPython.display import clear_output\ncash = 100\nrounds = []")
    habits = "        rounds.append(cash)\n        sleep(60)\n        clear_output()\n        show(hand)\n"
    cell(
        edited(GAME, "    cash = 100\n", "", '"""Play."""', "global cash", "        show(hand)\n", habits)
        + "    exit()"
    )
    for test in ("poker-long", "poker-leave", "poker-long"):
        assert cell(visible(test)).startswith("Passed")
    assert cell("cash, rounds, sleep.__name__, '__tick__' in main.__code__.co_names") == "(100, [], 'sleep', False)"


@pytest.mark.parametrize(("kind", "text"), [("Markdown", "**${cash}**"), ("HTML", "$<b>{cash}</b>")])
def test_what_display_shows_is_seen_as_the_grader_sees_it(cell, folder, kind, text):
    save_all(folder)
    cell(first_cell("poker"))
    cell(f"from IPython.display import {kind}")
    cell(edited(GAME, 'print(f"Cash: ${cash}")', f'display({kind}(f"Cash: {text}"))'))
    assert cell(visible("poker-start")).startswith("Passed")
    assert cell(f"display.__module__, {kind}.__module__").count("IPython") == 2


def test_a_thread_that_was_running_before_keeps_the_real_sleep(cell):
    """Jupyter has one that sleeps in a loop. Without its sleep it spins, and the test may never end."""
    cell("import time\nfrom concurrent.futures import ThreadPoolExecutor as Pool\nold = Pool(1)\nold.submit(int)")
    cell(first_cell("initdeck"))
    cell(CONSTANTS)
    sleeps = """
    time.sleep(-1)
    assert not Pool(1).submit(lambda: time.sleep(-1)).exception()
    assert old.submit(lambda: time.sleep(-1)).exception()
"""
    cell(BUILDS.replace("\n", sleeps, 1))
    assert cell(visible("initdeck-one")).startswith("Passed")


def test_a_slow_memory_meter_still_leaves_the_code_time_to_run(cell):
    cell(first_cell("initdeck"))
    cell(CONSTANTS)
    cell("""
import os, psutil
def slow(process, real=psutil.Process.memory_info, sleep=__import__("time").sleep):
    os.looks += 1
    sleep(0.003)
    return real(process)
psutil.Process.memory_info, os.looks = slow, 0
""")
    cell(BUILDS.replace("\n", "\n    for turn in range(2000):\n        pass\n", 1))
    assert cell(visible("initdeck-one")).startswith("Passed")
    assert 0 < int(cell("os.looks")) < 1000


def test_a_module_that_changed_after_its_import_is_named(cell, folder):
    write_files(folder, {"tools.py": IS_CARD, "word.txt": " of "})
    cell(first_cell("printcard"))
    cell("from tools import is_card\n" + edited(ITEMS["printcard"], IS_CARD, "", '" of "', 'open("word.txt").read()'))
    assert cell(visible("printcard-line")) == "Passed: printcard: prints the value and the suit\n"
    write_files(folder, {"tools.py": IS_CARD.replace("return True", "return False")})
    assert re.match("(?s)Not yet.*tools.py has changed", cell(visible("printcard-line")))


@pytest.mark.skipif(sys.platform != "linux", reason="sets a memory cap as Linux does")
@pytest.mark.parametrize(
    "loop",
    [
        "while cards:\n        cards = cards + cards",
        "for _ in range(52):\n        cards += cards",
        "while cards:\n        cards.append([0] * 100_000)",
    ],
)
def test_a_loop_that_fills_the_memory_is_stopped_early(cell, loop):
    cell("import resource\nresource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))")
    cell(first_cell("initdeck"))
    cell(f"def initdeck(num_decks):\n    cards = [1]\n    {loop}")
    for _ in range(3):
        assert "cell [3], line 3" in cell(visible("initdeck-one"))
    peak = cell("int(open('/proc/self/status').read().partition('VmHWM:')[2].split()[0]) // 1024")
    assert int(peak) < 512


def test_a_printing_loop_is_stopped_in_any_cell(cell):
    cell(first_cell("printcard"))
    shown = cell("n = 0\nwhile n < 10**6:\n    n += 1\n    print(n)")
    assert 10_000 < shown.count("\n") < 25_000 and "Stopped at cell [2], line 4" in shown
    assert cell("print('fine')") == "fine\n"


def test_endless_display_is_stopped_but_an_animation_is_not(cell):
    cell(first_cell("printcard"))
    shown = cell("for n in range(10**6):\n    display(n)")
    assert "999Stopped at cell [2], line 2: this cell has shown so much" in shown
    animation = "for n in range(1200):\n    clear_output()\n    display(n)"
    assert cell(f"from IPython.display import clear_output\n{animation}").endswith("11981199")


def test_the_stop_button_shows_no_traceback(cell, folder):
    stuck = "def printcard(card):\n    n = 1\n    while n % 1_000_000_007:\n        n += 1\n"  # not stopped at once
    save(folder, "printcard", stuck)
    cell(first_cell("poker"))
    cell(stuck)
    test = 'with check("printcard: mine"):\n    print("Begun", flush=True)\n    robot.expect_line("2S")'
    assert cell(test, stop_at="Begun") == "Begun\nYou stopped this test: printcard: mine\n"
    shown = cell("hand_in()", stop_at="printcard           trying 1 of 4")
    assert shown.endswith("You stopped hand_in(), so no ZIP was made or changed.\n") and "Traceback" not in shown
    assert not (folder / "Homework7.zip").exists()


def test_the_player_goes_round_an_extra_question_and_a_print_that_raises(cell, folder):
    save_all(folder)
    cell(first_cell("poker"))
    cell(edited(GAME, "    cash = 100\n", '    cash = 100\n    input("Ready? ")\n', 'f"Cash: ${cash}"', '"$" + cash'))
    assert "Passed" in cell(visible("poker-small-wins"))
    assert "no such question" in cell(visible("poker-start"))
    assert "TypeError" in cell(visible("poker-long"))
