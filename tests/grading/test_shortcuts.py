"""What saves time must change no mark and no feedback. The architecture page lists it, under "What makes it fast"."""

import pytest

from autograder.batch.workers import WorkerState
from autograder.course.load import load_assignment
from autograder.grading import grader, reference_calls, submission_run
from autograder.kit.testing.player.search import Search
from autograder.kit.testing.session import Session
from autograder.sandbox.box import ReusedChild, Sandbox
from autograder.sandbox.connections import ForkedConnection
from benchmarks.fair_marks import SETS, cases_in
from tests.built_in import as_files, assignment, reference_files, solved_notebooks
from tests.files import edited, write_files
from tests.grader import failed, mark, told
from tests.poker.programs import ITEMS, program
from tests.small_course import cell, notebook

# The helper file is the one piece of trusted code that a test can have the sandbox run.
NO_MEMORY = """
if __name__.startswith("sandbox."):
    __import__("sys").modules["autograder.kit.execute.replays"].SLOW_SECONDS *= float("inf")
    __import__("sys").modules["autograder.sandbox.child"].KNOWN_ROOM *= -1
"""


class Forgetful(dict):
    def __setitem__(self, key, value):
        pass


def lone_session(*arguments, **keywords):
    """It sends nothing ahead, and gets no game, set-up or knowledge of the program from an earlier check."""
    from_earlier = {"played_before": {}, "setups": None, "learnt": {}, "past_searches": Forgetful()}
    return Session(*arguments, **keywords | from_earlier | {"send_ahead": False, "quick": False})


def mark_without_shortcuts(course, files):
    with pytest.MonkeyPatch.context() as patch:
        helper_source = grader.helper_source
        patch.setattr(ReusedChild, "next_check", ReusedChild.close)
        patch.setattr(ReusedChild, "renew", ReusedChild.close)
        patch.setattr(submission_run, "Session", lone_session)
        patch.setattr(reference_calls, "ROOM", -1)
        patch.setattr(Sandbox, "preload", lambda sandbox, modules: None)
        patch.setattr(grader, "helper_source", lambda assignment: helper_source(assignment) + NO_MEMORY)
        return mark_afresh(course, files)


def mark_afresh(course, files):
    worker = WorkerState([course], [])
    try:
        return mark(course.name, files, worker)
    finally:
        worker.sandbox.close()


SLOW = """import time
def slowly(value):
    end = time.process_time() + 0.06
    while abs(time.process_time()) < end:
        pass
    return value
"""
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
    "asks a question of its own in each round": program(poker=(SHUFFLES, f'        input("Ready? ")\n{SHUFFLES}')),
    "shuffles twice": program(poker=(SHUFFLES, SHUFFLES + "        deck = shuffledeck(deck)\n")),
    "a function file keeps state": program(
        initdeck=("def initdeck", "deck = []\n\n\ndef initdeck", "    deck = []\n    for", "    for")
    ),
    "the reference shuffles for a game": program(shuffledeck=None),
    "wants other words, and a faulty function hides that they work": program(
        poker=('["y", "n"]', '["yes", "no"]', 'again = "y"', 'again = "yes"', 'again == "y"', 'again == "yes"'),
        initdeck=("def initdeck", "calls = [1]\n\n\ndef initdeck", "    deck = []", "    calls.pop()\n    deck = []"),
    ),
}
BLACKJACK = {
    "the reference takes some of the cards": ("dealer_card(draw_card())\n    return", "dealer_card(2)\n    return"),
    "the reference takes none of the cards": ("return total >= DEALER_LIMIT", "return total >= 12"),
    "waits for Enter at each card": ("    return name, 1 if", '    input("Press Enter. ")\n    return name, 1 if'),
}
TABLE_CELLS = [
    cell("from highcard_table import check, expect, set_up", id="setup"),
    cell("", id="take", answer=True),
    cell('with check("take: first"):\n    expect("take()", 1)', id="first", points=1),
    *(
        cell(f'with check("take: {n}"):\n    set_up("fill()")\n    expect("take()", 1)', id=f"take-{n}", points=1)
        for n in range(2)
    ),
    *(cell(f'with check("take: size {n}"):\n    expect("size()", 2)', id=f"size-{n}", points=1) for n in range(2)),
]
TABLE_RUBRIC = """[deductions]
style = 0
[items.take]
notebook = "table"
functions = ["fill", "take", "size"]
points = 5
"""
TABLE = """ROWS = [1, 2]
def fill():
    ROWS[:] = [1, 2]
def take():
    return ROWS[0]
def size():
    return len(ROWS)
"""
TABLES = {  # each with the checks that it fails
    "a call uses up the set-up": (edited(TABLE, "ROWS[0]", "ROWS.pop(0)"), set()),
    "a slow statement makes the table": (SLOW + edited(TABLE, "ROWS = [1, 2]", "ROWS = slowly([1, 2])"), set()),
    "a slow statement spoils it": (f"{SLOW}{TABLE}ROWS.append(slowly(3))\n", {"size-0", "size-1"}),
    "and does so by another name": (f"{SLOW}{TABLE}SAME = ROWS\nSAME.append(slowly(3))\n", {"size-0", "size-1"}),
}
PLOT_CELLS = [
    cell("import matplotlib.pyplot as plt", id="setup"),
    cell("", id="draw", answer=True),
    cell("draw()\nassert plt.get_fignums() == [1] and len(plt.gca().lines) == 1", id="draw-line", points=1),
    cell("draw()\nassert plt.gca().get_title()", id="draw-title", points=1),
]
PLOT_RUBRIC = '[deductions]\nstyle = 0\n[items.draw]\nnotebook = "plot"\npoints = 2\nseconds = 20\n'
PLOT = "import matplotlib.pyplot as plt\ndef draw():\n    plt.plot([3, 4])\n"


def fair_marks_case(folder, name):
    return next(case.files for case in cases_in(SETS / folder) if case.name == name)


def own_course(folder, name, cells, rubric, solution):
    files = {
        f"assignments/{name}/{name}.ipynb": notebook(*cells),
        f"assignments/{name}/rubric.toml": rubric,
        f"solutions/{name}/{name}.py": solution,
    }
    return load_assignment(write_files(folder, files), name)


@pytest.mark.parametrize("name", PROGRAMS)
def test_no_shortcut_changes_a_result_in_poker(name):
    assert mark_without_shortcuts(assignment("poker"), PROGRAMS[name]) == mark("poker", PROGRAMS[name])


@pytest.mark.parametrize("name", TABLES)
def test_no_shared_set_up_or_remembered_statement_changes_a_result(name, tmp_path):
    course, (code, fails) = own_course(tmp_path, "table", TABLE_CELLS, TABLE_RUBRIC, TABLE), TABLES[name]
    quick = mark_afresh(course, {"table.py": code})
    assert mark_without_shortcuts(course, {"table.py": code}) == quick
    assert failed(quick) == fails


def test_no_library_that_the_server_has_used_changes_a_result(tmp_path):
    course = own_course(tmp_path, "plot", PLOT_CELLS, PLOT_RUBRIC, PLOT)
    quick = mark_afresh(course, {"plot.py": PLOT})
    assert mark_without_shortcuts(course, {"plot.py": PLOT}) == quick
    assert failed(quick) == {"draw-title"}


@pytest.mark.parametrize("name", BLACKJACK)
def test_no_shortcut_changes_a_result_in_blackjack(name):
    files = {"blackjack.py": edited(reference_files("blackjack")["blackjack.py"], *BLACKJACK[name])}
    quick = mark("blackjack", files)
    assert mark_without_shortcuts(assignment("blackjack"), files) == quick
    assert "blackjack-win" not in failed(quick)


@pytest.fixture
def sent(monkeypatch):
    """Each message costs more than the student's own code does."""
    sent, exchange = [], ForkedConnection.exchange
    monkeypatch.setattr(ForkedConnection, "exchange", lambda line, payload: sent.append(1) or exchange(line, payload))
    return sent


def test_a_right_program_needs_few_messages(sent):
    assert mark("poker", program()).total == 100
    assert 58 < len(sent) < 350  # asking for everything in its turn takes over 2,000


def test_a_question_of_the_programs_own_costs_only_its_own_message(sent):
    named = program(poker=("    cash = 100", '    input("Your name? ")\n    cash = 100'))
    assert failed(mark("poker", named, only="poker")) == {"poker-start"}
    assert len(sent) < 500  # to ask for every answer takes over 1,800


def test_the_player_soon_finds_other_words_for_an_answer(sent):
    assert failed(mark("poker", fair_marks_case("1/poker", "yes-no-and-zero-decks"), only="poker")) == {"poker-again"}
    assert len(sent) < 2000  # to try every other change first takes thousands


def test_a_game_is_searched_once_if_the_references_functions_make_no_difference(monkeypatch):
    searches, trials = [], Search.trials
    monkeypatch.setattr(Search, "trials", lambda search, first: searches.append(1) or trials(search, first))
    result = mark("poker", program(poker=("cash - bet +", "cash +")), only="poker-loss")
    assert failed(result) == {"poker-loss"}
    assert len(searches) == 2  # one for each sample


def test_a_game_that_ends_python_is_shown_up_to_the_answer_that_did_it():
    crash = f'        if words == ["2", "4", "5"]:\n            __import__("ctypes").string_at(0)\n{KEEPS}'
    result = mark("poker", program(poker=(KEEPS, crash)))
    assert failed(result) == {"poker-swap"}
    assert told(result, "poker-swap")["Dialogue"].endswith("«[2 4 5]»")


def test_what_one_item_does_to_python_reaches_no_other():
    deep = "def depth(n):\n    return n and depth(n - 1)\n\n\ndef calchand("
    needs_depth = ("def calchand(", deep, "    s = sorted", "    depth(1500)\n    s = sorted")
    raised = "import sys\nsys.setrecursionlimit(5000)\n" + ITEMS["printcard"]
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
