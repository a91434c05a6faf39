"""A test passes only if the notebooks, as they stand, would pass after a restart."""

import contextlib
import json
import random

import pytest

from tests.built_in import solved_notebooks
from tests.files import edited, write_files
from tests.poker.notebooks import answer_in, code_cell, first_cell, save, save_all, solution, visible
from tests.poker.programs import GAME

BUILDS = """def initdeck(num_decks):
    return [make(suit, value) for suit in SUITS for value in SCORES] * num_decks"""
MAKES = 'def make(suit, value):\n    return {"suit": suit, "value": value, "score": SCORES[value]}'
SUITS = 'SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"]'
FACES = 'FACES = ["Jack", "Queen", "King", "Ace"]'
DEALS = "def dealcard(deck):\n    return deck[0], deck[FIRST:]"
# For each notebook, each cell's versions. The first is right.
VERSIONS = {
    "initdeck": {
        "faces": [FACES, FACES.replace(', "Ace"', ""), FACES.replace("FACES", "PICTURES"), f"1 / 0\n{FACES}"],
        "suits": [SUITS, 'SUITS = ["Clubs"]', SUITS.replace("SUITS", "KINDS")],
        "scores": ["SCORES = {v: n for n, v in enumerate([*map(str, range(2, 11)), *FACES], 2)}"],
        "make": [MAKES, MAKES.replace("make", "build"), f"print(typo)\n{MAKES}", f"{MAKES}\nprint(typo)"],
        "answer": [BUILDS, BUILDS.replace("initdeck", "initDeck"), BUILDS.replace("):", ")"), f"{BUILDS} * 2"],
        "scratch": ["n = 3", "check = expect_cards = None", "SUITS.pop()", "cards = initdeck(1)\ncards.clear()"],
    },
    "dealcard": {
        "fetch": ["from initdeck import SUITS"],
        "index": ["FIRST = len(SUITS) // 4", "START = len(SUITS) // 4"],
        "answer": [DEALS, DEALS.replace("[0]", "[1]")],
    },
}
TESTS = {"initdeck": "initdeck-one", "dealcard": "dealcard-first"}


class Editor:
    """One notebook, open with a kernel of its own."""

    def __init__(self, name, kernel, folder):
        self.name, self.kernel, self.folder = name, kernel, folder
        self.typed = {id: versions[0] for id, versions in VERSIONS[name].items()}
        self.save()
        self.run_all()

    def save(self):
        self.saved, self.known = dict(self.typed), dict(self.typed)  # no kernel can know what is only typed
        notebook = solved_notebooks("poker")[f"{self.name}.ipynb"]
        place = notebook["cells"].index(answer := answer_in(notebook))
        cells = [
            (answer if id == "answer" else code_cell("")) | {"id": id, "source": text}
            for id, text in self.typed.items()
        ]
        notebook["cells"][place : place + 1] = cells
        write_files(self.folder, {f"{self.name}.ipynb": json.dumps(notebook)})

    def run(self, id):
        self.known[id] = self.typed[id]
        self.kernel(self.typed[id], id)

    def run_all(self):
        self.kernel(first_cell(self.name), "code-3")
        for id in self.typed:
            self.run(id)

    def test(self):
        return self.kernel(visible(TESTS[self.name]), TESTS[self.name])


def after_restart(cells, names):
    for text in cells:
        with contextlib.suppress(Exception):
            exec(text, names)
    return names


def passes_after_restart(editor, first):
    with contextlib.suppress(KeyError, NameError):
        if editor is first:
            deck = after_restart(editor.known.values(), {})["initdeck"](1)
            return len(deck) == len({(card["suit"], card["value"]) for card in deck}) == 52
        imported = after_restart([first.saved["suits"]], {})
        return after_restart([*editor.known.values()][1:], imported)["dealcard"]([1, 2, 3]) == (1, [2, 3])
    return False


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.journey)])
def test_each_verdict_is_that_of_a_restart_or_says_what_to_run(new_kernel, folder, seed):
    chance, seen = random.Random(seed), set()
    first, second = (Editor(name, new_kernel(), folder) for name in VERSIONS)
    for _ in range(150):
        editor = chance.choice([first, first, second])
        id = chance.choice([*editor.typed])
        step = chance.choice(["type", "try", "try", "mend", "mend", "run", "save", "run all"])
        if step in ("type", "try"):
            editor.typed[id] = chance.choice(VERSIONS[editor.name][id])
        if step == "mend":
            id = next((each for each, text in editor.typed.items() if text != VERSIONS[editor.name][each][0]), id)
            editor.typed[id] = VERSIONS[editor.name][id][0]
        if step in ("try", "mend", "run"):
            editor.run(id)
        if step == "save":
            editor.save()
        if step == "run all":
            editor.run_all()
        tested = editor if step == "run all" else chance.choice([editor, second])
        if tested is second and first.saved["scratch"] == "SUITS.pop()":
            continue  # an import leaves out the trials, as the grader may
        shown, passes = tested.test(), passes_after_restart(tested, first)
        verdict = "Passed" if shown.startswith("Passed") else "stale" if "Restart Kernel" in shown else "Not yet"
        assert verdict in (("Passed", "stale") if passes else ("Not yet", "stale")), shown
        if step == "run all":
            assert (verdict == "Passed") == passes, shown
        if first.known["answer"] == f"{BUILDS} * 2" != first.saved["answer"]:
            assert "not saved in initdeck.ipynb" in second.kernel("import highcard_poker\nhighcard_poker.hand_in()")
        seen.add(verdict)
    assert seen == {"Passed", "stale", "Not yet"}


@pytest.mark.parametrize("has_ids", [True, False])
def test_the_name_that_is_gone_or_the_cell_to_run_is_said(cell, folder, has_ids):
    """A browser's kernel gets no ids, but its page saves before each cell."""
    editor = Editor("initdeck", lambda text, id: cell(text, id if has_ids else None), folder)
    for id, version, words in [
        ("make", 1, "make is gone"),
        ("suits", 2, "SUITS is gone"),
        ("answer", 1, "initdeck is gone"),
        ("make", 2, "The cell that sets make stopped with an error"),
        ("answer", 2, "The cell that sets initdeck stopped with an error"),
        ("faces", 1, "SCORES is out of date. Run the cell with this line"),
    ]:
        for text in (VERSIONS["initdeck"][id][version], editor.typed[id]):
            editor.typed[id] = text
            if not has_ids:
                editor.save()
            editor.run(id)
            shown = editor.test()
            assert shown.startswith("Passed") if text == VERSIONS["initdeck"][id][0] else words in shown, shown


def test_a_constant_that_changed_in_another_notebook(cell, folder):
    save_all(folder)
    save(folder, "calchand", None, "CASH = 100")
    cell(first_cell("poker"))
    cell("from calchand import CASH")
    cell(edited(GAME, "cash = 100", "cash = CASH"))
    assert cell(visible("poker-start")).startswith("Passed")
    save(folder, "calchand", solution("calchand") + "\n# A comment changes nothing.", "CASH = 100")
    assert cell(visible("poker-start")).startswith("Passed")
    save(folder, "calchand", None, "CASH = 50")
    shown = cell(visible("poker-start"))
    assert shown.startswith("Not yet") and "CASH is out of date" in shown and "from calchand import CASH" in shown


def test_new_cells_work_in_any_order_before_they_are_saved_and_so_do_cells_below_the_test(cell, folder):
    cell(first_cell("initdeck"), "code-3")
    right = {id: versions[0] for id, versions in VERSIONS["initdeck"].items()}
    for id in ("scores", "answer", "make", "suits", "faces", "scores"):
        cell(right[id], "initdeck-answer" if id == "answer" else id)
    cell("import random\nrandom.shuffle(SUITS[:])\nfor n in range(3):\n    v = n", "trial")
    assert cell(visible("initdeck-one"), "initdeck-one").startswith("Passed")
    save(folder, "initdeck", BUILDS.replace("make", "old"), *right.values())
    assert cell(visible("initdeck-one"), "initdeck-one").startswith("Passed")  # with an old draft in the answer's cell


def test_going_back_to_an_earlier_version_needs_no_ids_and_no_save(cell):
    cell(first_cell("initdeck"))
    for text in (solution("initdeck"), BUILDS, solution("initdeck")):
        cell(text)
    assert cell(visible("initdeck-one")).startswith("Passed")


def test_a_failed_test_under_the_answer_does_not_undo_the_answer(cell):
    cell(first_cell("initdeck"))
    cell(answer := solution("initdeck").replace("num_decks < 1", "num_decks < 0"), "answer")
    assert cell(f"{answer}\n{visible('initdeck-too-few')}", "answer").startswith("Not yet")
    assert cell(visible("initdeck-one")).startswith("Passed")
