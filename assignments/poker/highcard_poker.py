"""Cards for trying things out, and the robot that plays your game."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.helper import (
    Ask,
    Game,
    Picture,
    Play,
    Round,
    Run,
    Sample,
    Stacked,
    amounts_on,
    call,
    expect,
    once_a_program,
    passes,
    returned,
    row_of_tiles,
    start,
)
from autograder.helper import check as check
from autograder.helper import expect_refusal as expect_refusal
from autograder.helper import fail as fail
from autograder.helper import hand_in as hand_in

CASH = 100  # from rules.cash
PAYS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]  # from rules.pays
Card = dict[str, Any]
SUIT_SIGNS = {"Clubs": "♣", "Diamonds": "♦", "Hearts": "♥", "Spades": "♠"}
CARD_VALUES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]
CARDS = {
    f"{value if value.isdigit() else value[0]}{suit[0]}": {"suit": suit, "value": value, "score": score}
    for suit in SUIT_SIGNS
    for score, value in enumerate(CARD_VALUES, 2)
}
CODES = {(c["value"], c["suit"]): code for code, c in CARDS.items()}
RANK_NAMES = [
    "nothing",
    "Pair",
    "Two Pair",
    "Three of a Kind",
    "Straight",
    "Flush",
    "Full House",
    "Four of a Kind",
    "Straight Flush",
    "Royal Flush",
    "Five of a Kind",
]
READY_MADE = ("CARDS", "CODES", "card", "hand", "deck", "stacked_deck")  # no answer may take its result from these
NOTHING = "2C 5D 7H 9S KC"
RANK_AGAIN = "Call calchand again once the new cards are in the hand."
DRAW = "2C 5D 7H 9S KC 3S 4H JD QC AH"
VALUE, SUIT = r"(?P<value>10|[2-9]|Jack|Queen|King|Ace|[JQKA])", r"(?P<suit>Clubs?|Diamonds?|Hearts?|Spades?|[♣♦♥♠])"
CARD_LINE = re.compile(rf"(?i)\b(?P<line>\d) ?:[ \t]*{VALUE} of {SUIT}")
LOOSE_CARDS = [
    re.compile(rf"(?i)\b{VALUE}[ '\",-]*(?:of|suit\W+)? *{SUIT}"),
    re.compile(rf"(?i){SUIT}[ '\",-]*(?:of|value\W+)? *{VALUE}\b"),
    re.compile(rf"\b{VALUE}(?P<suit>[CDHS])\b"),
]


def card(code: str) -> Card:
    """card("10H") is the ten of hearts."""
    return CARDS[code].copy()


def hand(codes: str) -> list[Card]:
    """hand("2C JD AS") is a list of three cards."""
    return [CARDS[code].copy() for code in codes.split()]


def deck(count: int = 1) -> list[Card]:
    """That many decks, in order, for testing."""
    return [each.copy() for each in [*CARDS.values()] * count]


def code_of(thing: Any) -> str:
    """A card's short name, such as "10H"; "?" for anything that is not one of the 52."""
    try:
        code = CODES[thing["value"], thing["suit"]]
        return code if thing["score"] == CARDS[code]["score"] else "?"
    except (KeyError, TypeError, IndexError):
        return "?"


def fault_in(thing: dict[Any, Any]) -> str:
    """The first field that keeps this dictionary from being one of the 52 cards."""
    for key in ("suit", "value", "score"):
        if key not in thing:
            near = [other for other in thing if str(other).strip().lower().startswith(key)]
            return f'The key {near[0]!r} must be "{key}", exactly.' if near else f'It has no key "{key}".'
    if thing["suit"] not in [*SUIT_SIGNS]:
        return f'The suit {thing["suit"]!r} must be "Clubs", "Diamonds", "Hearts" or "Spades", exactly.'
    if thing["value"] not in CARD_VALUES:
        return f'The value {thing["value"]!r} must be a string: "2" to "10", "Jack", "Queen", "King" or "Ace".'
    return f"The score {thing['score']!r} must be the number {CARD_VALUES.index(thing['value']) + 2}."


def codes_of(cards: Any) -> str:
    return " ".join(map(code_of, cards)) if hasattr(cards, "__len__") else "?"


def draw(cards: list[Card]) -> Picture:
    """A picture of the cards. Put it on a cell's last line."""
    return _drawn(*[(code_of(c), c["suit"]) for c in cards])


@functools.lru_cache(16)  # a lesson draws again each time that a test loads its notebook
def _drawn(*cards: tuple[str, str]) -> Picture:
    tiles = [
        (code[:-1] or "?", SUIT_SIGNS.get(suit, "?"), "#c62828" if suit[:1] in "DH" else "#222") for code, suit in cards
    ]
    return row_of_tiles(" ".join(code for code, _ in cards), tiles)


def brief(value: Any) -> str:
    """A value as you would type it, with cards by their short names."""
    if isinstance(value, dict) and code_of(value) != "?":
        return f'card("{code_of(value)}")'
    if isinstance(value, list) and value and "?" not in (codes := codes_of(value)):
        return (
            f'hand("{codes}")'
            if len(value) < 9
            else f"{len(value)} cards: {codes[:17].strip()} ... {codes[-9:].strip()}"
        )
    return f"({', '.join(map(brief, value))})" if isinstance(value, tuple) else repr(value)


def rank_text(value: Any) -> str:
    return f"{value} ({RANK_NAMES[value]})" if type(value) is int and 0 <= value <= 10 else repr(value)


def expect_rank(codes: str, rank: int, hint: str = "") -> None:
    expect(f'calchand(hand("{codes}"))', rank, hint, rank_text)


def expect_cards(text: str, wanted: list[Card], hint: str = "") -> list[Card]:
    """The call returns a list of just these cards, in any order."""
    run = call(text)
    got = run.value
    if not isinstance(got, list | tuple) or not all(isinstance(item, dict) for item in got):
        if isinstance(got, list) and any(isinstance(item, list) for item in got):
            advice = "`append` adds one item, even a list; `extend` adds each."
            run.fail(returned(got, "one flat list of cards"), hint=advice)
        run.fail(returned(got, "one flat list of cards"), right=wanted)
    if len(got) != len(wanted):
        run.fail(("It returned", f"{len(got)} cards; expected {len(wanted)}"), hint=hint)
    found, codes = codes_of(got).split(), codes_of(wanted).split()
    if "?" in found:
        wrong = got[found.index("?")]
        run.fail(("It returned", f"a list that holds {wrong!r:.200}, which is not a right card"), hint=fault_in(wrong))
    if sorted(found) != sorted(codes):
        odd = next(code for code in codes if found.count(code) != codes.count(code))
        run.fail(("It returned", f"{found.count(odd)} of {odd}; expected {codes.count(odd)}"), hint=hint)
    return list(got)


def expect_line(code: str) -> Run:
    """printcard prints this card's line."""
    run, line = call(f'printcard(card("{code}"))'), "{value} of {suit}".format(**CARDS[code])
    if line not in [printed.strip() for printed in run.printed.splitlines()]:
        advice = "Returning text does not show it. Use print." if isinstance(run.value, str) else ""
        run.fail(("It printed", f"{run.printed[:200]!r}; expected {line!r}"), hint=advice)
    return run


def expect_hand_printed(function: str, codes: str) -> None:
    """For a practice step."""
    run = call(f'{function}(hand("{codes}"))')
    if [sorted(five) for five in hands_on(run.printed, numbered=True)] != [sorted(codes.split())]:
        run.fail(("It printed", run.printed[:300] or "nothing"), ("Expected", "five lines such as 1: 4 of Hearts"))


def expect_swapped(function: str, codes: str, positions: list[int], rest: str, wanted: str) -> None:
    """For a practice step."""
    hint = "Position 1 is index 0. Keep the rest that dealcard returns, or the same card comes twice."
    expect_cards(f'{function}(hand("{codes}"), {positions}, hand("{rest}"))', hand(wanted), hint)


def stacked_deck(deals: list[str], size: int) -> list[Card]:
    """The round's cards are on top, and at the bottom too, so that dealing from there fails only the test of that."""
    top = [CARDS[code] for code in deals[0].split()[: size // 2]]
    middle = [*CARDS.values()] * (size // 52 + 1)
    return top + middle[: size - 2 * len(top)] + top[::-1]


def one_deck_for_all(deals: list[str], size: int) -> list[Card]:
    """For a game that shuffles only once."""
    return stacked_deck([" ".join([*(code for deal in deals[:-1] for code in deal.split()[:5]), deals[-1]])], size)


@functools.lru_cache(32)
def hands_on(screen: str, numbered: bool = False) -> list[list[str]]:
    """Each hand of five on the screen. Lines numbered 1 to 5 are sure to be one; other cards may be."""

    def codes(found: list[re.Match[str]]) -> list[str]:
        suits = str.maketrans("♣♦♥♠", "CDHS")
        return [f"{c['value'][0]}{c['suit'][0]}".upper().translate(suits).replace("1", "10") for c in found]

    lines = [*CARD_LINE.finditer(screen)]
    numbers = "".join(line["line"] for line in lines)
    hands = [codes(lines[found.start() : found.end()]) for found in re.finditer("12345", numbers)]
    if hands or numbered:
        return hands
    cards = max((codes([*pattern.finditer(screen)]) for pattern in LOOSE_CARDS), key=len)
    return [cards[:5], cards[-5:]] if len(cards) >= 5 else []


def shows(screen: str, codes: Sequence[str]) -> bool:
    return sorted(codes) in map(sorted, hands_on(screen))


def kept(codes: str, bet: int = 7, **answers: str) -> Round:
    """A round that ends with this hand. The next card is the fifth again, for a game in which 0 does not work."""
    return Round(f"{codes} {codes.split()[-1]}", bet=str(bet), **answers)


NEXT_ROUND = Round(NOTHING, bet=[], swap=[], again=[])  # the game is left as it asks for the bet


def _facts_of_rounds(game: Play) -> Iterator[bool]:
    yield 104 in game.dealt.get(0, [])
    for number, (codes, cash) in enumerate([(NOTHING, CASH - 7), ("6C 6D 2H 6S QC", CASH - 18 + 11 * PAYS[3])]):
        yield shows(game.until("swap", number), codes.split())
        yield cash in amounts_on(game.since("swap", number), bare=True)
    yield from _draws(["3S"], game)


def _draws(codes: list[str], game: Play) -> Iterator[bool]:
    yield any({*codes} <= {*five} for five in hands_on(game.since("swap")))


def _took_cards(game: Play) -> bool:
    """Where no hand can be read, it is enough that the deck was stacked."""
    hands = hands_on(game.until("swap", 0)) if game.taken("swap") else []
    return any({*five} <= {*NOTHING.split()} for five in hands) if hands else bool(game.dealt)


def _positions(joint: str, around: str = "{}") -> Any:
    return lambda swap: around.format(joint.join(swap.strip("[]").split()))


GAME = Game(
    questions=[
        Ask("decks", "1", once=True),
        Ask("bet", "7"),
        Ask(
            "swap",
            "0",
            words={"0": ["", "[]", "none", "n", "5"]},
            forms=[_positions(" "), _positions(" ", "[{}]"), _positions(","), _positions(",", "[{}]"), _positions("")],
        ),
        Ask("again", "y", last="n", words={"y": ["yes", "Yes"], "n": ["no", "No"]}),
    ],
    samples=[
        Sample([kept(NOTHING), kept("6C 6D 2H 6S QC", 11), Round(DRAW, swap="5")], _facts_of_rounds, {"decks": "2"}),
        Sample([Round(DRAW, swap="[2 5]")], functools.partial(_draws, ["3S", "4H"])),
    ],
    deals=[
        Stacked(["shuffledeck", "random.shuffle"], stacked_deck, 52),
        Stacked(["shuffledeck", "random.shuffle", "initdeck"], stacked_deck),
        Stacked(["shuffledeck", "random.shuffle", "initdeck"], one_deck_for_all),
    ],
    took_cards=_took_cards,
)


@once_a_program
def first_cash() -> int:
    """What the game starts with. That it is the right amount has its own test."""
    shown = amounts_on(GAME.samples_played()[0].screens[0] + GAME.samples_played()[0].before("bet", 0))
    return CASH if CASH in shown or max(shown, default=0) < 30 else int(max(shown))


def plays_on() -> bool:
    """Is there ever a second round? If not, only the tests of that need one."""
    return GAME.samples_played()[0].rounds_begun > 1


@once_a_program
def takes_a_loss() -> bool:
    """Does a losing hand cost the bet? If not, the tests that lean on that are left out."""
    return passes(expect_cash, CASH - 7, (NOTHING, 7))


def expect_start() -> None:
    game = GAME.play(kept(NOTHING))
    if CASH not in amounts_on(game.until("bet"), bare=True):
        game.fail(("Expected", f"the cash, ${CASH}, to be shown before the bet"), upto=game.turn("bet") - 1)
    GAME.expect_questions("Ask just the four questions, in their order: the decks once; then bet, swap and again.")


def expect_lines(deal: str, decks: str = "1") -> None:
    game = GAME.play(Round(deal, swap="5"), decks=decks)
    if not hands_on(game.until("swap"), numbered=True):
        game.fail(("Expected", "five lines such as 1: 4 of Hearts, numbered 1 to 5"), upto=game.turn("swap") - 1)
    if hands_on(game.until("bet"), numbered=True) and game.turn("bet") < game.turn("swap"):
        game.fail(("Expected", "no cards to be shown until the bet is placed"), upto=game.turn("bet") - 1)
    if game.taken("swap") and hands_on(after := game.since("swap")) and not hands_on(after, numbered=True):
        game.fail(("Expected", "the new hand as five lines numbered 1 to 5"))


def expect_cash(cash: int, *rounds: tuple[str, int], hint: str = "") -> None:
    """After these rounds, each a final hand and a bet, the game says that the player has this much."""
    if len(rounds) == 1 or plays_on():
        judge_cash(GAME.play(*(kept(*each) for each in rounds)), cash, rounds, hint)


def judge_cash(game: Play, cash: int, rounds: Sequence[tuple[str, int]], hint: str) -> None:
    cash += first_cash() - CASH
    if cash not in amounts_on(game.since("swap"), bare=True):  # it may come only with the next round
        game = GAME.play(*(kept(*each) for each in rounds), NEXT_ROUND)
        if cash not in amounts_on(game.since("swap"), bare=True):
            need_cash()
            game.fail(("Expected", f"the cash to be ${cash} now"), hint=hint)


@once_a_program
def _no_cash() -> Play | None:
    """A game that shows it, if nothing after a finished round could be the cash, whether play goes on or ends."""
    for game in GAME.play_each([[kept(NOTHING), NEXT_ROUND], [kept(NOTHING)]]):
        shown = game.since("swap")
        may_be_cash = amounts_on(shown) - {1, 7} or {n for n in amounts_on(shown, bare=True) if n > 35} - {*PAYS}
        if may_be_cash or not game.taken("again"):
            return None
    return game


def need_cash() -> None:
    if game := _no_cash():
        game.leave_open(("Problem", "The cash is never shown, so a person will judge what each round pays."))


def expect_cash_carried_over() -> None:
    game = GAME.play(kept(NOTHING), kept(NOTHING, 11))
    game.turn("bet")
    if takes_a_loss():
        judge_cash(game, CASH - 18, [(NOTHING, 7), (NOTHING, 11)], "Set the cash once, before the loop.")


def expect_swap(deal: str, *swaps: str) -> None:
    """The cards at those positions, and no others, are replaced from the top of the deck."""
    sitting = GAME.play(*(Round(deal, bet="1", swap=swap) for swap in swaps), exact="swap")
    if sitting.problem and sitting.problem.kind == "died":  # no other game can be played now
        sitting.fail()
    for number, swap in enumerate(swaps):  # one sitting is enough for a right program
        if not passes(_judge_swap, sitting, number, deal, swap):
            _judge_swap(GAME.play(Round(deal, swap=swap), exact="swap"), 0, deal, swap)


def _judge_swap(game: Play, number: int, deal: str, swap: str) -> None:
    before = game.before("swap", number) if number else game.until("swap", 0)
    dealt, positions = [deal.split()[:5], *hands_on(before)][-1], [int(digit) for digit in re.findall("[1-5]", swap)]
    wanted = [code for position, code in enumerate(dealt, 1) if position not in positions]
    wanted += deal.split()[5:][: len(positions)]
    after = game.after("swap", number) if game.rounds_begun > 1 else game.since("swap", number)
    matches = [sorted(five) == sorted(wanted) for five in hands_on(after)]
    if game.refused("swap"):
        game.fail(("Expected", f"«{swap}» to be taken"), upto=game.turn("swap", number))
    if not any(matches if positions else matches[-1:]):
        advice = "Position 1 is index 0, and removing a card moves the later ones down."
        advice = advice if positions else "0 is not a position: 0 - 1 is -1, which Python takes for the last card."
        game.fail(("Expected", f"the hand {' '.join(wanted)}, in any order"), hint=advice if matches else "")


def swapped_and_kept(deal: str) -> tuple[Play, Play]:
    """A round in which the fifth card is swapped for the sixth, and one in which that final hand is dealt."""
    codes = deal.split()
    final = [*codes[:4], codes[5]]
    plain, game = GAME.play_each([[kept(" ".join(final)), NEXT_ROUND], [Round(deal, swap="5"), NEXT_ROUND]])
    dealt = [codes, *hands_on(game.until("swap"))][-1]
    if codes[4] in dealt[:4]:  # it sorts the hand
        game = GAME.play(Round(deal, swap=str(dealt.index(codes[4]) + 1)), NEXT_ROUND)
    return game if shows(game.after("swap"), final) else plain, plain  # a wrong swap has its own test


def expect_judged_after_swap(deal: str) -> None:
    game, plain = swapped_and_kept(deal)
    shown, wanted = (amounts_on(each.since("swap"), bare=True) for each in (game, plain))
    wanted &= {*range(first_cash() - 7, first_cash() + 7 * max(PAYS), 7)}
    if not shown >= wanted:
        game.fail(("Expected", "the round to be paid by the hand after the swap"), hint=RANK_AGAIN)
    if not wanted:
        need_cash()


def expect_bet_taken(*rounds: tuple[str, int], hint: str = "All the cash is a good bet.") -> None:
    game = GAME.play(*(kept(*each) for each in rounds))
    if game.refused("bet") or not (passes(game.turn, "swap") or hands_on(game.after("bet"))):
        game.stop(("Expected", f"a bet of ${rounds[-1][1]} to be taken, and the hand shown"), hint=hint)


def expect_refused(question: str, *bad: str, before: Sequence[tuple[str, int]] = (), hint: str = "") -> None:
    """These answers to "decks", "bet", "swap" or "again" are refused, and a good answer then works."""
    if before and not (plays_on() and takes_a_loss() and first_cash() == CASH):
        return
    if question == "bet":  # too high for whatever the game starts with
        too_high = (str(CASH + 1), str(CASH * 10))
        bad = tuple(str(int(each) + first_cash() - CASH) if each in too_high else each for each in bad)
    cash = first_cash() - 7 - sum(bet for _, bet in before)

    def facts(screen: str) -> object:
        return hands_on(screen), cash in amounts_on(screen, bare=True)

    rounds = [*(kept(*each) for each in before), Round(DRAW, swap="2") if question == "swap" else kept(NOTHING)]
    if question == "swap" and (sample := GAME.samples_played()[0]).taken("again") == 2 and sample.problem:
        rounds[-1] = kept(NOTHING)  # the sample's swap crashed, and that has its own test
    GAME.expect_refused(question, *bad, rounds=rounds, facts=facts, hint=hint)
    if question == "again":
        GAME.expect_refused(question, *bad, rounds=[*rounds, NEXT_ROUND], facts=facts, hint=hint)


def expect_words(codes: str, words: str, moment: str = "at the end") -> None:
    """With this hand, the game says these words: "when dealt", or "at the end" of the round."""
    game = GAME.play(kept(codes))
    text = game.until("swap") if moment == "when dealt" else game.since("swap")
    if words.lower() not in re.sub(r"(?<=\d)(,(?=\d{3} ?x)| (?=x))", "", text.lower().replace("×", "x")):
        game.fail(("Expected", f"the words {words!r} {moment}"))


def expect_another_round(answer: str) -> None:
    game = GAME.play(kept(NOTHING, again=answer), kept(NOTHING), exact="again")
    game.turn("again", 0)
    if game.rounds_begun < 2:
        game.fail(("Expected", f"«{answer}» to start another round"), hint="Both cases count. Try answer.lower().")


def expect_ending(bet: str, again: str, shows: int | None = None, hint: str = "") -> None:
    """After a losing round with this bet and this answer to "again", the game ends."""
    broke = bet == str(CASH)
    exact = "" if broke or shows else "again"
    game = GAME.play(kept(NOTHING, first_cash() if broke else int(bet), again=again), exact=exact)
    game.turn("swap")
    game.must_not_crash()
    if broke and not takes_a_loss():
        return  # the cash can never be gone, and that has its own test
    if game.waiting and not game.refused("bet") and (exact or passes(expect_ending, "7", "n") or again == "y"):
        game.stop(("Expected", "the game to end here"), hint=hint)
    if shows is None or game.waiting:
        return
    # The right amount, or else whatever the game itself takes the cash to be.
    own = amounts_on(GAME.play(kept(NOTHING, int(bet)), NEXT_ROUND).screens[-1]) - {CASH, 1, 0}
    if not amounts_on(game.screens[-1] if game.finished else game.since("swap")) & {shows + first_cash() - CASH, *own}:
        game.fail(("Expected", f"the cash that is left, ${shows}, to be shown as the game ends"), hint=hint)
    if first_cash() in amounts_on(start := game.until("bet"), bare=True) - amounts_on(start):
        game.fail(("Expected", f"the cash to be written with its $ sign, as ${CASH}"), upto=game.turn("bet") - 1)


def expect_fresh_decks(decks: int, *deals: str) -> None:
    """Each round shuffles that many whole decks with shuffledeck, and deals from the top."""
    deals = deals if plays_on() else deals[:1]
    top_only = Stacked(["shuffledeck"], lambda deals, size: [*hand(deals[0]), *deck(size // 52 + 1)][:size])
    game = GAME.play(*(Round(deal, bet="1", swap="5") for deal in deals), deal=top_only, decks=str(decks))
    advice = "Start every round with deck = shuffledeck(initdeck(decks)), and take each card with dealcard."
    for number, top in enumerate(map(str.split, deals)):
        turn, dealt = game.turn("swap", number), game.until("swap", number)
        if number not in game.dealt or (hands_on(dealt) and not shows(dealt, top[:5])):
            game.fail(("Expected", f"the top cards of a fresh deck: {' '.join(top[:5])}"), hint=advice, upto=turn - 1)
        if {code for five in hands_on(game.after("swap", number)) for code in five} - {*top}:
            game.fail(("Expected", f"the next card, {top[5]}, to be drawn"), hint=advice, upto=turn)
    sizes = [size for found in game.dealt.values() for size in found]
    if wrong := [size for size in sizes if size != 52 * decks and not (size == 52 and 52 * decks in sizes)]:
        game.fail(("It shuffled", f"{wrong[0]} cards; expected {52 * decks}"), hint=advice)


def expect_functions_used() -> None:
    functions = "initdeck", "shuffledeck", "dealcard", "printcard", "calchand"
    GAME.expect_functions_used(*functions, least=3, hint="Call your functions from the game. Do not copy their code.")


start(__name__)
