"""Cards for trying things out, and the robot that plays your game."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from autograder.helper import (
    BadAnswer,
    CheckFailed,
    Picture,
    Run,
    amounts_on,
    ask_for_review,
    attempt,
    call,
    expect_asked_again,
    play,
    play_past_extras,
    returned,
    row_of_tiles,
    start,
)
from autograder.helper import check as check
from autograder.helper import expect as expect
from autograder.helper import expect_functions_described as expect_functions_described
from autograder.helper import expect_refusal as expect_refusal
from autograder.helper import expect_section as expect_section
from autograder.helper import hand_in as hand_in
from autograder.helper.replays import once_a_program

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SPARE_CARDS = 30
ORDER_HINT = "Ask only the five questions, in their order. Take every card from draw_card(), and show $ winnings."
LOSING_LINE = re.compile(r"(?im)^(?!.*\b(?:wins?|won)\b).*\b(?:los[et]s?|loss|owes?|down)\b.*$")


def picture(*cards: int) -> Picture:
    """picture(1, 13) draws an ace and a king. Put it on a cell's last line."""
    faces = [FACES[card - 1] for card in cards]
    return row_of_tiles(" ".join(faces), [(face, "♠", "#222") for face in faces])


def draw_once(card: int, may_fail: bool = False) -> tuple[Run, int]:
    """Calls player_card() while draw_card() gives this card. Also says how many cards it took."""
    cards = iter([card] * SPARE_CARDS)
    run = attempt("player_card()", feed={"draw_card": cards})
    run.setting = [("Card drawn", f"draw_card() gave {card}")]
    if run.problem and not may_fail:
        run.fail()
    return run, SPARE_CARDS - len([*cards])


def expect_drawn(card: int, name: str, value: int, hint: str = "") -> None:
    run, _ = draw_once(card)
    if run.value not in ((name, value), [name, value]):
        run.fail(returned(run.value, repr((name, value))), hint=hint)


def expect_move(*typed: str, hint: str = "") -> None:
    """hit_stick_double() refuses every answer but the last, and returns that one in lower case."""
    move = typed[-1].lower()
    run = attempt("hit_stick_double()", typed)
    if run.problem:
        run.fail(("Expected", f"it to return {move!r} after «{typed[-1]}»"), hint=hint)
    if len(run.answers) < len(typed):
        run.fail(returned(run.value, "it to ask again" if run.answers else "it to ask first"), hint=hint)
    if run.value != move:
        advice = "Every way through needs a `return`, also one that calls the function again."
        run.fail(returned(run.value, repr(move)), hint=advice if run.value is None else hint)


def expect_cents(player: int, dealer: int, *blackjacks: bool) -> None:
    """Whatever check_card_val pays for $100 with these hands, it pays in proportion for a wager with cents."""
    wagers = (100, 2.5, 0.02, 1234.56)
    runs = [call(f"check_card_val{player, dealer, wager, *blackjacks}") for wager in wagers]
    for wager, run in zip(wagers, runs, strict=True):
        match runs[0].value, run.value:
            case [_, int() | float() as whole], [_, int() | float() as amount] if max(abs(whole), abs(amount)) < 1e99:
                if not abs(amount - whole * wager / 100) < 0.001:
                    hint = "Keep the cents: int(), // and round(amount) all lose them."
                    run.fail(returned(run.value, f"an amount of {whole * wager / 100:.2f}"), hint=hint)
            case _:
                run.fail(returned(run.value, "two things: the ending and the amount"))


class Seat(NamedTuple):
    """One player's round."""

    cards: str
    typed: str  # the answers after the wager
    gain: float  # in wagers: -2 is a lost double
    wager: str = "10"


class Round(NamedTuple):
    seats: Sequence[Seat]
    dealer: str


class Habits(NamedTuple):
    """How a game departs from the rules. The robot plays along, so that only one test fails for it."""

    filler: bool = False  # it will not play with one player, so another sits in
    stop: str = "n"  # "" if nothing ends it
    yes: str = "y"
    dealer_first: bool = False
    one_by_one: str = ""  # who gets one card at a time: "players" or "all"
    opening: bool = True  # it adds up rounds, so an opening win can make each total unlike any other amount
    bare: bool = False  # no $ signs
    worded: bool = False  # "loses $10" for -$10
    late: bool = False  # the winnings come only at the end
    start: int = 0
    win: int = 1  # what a win adds, in wagers
    loss: int = -1
    echoes: bool = True  # it may also show the winnings from before the round
    extras: bool = False  # it may ask for names, or for Enter to be pressed


def solo(cards: str, typed: str, dealer: str, gain: float, wager: str = "10") -> Round:
    return Round([Seat(cards, typed, gain, wager)], dealer)


WIN, LOSS = solo("10 10", "stick", "10 8", 1), solo("10 7", "stick", "10 9", -1)
HIT = solo("5 6 9", "hit stick", "10 8", 1)
HIGH_ACE, LOW_ACE = solo("A 9", "11 stick", "10 8", 1), solo("A 9", "1 stick", "10 8", -1)
PAIR = Round([Seat("10 10 2", "hit", -1), Seat("2 3", "stick", -1)], "10 9")  # goes so in only one order of dealing


class Table:
    """Some rounds, ready to be played: the answers, and a shoe that is stacked afresh for each round."""

    def __init__(self, rounds: Sequence[Round], habits: Habits) -> None:
        if habits.filler and len(rounds[0].seats) == 1:
            rounds = [Round([*seats, seats[0]], dealer) for seats, dealer in rounds]
        players = range(len(rounds[0].seats))
        opening = Round([Seat("10 10", "stick", 1, str(83 + 2 * player)) for player in players], "10 8")
        self.rounds, self.habits = [opening, *rounds] if habits.opening else [*rounds], habits
        self.answers, self.starts = [str(len(players))], [1]  # a round's start: how many answers come before it
        for seats, _ in self.rounds:
            self.answers += [*(seat.wager for seat in seats), *" ".join(seat.typed for seat in seats).split()]
            self.answers.append(habits.yes)
            self.starts.append(len(self.answers))
        self.answers[-1:] = habits.stop.split()
        self.shoe: Iterator[int] = iter(())
        self.counts = [0]  # the cards drawn before the game, and in each round

    def cards(self, round_: Round) -> list[int]:
        hands, dealer = [seat.cards.split() for seat in round_.seats], round_.dealer.split()
        dealt = [hand[:2] for hand in hands]
        if self.habits.one_by_one == "players":
            dealt = [[hand[0] for hand in hands], [hand[1] for hand in hands]]
        dealt.insert(0 if self.habits.dealer_first else len(dealt), dealer[:2])
        if self.habits.one_by_one == "all":
            dealt = [[hand[0] for hand in dealt], [hand[1] for hand in dealt]]
        return [FACES.index(face) + 1 for faces in [*dealt, *(hand[2:] for hand in [*hands, dealer])] for face in faces]

    @property
    def drawn(self) -> int:
        return self.counts[-1]

    def __iter__(self) -> "Table":
        return self

    def __next__(self) -> int:
        self.counts[-1] += 1
        return next(self.shoe)

    def play(self, answers: Sequence[str] | None = None) -> Run:
        def typing() -> Iterator[str]:
            given, stacks = 0, dict(zip(self.starts, self.rounds, strict=False))
            for answer in self.answers if answers is None else answers:
                given += not isinstance(answer, BadAnswer)
                if given in stacks:
                    round_ = stacks.pop(given)
                    # A dealer who draws too many should change no result, as that rule has its own test.
                    spare = 10 if all(seat.gain > 0 for seat in round_.seats) else 1
                    self.shoe = iter(self.cards(round_) + [spare] * SPARE_CARDS)
                    self.counts.append(0)
                yield answer

        self.shoe, self.counts = iter([5] * SPARE_CARDS), [0]  # for trial calls, before the game starts
        game = (play_past_extras if self.habits.extras else play)(typing(), feed={"draw_card": self})
        self.describe(game, len(self.rounds) - 1)
        return game

    def describe(self, game: Run, number: int) -> None:
        seats, dealer = self.rounds[number]
        hands = [f"Player {player}: {seat.cards}" for player, seat in enumerate(seats, 1)]
        title = f"In round {number + 1}. " if len(self.rounds) > 1 else ""
        game.setting = [("Cards", f"{title}{'; '.join(hands)}; dealer: {dealer}")]

    def ended(self, game: Run) -> bool:
        """Did it take every answer, and then stop?"""
        return len(game.answers) == len(self.answers) and not (game.problem and self.habits.stop)

    def amounts(self, text: str) -> set[Decimal]:
        text = text.replace("\N{MINUS SIGN}", "-")
        if self.habits.worded:
            text = LOSING_LINE.sub(lambda line: line[0].replace("$", "$-"), text)
        return amounts_on(re.sub(r"(?<![\d.,$])(?=\d)", "$", text) if self.habits.bare else text)

    def stakes(self, text: str) -> set[Decimal]:
        """Just the amounts that the first round could have led to."""
        seats = self.rounds[0].seats
        return self.amounts(text) & {self.habits.start + n * Decimal(s.wager) for s in seats for n in range(-2, 3)}

    def result(self, game: Run, number: int = -1) -> str:
        """The screen that closes a round."""
        last = self.starts[1:][number] - 1
        return "".join(game.screens[last : None if self.habits.late else last + 1])

    def winnings(self, number: int) -> list[Decimal]:
        """Each player's, after that many rounds."""
        totals = [Decimal(self.habits.start)] * len(self.rounds[0].seats)
        for seats, _ in self.rounds[:number]:
            for player, seat in enumerate(seats):
                rate = self.habits.win if seat.gain > 0 else -self.habits.loss
                totals[player] += Decimal(seat.wager) * Decimal(seat.gain) * rate
        return totals

    def judge(self, game: Run, hint: str = "") -> None:
        """The check fails unless the game followed the answers, and showed the right winnings after each round."""
        for number, (seats, _) in enumerate(self.rounds):
            self.describe(game, number)
            last, after = self.starts[number + 1] - 1, self.winnings(number + 1)
            game.screen(last)
            if self.habits.late and number < len(self.rounds) - 1:
                continue
            shown = self.amounts(self.result(game, number))
            for player, (seat, before, now) in enumerate(zip(seats, self.winnings(number), after, strict=True), 1):
                rivals = {before + gain * Decimal(seat.wager) for gain in (-2, -1, 1, Decimal("1.5"), 2)} - {*after}
                if not before:  # then the wager itself looks like a win
                    rivals = {rival for rival in rivals if rival < 0}
                weak = self.habits.echoes and (now == before or (not before and now > 0))
                if now not in shown or (weak and rivals & shown):
                    wanted = f"the round to end here, with Player {player}'s winnings at {_money(now)}"
                    wanted += f" (they were {_money(before)})" if number else ""
                    game.fail(("Expected", wanted), hint=hint if number or shown else ORDER_HINT, upto=last)
        if not self.ended(game):
            game.screen(len(self.answers))
            game.fail(("Expected", f"the game to end after «{self.habits.stop}»"), hint=hint)


def _money(amount: Decimal) -> str:
    return f"${amount:z.2f}".replace("$-", "-$")


def _first_that(works: Callable[[Habits], bool], habits: Habits, *changes: dict[str, Any]) -> Habits | None:
    return next((changed for change in changes if works(changed := habits._replace(**change))), None)


def _follows(round_: Round, habits: Habits) -> bool:
    table = Table([round_], habits)
    return table.ended(table.play()) and table.drawn == len(table.cards(table.rounds[0]))


def _learn_deal() -> Habits:
    """How a game starts, deals and stops. None of these trials needs the money to be right."""
    habits = Habits(opening=False, extras=True)

    def ends(habits: Habits) -> bool:
        table = Table([solo("10 10", "stick", "10 10", 0)], habits)
        return table.ended(table.play()) and table.drawn >= 4

    found = _first_that(ends, habits, {}, {"extras": False}, {"stop": "N"}, {"filler": True}, {"stop": ""})
    if found is None:
        return habits._replace(stop="", extras=False)
    orders = [{"one_by_one": who, "dealer_first": first} for first in (False, True) for who in ("", "all", "players")]
    return _first_that(lambda habits: _follows(PAIR, habits), found, *orders) or found


@once_a_program
def learn_habits() -> Habits:
    habits = _learn_deal()
    for yes in ("y", "Y"):
        game = Table([WIN], habits._replace(opening=True, yes=yes)).play()
        for bare, late in itertools.product((False, True), repeat=2):
            table = Table([WIN], habits._replace(opening=True, yes=yes, bare=bare, late=late))
            shown = table.amounts(table.result(game))
            for win, first in ((1, 0), (2, 0), (1, 100), (1, 500), (1, 1000), (0, 0)):
                if table.ended(game) and first + win * 93 in shown and (win or not bare):
                    return _learn_loss(table.habits._replace(win=win, start=first, echoes=first + win * 83 in shown))
    table = Table([LOSS], habits)
    return habits._replace(worded=-10 not in table.amounts(table.result(table.play())))


def _learn_loss(habits: Habits) -> Habits:
    table = Table([LOSS], habits)
    shown, before = table.amounts(table.result(table.play())), table.winnings(1)[0]
    return habits._replace(loss=next((loss for loss in (-1, -2, 0) if before + 10 * loss in shown), -1))


def playing_along(test: Callable[[Habits], object], strict: Sequence[str] = ()) -> None:
    """Tries a test by the rules, and then with the game's own habits, except those that the test is about."""
    try:
        test(Habits())
    except CheckFailed:
        habits = learn_habits()._replace(**{name: getattr(Habits(), name) for name in strict})
        try:
            test(habits)
        except CheckFailed:
            _review_if_lost(habits)
            raise


def _review_if_lost(habits: Habits) -> None:
    if not habits.opening:
        table = Table([WIN], habits)
        game = table.play()
        if (game.waiting or not game.problem) and not (table.ended(game) and table.amounts(table.result(game))):
            ask_for_review("The robot could not follow even a plain round, so it may have misread this game.", game)


def expect_rounds(*rounds: Round, hint: str = "", strict: Sequence[str] = (), count_cards: bool = False) -> None:
    """Played in one sitting, these rounds ask the right questions and pay the right amounts."""

    def test(habits: Habits) -> None:
        table = Table(rounds, habits)
        game = table.play()
        table.judge(game, hint)
        for round_, drawn in zip(table.rounds[habits.opening :], table.counts[1 + habits.opening :], strict=False):
            if count_cards and drawn != (needed := len(table.cards(round_))):
                game.fail(("It drew", f"{drawn} cards in this round; expected {needed}"), hint=hint)

    playing_along(test, strict)


def expect_round(cards: str, typed: str, dealer: str, gain: float, wager: str = "10", **options: Any) -> None:
    """A player who is dealt these cards and types these answers gains that many wagers."""
    expect_rounds(solo(cards, typed, dealer, gain, wager), **options)


def expect_refused(question: str, *bad: str, hint: str = "", players: int = 1) -> None:
    """These answers to "players", "wager", "ace", "move" or "again" are refused, and a good answer then works."""
    seats = [Seat("10 10", "stick", 1, str(10 + 4 * player)) for player in range(players)]
    # Where a bad answer could be taken for either good one, both are tried.
    sittings = {
        "ace": [[HIGH_ACE], [LOW_ACE]],
        "move": [[WIN], [HIT]],
        "again": [[WIN], [WIN, WIN]],
    }.get(question, [[Round(seats, "10 8")]])

    def test(habits: Habits) -> None:
        for rounds in sittings:
            table = Table(rounds, habits._replace(opening=False))
            clean, wagers = table.play(), len(table.rounds[0].seats)
            if not (table.ended(clean) and table.drawn):
                if rounds is not sittings[0]:
                    continue  # that good answer has its own test
                clean.fail(("Expected", "this game, with only good answers, to be played to its end"), hint=ORDER_HINT)
            index = {"players": 0, "wager": wagers, "again": table.starts[1] - 1}.get(question, wagers + 1)
            if index < len(table.answers):
                expect_asked_again(table.play, clean, index, bad, table.stakes, hint)

    if question == "ace":  # or the question about a move would do the refusing
        for round_ in (HIGH_ACE, LOW_ACE):
            expect_rounds(round_, hint="Ask about the ace before the first move, and count it as the player says.")
    playing_along(test, ["filler"] if question == "players" else [])


def expect_deal() -> None:
    """Each player gets both cards in turn, and then the dealer."""

    def test(habits: Habits) -> None:
        habits = habits._replace(opening=False)
        if _follows(PAIR, habits):
            return
        learnt = learn_habits()  # a game that deals rightly may have tripped over another rule
        if learnt.dealer_first or learnt.one_by_one or not _follows(solo("2 3", "stick", "10 9", -1), habits):
            hint = "Draw both of Player 1's cards, then both of Player 2's, then the dealer's two, and no extra ones."
            expected = "Player 1 to bust, Player 2 to stick on 5, and the dealer on 19"
            Table([PAIR], habits).play().fail(("Expected", expected), hint=hint)

    playing_along(test, ["dealer_first", "one_by_one"])


def screens_of(round_: Round, habits: Habits) -> tuple[Run, str, str]:
    """A game of one round, what it showed before the first move, and all that it showed."""
    table = Table([round_], habits._replace(opening=False))
    game, dealt = table.play(), 1 + len(table.rounds[0].seats)
    game.screen(dealt)
    if not table.drawn:
        game.fail(("Expected", "cards to be dealt"), hint=ORDER_HINT)
    return game, "".join(game.screens[: dealt + 1]), game.printed


def mentions(word: str, text: str) -> int:
    return len(re.findall(rf"(?i)(?<![a-z\d]){word}(?![a-z\d])", text))


def expect_shown(cards: str, typed: str, dealer: str, at_once: bool = False, face: str = "K") -> None:
    """That card (K or 7) is named more often than when another takes its place, whatever a banner says."""
    name, other = {"K": ("King", "10"), "7": ("7", "5")}[face]

    def test(habits: Habits) -> None:
        game, *dealt = screens_of(solo(cards, typed, dealer, 0), habits)
        _, *without = screens_of(solo(cards.replace(face, other), typed, dealer.replace(face, other), 0), habits)
        if mentions(name, dealt[not at_once]) <= mentions(name, without[not at_once]):
            when = "before the first move" if at_once else "by the end of the round"
            hint = "Show every card by the name that player_card or dealer_card gives it."
            game.fail(("Expected", f"the {name} to be shown {when}"), hint=hint, upto=2 if at_once else None)

    playing_along(test)


def expect_face_down() -> None:
    """Before the first move, neither the dealer's second card nor the dealer's total is given away."""

    def test(habits: Habits) -> None:
        game, *_ = first = screens_of(solo("2 3", "stick", "9 K", 0), habits)
        second = screens_of(solo("2 3", "stick", "9 9", 0), habits)
        one, other = (re.sub(r"(?im)^.*debug.*$", "", dealt) for _, dealt, _ in (first, second))
        if any(mentions(word, one) > mentions(word, other) for word in ("King", "19")):
            hint = "Until the players have finished, show only the dealer's first card."
            game.fail(("Expected", "the dealer's King, and the total of 19, to be kept secret"), hint=hint, upto=2)

    playing_along(test)


def expect_winnings_shown() -> None:
    """With a $ sign and any minus, before the question about another round."""
    hint = "Show the winnings after every round, before you ask about another. Write a loss as -$10 or $-10."

    def test(habits: Habits) -> None:
        table = Table([LOSS], habits._replace(opening=False, bare=False, worded=False, late=False))
        game = table.play()
        shown, (winnings,) = table.amounts(table.result(game)), {*table.winnings(1)}
        if not shown or (winnings < 0 and winnings not in shown):
            game.fail(("Expected", "winnings of -$10 to be shown here"), hint=hint, upto=table.starts[1] - 1)

    playing_along(test)


def expect_no_extras() -> None:
    """The one test that fails a game for asking for names, or for Enter to be pressed."""
    rounds = [solo("5 6 9", "hit stick", "10 5 3", 1), HIGH_ACE, solo("5 6 9", "double", "10 8", 2)]
    if "«" not in Table(rounds, Habits(extras=True)).play().printed:
        return
    habits = learn_habits()._replace(opening=False)
    for sitting in ([WIN], [WIN, WIN], *([round_] for round_ in rounds)):
        table, patient = Table(sitting, habits._replace(extras=False)), Table(sitting, habits)
        if not table.ended(game := table.play()) and patient.ended(past := patient.play()):
            step = next((n for n, screen in enumerate(game.screens) if [screen] != past.screens[n : n + 1]), None)
            hint = "Ask only the five questions in the rules: no names, and no pressing Enter."
            game.fail(("Expected", "no such question as this last one"), hint=hint, upto=step)


def expect_again(yes: str, stop: str) -> None:
    """`yes` starts another round, and `stop` ends the game."""

    def test(habits: Habits) -> None:
        table = Table([WIN, WIN], habits._replace(opening=False, yes=yes, stop=stop))
        game = table.play()
        if not table.ended(game) or not table.drawn:
            hint = "Both cases count, for y and for n. Try answer.lower()."
            game.fail(("Expected", f"«{yes}» to start another round, and «{stop}» to end the game"), hint=hint)

    playing_along(test)
    expect_no_extras()


start(__name__)
