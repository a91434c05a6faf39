"""The player learns nothing from a bug, credits a half-written game's first steps, and leaves to a person the rest."""

from dataclasses import replace
from functools import cache

import pytest

from autograder.reports.causes import causes_of
from tests.blackjack.programs import FLAT
from tests.built_in import assignment
from tests.connect4.programs import PLAIN
from tests.files import edited
from tests.grader import mark, told, worker_for
from tests.poker.programs import GAME, program

pytestmark = pytest.mark.usefixtures("marks_only")
RESULT = 'print(f"Player {i + 1}: {how}. Total ${money[i]:.2f}")'
HANDS = "        hands = [[] for i in range(count)]\n"
START = '    again = "y"\n'


def between(text, first, last):
    return text[text.index(first) : text.index(last)]


def poker(*changes):
    return "poker", program(poker=changes)


def blackjack(*changes):
    return "blackjack", {"blackjack.py": edited(FLAT, *changes)}


def connect4(*changes):
    return "connect4", {"connect4.py": edited(PLAIN, *changes)}


def swap_asked_again_while(condition):
    """The second asking has a line of its own, and takes an empty answer."""
    text = f"""def ask_swap():
    words = input("Swap? ").strip("[]").split()
    while {condition}:
        words = input("No good. Swap? ").strip("[]").split()
    return [int(w) for w in words if w != "0"]

"""
    return poker(between(GAME, "def ask_swap", "def show"), text)


@cache
def uncapped(name):
    """With no points at stake, the search for a fix is short."""
    usual = assignment(name)
    return worker_for(replace(usual, items=tuple(replace(item, one_slip=None) for item in usual.items)))


def assert_states(work, **wanted):
    """Grades just the game's checks that are named, by their short names, under each state."""
    prefix = {"connect4": "game"}.get(work[0], work[0])
    states = {f"{prefix}-{name}": state for state, names in wanted.items() for name in names.split()}
    result = mark(*work, uncapped(work[0]), only=" ".join(states))
    assert {check.id: check.state for check in result.checks} == states
    return result


@pytest.mark.parametrize(
    "changes",
    [
        (HANDS, "", START, HANDS[4:] + START),
        ("dealer = [up[1], down[1]]", "dealer += [up[1], down[1]]", START, "    dealer = []\n" + START),
    ],
    ids=["the players' hands", "the dealer's hand"],
)
def test_what_a_round_leaves_behind_fails_only_the_check_of_fresh_rounds(changes):
    assert_states(blackjack(*changes), passed="win loss tie hit dealer-draws ace deal again", failed="running")


@pytest.mark.parametrize(
    ("good", "passed", "failed"), [("12345", "start swap", "keep"), ("01234", "start keep", "swap")]
)
def test_a_question_that_refuses_a_good_answer_is_no_extra_one(good, passed, failed):
    work = swap_asked_again_while(f"any(w not in list({good!r}) for w in words)")
    assert_states(work, passed=passed, failed=failed)


UNREADABLE = {
    "no winnings": (blackjack(RESULT, "print(how)"), "face-down", "winnings", "win loss double", "never shown"),
    "no cash": (
        poker("Cash: ${cash}", "Next", " with ${cash}", ""),
        "swap",
        "leave",
        "loss big-wins after-swap",
        "never shown",
    ),
    "cards that are not from draw_card": (
        blackjack("dealer_card(draw_card())", "dealer_card(random.randint(1, 13))"),
        "bad-players",
        "deal",
        "win loss bust",
        "does not play with the cards",
    ),
    "a deck of its own": (
        poker(
            "def main",
            "import random\nDECK = initdeck(1)\n\ndef main",
            "shuffledeck(initdeck(decks))",
            "random.sample(DECK * decks, 52)",
        ),
        "bad-decks",
        "fresh",
        "name big-wins",
        "does not play with the cards",
    ),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_what_cannot_be_stacked_or_read_stays_open_with_one_message(name):
    work, passed, failed, left_open, words = UNREADABLE[name]
    result = assert_states(work, passed=passed, failed=failed, open=left_open)
    (message,) = {told(result, check.id)["Problem"] for check in result.checks if check.state == "open"}
    assert words in message


HALF_WRITTEN = {
    "poker up to the swap": (
        lambda end: poker(between(GAME, "        for position", '    print(f"Bye'), end),
        "lines dealt-name all-in bet-range",
        "swap loss again",
    ),
    "poker up to the payout": (
        lambda end: poker(GAME[GAME.index("        rank = calc") :], end),
        "keep swap swap-invalid",
        "name loss big-wins",
    ),
    "blackjack up to the turns": (
        lambda end: blackjack(between(FLAT, "        totals = []", "if __name__"), end),
        "deal face-down bad-wager",
        "win 21 dealer-sticks dealer-natural",
    ),
    "blackjack up to the dealer": (
        lambda end: blackjack(between(FLAT, '        print("Dealer turns', "if __name__"), end),
        "hit bust ace-again",
        "win natural dealer-draws",
    ),
    "one move of Connect 4": (
        lambda end: connect4(between(PLAIN, "        if c4_winner", "\nmain()"), end),
        "start board bad-column",
        "goes-on full-column rows",
    ),
    "no move of Connect 4": (
        lambda end: connect4(between(PLAIN, "        column = c4_input_checker(input(f", "\nmain()"), end),
        "welcome start",
        "board bad-column turns rows move-42 last-board stops",
    ),
}


@pytest.mark.parametrize("end", ["break", "raise NotImplementedError"])
@pytest.mark.parametrize("name", HALF_WRITTEN)
def test_a_half_written_game_earns_just_its_first_steps(name, end):
    work, passed, failed = HALF_WRITTEN[name]
    assert_states(work(f"        {end}\n"), passed=passed, failed=failed)


def test_a_half_written_game_is_told_once_that_it_ends_too_soon():
    work, _, failed = HALF_WRITTEN["no move of Connect 4"]
    first = causes_of(assert_states(work("        break\n"), failed=failed))[0]
    assert first.title.endswith(": the game ends too soon") and len(first.checks) > 2


@pytest.mark.parametrize(
    ("work", "failed", "left_open"),
    [
        (poker('ask_number("Decks? ", 1000)', "how_many_packs(1, 2, 3)[x]"), "long", "start swap loss"),
        (connect4('    print("Welcome', '    a.b(c)\n    d.e(f)\n    print("Welcome'), "stops", "welcome board rows"),
    ],
    ids=["poker", "connect4"],
)
def test_a_crash_before_the_first_question_is_charged_once_and_leaves_the_rest_open(work, failed, left_open):
    assert_states(work, failed=failed, open=left_open)


def test_a_mended_crash_leaves_no_check_open_for_the_other_mistakes():
    work = blackjack(
        "        totals = []\n", "        totals = []\n        seats = len(hnds)\n", "wagers[i] *= 2", "pass"
    )
    result = mark(*work, only="blackjack")
    assert result.items["blackjack"].earned == 45 * 0.75 - 3 and not result.open


@pytest.mark.parametrize("start", ["", "main()", 'if __name__ == "__main__":\n    main()'])
def test_a_game_that_is_still_the_stub_is_0_and_waits_for_nobody(start):
    stub = f'def main():\n    """Play."""\n    # YOUR CODE HERE\n    raise NotImplementedError()\n\n\n{start}\n'
    result = mark("poker", program() | {"poker.py": stub}, only="poker")
    checks = [check for check in result.checks if check.item == "poker"]
    assert {(check.state, check.earned, check.symptom) for check in checks} == {("failed", 0, "not written yet")}
