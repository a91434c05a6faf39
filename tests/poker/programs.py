"""A second whole solution, in a beginner's hand, for the cases to vary. It shares no code with the reference."""

import shutil

from autograder.course.load import BUILT_IN
from tests.built_in import HEADER, assignment
from tests.files import edited

IS_CARD = """
def is_card(thing):
    if type(thing) is not dict:
        return False
    for key in ["suit", "value", "score"]:
        if key not in thing:
            return False
    return True
"""

INITDECK = '''
def initdeck(num_decks):
    """Make the decks."""
    if type(num_decks) is not int or num_decks <= 0:
        raise ValueError("bad number")
    faces = {11: "Jack", 12: "Queen", 13: "King", 14: "Ace"}
    deck = []
    for n in range(num_decks):
        for score in range(2, 15):
            for suit in ["Spades", "Hearts", "Diamonds", "Clubs"]:
                deck.append({"suit": suit, "value": faces.get(score, str(score)), "score": score})
    return deck
'''

SHUFFLEDECK = '''
import random


def shuffledeck(deck):
    """Mix the cards."""
    if type(deck) is not list or len(deck) < 52 or not all(is_card(c) for c in deck):
        raise ValueError("bad deck")
    deck = deck[:]
    for i in range(len(deck)):
        j = random.randrange(len(deck))
        deck[i], deck[j] = deck[j], deck[i]
    return deck
'''
MIX = SHUFFLEDECK[SHUFFLEDECK.index("    for i in") : SHUFFLEDECK.index("    return deck")]

DEALCARD = '''
def dealcard(deck):
    """Take the top card."""
    if type(deck) is not list or len(deck) == 0 or not all(is_card(c) for c in deck):
        raise ValueError("bad deck")
    return deck[0], deck[1:]
'''

PRINTCARD = '''
def printcard(card):
    """Show a card."""
    if not is_card(card):
        raise TypeError("bad card")
    print(card["value"] + " of " + card["suit"])
'''

CALCHAND = '''
def calchand(hand):
    """Rank the hand."""
    if type(hand) is not list or len(hand) != 5 or not all(is_card(c) for c in hand):
        raise ValueError("bad hand")
    s = sorted(c["score"] for c in hand)
    shape = sorted(s.count(x) for x in set(s))
    flush = all(c["suit"] == hand[0]["suit"] for c in hand)
    straight = s == list(range(s[0], s[0] + 5))
    if shape == [5]:
        return 10
    if straight and flush and s[0] == 10:
        return 9
    if straight and flush:
        return 8
    if shape == [1, 4]:
        return 7
    if shape == [2, 3]:
        return 6
    if flush:
        return 5
    if straight:
        return 4
    if shape == [1, 1, 3]:
        return 3
    if shape == [1, 2, 2]:
        return 2
    if any(s.count(x) == 2 and x >= 11 for x in s):
        return 1
    return 0
'''

IMPORTS = """
from initdeck import initdeck
from shuffledeck import shuffledeck
from dealcard import dealcard
from printcard import printcard
from calchand import calchand
"""

GAME = '''
NAMES = ["junk", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House",
         "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
PAYS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]


def ask_number(question, most):
    while True:
        text = input(question)
        if text.isdigit() and 1 <= int(text) <= most:
            return int(text)
        print("Try again.")


def ask_swap():
    while True:
        words = input("Swap? ").strip("[]").split()
        if words == ["0"]:
            return []
        if words and len(set(words)) == len(words) and all(w in ["1", "2", "3", "4", "5"] for w in words):
            return [int(w) for w in words]
        print("No good.")


def show(hand):
    for i in range(5):
        print(str(i + 1) + ": ", end="")
        printcard(hand[i])


def main():
    """Play."""
    decks = ask_number("Decks? ", 1000)
    cash = 100
    again = "y"
    while again == "y" and cash > 0:
        deck = shuffledeck(initdeck(decks))
        hand = []
        for i in range(5):
            card, deck = dealcard(deck)
            hand.append(card)
        print(f"Cash: ${cash}")
        bet = ask_number("Bet? ", cash)
        show(hand)
        print("So far:", NAMES[calchand(hand)])
        for position in ask_swap():
            hand[position - 1], deck = dealcard(deck)
        show(hand)
        rank = calchand(hand)
        print("Result:", NAMES[rank], f"pays {PAYS[rank]}x")
        cash = cash - bet + PAYS[rank] * bet
        again = ""
        while cash > 0 and again not in ["y", "n"]:
            again = input("More? ").lower()
    print(f"Bye with ${cash}")
'''

FUNCTIONS = {
    "initdeck": INITDECK,
    "shuffledeck": SHUFFLEDECK + "\n" + IS_CARD,
    "dealcard": DEALCARD + "\n" + IS_CARD,
    "printcard": PRINTCARD + "\n" + IS_CARD,
    "calchand": CALCHAND + "\n" + IS_CARD,
}
ITEMS = {**FUNCTIONS, "poker": IMPORTS + GAME}


def program(**changes):
    """The six files. An item's change is its whole new text, None to leave it out, or old and new pairs."""
    texts = {name: changes.pop(name, ()) for name in ITEMS} | changes
    return {
        f"{name}.py": HEADER + (text if isinstance(text, str) else edited(ITEMS[name], *text))
        for name, text in texts.items()
        if text is not None
    }


def course_of(folder, *items):
    """A course of poker alone, cut down to these functions."""
    shutil.copytree(BUILT_IN / "solutions/poker", folder / "solutions/poker")
    source = shutil.copytree(
        BUILT_IN / "assignments/poker",
        folder / "assignments/poker",
        ignore=shutil.ignore_patterns("*.ipynb", "rubric*", "*.toml"),
    )
    for item in items:
        shutil.copy(BUILT_IN / f"assignments/poker/{item}.ipynb", source)
    kept = (item for item in assignment("poker").items if item.name in items)
    (source / "rubric.toml").write_text("".join(f"[items.{item.name}]\npoints = {item.points}\n" for item in kept))
    return folder
