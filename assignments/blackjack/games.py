"""The hidden games: each rule's rounds, full tables and a long sitting."""

import itertools
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from autograder.helper import CheckFailed, passes

from .highcard_blackjack import (
    BLACKJACK_GAIN,
    DOUBLE,
    FACES,
    HIGH_ACE,
    HIT,
    LIMIT,
    LOSS,
    LOW_ACE,
    PAIR,
    WIN,
    Habits,
    Round,
    Seat,
    Table,
    expect_refused,
    expect_rounds,
    expect_shown,
    expect_winnings_shown,
    one_round,
    playing_along,
    solo,
)

HIT_SOFT_LIMIT = False  # from rules.hit_soft_17
MAX_PLAYERS = 7  # from rules.max_players
SHORT = f"10 {LIMIT - 11}"  # a dealer who must take one more card
ABOVE = f"10 {LIMIT - 9}"  # a player who just beats a dealer on the limit


class Case(NamedTuple):
    round: Round
    hint: str = ""
    needs: Sequence[Round] = ()  # other rules that it leans on; if one of those is broken, it proves nothing


def drawn_to(total: int) -> str:
    """A dealer who is one short of the limit, and then draws to this total."""
    return f"{SHORT} {FACES[total - LIMIT]}"


TIE = solo("10 9", "stick", "10 9", 0)
TWENTY_ONE = solo("10 6 5", "hit", "10 9", 1)
BUST = solo("10 6 9", "hit", "10 8", -1)
DEALER_DRAWS = solo("10 8", "stick", drawn_to(20), -1)
DEALER_DRAWS_TWICE = solo("10 8", "stick", "2 3 4 10", -1)
DEALER_STICKS = solo(ABOVE, "stick", f"10 {LIMIT - 10}", 1)
DEALER_BUSTS = solo("10 8", "stick", f"{SHORT} 9", 1)
BLACKJACK = solo("A K", "", "10 8", BLACKJACK_GAIN)
DEALER_BLACKJACK = solo("10 9", "", "A K", -1)
SOFT_HIT = solo("A 2 7", "1 hit 1 stick", "10 9", -1)
TWO_CARDS = "Only the first two cards can make a blackjack."
ONE_ACE = "Count every ace as 1. Then one of them may add 10, if that keeps the total at 21 or under."
SOFT = f"A {LIMIT - 11}"
STICKS_ON_SOFT = [
    Case(solo(ABOVE, "stick", SOFT, 1), f"The dealer sticks on every {LIMIT}, even with an ace.", [DEALER_STICKS])
]
DRAWS_ON_SOFT = [
    Case(solo(ABOVE, "stick", f"{SOFT} 2", -1), f"The dealer draws on a soft {LIMIT}.", [DEALER_DRAWS]),
    Case(
        solo(ABOVE, "stick", f"2 A {LIMIT - 13} 2", -1), f"A soft {LIMIT} may have more than two cards.", [DEALER_DRAWS]
    ),
    Case(
        solo(ABOVE, "stick", f"{SOFT} 10", 1),
        f"With the ace as 1, it is a hard {LIMIT}.",
        [DEALER_DRAWS, DEALER_STICKS],
    ),
    Case(solo("10 10", "stick", f"A {LIMIT - 10}", 1), f"The dealer sticks on a soft {LIMIT + 1}.", [DEALER_STICKS]),
]

RULES = {
    "hit": [
        Case(solo("2 3 2 4 3 6", "hit hit hit hit stick", "10 8", 1), "Keep asking while the total is under 21."),
        Case(solo("5 6 2", "hit stick", "10 8", -1), "A hit adds one card."),
        Case(solo("10 10 5", "hit", "10 8", -1), "A player may hit on any total under 21, even 20.", [BUST]),
    ],
    "twenty-one": [
        Case(solo("2 3 6 10", "hit hit", "10 10", 1), TWO_CARDS),
        Case(solo("5 6 10", "double", "10 9", 2), TWO_CARDS, [DOUBLE]),
        Case(solo("10 6 5", "hit", drawn_to(21), 0), TWO_CARDS, [TIE, DEALER_DRAWS]),
        Case(solo("10 10 A", "hit", "10 9", 1), "Here the ace can only be 1, so there is no question.", [LOW_ACE]),
    ],
    "bust": [
        Case(solo("10 10 2", "hit", "10 8", -1), "22 is bust."),
        Case(solo("10 6 6", "hit", f"{SHORT} 10", -1), "A bust loses even if the dealer busts too."),
        Case(solo("10 6 6", "hit", drawn_to(22), -1), "A bust loses even if the dealer busts too."),
    ],
    "double": [
        Case(solo("2 3 4", "double", "10 8", -2), "A double takes exactly one card, ends the turn, and can lose."),
        Case(solo("2 3 6 9", "hit double", "10 8", 2), "A player may also double after a hit.", [HIT]),
        Case(solo("10 6 9", "double", "10 8", -2), "A double that busts loses the doubled wager.", [BUST]),
        Case(solo("5 6 8", "double", "10 9", 0), "A tied double costs nothing.", [TIE]),
    ],
    "dealer-draws": [
        Case(
            solo("10 8", "stick", f"2 2 3 2 {LIMIT - 13} 3 {20 - LIMIT}", -1),
            "The dealer may need many cards. Use a loop.",
        ),
        Case(solo("10 3", "stick", drawn_to(LIMIT + 1), -1), f"The dealer draws below {LIMIT}, even when ahead."),
        Case(solo("10 10", "stick", drawn_to(21), -1), "21 does not bust the dealer."),
        Case(solo("10 7", "stick", "2 3 K 3" if LIMIT > 15 else "2 2 K 4", -1), "Picture cards count 10."),
    ],
    "dealer-sticks": [
        *(Case(solo("10 10", "stick", f"10 {card}", 1), "The dealer sticks even when behind.") for card in "89"),
        Case(solo(ABOVE, "stick", f"10 {LIMIT - 13} 3", 1), "Ask dealer_check again after every card.", [DEALER_DRAWS]),
    ],
    "dealer-busts": [Case(solo("2 3", "stick", drawn_to(22), 1), "Any hand of 21 or under beats a dealer's 22.")],
    "dealer-aces": [
        *(DRAWS_ON_SOFT if HIT_SOFT_LIMIT else STICKS_ON_SOFT),
        Case(
            solo("10 8", "stick", f"A {LIMIT - 12} 10 {20 - LIMIT}", -1),
            "An 11 turns into 1 when a later card would bust.",
            [DEALER_DRAWS],
        ),
        Case(
            solo(ABOVE, "stick", drawn_to(LIMIT), 1),
            "As 11 this ace would bust, so it is 1.",
            [DEALER_DRAWS, DEALER_STICKS],
        ),
        Case(solo("10 8", "stick", "4 5 A", -1), "An ace that is drawn later can be 11 too.", [DEALER_DRAWS]),
        Case(solo("10 10", "stick", "4 6 A", -1), "An ace is 11 if that makes exactly 21.", [DEALER_DRAWS]),
        Case(solo("10 8", "stick", "A A 7", -1), ONE_ACE, [DEALER_DRAWS]),
        Case(solo("10 10", "stick", "A A 9", -1), ONE_ACE, [DEALER_DRAWS]),
        Case(solo("10 8", "stick", "A A A 10 A 5", -1), ONE_ACE, [DEALER_DRAWS]),
    ],
    "blackjack": [
        *(
            Case(solo(cards, "", "10 10", BLACKJACK_GAIN), "The ace may be either card.")
            for cards in ("10 A", "A J", "Q A")
        ),
        Case(solo("A 10", "", drawn_to(21), BLACKJACK_GAIN), "A blackjack beats any other 21."),
    ],
    "dealer-blackjack": [
        Case(solo("5 6", "", "10 A", -1), "The ace may be the card that is face down."),
        Case(solo("A 5", "", "Q A", -1), "After a dealer's blackjack nobody is asked anything, even about an ace."),
        Case(solo("A K", "", "A J", 0), "Two blackjacks tie.", [BLACKJACK, TIE]),
    ],
    "ace": [
        Case(solo("8 A", "11 stick", "10 8", 1), "The ace may be either card."),
        Case(solo("8 A", "1 stick", "10 8", -1), "The ace may be either card."),
        Case(solo("A 8", "11 stick", "10 9", 0), "An ace as 11 adds exactly 10 more.", [TIE]),
    ],
    "ace-again": [
        Case(solo("A 2 7", "11 hit 1 stick", "10 8", -1), "The player chooses afresh after each card."),
        Case(solo("4 5 A", "hit 11 stick", "10 8", 1), "Ask about an ace that comes with a hit."),
        Case(solo("4 5 A", "hit 1 stick", "10 8", -1), "Ask about an ace that comes with a hit."),
        Case(solo("A 8 10", "11 hit stick", "10 8", 1), "When 11 would bust the hand, the ace is 1, with no question."),
        Case(solo("5 6 A 7", "hit hit stick", "10 8", 1), "11 would make 22 here, so there is no question."),
        Case(
            solo("A 4 6", "1 hit 11", "10 9", 1), f"Choosing 11 makes 21, and ends the turn. {TWO_CARDS}", [TWENTY_ONE]
        ),
        Case(solo("A 4 6 8", "1 hit 1 hit stick", "10 8", 1), "Ask even when 11 would make exactly 21."),
        Case(solo("4 5 A", "double 11", "10 8", 2), "Ask about an ace after a double's card too.", [DOUBLE]),
        Case(solo("A 3 5", "11 double 1", "10 8", -2), "Ask about an ace after a double's card too.", [DOUBLE]),
    ],
    "wagers": [
        Case(solo("10 10", "stick", "10 8", 1, wager), "Keep the cents. There is no lowest or highest wager.")
        for wager in ("0.01", "0.10", "1", "1.1", "19.99", "2500", "1234.56", "500000")
    ],
    "capitals": [Case(solo("5 6 9", "HIT Stick", "10 8", 1), "Ask for every move with hit_stick_double().", [HIT])],
    "several-aces": [
        Case(solo("A A 7", "1 hit 1 stick", "10 8", -1), ONE_ACE),
        Case(solo("A A 9", "11 hit 11", "10 10", 1), ONE_ACE, [TWENTY_ONE]),
        Case(solo("A A A 6", "11 hit 11 hit 11 stick", "10 8", 1), ONE_ACE),
        Case(solo("A A 10 7", "11 hit hit stick", "10 8", 1), ONE_ACE),
    ],
}
WAGERS = ("4", *(str(4 * player + 2) for player in range(1, 12)))
LARGE_WAGERS = ("740", "64000")
PLAYER_LABEL = rf"(?i)\bplayer #?({'|'.join(map(str, range(max(9, MAX_PLAYERS) + 1)))})\b"
MIXED_TABLES = [
    Round(
        [
            Seat("10 10", "stick", 1, "4"),
            Seat("10 6 9", "hit", -1, "6"),
            Seat("A K", "", BLACKJACK_GAIN, "12"),
            Seat("5 6 9", "double", 2, "14"),
            Seat("A 9", "11 stick", 1, "18"),
            Seat("10 9", "stick", 0, "22"),
            Seat("2 3 4", "hit stick", -1, "26"),
        ],
        drawn_to(19),
    ),
    Round(
        [Seat("A Q", "", BLACKJACK_GAIN, "4"), Seat("2 3 4", "double", 2, "6"), Seat("10 6 8", "hit", -1, "14")],
        f"{SHORT} 8",
    ),
    Round(
        [Seat("10 6 9", "hit", -1, "4"), Seat("10 6 5", "hit", 0, "6"), Seat("J A", "", BLACKJACK_GAIN, "14")],
        drawn_to(21),
    ),
    Round([Seat("10 10", "", -1, "4"), Seat("A 10", "", 0, "6"), Seat("A 5", "", -1, "14")], "A K"),
]


def is_sound(round_: Round) -> bool:
    """Cards are counted so that it cannot pass by luck, unless the dealer is free to draw or not."""
    seat = round_.seats[0]
    settled = (seat.gain > 0 and not seat.typed) or (seat.gain < 0 and seat.typed.endswith("hit"))
    return passes(expect_rounds, round_, count_cards=not settled)


def _unless_broken(needs: Sequence[Round], test: Callable[[], None]) -> None:
    try:
        test()
    except CheckFailed:
        if all(map(is_sound, needs)):
            raise


def check_rule(rule: str) -> None:
    """One sitting is enough for a right program. A wrong one is told of the first round that fails by itself."""
    counted = rule in ("dealer-draws", "dealer-sticks", "dealer-aces")
    if not passes(expect_rounds, *(case.round for case in RULES[rule]), count_cards=counted):
        for round_, hint, needs in RULES[rule]:
            _unless_broken(needs, partial(expect_rounds, round_, hint=hint, count_cards=counted))


def _with_sound_parts(test: Callable[[Callable[[Round], bool]], None]) -> None:
    """A mixed game that fails is played again without the hands that fail alone, which have their own checks."""
    if not passes(test, lambda round_: True):
        test(is_sound)


def check_large_wagers(round_: Round) -> None:
    """Other tests charge a game that refuses such a wager, or that is wrong with it in a plain win or loss."""
    hint = "The rules are the same for a wager of any size."
    if passes(expect_rounds, *(_with_wager(round_, wager) for wager in LARGE_WAGERS)):
        return
    if round_ == LOSS and not passes(expect_winnings_shown):  # only so large a loss takes the winnings below 0
        return
    for wager in LARGE_WAGERS:
        needs = [] if round_ in (WIN, LOSS) else [_with_wager(plain, wager) for plain in (WIN, LOSS)]
        if not one_round(large := _with_wager(round_, wager)).play().refused("wager"):
            _unless_broken(needs, partial(expect_rounds, large, hint=hint))


def _with_wager(round_: Round, wager: str) -> Round:
    return Round([seat._replace(wager=wager) for seat in round_.seats], round_.dealer)


def check_players_named() -> None:
    players = range(1, min(MAX_PLAYERS, 3) + 1)
    game = one_round(Round([WIN.seats[0]] * len(players), WIN.dealer)).play()
    for question in ("wager", "move"):
        game.expect_players_named(question, players, "Name the player whose turn it is. The first is Player 1.")


def check_tables() -> None:
    for players in range(3, MAX_PLAYERS + 1):
        seats = [(WIN, LOSS)[player % 2].seats[0]._replace(wager=WAGERS[player]) for player in range(players)]
        _expect_table(Round(seats, "10 8"))
    for mixed, dealer in MIXED_TABLES:
        for first in range(0, len(mixed), MAX_PLAYERS):
            _check_mixed_table(mixed[first : first + MAX_PLAYERS], dealer)


def _check_mixed_table(seats: Sequence[Seat], dealer: str) -> None:
    def test(is_sound: Callable[[Round], bool]) -> None:
        if sound := [seat for seat in seats if is_sound(Round([seat], dealer))]:
            _expect_table(Round(sound, dealer))

    _with_sound_parts(test)


def _expect_table(round_: Round) -> None:
    """Everyone is paid rightly, and nobody's winnings stand under another player's number."""
    hint = "Each player needs their own hand, wager and winnings. Number the players from 1."

    def test(habits: Habits) -> None:
        table = Table([round_], habits)
        game = table.play()
        table.judge(game, hint)
        lines = [(re.findall(PLAYER_LABEL, line), line) for line in table.result(game).splitlines()]
        for player, amount in enumerate(table.winnings(len(table.rounds)), 1):
            labels = [numbers for numbers, line in lines if amount in table.amounts(line)]
            if all(numbers and str(player) not in numbers for numbers in labels):
                game.fail(("Expected", f"winnings of {amount:.2f} to be shown as Player {player}'s"), hint=hint)

    playing_along(test)


def check_long_game() -> None:
    """Every kind of round is followed by a plain one, which shows up anything that is left over."""
    kinds = [DOUBLE, BLACKJACK, BUST, DEALER_BLACKJACK, HIGH_ACE, DEALER_BUSTS, TWENTY_ONE, TIE, LOW_ACE]
    hint = "Set the winnings once, before the loop. Set everything else afresh in each round."

    def test(is_sound: Callable[[Round], bool]) -> None:
        plain = itertools.cycle([WIN, WIN, LOSS] if is_sound(LOSS) else [WIN])
        rounds = [round_ for kind in [*filter(is_sound, kinds)] * 2 for round_ in (kind, next(plain))]
        wagered = [
            Round([seats[0]._replace(wager=wager)], dealer)
            for (seats, dealer), wager in zip([WIN, *rounds], itertools.cycle(WAGERS[:5]))
        ]
        expect_rounds(*wagered, hint=hint, strict=["opening"])

    _with_sound_parts(test)
    playing_along(_expect_play_in_debt)


def _expect_play_in_debt(habits: Habits) -> None:
    """Other sittings open with a win, so nobody in them plays on from below 0."""
    ahead, behind = (Table([round_, round_, WIN], habits._replace(opening=False)) for round_ in (WIN, LOSS))
    if not (game := behind.play()).finished and ahead.play().finished:
        game.fail(("Expected", "the game to go on"), hint="Winnings may fall below 0. Only n ends the game.")


def check_bad_second_wager(hint: str) -> None:
    _unless_broken([PAIR], lambda: expect_refused("wager", "0", hint=hint, players=2))


def check_cards_shown() -> None:
    expect_shown("9 K", "stick", "10 8", at_once=True)
    _unless_broken([HIT], lambda: expect_shown("5 4 K", "hit stick", "10 8"))
    _unless_broken([BUST], lambda: expect_shown("9 7 K", "hit", "10 8"))
    _unless_broken([SOFT_HIT], lambda: expect_shown("A 2 7", "1 hit 1 stick", "10 9", face="7"))
    _unless_broken([DOUBLE], lambda: expect_shown("5 4 K", "double", "10 8"))
    _unless_broken([DEALER_DRAWS], lambda: expect_shown("10 9", "stick", "5 3 K"))
    _unless_broken([DEALER_DRAWS_TWICE], lambda: expect_shown("10 9", "stick", "2 3 4 K"))
    _unless_broken([PAIR], lambda: expect_shown("9 K", "stick", "10 8", after=WIN.seats))
    _unless_broken([PAIR, HIT], lambda: expect_shown("5 4 K", "hit stick", "10 8", after=WIN.seats))
    _unless_broken([BLACKJACK], lambda: expect_shown("A K", "", "10 8"))
    _unless_broken([DEALER_BLACKJACK], lambda: expect_shown("10 9", "", "A K"))
