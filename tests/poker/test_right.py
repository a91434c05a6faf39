"""No habit costs a test point or a loop deduction."""

from pathlib import Path

import pytest

from tests.built_in import HEADER, as_files, reference_files, solved_notebooks
from tests.files import edited
from tests.grader import failed, mark, mark_path
from tests.poker.programs import FUNCTIONS, GAME, IMPORTS, IS_CARD, ITEMS, MIX, program

ASK = GAME[GAME.index("def ask_number") : GAME.index("def ask_swap")]
BARE_EXCEPT = """def ask_number(question, most):
    while True:
        try:
            while True:
                try:
                    n = int(input(question))
                    break
                except:
                    pass
            assert 1 <= n <= most
            return n
        except BaseException:
            print("No!", "No!", "No!", sep="\\n")


"""
RECURSIVE = """def ask_number(question, most):
    text = input(question)
    return int(text) if text.isdigit() and 0 < int(text) <= most else ask_number(question, most)


"""
TEN_SWAPS = """    for _ in range(10 * len(deck)):
        i, j = random.randint(0, len(deck) - 1), random.randint(0, len(deck) - 1)
        deck[i], deck[j] = deck[j], deck[i]
"""
TABLE = '        for n in range(1, 11):\n            print(NAMES[n], f"{PAYS[n]}x", f"${PAYS[n] * bet}")\n'
BODY = GAME[GAME.index("    decks = ask") :]
SCRIPT = GAME[: GAME.index("def main")] + "\n".join(line[4:] for line in BODY.split("\n"))
BYE = 'print(f"Bye with ${cash}")'


def game(*changes, before="", after=""):
    return program(poker=before + edited(ITEMS["poker"], *changes) + after)


RIGHT = {
    "plain": program(),
    "reference": reference_files("poker"),
    "reference in notebooks": as_files(solved_notebooks("poker")),
    "question printed, then a bare input": game("input(question)", 'print("\\n" + question + "\\n") or input()'),
    "colour codes and $99.0": game("${cash}", "\\033[32m$\\033[1m{float(cash)}\\033[0m", '": "', '":\\033[0m "'),
    "asks again in silence": game('print("Try again.")', "pass", 'print("No good.")', "pass"),
    "a losing message that says win": game('"junk"', '"no win: you need a Pair of jacks to win 1x"'),
    "pay table with amounts every time": game("        rank = calc", TABLE + "        rank = calc"),
    "names in capitals and plural": game("NAMES[rank],", 'NAMES[rank].upper().replace("PAIR", "PAIRS"),'),
    "debug prints and stderr": game(
        "        show(hand)\n",
        "        print(deck, hand)\n        print('x', file=sys.stderr)\n        show(hand)\n",
        before="import sys\n",
    ),
    "megabytes of chatter": game("    cash = 100\n", "    cash = 100\n    print('~' * 1_500_000)\n"),
    "bare except round input": game(ASK, BARE_EXCEPT),
    "recursion to ask again": game(ASK, RECURSIVE),
    "leaves through a function": game(
        'while again == "y" and cash > 0:',
        "while True:",
        "    " + BYE,
        '        if again != "y":\n            leave(cash)',
        after=f"\n\ndef leave(cash):\n    {BYE}\n    quit()\n",
    ),
    "asks again when broke": game("while cash > 0 and again", "while again"),
    "sleeps and clears": game(
        "        show(hand)\n",
        '        sleep(5)\n        os.system("cls")\n        clear_output(wait=True)\n        show(hand)\n',
        before="import os\nfrom time import sleep\nfrom IPython.display import clear_output\n",
    ),
    "plays on load": game(after="\n\nmain()\n"),
    "main guard and sys.exit": game(
        before="import sys\n", after='\n\nif __name__ == "__main__":\n    sys.exit(main())\n'
    ),
    "top-level script": program(poker=IMPORTS + SCRIPT),
    "trials round the game": game(after='\n\nprint(ask_number("test ", 5))\nmain()\ninput("Press Enter")\n'),
    "a print that raises in a trial above a script": program(poker=IMPORTS + 'print("$" + 5, luck)\n' + SCRIPT),
    "trials round a function": program(
        calchand='x = input("cards? ")\ncalchand([])\n' + ITEMS["calchand"] + "\ncalchand(x)\n"
    ),
    "cash at module level": game(
        "    cash = 100\n", "", '"""Play."""', '"""Play."""\n    global cash', before="cash = 100\n"
    ),
    "all in one file": {"homework.py": HEADER + "\n".join(FUNCTIONS.values()) + GAME + "\nmain()\n"},
    "one file, as a script": {"poker.py": HEADER + "\n".join(FUNCTIONS.values()) + SCRIPT},
    "helper file and star imports": program(
        tools=IS_CARD, dealcard=(IS_CARD, "from tools import *\n"), poker=("import dealcard\n", "import *\n")
    ),
    "imports the module": game(
        "from shuffledeck import shuffledeck", "import shuffledeck", "= shuffledeck(", "= shuffledeck.shuffledeck("
    ),
    "from random import shuffle": program(
        shuffledeck=("import random", "from random import shuffle", MIX, "    shuffle(deck)\n")
    ),
    "ten swaps a card": program(shuffledeck=(MIX, TEN_SWAPS)),
    "draws cards out one by one": program(
        shuffledeck=(MIX, "    deck = [deck.pop(random.randrange(len(deck))) for _ in range(len(deck))]\n")
    ),
    "NumPy values": program(
        shuffledeck=("import random", "import numpy as np", MIX, "    deck = list(np.random.permutation(deck))\n"),
        calchand=(
            "def calchand(",
            "import numpy as np\n\n\ndef calchand(",
            "return 0",
            "return np.int64(0)",
            "return 5",
            "return np.sum([2, 3])",
        ),
    ),
    "changes its arguments": program(
        shuffledeck=("    deck = deck[:]\n", ""),
        dealcard=("deck[0], deck[1:]", "[deck.pop(0), deck]"),
        calchand=("    s = sorted", '    hand.sort(key=lambda c: c["score"])\n    s = sorted'),
        poker=("deck = shuffledeck(initdeck(decks))", "deck = initdeck(decks)\n        shuffledeck(deck)"),
    ),
    "sorted hand": game('        print(f"Cash', '        hand.sort(key=lambda c: -c["score"])\n        print(f"Cash'),
    "tells what was thrown away": game(
        "in ask_swap():\n",
        'in ask_swap():\n            print("Out goes ", end="")\n            printcard(hand[position - 1])\n',
    ),
    "cards with a fourth key": program(
        initdeck=('"score": score}', '"score": score, "face": faces.get(score, score)}'),
        poker=("printcard(hand[i])", "print(hand[i]['face'], 'of', hand[i]['suit'])"),
    ),
    "padded amounts, tabs and a farewell in sys.exit": game(
        "Cash: ${cash}", "Cash: ${cash:>9.2f}", '": "', '":\\t"', BYE, 'sys.exit(f"${cash}")', before="import sys\n"
    ),
    "shuffles each deck, then the pile": game(
        "initdeck(decks)", "[card for _ in range(decks) for card in shuffledeck(initdeck(1))]"
    ),
    "says to press Enter after each real answer": game('"Bet? "', '"Type your bet and press Enter to continue: "'),
    "unseeded remarks": game(
        BYE,
        BYE + '\n    print(f"Somebody once won ${SystemRandom().randrange(400, 9999)}")',
        before="from random import SystemRandom\n",
    ),
}
FROM_RELEASE = sorted(path for path in Path(__file__).parents[1].glob("from_release/*/*") if path.is_dir())


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_keeps_every_point(name):
    result = mark("poker", RIGHT[name])
    assert not failed(result), [check.lines for check in result.checks if check.state == "failed"][0]
    assert sum(item.earned for item in result.items.values()) == 100
    assert not [deduction for deduction in result.deductions if deduction.kind != "style"]


@pytest.mark.parametrize("name", ["plain", "reference", "reference in notebooks"])
def test_a_tidy_one_scores_100_with_nothing_to_review(name):
    result = mark("poker", RIGHT[name])
    assert (result.total, result.review) == (100, ())


@pytest.mark.parametrize("folder", FROM_RELEASE, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_solutions_written_from_the_release_alone(folder):
    result = mark_path(folder.parent.name, folder)
    assert result.total + result.open == 100, (failed(result), result.deductions)
