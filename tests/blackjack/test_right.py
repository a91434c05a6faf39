"""Programs that keep every stated rule lose nothing, however they are written."""

import textwrap

import pytest

from tests.blackjack.programs import CLASSES, FLAT, REFERENCE, lost, marked

RESULT = 'print(f"Player {i + 1}: {how}. Total ${money[i]:.2f}")'
GUARD = 'if __name__ == "__main__":\n    main()\n'
HEAD, BODY = FLAT.removesuffix(GUARD).split('def main():\n    """Play blackjack."""\n')

RIGHT = {
    "lists and while True": [FLAT],
    "classes, Decimal, recursion, colour, banners, extra amounts and a resting dealer": [CLASSES],
    "a script with no main": [HEAD + textwrap.dedent(BODY)],
    "bare excepts, quit() and trial calls": [
        FLAT,
        *("except ValueError:", "except:"),
        *('again = input("y or n? ").lower()', 'again = input("y or n? ").lower()\n        if again == "n": quit()'),
        *(GUARD, "print(player_card())\nprint(hit_stick_double())\nmain()\nprint(player_card())\n"),
    ],
    "money in cents, and a table of results": [
        FLAT,
        *("return wager\n", "return round(wager * 100)\n"),
        *(RESULT, 'print(f"| {i + 1} | {how:<16} | ${money[i] / 100} | house: ${-sum(money) / 100} |")'),
    ],
    "the wager is taken first and paid back, with the winnings on show throughout": [
        FLAT,
        "        hands = [[] for",
        "        money = [had - wager for had, wager in zip(money, wagers)]\n"
        '        print("After the wagers:", *[f"${had:.2f}" for had in money])\n        hands = [[] for',
        *("wagers[i] *= 2", "money[i] -= wagers[i]; wagers[i] *= 2"),
        *("money[i] += amount", "money[i] += wagers[i] + amount"),
    ],
    "real questions that mention the Enter key": [FLAT, '"Your move: "', '"Name your move, and press Enter: "'],
    "each player is dealt as they wager": [
        FLAT,
        *("wagers = [get_wager(i) for i in range(count)]", "wagers = []"),
        *("for hand in hands:", "for hand in hands:\n            wagers.append(get_wager(len(wagers)))"),
    ],
    "NumPy, debug prints, and results over several lines": [
        FLAT,
        *("import random\n", "import random\nimport numpy as np\n"),
        *("money = [0] * count", "money = np.zeros(count)"),
        *("        dealer_bj =", '        print("DEBUG", up, down, sum(dealer))\n        dealer_bj ='),
        *(RESULT, 'print(f"== PLAYER {i + 1} ==\\nYou did not win the jackpot of $1,000.\\nSo far: $ {money[i]:+}")'),
    ],
    "short answers are taken too, and the game restarts itself by recursion": [
        REFERENCE,
        'return ask_choice("Hit, stick or double? ", ["hit", "stick", "double"])',
        'moves = {"h": "hit", "s": "stick", "d": "double"}\n'
        '    return moves[ask_choice("? ", [*moves, *moves.values()])[0]]',
        "    playing = True\n    while playing:\n",
        "\n    def go():\n",
        'playing = ask_choice("Another round (y/n)? ", ["y", "n"]) == "y"',
        'if ask_choice("More? ", ["y", "yes", "n", "no"])[0] == "y":\n            go()\n\n    go()',
    ],
    "the game keeps its own rules and calls none of the graded functions but player_card": [
        FLAT,
        *("while not dealer_check(dealer_total(dealer)):", "while dealer_total(dealer) < 17:"),
        "move = hit_stick_double()",
        'move = ""\n                    while move not in ("hit", "stick", "double"): move = input().casefold()',
        *(RESULT, 'print(f"Player {i + 1}, behind Player {count}:", f"${money[i]:.2f}".replace("$-", "\\u2212$"))'),
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_program_loses_nothing(name):
    result = marked(*RIGHT[name])
    assert lost(result) == set()
    assert not [note for note in result.review if "robot" in note.text]
    assert not [deduction for deduction in result.deductions if deduction.kind == "loop"]
