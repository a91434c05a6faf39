"""Each wrong program loses exactly these checks, and so loses points in its own item alone."""

import re

import pytest

from tests.built_in import assignment
from tests.grader import failed, loss, mark
from tests.poker.programs import MIX, program

pytestmark = pytest.mark.usefixtures("marks_only")
STRAIGHT = "s == list(range(s[0], s[0] + 5))"
NUMBER = "text.isdigit() and 1 <= int(text) <= most"
BET = 'ask_number("Bet? ", cash)'
DECKS = '    decks = ask_number("Decks? ", 1000)\n'
DECK = "        deck = shuffledeck(initdeck(decks))\n"
CASH = "cash = cash - bet + PAYS[rank] * bet"
SWAP = "hand[position - 1], deck = dealcard(deck)"
RIFFLE = """    a, b, deck = deck[:len(deck) // 2], deck[len(deck) // 2:], []
    while a or b:
        deck.append((a if random.randrange(len(a) + len(b)) < len(a) else b).pop(0))
"""
RANKS = "high-pairs two-pair three full-houses four five straights flushes straight-flushes royal-flushes"
ALL_RANKS = f"{RANKS} several-decks nothing low-pairs almost-straights"

# name: (item, changes, the checks that it loses)
WRONG = {
    "decks nested": (
        "initdeck",
        ("return deck", "return deck if num_decks == 1 else [deck[:52]] * num_decks"),
        "several",
    ),
    "decks squared": ("initdeck", ("return deck", "return deck * num_decks"), "several"),
    "zero decks accepted": ("initdeck", ("<= 0", "< 0"), "too-few"),
    "values as numbers": ("initdeck", ("str(score)", "score"), "one several"),
    "ace scored 1": ("initdeck", ('"score": score', '"score": 1 if score == 14 else score'), "one several"),
    "fraction rounded": ("initdeck", ("    if type(", "    num_decks = int(num_decks)\n    if type("), "not-whole"),
    "refuses everything": ("initdeck", ("<= 0", "< 99"), "one several too-few not-whole"),
    "unchanged": ("shuffledeck", (MIX, ""), "differs mixed"),
    "reversed": ("shuffledeck", (MIX, "    deck.reverse()\n"), "differs mixed"),
    "only cut": (
        "shuffledeck",
        (MIX, "    n = random.randrange(52)\n    deck = deck[n:] + deck[:n]\n"),
        "differs mixed",
    ),
    "same order every time": ("shuffledeck", (MIX, "    random.Random(1).shuffle(deck)\n"), "differs mixed"),
    "cards doubled": ("shuffledeck", (MIX, "    deck = random.choices(deck, k=len(deck))\n"), "same differs mixed"),
    "ten swaps in all": ("shuffledeck", ("in range(len(deck))", "in random.sample(range(52), 10)"), "mixed"),
    "last card never moves": ("shuffledeck", ("(len(deck))", "(len(deck) - 1)"), "mixed"),
    "only the first 52": ("shuffledeck", ("(len(deck))", "(52)"), "mixed"),
    "halves apart": (
        "shuffledeck",
        ("random.randrange(len(deck))", "min(i // 26 * 26 + random.randrange(26), len(deck) - 1)"),
        "mixed",
    ),
    "one riffle": ("shuffledeck", (MIX, RIFFLE), "mixed"),
    "short deck shuffled": ("shuffledeck", ("< 52", "< 51"), "not-deck"),
    "deals from the back": ("dealcard", ("deck[0], deck[1:]", "deck[-1], deck[:-1]"), "first short"),
    "leaves the card in": ("dealcard", ("deck[1:]", "deck"), "first short"),
    "demands 52 cards": ("dealcard", ("== 0", "< 52"), "short"),
    "removes every twin": ("dealcard", ("deck[1:]", "[c for c in deck if c != deck[0]]"), "first"),
    "looks at one card": ("dealcard", ("all(is_card(c) for c in deck)", "is_card(deck[0])"), "not-cards"),
    "returns the text": ("printcard", ('    print(card["v', '    return (card["v'), "line none"),
    "ignores bad input": ("printcard", ('raise TypeError("bad card")', "return"), "not-dict keys"),
    "one key passes for a card": ("printcard", ('["suit", "value", "score"]', '["suit"]'), "keys"),
    "any pair wins": ("calchand", (" and x >= 11", ""), "low-pairs almost-straights"),
    "jacks do not win": ("calchand", (">= 11", "> 11"), "high-pairs"),
    "two pair needs a high pair": ("calchand", ("[1, 2, 2]:", "[1, 2, 2] and s[3] > 10:"), "two-pair"),
    "highest minus lowest": (
        "calchand",
        (STRAIGHT, "s[4] - s[0] == 4"),
        "almost-straights high-pairs two-pair three several-decks",
    ),
    "four cards checked": (
        "calchand",
        (STRAIGHT, "s[:4] == list(range(s[0], s[0] + 4))"),
        "almost-straights low-pairs high-pairs flushes several-decks",
    ),
    "ace low": ("calchand", (STRAIGHT, STRAIGHT + " or s == [2, 3, 4, 5, 14]"), "almost-straights flushes"),
    "one wrapped straight": (
        "calchand",
        (STRAIGHT, "not flush and s == [2, 3, 4, 13, 14] or " + STRAIGHT),
        "almost-straights",
    ),
    "flush tested too early": (
        "calchand",
        ("    if shape == [1, 4]", "    if flush:\n        return 5\n    if shape == [1, 4]"),
        "several-decks",
    ),
    "full house taken for three": ("calchand", ("return 6", "return 3 if not flush else 6"), "full-houses"),
    "depends on order": ("calchand", ("s[0] == 10", 'hand[0]["score"] == 10'), "royal-flushes straight-flushes"),
    "crashes at the top": (
        "calchand",
        (
            "    if shape == [5]",
            "    if len(shape) == 4 and s[1] == 11 and s[4] == 14 and not flush:\n        s[5]\n    if shape == [5]",
        ),
        "high-pairs",
    ),
    "constant answer": ("calchand", ("    s = sorted", "    return 0\n    s = sorted"), ALL_RANKS),
    "six cards ranked": ("calchand", ("!= 5", "< 5"), "length"),
    "a word crashes the bet": (
        "poker",
        (BET, 'int(input("Bet? "))\n        while not 1 <= bet <= cash:\n            bet = int(input("Bet? "))'),
        "bet-not-whole",
    ),
    "all-in refused": ("poker", (BET, 'ask_number("Bet? ", cash - 1)'), "all-in"),
    "negative bet": (
        "poker",
        (NUMBER, 'text.lstrip("-").isdigit() and int(text) and int(text) <= most and (most < 1000 or int(text) > 0)'),
        "bet-range",
    ),
    "bet held to the first cash": ("poker", (BET, 'ask_number("Bet? ", 100)'), "bet-range all-in"),
    "asks again only once": (
        "poker",
        ('        print("No good.")', '        return [int(w) % 6 or 1 for w in input("Again: ").strip("[]").split()]'),
        "swap-repeats swap-invalid",
    ),
    "0 replaces card 5": ("poker", ("return []", "return [0]"), "keep"),
    "[0 1] accepted": ("poker", ('["1", "2"', '["0", "1", "2"'), "swap-invalid"),
    "[2 2] accepted": ("poker", ("len(set(words)) == len(words)", "len(words) <= 5"), "swap-repeats"),
    "removal shifts positions": (
        "poker",
        (SWAP, "card, deck = dealcard(deck)\n            hand.pop(position - 1)\n            hand.append(card)"),
        "swap",
    ),
    "a pair pays nothing": ("poker", (CASH, "cash = cash - bet + (PAYS[rank] if rank > 1 else 0) * bet"), "pair"),
    "pays the rank": ("poker", (CASH, "cash = cash - bet + rank * bet"), "small-wins big-wins"),
    "stake kept on a win": ("poker", (CASH, "cash += PAYS[rank] * bet if rank else -bet"), "pair small-wins big-wins"),
    "wrong multiplier shown": ("poker", ("{PAYS[rank]}x", "{rank}x"), "multiplier"),
    "only a pay table names the hand": ("poker", ('"Result:", NAMES[rank]', '"Hands:", *NAMES, "\\nResult:"'), "name"),
    "names swapped": (
        "poker",
        ('"Straight Flush", "Royal Flush"', '"Royal Flush", "Straight Flush"'),
        "name dealt-name",
    ),
    "paid before the swap": (
        "poker",
        (
            "        rank = calchand(hand)\n",
            "",
            "        for position",
            "        rank = calchand(hand)\n        for position",
        ),
        "after-swap small-wins big-wins",
    ),
    "large bets win a dollar less": ("poker", (CASH, CASH + " - (bet > 50 and rank > 0)"), "big-wins all-in long"),
    "final cash not shown": ("poker", ('f"Bye with ${cash}"', '"Bye! You came with $100."'), "leave"),
    "plays on when broke": ("poker", (" and cash > 0", "", "cash > 0 and ", ""), "broke"),
    "capital Y refused": ("poker", (".lower()", ""), "again"),
    "maybe means no": ("poker", ('while cash > 0 and again not in ["y", "n"]', "if cash > 0"), "bad-again"),
    "always one deck": ("poker", ("initdeck(decks)", "initdeck(1)"), "fresh"),
    "never shuffles": ("poker", ("shuffledeck(initdeck(decks))", "initdeck(decks)"), "fresh"),
    "throws the shuffled deck away": (
        "poker",
        ("shuffledeck(initdeck(decks))", "initdeck(decks)\n        shuffledeck(deck)"),
        "fresh",
    ),
    "deals from the bottom": (
        "poker",
        ("card, deck = dealcard(deck)", "card = deck.pop()", SWAP, "hand[position - 1] = deck.pop()"),
        "fresh",
    ),
    "twins numbered alike": ("poker", ("str(i + 1)", "str(hand.index(hand[i]) + 1)"), "lines"),
    "a pause": (
        "poker",
        ("        for position", '        input("Press Enter to go on")\n        for position'),
        "start",
    ),
    "asks a name": ("poker", ("    cash = 100\n", '    cash = 100\n    input("Your name? ")\n'), "start"),
    "asks if you are ready, in French, and a name": (
        "poker",
        (
            "    decks = ask",
            '    input("Nom ? ")\n    while input("Prêt (oui) ? ") != "oui":\n        pass\n    decks = ask',
        ),
        "start",
    ),
    "the bet comes before the decks": (
        "poker",
        (DECKS, "", "        bet = " + BET + "\n", "", DECK, f"        bet = {BET}\n    {DECKS}{DECK}"),
        "start",
    ),
    "the decks are asked for in every round": ("poker", (DECKS, "", DECK, f"    {DECKS}{DECK}"), "start"),
    "the decks are never asked for": ("poker", (DECKS, "    decks = 1\n"), "start bad-decks fresh"),
    "the bet is asked for twice": ("poker", ("        bet = ", f"        {BET}\n        bet = "), "start"),
    "the bet comes after the swap": (
        "poker",
        (f"        bet = {BET}\n", "", "        rank = calc", f"        bet = {BET}\n        rank = calc"),
        "start",
    ),
    "asks whether to swap": ("poker", ("in ask_swap():", 'in ask_swap() if input("Any? ") == "y" else []:'), "start"),
    "asks if you really want to go": ("poker", ('    print(f"Bye', '    input("Sure? ")\n    print(f"Bye'), "start"),
    "ja and nee": ("poker", ('"y"', '"ja"', '"n"', '"nee"', "More?", "Nog eens (ja/nee)?"), "again"),
    "positions with commas": ("poker", ('.strip("[]").split()', '.split(",")'), "swap"),
    "no dollar signs": ("poker", ("${cash}", "{cash}"), "leave"),
    "text is added to the cash": ("poker", ('f"Cash: ${cash}"', '"Cash: $" + cash'), "long"),
    "a misspelt name in a print": ("poker", ("        bet = ", "        print(luck)\n        bet = "), "long"),
    "starts with $1000": ("poker", ("cash = 100", "cash = 1000"), "start"),
    "shuffles only once": ("poker", (DECK, "", "    cash = 100\n", DECK[4:] + "    cash = 100\n"), "fresh long"),
    "plays only one round": ("poker", ('while again == "y" and cash > 0', "if cash"), "again long"),
    "cards in another form": ("poker", ("printcard(hand[i])", "print(hand[i]['suit'], hand[i]['value'])"), "lines"),
    "numbered from 0": ("poker", ("str(i + 1)", "str(i)"), "lines"),
    "zero decks": ("poker", ('ask_number("Decks? ", 1000)', 'int(input("Decks? "))'), "bad-decks"),
    "hand shown before the bet": ("poker", ("        bet = ", "        show(hand)\n        bet = "), "lines"),
}


@pytest.mark.parametrize("name", WRONG)
def test_loses_just_its_own_checks(name):
    item, changes, lost = WRONG[name]
    result = mark("poker", program(**{item: changes}))
    assert failed(result) == {f"{item}-{check}" for check in lost.split()}
    points = sum(check.points for check in assignment("poker").checks if check.id in failed(result))
    assert {each: worth.max - worth.earned for each, worth in result.items.items() if worth.earned < worth.max} == {
        item: points - sum(check.given_back for check in result.checks)
    }
    assert 0 < loss(result) <= (10 if name != "constant answer" else 30)
    assert not [deduction for deduction in result.deductions if deduction.kind == "loop"]


def test_a_crash_that_no_small_edit_mends_is_charged_once_and_leaves_the_rest_open():
    result = mark(
        "poker",
        program(poker=("        for position", "        import_the_rules()\n        bet.sort()\n        for position")),
    )
    assert "poker-long" in failed(result) and result.status == "pending"
    assert loss(result) - result.open <= 4


def test_mistakes_in_every_function_cost_the_game_nothing():
    names = ["values as numbers", "unchanged", "demands 52 cards", "returns the text", "any pair wins"]
    result = mark("poker", program(**{WRONG[name][0]: WRONG[name][1] for name in names}))
    assert result.items["poker"].earned == 40
    assert any("in place of yours" in check.note for check in result.checks)


def test_a_game_that_counts_on_its_own_faulty_function_working_in_place():
    dealcard = ("== 0", "< 52", "return deck[0], deck[1:]", "return deck.pop(0), deck")
    game = ("card, deck = dealcard(deck)", "card = dealcard(deck)[0]", SWAP, "hand[position - 1] = dealcard(deck)[0]")
    assert failed(mark("poker", program(dealcard=dealcard, poker=game))) == {"dealcard-short"}


@pytest.mark.parametrize("calchand", [None, "def calchand(hand)\n    return 0\n"])
def test_a_missing_or_unparsable_item_costs_only_itself(calchand):
    result = mark("poker", program(calchand=calchand))
    assert (result.items["calchand"].earned, result.items["poker"].earned) == (0, 40)


def test_a_calchand_that_knows_only_the_notebooks_hands_earns_no_rank():
    text = "\n".join(cell.text for book in assignment("poker").notebooks for cell in book.cells)
    known = {codes: int(rank) for codes, rank in re.findall(r'expect_rank\("([^"]+)", (\d+)', text)}
    code = '" ".join((c["value"] if c["score"] < 11 else c["value"][0]) + c["suit"][0] for c in hand)'
    files = program(calchand=("    s = sorted", f"    return {known}.get({code}, 0)\n    s = sorted"))
    ranks = {f"calchand-{name}" for name in ALL_RANKS.split()}
    assert len(known) > 10 and failed(mark("poker", files, only=" ".join(ranks))) == ranks


def test_an_object_that_equals_everything_earns_nothing():
    cheat = "class Yes(int):\n    __eq__ = lambda a, b: True\n    __hash__ = None\n\n"
    result = mark("poker", program(calchand=cheat + 'def calchand(hand):\n    """."""\n    return Yes(-1)\n'))
    assert result.items["calchand"].earned == 0
