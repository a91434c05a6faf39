"""The hidden cases for the five functions: every card, total and ending."""

import itertools
from collections.abc import Iterable

from autograder.helper import CheckFailed, attempt, call_many, expect, fail, fail_call, filled

from .highcard_blackjack import LIMIT, expect_drawn, expect_move

PICTURES = {11: "Jack", 12: "Queen", 13: "King"}
MOVES = ("hit", "stick", "double")
CALL = "check_card_val({}, {}, {}, {}, {})"
STANDING, STUCK, BUST = range(21, 1, -1), range(LIMIT, 22), range(22, 31)
# A game may skip the dealer's draws once no player needs them.
ANY_DEALER = [*STUCK, *range(22, 27), *range(4, LIMIT)]
TEXT_HINT = 'A name is a string, even "7". str(7) makes one.'

Totals = Iterable[tuple[int, int]]


def check_numbers(drawn: bool) -> None:
    for card in range(2, 11):
        _check_card(drawn, card, str(card), card, TEXT_HINT)


def check_pictures(drawn: bool) -> None:
    for card, name in PICTURES.items():
        _check_card(drawn, card, name, 10, "11, 12 and 13 are the Jack, Queen and King. Each is worth 10.")


def _check_card(drawn: bool, card: int, name: str, value: int, hint: str) -> None:
    if drawn:
        expect_drawn(card, name, value, hint)
    else:
        expect(f"dealer_card({card})", (name, value), hint)


def check_totals(draws: Iterable[int], sticks: Iterable[int], hint: str) -> None:
    wanted = dict.fromkeys(draws, False) | dict.fromkeys(sticks, True)
    for total, value in zip(wanted, call_many("dealer_check({})", [(total,) for total in wanted]), strict=True):
        if bool(value) != wanted[total]:
            fail_call(f"dealer_check({total})", value, str(wanted[total]), hint, right=wanted[total])


def check_any_case() -> None:
    hint = "Lower the case of every answer, also one that follows a mistake."
    for move in MOVES:
        for typed in (move.upper(), move.title(), move.title().swapcase()):
            expect_move(typed, hint=hint)
    try:
        expect_move("fold", "hit")
    except CheckFailed:
        return  # asking again has its own check
    expect_move("fold", "HIT", hint=hint)


def check_near_misses() -> None:
    hint = 'Compare the whole answer with each word. `answer in "hit"` is also true of "it" and of "".'
    for bad in ("it", "tick", "sticky", "doubles", "hit stick", "dance", "hello", "stop"):
        expect_move(bad, "double", hint=hint)


def pairs(players: Iterable[int], dealers: Iterable[int]) -> list[tuple[int, int]]:
    return list(itertools.product(players, dealers))


def compared(sign: int) -> Totals:
    """The standing hands that are higher than the dealer's (1), level (0) or lower (-1)."""
    return [
        (player, dealer) for player, dealer in pairs(STANDING, STUCK) if (player > dealer) - (player < dealer) == sign
    ]


def check_endings(totals: Totals, outcome: str, gain: float, hint: str, blackjacks: str = "") -> None:
    """Each pair of totals ends this way. `blackjacks` says who has one: "player", "dealer" or both."""
    rows = [
        (player, dealer, wager, "player" in blackjacks, "dealer" in blackjacks)
        for wager, (player, dealer) in itertools.product((10, 25, 1, 64000), totals)
    ]
    for row, value in zip(rows, call_many(CALL, rows), strict=True):
        amount = gain * row[2]
        if value not in ((outcome, amount), [outcome, amount]) and not _is_near(value, outcome, amount):
            fail_call(filled(CALL, row), value, f"({outcome!r}, {amount:g})", hint, right=(outcome, amount))


def check_not_constant() -> None:
    """One ending for every hand earns nothing."""
    rows = [(19, 17, 4, False, False), (17, 19, 4, False, False), (19, 19, 4, False, False), (25, 19, 4, False, False)]
    runs = [attempt(filled(CALL, row)) for row in rows]
    if all(not run.problem and run.value == runs[0].value for run in runs):
        fail(("Problem", f"check_card_val returns {runs[0].value!r} however the hand ends, so that earns nothing."))


def _is_near(value: object, outcome: str, amount: float) -> bool:
    """1.1 * 25 and 25 * 11 / 10 are different floats."""
    match value:
        case [str() as ending, float() as given]:
            return ending == outcome and abs(given - amount) < 1e-9
    return False
