"""The hidden games: every payout, name and swap, and a long sitting."""

import itertools
import re
from collections import Counter
from collections.abc import Callable

from autograder.helper import Play, amounts_on, ask_for_review, once_a_program, passes

from .highcard_poker import (
    CASH,
    DRAW,
    GAME,
    NOTHING,
    PAYS,
    RANK_AGAIN,
    RANK_NAMES,
    expect_bet_taken,
    expect_cash,
    expect_swap,
    first_cash,
    judge_cash,
    kept,
    need_cash,
    plays_on,
    swapped_and_kept,
)

PAIR = "JC 4D JH 8S 2C"  # from rules.paid_hand
HANDS = [
    NOTHING,
    PAIR,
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
    """By rank. Ranks that pay alike are counted alike."""
    found = re.findall(r"(?<![\d.])(\d{1,2},\d{3}|\d{1,5})(?:\.0)? ?[xX×](?![a-zA-Z])", screen)
    return Counter(rank for number in found for rank, pays in enumerate(PAYS) if pays == int(number.replace(",", "")))


def check_payouts(*ranks: int) -> None:
    """Two bets, so that no other amount on the screen can be right by chance."""
    cases = list(itertools.product(ranks, (7, 23)))
    for (rank, bet), game in zip(cases, GAME.play_each([kept(HANDS[rank], bet)] for rank, bet in cases), strict=True):
        judge_cash(game, CASH - bet + PAYS[rank] * bet, [(HANDS[rank], bet)], PAYOUT_HINT)


def check_large_bets(*ranks: int) -> None:
    """Nearly all the cash is bet: at the start, and after a big win. A refusal, or a wrong payout, has its own test."""
    best, first = PAYS.index(max(PAYS)), first_cash()
    starts = [([], first), ([(HANDS[best], 23)], first - 23 + 23 * PAYS[best])]
    cases = [(before, cash, rank) for before, cash in starts[: 1 + plays_on()] for rank in ranks]
    sittings = [[*before, (HANDS[rank], cash - 37)] for before, cash, rank in cases]
    games = GAME.play_each([kept(*each) for each in rounds] for rounds in sittings)
    for (before, cash, rank), rounds, game in zip(cases, sittings, games, strict=True):
        after = 37 + PAYS[rank] * (cash - 37) + CASH - first
        if game.refused("bet") or passes(judge_cash, game, after, rounds, ""):
            continue
        if _pays_rightly(rank) and (not before or (_pays_rightly(best) and _carries_cash_over())):
            judge_cash(game, after, rounds, "The rules are the same for a bet of any size.")


@once_a_program
def _carries_cash_over() -> bool:
    return passes(expect_cash, CASH - 18 + 11 * PAYS[3], (NOTHING, 7), (HANDS[3], 11))


def check_pair(hint: str) -> None:
    """The starting cash may be on the screen for other reasons, so a loss follows the pair."""
    rounds, cash = ((PAIR, 11), (NOTHING, 20)), CASH - 31 + 11 * PAYS[1]
    if not passes(expect_cash, cash, *rounds) and passes(expect_cash, CASH - 18, (NOTHING, 7), (NOTHING, 11)):
        expect_cash(cash, *rounds, hint=hint)


def check_swaps() -> None:
    several = (f"[{' '.join(places)}]" for count in range(2, 6) for places in itertools.combinations("12345", count))
    expect_swap(DRAW, *"12345", *several, "[4 1 3]")
    expect_swap("7H 7H 2C 9S 7H 3S 4H", "[2 4]")  # removing by value takes the wrong twin


def check_named_after_swap() -> None:
    game, plain = swapped_and_kept("6C 6D 2H 9S QC 6S")
    if names_on(game.since("swap"))[3] < min(1, names_on(plain.since("swap"))[3]):
        game.fail(("Expected", "the new hand to be named: Three of a Kind"), hint=RANK_AGAIN)


@once_a_program
def _winning_games() -> dict[int, Play]:
    return dict(enumerate(GAME.play_each([kept(codes, 9)] for codes in HANDS[1:]), 1))


def check_announced(what: str, when: Callable[[Play, str], str]) -> None:
    """Each winning hand's "name" or "multiplier" is shown `Play.until` the swap, or `Play.since` it.

    A pay table shows them all every time, so one counts only if it shows more often than with some other hand.
    """
    read = names_on if what == "name" else multipliers_on
    games = _winning_games()
    screens = {rank: when(game, "swap") for rank, game in games.items()}
    counts = {rank: read(screen) for rank, screen in screens.items()}
    for rank, game in games.items():
        if counts[rank][rank] > min(counts[other][rank] for other in games):
            continue
        always_there = set.intersection(*(set(screen.splitlines()) for screen in screens.values()))
        if not read("\n".join(set(screens[rank].splitlines()) - always_there))[rank]:
            wanted = RANK_NAMES[rank] if what == "name" else f"{PAYS[rank]}x"
            moment = "before" if when is Play.until else "after"
            game.fail(("Expected", f"this hand's {what}, {wanted}, to be announced {moment} the swap"))
        ask_for_review(f"The robot could not tell whether the hand's {what} is announced, and gave the points.", game)


def check_long_game() -> None:
    """Wins and losses follow each other for longer than a deck lasts, and the cash is shown before every bet."""
    win, loss = (next(filter(_pays_rightly, ranks), None) for ranks in ((3, 2, 4, 0), (0, 3, 2, 4)))
    if win is None or loss is None:
        need_cash()
        return  # the payouts have their own tests
    _check_sitting([(win if number % 3 == 1 else loss, 1 + number % 4 // 3) for number in range(52)])
    rich, cash = list[tuple[int, int]](), first_cash()
    while cash < 50_000 and len(rich) < 12:
        rich.append((win, cash - 9))
        cash = 9 + PAYS[win] * (cash - 9)
    if PAYS[win] > 1:
        _check_sitting([*rich, (loss, cash // 2), (win, 3)])
    _check_sitting([(win, 7), (loss, 11)], decks="20")


def _check_sitting(rounds: list[tuple[int, int]], decks: str = "1") -> None:
    """Each round is a rank and a bet. An answer that is refused has its own test."""
    game = GAME.play(*(kept(HANDS[rank], bet) for rank, bet in rounds), kept(NOTHING, 1), decks=decks)
    if game.refused("decks") or (game.refused("bet") and max(bet for _, bet in rounds) > 11):
        return
    cash = first_cash()
    for number, (rank, bet) in enumerate(rounds, 1):
        cash += PAYS[rank] * bet - bet
        turn = game.turn("bet", number)
        shown = game.before("bet", number)
        if not amounts_on(shown) - {1}:  # then it may come with the last result, or with the hand
            shown = "\n".join(game.screens[game.turn("swap", number - 1) : game.turn("swap", number)])
        if cash not in amounts_on(shown, bare=True):
            hint = "Set the cash once, before the loop. Set everything else afresh in each round."
            game.fail(("Expected", f"the cash to be ${cash} after round {number}"), hint=hint, upto=turn - 1)


@once_a_program
def _pays_rightly(rank: int) -> bool:
    return passes(expect_cash, CASH - 7 + PAYS[rank] * 7, (HANDS[rank], 7))


def check_whole_range_of_bets() -> None:
    """$1 is a good bet with $1 left; and so is more than the game began with."""
    hint = "A bet may be anything from 1 up to all the cash, both included."
    if plays_on() and first_cash() == CASH:
        win = 3 if PAYS[3] > 1 else PAYS.index(max(PAYS))
        if _pays_rightly(win):
            expect_bet_taken((HANDS[win], 50), (NOTHING, CASH + 20), hint=hint)
            _check_all_in(win)
        if _pays_rightly(0):
            expect_bet_taken((NOTHING, CASH - 1), (NOTHING, 1), hint=hint)


def _check_all_in(rank: int) -> None:
    """All the cash is taken and paid like any other bet, again and again."""
    rounds = [(HANDS[rank], CASH * PAYS[rank] ** wins) for wins in range(6) if CASH * PAYS[rank] ** wins < 30_000]
    if rounds and _carries_cash_over():
        expect_bet_taken(*rounds)
        expect_cash(rounds[-1][1] * PAYS[rank], *rounds, hint=PAYOUT_HINT)
