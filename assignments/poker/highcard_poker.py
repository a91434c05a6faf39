"""Cards for trying things out, and the robot that plays your game."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from autograder.helper import (
    Picture,
    Run,
    amounts_on,
    ask_for_review,
    asks_extra,
    call,
    expect,
    expect_asked_again,
    play,
    play_past_extras,
    returned,
    row_of_tiles,
    start,
)
from autograder.helper import check as check
from autograder.helper import expect_refusal as expect_refusal
from autograder.helper import fail as fail
from autograder.helper import hand_in as hand_in
from autograder.helper.errands import Errand, good_ones
from autograder.helper.replays import once_a_program, play_ahead, play_once
from autograder.helper.robots import with_bad_answers
from autograder.helper.verbs import play_errand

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
CARD_LINE = re.compile(
    r"(?:\b(\d) ?:[ \t]*)?\b(10|[2-9]|Jack|Queen|King|Ace) of (Clubs|Diamonds|Hearts|Spades)\b", re.I
)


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
        advice = "Is there a `return`?" if got is None else "`append` adds one item, even a list; `extend` adds each."
        run.fail(returned(got, "one flat list of cards"), hint=advice)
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


def stacked_deck(deals: Sequence[str], given: int, size: int, every_way: bool = True) -> list[Card]:
    """What a shuffle of that many cards gives, after that many good answers."""
    top = " ".join(deals[given // 3 :]).split()
    if every_way and size % 52 and given and given % 3 == 0:  # shuffled again before the draw
        top = " ".join(deals[given // 3 - 1 :]).split()[5:]
    top = top[: size // 2]
    bottom = top[::-1] if every_way else []
    rest = deck(size // 52 + (size % 52 > 0))[: size - len(top) - len(bottom)]
    return [*map(card, top), *rest, *map(card, bottom)]


def poker_errand(deals: Sequence[str], answers: Sequence[Any], sizes: list[int] | None = None) -> Errand:
    def stack(run: Run, size: int) -> list[Card]:
        given = good_ones(run.answers)
        if sizes is not None and given:  # before the first answer it can only be a trial
            sizes.append(size)
        return stacked_deck(deals, given, size, sizes is None)

    if sizes is not None:
        return Errand({"verb": "play"}, answers, {"shuffledeck": stack})
    if not deals_what_it_shuffles():
        return Errand({"verb": "play"}, answers, dict.fromkeys(("shuffledeck", "random.shuffle", "initdeck"), stack))
    bets = range(1, good_ones(answers) + 1, 3)  # the usual shuffle, of one deck before or after the bet, need not ask
    ahead = [("shuffledeck", 52, (given, given + 1), stacked_deck(deals, given, 52)) for given in bets]
    return Errand({"verb": "play", "stacks": ahead}, answers, dict.fromkeys(("shuffledeck", "random.shuffle"), stack))


def play_poker(deals: Sequence[str], answers: Sequence[Any], sizes: list[int] | None = None) -> Run:
    """Plays your game with one stack of cards a round. The answers: decks, then bet, swap and again for each round.

    With `sizes`, only shuffledeck is stacked, and each deck's size is noted there. Without, the robot stacks every
    way that it can, so that a mistake in shuffling or dealing fails only the test of that.
    """
    game = (
        play_once(poker_errand, deals, answers) if sizes is None else play_errand(poker_errand(deals, answers, sizes))
    )
    if any(map(asks_extra, game.screens)) and has_extra_questions():
        game = play_past_extras(answers, stack=poker_errand(deals, answers, sizes).stackers)
    reached = max(1, min(len(deals), (len(game.answers) + 2) // 3))
    game.setting = [("Top of deck", " / ".join(deals[:reached]) if reached < 5 else f"... / {deals[reached - 1]}")]
    return game


@once_a_program
def deals_what_it_shuffles() -> bool:
    """Does each round's hand come from what shuffledeck gave? Then initdeck need not be stacked."""
    deals = ["2C 5D 7H 9S KC", "4H 8C 10D QC AS"]
    screens = play_errand(poker_errand(deals, ["1", "7", "0", "y", "7"], sizes=[])).screens
    return [hands_on(screen)[-1:] for screen in screens[2::3]] == [[deal.split()] for deal in deals]


@once_a_program
def has_extra_questions() -> bool:
    """Does a round go through only if the robot also gives a name, or presses Enter?"""

    def goes_through(game: Run) -> bool:
        return len(game.screens) == 6 and all(hands_on(game.screens[answers]) for answers in (2, 3, 5))

    answers = ["1", "7", "5", "y", "7"]
    return not goes_through(play(answers)) and goes_through(play_past_extras(answers))


@functools.lru_cache(32)
def cards_on(screen: str) -> list[tuple[str, str]]:
    """Each card that is named, after the number of its line if it has one."""
    return [(number, CODES[value.title(), suit.title()]) for number, value, suit in CARD_LINE.findall(screen)]


def hands_on(screen: str, numbered: bool = False) -> list[list[str]]:
    """Each hand of five on the screen. Lines numbered 1 to 5 are sure to be one; other cards may be."""
    cards = cards_on(screen)
    lines = [line for line in cards if line[0]]
    numbers = "".join(number for number, _ in lines)
    hands = [[code for _, code in lines[found.start() : found.end()]] for found in re.finditer("12345", numbers)]
    if hands or numbered or len(cards) < 5:
        return hands
    return [[code for _, code in five] for five in (cards[:5], cards[-5:])]


def hand_shown(game: Run, answers: int) -> list[str]:
    """The hand on the screen after that many answers."""
    hands = hands_on(game.screen(answers))
    if not hands and answers % 3 == 2 and game.screens[answers] != game.screens[answers - 1]:
        hands = hands_on(game.screens[answers - 1], numbered=True)  # shown before the bet, which has its own test
    if not hands:
        if game.waiting or answers < len(game.answers):
            ask_for_review("The robot found no hand where one was due, so it could not follow the game.", game)
        advice = "Was that good answer refused? Ask only the four questions, and print cards as `1: 4 of Hearts`."
        game.fail(("Expected", "five cards to be shown after that answer"), hint=advice, upto=answers)
    return hands[-1]


class Habits(NamedTuple):
    keeps: bool  # does 0 keep the hand?
    yes: str  # an answer that starts another round


@once_a_program
def habits() -> Habits:
    game = play_poker([NOTHING, NOTHING], ["1", "7", "0", "y", "7"])
    shown = [[sorted(five) for five in hands_on(screen)[-1:]] for screen in [*game.screens, *[""] * 5]]
    keeps = shown[3] == shown[2] or (not shown[3] and len(game.answers) > 3 and bool(shown[5]))
    return Habits(keeps, "y" if shown[5] or not keeps else "Y")


@once_a_program
def one_position() -> str:
    """How to type a single position: "{}", or "[{}]" for a game that takes only that."""
    bare = play_poker([NOTHING], ["1", "7", "5"])
    return "{}" if hands_on("".join(bare.screens[3:])) else "[{}]"


def script(rounds: Sequence[tuple[str, int]]) -> tuple[list[str], list[str]]:
    """The deals and answers for rounds that end with these hands and bets."""
    keeps, yes = habits()
    deals, answers = [], ["1"]
    for codes, bet in rounds:
        deals.append(codes if keeps else f"{codes} {codes.split()[-1]}")
        answers += [str(bet), "0" if keeps else one_position().format(5), yes]
    return [*deals, NOTHING], answers


def expect_cash(cash: int, *rounds: tuple[str, int], hint: str = "") -> None:
    """After these rounds, each a final hand and a bet, the game says that the player has this much."""
    deals, answers = script(rounds)
    last = len(answers)
    game = play_poker(deals, answers)
    shown = amounts_on("".join(game.screens[last:]))
    if cash not in shown:  # the cash may be right, and only the next round wrong
        leaving = play_poker(deals, [*answers[:-1], "n"])
        parting = amounts_on("".join(leaving.screens[last:]))
        if cash not in (parting if shown or parting else amounts_on("".join(game.screens[last - 1 :]))):
            hand_shown(game, 2)
            if game.waiting and leaving.waiting and not shown and not parting:
                hint = "The game took neither y nor n here, so the cash was never shown."
                ask_for_review("The game took neither y nor n, so its payouts could not be seen.", game)
            game.fail(("Expected", f"the cash to be ${cash} now"), hint=hint)


def expect_swap(deal: str, swap: str) -> None:
    """The cards at those positions, and no others, are replaced from the top of the deck."""
    game = play_poker([deal], ["1", "7", swap])
    dealt, positions = hand_shown(game, 2), [int(digit) for digit in re.findall("[1-5]", swap)]
    wanted = [code for position, code in enumerate(dealt, 1) if position not in positions]
    wanted += deal.split()[5:][: len(positions)]
    hand_shown(game, 3)
    matches = [sorted(five) == sorted(wanted) for five in hands_on(game.screens[3])]
    if not (any(matches) if positions else matches[-1]):
        advice = "Position 1 is index 0, and removing a card moves the later ones down."
        advice = advice if positions else "0 is not a position: 0 - 1 is -1, which Python takes for the last card."
        game.fail(("Expected", f"the hand {' '.join(wanted)}, in any order"), hint=advice)


def swapped_and_kept(deal: str) -> tuple[Run, Run]:
    """A round in which the fifth card is swapped for the sixth, and one in which that final hand is dealt."""
    codes = deal.split()
    final = [*codes[:4], codes[5]]
    deals, answers = script([(" ".join(final), 7)])
    kept = play_poker(deals, answers)

    def fifth(run: Run) -> str:
        dealt = [[], *hands_on(run.printed)][-1]
        return str(dealt.index(codes[4]) + 1) if codes[4] in dealt else "5"

    game = play_poker([deal, NOTHING], ["1", "7", fifth, answers[-1]])
    hand_shown(game, 2)
    swaps = sorted(final) in map(sorted, hands_on("".join(game.screens[3:4])))
    return game if swaps else kept, kept  # a wrong swap has its own test


def expect_judged_after_swap(deal: str) -> None:
    game, kept = swapped_and_kept(deal)
    if not amounts_on(game.screen(4)) >= amounts_on(kept.screen(4)) & {*range(93, 340, 7)}:
        game.fail(("Expected", "the round to be paid by the hand after the swap"), hint=RANK_AGAIN)


def expect_refused(question: str, *bad: str, before: Sequence[tuple[str, int]] = (), hint: str = "") -> None:
    """These answers to "decks", "bet", "swap" or "again" are refused, and a good answer then works."""
    deals, answers = script([*before, ("2C 5D 7H 9S KC", 7)])
    index = 0 if question == "decks" else len(answers) - 3 + ["bet", "swap", "again"].index(question)
    scripts = [answers[: index + 2] if question == "decks" else answers]
    if question == "swap":
        deals[-2] = "2C 5D 7H 9S KC 3S 4S JH QH AD"
        scripts = [[*answers[:index], one_position().format(2), answers[-1]]]
    elif question == "again":
        scripts = [[*answers[:index], "n"], [*answers, "11"]]
    cash = 93 - sum(bet for _, bet in before)

    def facts(screen: str) -> tuple[Any, ...]:
        return hands_on(screen), cash in amounts_on(screen)

    for typed in scripts:
        play_ahead(poker_errand, [(deals, each) for each in [typed, *with_bad_answers(typed, index, bad)]])
        clean = play_poker(deals, typed)
        hand_shown(clean, 2)
        if question == "swap" and len(clean.answers) > index + 1 and clean.screens[index + 1] == clean.screens[-1]:
            hand_shown(clean, index + 1)  # it may be refusing everything
        expect_asked_again(lambda typed: play_poker(deals, typed), clean, index, bad, facts, hint)


def expect_words(codes: str, words: str, moment: str = "at the end") -> None:
    """With this hand, the game says these words: "when dealt", or "at the end" of the round."""
    deals, answers = script([(codes, 7)])
    game = play_poker(deals, answers[: 2 if moment == "when dealt" else 3])
    text = game.screen(2 if moment == "when dealt" else 3)
    if words.lower() not in re.sub(r"(?<=\d) x", "x", text.lower().replace("×", "x")):
        game.fail(("Expected", f"the words {words!r} here"))


def expect_another_round(answer: str) -> None:
    deals, typed = script([(NOTHING, 7)])
    game = play_poker(deals, [*typed[:3], answer, "7"])
    if not hands_on("".join(game.screens[5:])):
        game.fail(("Expected", f"«{answer}» to start another round"), hint="Both cases count. Try answer.lower().")


def expect_ending(*answers: str, shows: int | None = None, hint: str = "") -> None:
    """After a losing round with these answers (the bet, then "again"), the game ends."""
    deals, typed = script([(NOTHING, int(answers[0]))])
    game = play_poker(deals, [*typed[:3], *answers[1:]])
    if answers[0] == "100" and not hands_on(game.screen(2)) and hands_on(play_poker(deals, ["1", "99"]).screen(2)):
        return  # it refuses all the cash, which has its own test; so the cash can never be gone
    hand_shown(game, 2)
    game.must_not_crash()
    if game.waiting:
        game.fail(("Expected", "the game to end here"), hint=hint)
    if shows is not None and not (
        # The right amount, or else whatever the game itself takes the cash to be.
        amounts_on(game.screen(4)) & ({shows} | amounts_on(play_poker(deals, typed).screens[-1]) - {100, 1, 0})
    ):
        game.fail(("Expected", f"the cash that is left, ${shows}, to be shown as the game ends"), hint=hint)


def expect_fresh_decks(decks: int, *deals: str) -> None:
    """Each round shuffles that many whole decks with shuffledeck, and deals from the top."""
    sizes: list[int] = []
    game = play_poker(deals, [str(decks), *["1", one_position().format(5), habits().yes] * len(deals)][:-1], sizes)
    advice = "Start every round with deck = shuffledeck(initdeck(decks)), and take each card with dealcard."
    for number, deal in enumerate(deals):
        top = deal.split()
        if sorted(hand_shown(game, 3 * number + 2)) != sorted(top[:5]):
            game.fail(
                ("Expected", f"the top cards of a fresh deck: {' '.join(top[:5])}"), hint=advice, upto=3 * number + 2
            )
        drawn = {code for five in hands_on("".join(game.screens[3 * number + 3 :][:1])) for code in five} - {*top[:5]}
        if drawn - {top[5]}:
            game.fail(("Expected", f"the next card, {top[5]}, to be drawn"), hint=advice, upto=3 * number + 3)
    if wrong := [size for size in sizes if size != 52 * decks and not (size == 52 and 52 * decks in sizes)]:
        game.fail(("It shuffled", f"{wrong[0]} cards; expected {52 * decks}"), hint=advice)


start(__name__)
