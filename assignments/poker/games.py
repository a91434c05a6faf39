"""The hidden games: every payout, name and swap, and a long sitting."""

import itertools
import re
from collections import Counter
from collections.abc import Callable

from autograder.helper import CheckFailed, amounts_on, ask_for_review
from autograder.helper.replays import play_ahead

from .highcard_poker import (
    NOTHING,
    RANK_AGAIN,
    RANK_NAMES,
    expect_cash,
    expect_swap,
    hands_on,
    play_poker,
    poker_errand,
    script,
    swapped_and_kept,
)

PAYS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]
HANDS = [
    NOTHING,
    "JC 4D JH 8S 2C",
    "3C 9D 3H 9S KC",
    "6C 6D 2H 6S QC",
    "5C 6D 7H 8S 9C",
    "2H 5H 7H 9H KH",
    "4C 4D 4H 10S 10C",
    "8C 8D 8H 8S 3C",
    "4S 5S 6S 7S 8S",
    "10D JD QD KD AD",
    "QC QD QH QS QC",
]
DRAW = "2C 5D 7H 9S KC 3S 4H JD QC AH"
PAYOUT_HINT = "New cash = cash - bet + multiplier * bet. The multiplier is not the rank: look it up in the table."
# Longest first, so that Straight Flush is neither a Straight nor a Flush.
NAME_PATTERNS = {
    9: r"royal (?:straight )?flush",
    8: r"straight flush",
    10: r"(?:five|5) of a kind",
    7: r"(?:four|4) of a kind",
    6: r"full ?house",
    5: r"flush",
    4: r"straight",
    3: r"(?:three|3) of a kind",
    2: r"(?:two|2) pair",
    1: r"pair",
}
NAME = re.compile("|".join(rf"\b({pattern})".replace(" ", r"[ _-]") for pattern in NAME_PATTERNS.values()), re.I)


def names_on(screen: str) -> Counter[int]:
    return Counter(list(NAME_PATTERNS)[(match.lastindex or 1) - 1] for match in NAME.finditer(screen))


def multipliers_on(screen: str) -> Counter[int]:
    found = (int(number) for number in re.findall(r"(?<![\d.])(\d{1,3})(?:\.0)? ?[xX×](?![a-zA-Z])", screen))
    return Counter(PAYS.index(number) for number in found if number in PAYS)


def check_payouts(*ranks: int) -> None:
    """Two bets, so that no other amount on the screen can be right by chance."""
    cases = list(itertools.product(ranks, (7, 23)))
    play_ahead(poker_errand, [script([(HANDS[rank], bet)]) for rank, bet in cases])
    for rank, bet in cases:
        expect_cash(100 - bet + PAYS[rank] * bet, (HANDS[rank], bet), hint=PAYOUT_HINT)


def check_swaps() -> None:
    several = (f"[{' '.join(places)}]" for count in range(2, 6) for places in itertools.combinations("12345", count))
    swaps = [*"12345", *several, "[3]", "[5 1]", "[4 1 3]"]
    play_ahead(poker_errand, [([DRAW], ["1", "7", swap]) for swap in swaps])
    for swap in swaps:
        expect_swap(DRAW, swap)
    expect_swap("7H 7H 2C 9S 7H 3S 4H", "[2 4]")  # removing by value takes the wrong twin


def check_named_after_swap() -> None:
    game, kept = swapped_and_kept("6C 6D 2H 9S QC 6S")
    if names_on(game.screen(3))[3] < min(1, names_on(kept.screen(3))[3]):
        game.fail(("Expected", "the new hand to be named: Three of a Kind"), hint=RANK_AGAIN, upto=3)


def check_announced(what: str, answers: int) -> None:
    """Each winning hand's "name" or "multiplier" is on the screen after that many answers.

    A pay table shows them all every time, so one counts only if it shows more often than with some other hand.
    """
    read: Callable[[str], Counter[int]] = names_on if what == "name" else multipliers_on
    scripts = {rank: script([(HANDS[rank], 9)]) for rank in range(1, 11)}
    play_ahead(poker_errand, [(deals, typed[:answers]) for deals, typed in scripts.values()])
    games = {rank: play_poker(deals, typed[:answers]) for rank, (deals, typed) in scripts.items()}
    screens = {rank: game.screen(answers) for rank, game in games.items()}
    counts = {rank: read(screen) for rank, screen in screens.items()}
    for rank, game in games.items():
        if counts[rank][rank] > min(counts[other][rank] for other in games):
            continue
        always_there = set.intersection(*(set(screen.splitlines()) for screen in screens.values()))
        if not read("\n".join(set(screens[rank].splitlines()) - always_there))[rank]:
            wanted = RANK_NAMES[rank] if what == "name" else f"{PAYS[rank]}x"
            game.fail(("Expected", f"this hand's {what}, {wanted}, to be announced here"))
        ask_for_review(f"The robot could not tell whether the hand's {what} is announced, and gave the points.", game)


def check_long_game() -> None:
    """Wins and losses follow each other for longer than a deck lasts, and the cash is shown before every bet."""
    win = next((rank for rank in (3, 2, 4) if _pays_rightly(rank)), 0)
    rounds = [(win if number % 4 == 1 else 0, number % 3 + 1) for number in range(24)]
    game = play_poker(*script([(HANDS[rank], bet) for rank, bet in rounds]))
    cash = 100
    for number, (rank, bet) in enumerate(rounds, 1):
        cash += PAYS[rank] * bet - bet
        shown = amounts_on(game.screen(3 * number + 1))
        if cash not in shown and (shown - {1} or cash not in amounts_on(game.screens[3 * number])):
            hint = "Set the cash once, before the loop. Set everything else afresh in each round."
            game.fail(("Expected", f"the cash to be ${cash} after round {number}"), hint=hint, upto=3 * number + 1)


def _pays_rightly(rank: int) -> bool:
    try:
        expect_cash(100 - 7 + PAYS[rank] * 7, (HANDS[rank], 7))
    except CheckFailed:
        return False
    return True


def check_whole_range_of_bets() -> None:
    """$1 and all the cash are good bets, also with $1 left and with more than $100."""
    hint = "A bet may be anything from 1 up to all the cash, both included."
    for rounds in ([(NOTHING, 1)], [(NOTHING, 100)], [(NOTHING, 49), (NOTHING, 1)], [(HANDS[3], 50), (NOTHING, 120)]):
        _expect_bet_taken(rounds, hint)
    if _pays_rightly(0):
        _expect_bet_taken([(NOTHING, 99), (NOTHING, 1)], hint)


def _expect_bet_taken(rounds: list[tuple[str, int]], hint: str) -> None:
    deals, answers = script(rounds)
    game = play_poker(deals, answers[:-2])
    if not hands_on(game.screen(len(answers) - 2)):
        game.fail(("Expected", f"a bet of ${rounds[-1][1]} to be taken, and the hand shown"), hint=hint)
