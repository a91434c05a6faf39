# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
"""The Neon Palace toolkit: card checks and stage effects."""
import time

KEYS = frozenset({"suit", "value", "score"})
COLOURS = {"red": 91, "green": 92, "gold": 93, "pink": 95, "cyan": 96, "white": 97}
PIPS = {"Clubs": "♣", "Diamonds": "♦", "Hearts": "♥", "Spades": "♠"}


class NotACard(TypeError):
    """Something is posing as a card."""


def require_card(thing):
    """Raise unless thing is a card."""
    if not (isinstance(thing, dict) and KEYS <= thing.keys()):
        raise NotACard(f"{thing!r} is not a card")


def require_cards(things, least, most=float("inf")):
    """Raise unless things is a list of cards of a suitable length."""
    if not isinstance(things, list):
        raise TypeError("expected a list of cards")
    if not least <= len(things) <= most:
        raise ValueError(f"{len(things)} is the wrong number of cards")
    for thing in things:
        require_card(thing)


def paint(text, colour):
    """Wrap text in colour codes."""
    return f"\033[1;{COLOURS[colour]}m{text}\033[0m"


def clear():
    """Wipe the screen."""
    print("\033[2J\033[H", end="", flush=True)


def card_art(cards):
    """Draw cards side by side."""
    faces = []
    for card in cards:
        mark = card["value"] if card["score"] <= 10 else card["value"][0]
        rows = [".-----.", f"|{mark:<5}|", f"|  {PIPS[card['suit']]}  |", f"|{mark:>5}|", "'-----'"]
        colour = "red" if card["suit"] in ("Hearts", "Diamonds") else "white"
        faces.append([paint(row, colour) for row in rows])
    return "\n".join(" ".join(row) for row in zip(*faces))


class Drumroll:
    """Suspense, rationed so that a whole game stays inside the time limit."""

    def __init__(self, beats=24):
        self.beats = beats

    def __call__(self, label):
        print(label, end="")
        for _ in range(3):
            print(".", end="", flush=True)
            if self.beats:
                self.beats -= 1
                time.sleep(0.03)
        print()
