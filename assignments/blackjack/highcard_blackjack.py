"""Cards for trying things out, and the robot that plays your game."""

import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from autograder.helper import (
    Ask,
    Fed,
    Game,
    Picture,
    Play,
    Run,
    Sample,
    amounts_on,
    attempt,
    call,
    once_a_program,
    passes,
    returned,
    row_of_tiles,
    start,
)
from autograder.helper import Round as Answers
from autograder.helper import check as check
from autograder.helper import expect as expect
from autograder.helper import expect_functions_described as expect_functions_described
from autograder.helper import expect_refusal as expect_refusal
from autograder.helper import expect_section as expect_section
from autograder.helper import hand_in as hand_in

LIMIT = 17  # from rules.dealer_limit
BLACKJACK_GAIN = 1.5  # from rules.blackjack_gain
FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SPARE_CARDS = 30
TOP_TOTAL = 31  # no hand is worth more, so a higher number is money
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
        run.fail(returned(run.value, repr((name, value))), hint=hint, right=(name, value))


def expect_move(*typed: str, hint: str = "") -> None:
    """hit_stick_double() refuses every answer but the last, and returns that one in lower case."""
    move = typed[-1].lower()
    run = attempt("hit_stick_double()", typed)
    if run.problem:
        run.fail(("Expected", f"it to return {move!r} after «{typed[-1]}»"), hint=hint)
    if len(run.answers) < len(typed):
        run.fail(returned(run.value, "it to ask again" if run.answers else "it to ask first"), hint=hint)
    if run.value != move:
        run.fail(returned(run.value, repr(move)), hint=hint, right=move)


def expect_cents(player: int, dealer: int, *blackjacks: bool) -> None:
    """Whatever check_card_val pays for 100 with these hands, it pays in proportion for a wager with cents."""
    step = Decimal(str(BLACKJACK_GAIN)).as_integer_ratio()[1]  # in cents, so that a blackjack pays whole ones
    wagers = (100, *((cents + -cents % step) / 100 for cents in (250, 2, 123456)))
    runs = [call(f"check_card_val{player, dealer, wager, *blackjacks}") for wager in wagers]
    for wager, run in zip(wagers, runs, strict=True):
        match runs[0].value, run.value:
            case [_, int() | float() as whole], [_, int() | float() as amount] if max(abs(whole), abs(amount)) < 1e99:
                if not abs(amount - whole * wager / 100) < 0.001:
                    hint = "Keep the cents: int(), // and round(amount) all lose them."
                    run.fail(returned(run.value, f"an amount of {whole * wager / 100:.2f}"), hint=hint)
            case _:
                run.fail(returned(run.value, "two things: the ending and the amount"), right=("win", 1))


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
    """How a game counts and shows its money. The robot plays along, so that only one test fails for each."""

    filler: bool = False  # it will not play with one player, so another sits in
    opening: bool = True  # it adds up rounds, so an opening win can make each total unlike any other amount
    bare: bool = False  # no $ signs
    worded: bool = False  # "loses $10" for -$10
    late: bool = False  # the winnings come only at the end
    start: int = 0
    win: int = 1  # what a win adds, in wagers
    loss: int = -1
    echoes: bool = True  # it may also show the winnings from before the round
    settles: bool = True  # it is written as far as the end of a round


def solo(cards: str, typed: str, dealer: str, gain: float, wager: str = "10") -> Round:
    return Round([Seat(cards, typed, gain, wager)], dealer)


WIN, LOSS = solo("10 10", "stick", "10 8", 1), solo("10 7", "stick", "10 9", -1)
HIT, DOUBLE = solo("5 6 9", "hit stick", "10 8", 1), solo("5 6 9", "double", "10 8", 2)
HIGH_ACE, LOW_ACE = solo("A 9", "11 stick", "10 8", 1), solo("A 9", "1 stick", "10 8", -1)
PAIR = Round([Seat("10 10 2", "hit", -1), Seat("2 3", "stick", -1)], "10 9")  # goes so in only one order of dealing


def cards_of(round_: Round, order: str = "PPDD") -> list[int]:
    """In the order, PP is two cards for each player, p is one each, D is one for the dealer and + is the hits."""
    hands, dealer = [seat.cards.split() for seat in round_.seats], round_.dealer.split()
    pairs, hits = [hand[:2] for hand in hands], [face for hand in hands for face in hand[2:]]
    faces = []
    for part in re.findall("PP|.", order if "+" in order else f"{order}+"):
        if part == "PP":
            faces += [face for pair in pairs for face in pair]
        else:
            faces += [pair.pop(0) for pair in pairs] if part == "p" else [dealer.pop(0)] if part == "D" else hits
    return [FACES.index(face) + 1 for face in faces + dealer]


def _shoe(order: str, round_: Round) -> list[int]:
    """A dealer who draws too many should change no result, as that rule has its own test."""
    return cards_of(round_, order) + [10 if all(seat.gain > 0 for seat in round_.seats) else 1] * SPARE_CARDS


def _answers(round_: Round, **more: str) -> Answers:
    typed = [("ace" if word.isdigit() else "move", word) for seat in round_.seats for word in seat.typed.split()]
    return Answers(round_, *typed, wager=[seat.wager for seat in round_.seats], **more)


def _describe(rounds: list[Round]) -> str:
    hands = [f"Player {player}: {seat.cards}" for player, seat in enumerate(rounds[-1].seats, 1)]
    return f"{'; '.join(hands)}; dealer: {rounds[-1].dealer}"


def _sample(*rounds: Round) -> Sample:
    """Its facts: each round draws its cards, asks its questions, and shows the first player's winnings."""
    wagered = [
        Round([seat._replace(wager=wager) for seat in seats], dealer)
        for (seats, dealer), wager in zip(rounds, ("83", "47", "59"), strict=False)
    ]

    def facts(game: Play) -> Iterator[bool]:
        total = 0
        for number, round_ in enumerate(wagered):
            total += int(round_.seats[0].gain * int(round_.seats[0].wager))
            shown = amounts_on(game.before("again", number), bare=True)
            yield bool({total, -total} & shown)
            if "A" in round_.seats[0].cards:  # only the sign tells the word for 11 from the word for 1
                yield (-abs(total) in shown) == (total < 0)
            yield len(game.dealt.get(number, ())) == len(cards_of(round_))
        # The questions show the order of dealing. They outweigh the money, which a wrong order can put right by chance.
        yield from [number in game.dealt and not wrong_questions(game)] * 5

    return Sample([*map(_answers, wagered)], facts, {"players": str(len(rounds[0].seats))})


def wrong_questions(game: Play) -> dict[tuple[str, str], int]:
    """Each way in which the ace question or the move was asked for wrongly, and the first turn at which it was."""
    return {each[:2]: each.turn for each in game.departures[::-1] if each.question in ("ace", "move")}


ORDERS = ["PPDD", "pDpD", "ppDD", "DDPP", "DpDp", "DDpp", "PPD+", "PP+", "DPPD"]
DEALS = [Fed("draw_card", functools.partial(_shoe, order)) for order in ORDERS]
GAME = Game(
    questions=[
        Ask("players", "1", once=True),
        Ask("wager", "10"),
        Ask("ace", "1", varies=True, words={"1": ["n", "no", "low"], "11": ["y", "yes", "high"]}),
        Ask("move", "stick", varies=True, words={"hit": ["h"], "stick": ["stand", "stay", "s"], "double": ["d"]}),
        Ask("again", "y", last="n", words={"y": ["yes", "Yes"], "n": ["no", "No"]}),
    ],
    # Each starts afresh, and a second round comes last: what a round leaves behind must teach the robot nothing.
    samples=[
        *map(_sample, [WIN, HIT, DOUBLE, HIGH_ACE, LOW_ACE, PAIR]),
        _sample(solo("10 8", "stick", f"A {LIMIT - 13} {21 - LIMIT}", -1)),
        _sample(WIN, LOSS),
    ],
    deals=DEALS,
    describe=_describe,
    took_cards=lambda game: len(game.dealt.get(0, ())) > 2,  # for the player and for the dealer
)


class Table:
    """Some rounds, and what a game with these habits should show after each."""

    def __init__(self, rounds: Sequence[Round], habits: Habits) -> None:
        if habits.filler and len(rounds[0].seats) == 1:
            rounds = [Round([*seats, seats[0]], dealer) for seats, dealer in rounds]
        players = range(len(rounds[0].seats))
        opening = Round([Seat("10 10", "stick", 1, str(83 + 2 * player)) for player in players], "10 8")
        self.rounds, self.habits = [opening, *rounds] if habits.opening else [*rounds], habits
        self.players = str(len(players))

    def play(self, exact: str = "") -> Play:
        return GAME.play(*map(_answers, self.rounds), exact=exact, players=self.players)

    def amounts(self, text: str) -> set[Decimal]:
        text = text.replace("\N{MINUS SIGN}", "-")
        if self.habits.worded:
            text = LOSING_LINE.sub(lambda line: line[0].replace("$", "$-"), text)
        return amounts_on(text, self.habits.bare)

    def stakes(self, text: str) -> set[Decimal]:
        """Just the amounts that the first round could have led to."""
        seats = self.rounds[0].seats
        return self.amounts(text) & {self.habits.start + n * Decimal(s.wager) for s in seats for n in range(-2, 3)}

    def result(self, game: Play, number: int = -1) -> str:
        """What closes a round."""
        return game.before("again", number) + (game.screens[-1] if self.habits.late else "")

    def winnings(self, number: int) -> list[Decimal]:
        """Each player's, after that many rounds."""
        totals = [Decimal(self.habits.start)] * len(self.rounds[0].seats)
        for seats, _ in self.rounds[:number]:
            for player, seat in enumerate(seats):
                rate = self.habits.win if seat.gain > 0 else -self.habits.loss
                totals[player] += Decimal(seat.wager) * Decimal(str(seat.gain)) * rate
        return totals

    def judge(self, game: Play, hint: str = "") -> None:
        """The check fails unless each round asked the right questions, and showed the right winnings."""
        usual = wrong_questions(GAME.samples_played()[0])  # what it does in every round has its own test
        for number, round_ in enumerate(self.rounds):
            title = f"In round {number + 1}. " if len(self.rounds) > 1 else ""
            game.setting = [("Cards", title + _describe([round_]))]
            game.turn("wager", number * len(round_.seats))
            end = game.turn("again", number) if game.taken("again") > number else len(game.answers)
            for (kind, question), turn in wrong_questions(game).items():
                if turn <= end and kind != "moved" and (kind, question) not in usual:
                    wanted = f"the {question} question" if kind == "missing" else f"no {question} question"
                    game.fail(("Expected", f"{wanted} here"), hint=hint, upto=turn)
            if self.habits.late and number < len(self.rounds) - 1:
                continue
            shown, after = self.amounts(self.result(game, number)), self.winnings(number + 1)
            for player, (seat, before) in enumerate(zip(round_.seats, self.winnings(number), strict=True)):
                now = after[player]
                gains = (-2, -1, 1, Decimal(str(BLACKJACK_GAIN)), 2)
                rivals = {before + gain * Decimal(seat.wager) for gain in gains} - {*after}
                if not before:  # then the wager itself looks like a win
                    rivals = {rival for rival in rivals if rival < 0}
                weak = self.habits.echoes and (now == before or (not before and now > 0))
                if now not in shown or (weak and rivals & shown):
                    wanted = f"the round to end here, with Player {player + 1}'s winnings at {_money(now)}"
                    wanted += f" (they were {_money(before)})" if number else ""
                    game.fail(("Expected", wanted), hint=hint, upto=end - (game.taken("again") > number))


def _money(amount: Decimal) -> str:
    return f"${amount:z.2f}".replace("$-", "-$")


def _shown(table: Table, game: Play) -> set[Decimal]:
    return table.amounts(table.result(game)) if passes(game.turn, "wager") and passes(table.result, game) else set()


@once_a_program
def learn_habits() -> Habits:
    habits = Habits(filler=GAME.samples_played()[0].refused("players"))
    won, lost = Table([WIN], habits).play(), Table([LOSS], habits).play()
    for bare, late in itertools.product((False, True), repeat=2):
        table = Table([WIN], habits._replace(bare=bare, late=late))
        shown = _shown(table, won)
        for win, first in ((1, 0), (2, 0), (1, 100), (1, 500), (1, 1000), (-1, 0), (0, 0)):
            if first + win * 93 in shown and (win or not bare):
                before, after = first + win * 83, _shown(table, lost)
                loss = next((loss for loss in (-1, -2, 1, 0) if before + 10 * loss in after), -1)
                habits = table.habits._replace(win=win, start=first, echoes=before in shown)
                return habits._replace(opening=False) if _is_spoilt(habits) else habits._replace(loss=loss)
    table = Table([LOSS], habits._replace(opening=False))
    game = table.play()
    habits = table.habits._replace(bare=not _shown(table, game))
    return habits._replace(worded=-10 not in _shown(Table([LOSS], habits), game))


def _is_spoilt(habits: Habits) -> bool:
    """Is a loss right alone, but not after another round? What a round leaves behind has its own test."""
    second, alone = Table([LOSS], habits), Table([LOSS], habits._replace(opening=False))
    return not passes(second.judge, second.play()) and passes(alone.judge, alone.play())


def playing_along(test: Callable[[Habits], object], strict: Sequence[str] = ()) -> None:
    """Tries a test by the rules, and then with the game's own habits, except those that the test is about."""
    GAME.need_cards()
    if passes(test, Habits()):
        return
    if _is_unfinished():
        test(one_round(WIN).habits._replace(settles=False))
        return
    if "bare" not in strict and (game := _no_winnings()) and game.finished:  # to show them is one test's rule
        game.leave_open(("Problem", "The winnings are never shown, so a person will judge what each round pays."))
    habits = learn_habits()._replace(**{name: getattr(Habits(), name) for name in strict})
    if not strict and not passes(test, habits) and (game := _no_plain_round()):
        game.leave_open(("Expected", "a plain win or loss to show the right winnings, before other rules are tried"))
    test(habits)


@once_a_program
def _no_winnings() -> Play | None:
    """A game that shows it, if the amounts on the screen are the same however a round ends."""
    hands = [("10 10", "stick", 1), ("10 7", "stick", -1), ("10 8", "stick", 0), ("A K", "", BLACKJACK_GAIN)]
    games = [one_round(solo(cards, typed, "10 8", gain, "83")).play() for cards, typed, gain in hands]
    shown = [{amount for amount in amounts_on(game.printed, bare=True) if abs(amount) > TOP_TOTAL} for game in games]
    stuck_at_zero = not learn_habits().win
    return games[0] if shown == shown[:1] * len(shown) and not stuck_at_zero else None


@once_a_program
def _is_unfinished() -> bool:
    """Does it stop short of settling a round? Then it has no winnings that a person could judge."""
    game = GAME.samples_played()[0]
    if game.lost or game.crashed:
        return False
    return bool(_no_winnings()) and not passes(GAME.expect_functions_used, "check_card_val", least=1)


def _expect_played(round_: Round, hint: str) -> None:
    """An unfinished game gets credit for a player's questions and the dealer's draws, but not for what a hand pays."""
    table = one_round(round_)
    game, (round_,) = table.play(), table.rounds
    typed = [word for seat in round_.seats for word in seat.typed.split()]
    if {*typed} == {"stick"}:
        is_right = len(round_.dealer.split()) > 2 and len(game.dealt.get(0, ())) == len(cards_of(round_))
    else:
        is_right = game.taken("ace") + game.taken("move") == len(typed) and not wrong_questions(game)
    if not (is_right and GAME.samples_played()[0].taken("move") and all(abs(s.gain) == 1 for s in round_.seats)):
        game.fail(("Expected", "the round to be played to its end, and settled with check_card_val"), hint=hint)


@once_a_program
def _no_plain_round() -> Play | None:
    """A game that shows it, if neither a win nor a loss comes out right. Then no other round can be judged."""
    for table in (Table([round_], learn_habits()) for round_ in (WIN, LOSS)):
        if passes(table.judge, game := table.play()):
            return None
    return game


def expect_rounds(*rounds: Round, hint: str = "", strict: Sequence[str] = (), count_cards: bool = False) -> None:
    """Played in one sitting, these rounds ask the right questions and pay the right amounts."""

    def test(habits: Habits) -> None:
        if not habits.settles:
            for round_ in rounds:
                _expect_played(round_, hint)
            return
        table = Table(rounds, habits)
        game = table.play()
        table.judge(game, hint)
        if not count_cards:
            return
        first = 1 if habits.opening else 0
        for number, round_ in enumerate(table.rounds[first:], first):
            if (drawn := len(game.dealt.get(number, ()))) != (needed := len(cards_of(round_))):
                game.fail(("It drew", f"{drawn} cards in this round; expected {needed}"), hint=hint)

    playing_along(test, strict)


def expect_round(cards: str, typed: str, dealer: str, gain: float, wager: str = "10", **options: Any) -> None:
    """A player who is dealt these cards and types these answers gains that many wagers."""
    expect_rounds(solo(cards, typed, dealer, gain, wager), **options)


def one_round(round_: Round) -> Table:
    return Table([round_], Habits(opening=False, filler=GAME.samples_played()[0].refused("players")))


def expect_refused(question: str, *bad: str, hint: str = "", players: int = 1) -> None:
    """These answers to "players", "wager", "ace", "move" or "again" are refused, and a good answer then works."""
    seats = [Seat("10 10", "stick", 1, str(10 + 4 * player)) for player in range(players)]
    # Where a bad answer could be taken for either good one, both are tried.
    first, *others = {
        "ace": [[HIGH_ACE], [LOW_ACE]],
        "move": [[WIN], [HIT]],
        "again": [[WIN], [WIN, WIN]],
    }.get(question, [[Round(seats, "10 8")]])
    habits = Habits(opening=False) if question == "players" else one_round(WIN).habits
    if question in ("ace", "move"):
        GAME.expect_words(question, hint)
    for table in (Table(rounds, habits) for rounds in (first, *others)):
        GAME.expect_refused(
            question,
            *bad,
            rounds=[*map(_answers, table.rounds)],
            number=-1 if question == "wager" else 0,
            facts=table.stakes,
            hint=hint,
            players=table.players,
        )


def expect_deal() -> None:
    """Each player gets both cards in turn, and then the dealer."""
    hint = "Draw both of Player 1's cards, then both of Player 2's, then the dealer's two, and no extra ones."
    game = GAME.play(_answers(PAIR), deal=DEALS[0], players="2")
    game.turn("wager", 0)
    if not passes(GAME.need_cards):
        game.fail(("Expected", "every card to come from draw_card()"), hint="Only draw_card() may use random.")
    if game.other_deal or not game.dealt:
        game.fail(("Expected", "Player 1 to bust, Player 2 to stick on 5, and the dealer on 19"), hint=hint)


def screens_of(round_: Round) -> tuple[Play, str, str]:
    """A game of one round, what it showed before the first move, and all that it showed."""
    game = one_round(round_).play()
    game.turn("wager")
    if not game.dealt:
        game.fail(("Expected", "cards to be dealt"), hint="Take every card from draw_card().")
    moves = [game.turn(question, 0) for question in ("ace", "move") if game.taken(question)]
    return game, "".join(game.screens[: min(moves, default=None)]), game.printed


def mentions(word: str, text: str) -> int:
    return len(re.findall(rf"(?i)(?<![a-z\d]){word}(?![a-z\d])", text))


def expect_shown(
    cards: str, typed: str, dealer: str, at_once: bool = False, face: str = "K", after: Sequence[Seat] = ()
) -> None:
    """That card (K or 7) is named more often than when another takes its place, whatever a banner says.

    `after` are the players who sit before this one.
    """
    name, other = {"K": ("King", "10"), "7": ("7", "5")}[face]
    game, *dealt = screens_of(Round([*after, Seat(cards, typed, 0)], dealer))
    _, *without = screens_of(Round([*after, Seat(cards.replace(face, other), typed, 0)], dealer.replace(face, other)))
    if mentions(name, dealt[not at_once]) <= mentions(name, without[not at_once]):
        when = "before the first move" if at_once else "by the end of the round"
        hint = "Show every card by the name that player_card or dealer_card gives it."
        game.stop(("Expected", f"the {name} to be shown {when}"), hint=hint)


def expect_face_down() -> None:
    """Before the first move, neither the dealer's second card nor the dealer's total is given away."""
    game, *_ = first = screens_of(solo("2 3", "stick", "9 K", 0))
    turn = len(game.answers) + 1 if _is_unfinished() and not game.taken("move") else game.turn("move", 0)
    second = screens_of(solo("2 3", "stick", "9 9", 0))
    one, other = (re.sub(r"(?im)^.*debug.*$", "", dealt) for _, dealt, _ in (first, second))
    if any(mentions(word, one) > mentions(word, other) for word in ("King", "19")):
        hint = "Until the players have finished, show only the dealer's first card."
        game.fail(("Expected", "the dealer's King, and the total of 19, to be kept secret"), hint=hint, upto=turn - 1)


def expect_winnings_shown() -> None:
    """With a $ sign and any minus, before the question about another round."""
    hint = "Show the winnings after every round, before you ask about another. Write a loss as -$10 or $-10."

    def test(habits: Habits) -> None:
        table = Table([LOSS], habits._replace(opening=False, bare=False, worded=False, late=False))
        game = table.play()
        shown, (winnings,) = table.amounts(table.result(game)), {*table.winnings(1)}
        if not shown or (winnings < 0 and winnings not in shown):
            game.fail(("Expected", "winnings of -$10 to be shown after the round"), hint=hint)

    playing_along(test, strict=["bare"])


def expect_again(yes: str, stop: str) -> None:
    """Only the rules' questions are asked; `yes` starts another round, and `stop` ends the game."""
    GAME.expect_questions("Ask only the five questions in the rules, in their order: no names, and no pressing Enter.")
    table = one_round(WIN)
    rounds = (_answers(table.rounds[0], again=answer) for answer in (yes, stop))
    game = GAME.play(*rounds, exact="again", players=table.players)
    if not game.ended or game.refused("again"):
        hint = "Both cases count, for y and for n. Try answer.lower()."
        game.stop(("Expected", f"«{yes}» to start another round, and «{stop}» to end the game"), hint=hint)


def expect_functions_used() -> None:
    functions = "dealer_card", "player_card", "dealer_check", "hit_stick_double", "check_card_val"
    GAME.expect_functions_used(*functions, least=3, hint="Call your functions from the game. Do not copy their code.")


start(__name__)
