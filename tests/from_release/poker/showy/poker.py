# Name: Dashiell Vantongeren
# Course: Intro to Python
# Assignment: Homework 7, video poker
# Email: dash.vantongeren@example.edu
import random
import re
import sys
from collections import Counter, namedtuple
from dataclasses import dataclass, field

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from neon import Drumroll, card_art, clear, paint
from printcard import printcard
from shuffledeck import shuffledeck

Prize = namedtuple("Prize", "name multiplier")
PRIZES = [
    Prize("nothing", 0), Prize("Pair", 1), Prize("Two Pair", 2), Prize("Three of a Kind", 3),
    Prize("Straight", 5), Prize("Flush", 7), Prize("Full House", 8), Prize("Four of a Kind", 10),
    Prize("Straight Flush", 15), Prize("Royal Flush", 20), Prize("Five of a Kind", 35),
]
START = 100
BANNER = r"""
 $$$  ___  ___  _  _____ ___   $$$
 $$$ | _ \/ _ \| |/ / __| _ \  $$$
 $$$ |  _/ (_) | ' <| _||   /  $$$
 $$$ |_|  \___/|_|\_\___|_|_\  $$$
"""
TAUNTS = [
    "My grandmother draws a Full House in her sleep.",
    "Ever seen a Royal Flush? Thought not.",
    "The last player hit Four of a Kind and left with $5000.",
    "Go Straight home, rookie.",
    "I eat Two Pair for breakfast.",
    "Five of a Kind pays 35x. Keep dreaming.",
]


@dataclass
class Wallet:
    """The cash, and its life story."""

    cash: int = START
    best: int = START
    last_win: int = 0
    wagered: int = 0
    seen: Counter = field(default_factory=Counter)

    def settle(self, bet, prize):
        """Take the bet and pay the prize."""
        self.cash += (prize.multiplier - 1) * bet
        self.best = max(self.best, self.cash)
        self.last_win = prize.multiplier * bet or self.last_win
        self.wagered += bet
        self.seen[prize.name] += 1

    def __str__(self):
        return (
            f"Started with ${START} | Best so far ${self.best:,} | "
            f"Last win ${self.last_win:,} | Total wagered ${self.wagered:,}"
        )


def ask(prompt, parse, complaint):
    """Ask until parse accepts the answer."""
    while True:
        try:
            return parse(input(paint(prompt, "cyan")).strip())
        except ValueError:
            print(paint(complaint, "red"), random.choice(TAUNTS))


def whole(text, most=float("inf")):
    """Parse a whole number from 1 to most."""
    if not re.fullmatch(r"\+?\d+", text) or not 1 <= int(text) <= most:
        raise ValueError(text)
    return int(text)


def positions(text):
    """Parse the positions to swap."""
    if text == "0":
        return set()
    picks = re.findall(r"\d", text)
    if not re.fullmatch(r"[1-5]|\[\s*[1-5](\s+[1-5]){0,4}\s*\]", text) or len(set(picks)) < len(picks):
        raise ValueError(text)
    return set(map(int, picks))


class Machine:
    """One seat at the Neon Palace."""

    def __init__(self, decks):
        self.decks = decks
        self.wallet = Wallet()
        self.drumroll = Drumroll()
        self.shoe = []

    def deal(self):
        """Take the top card."""
        card, self.shoe = dealcard(self.shoe)
        return card

    @staticmethod
    def show(hand):
        """Show a hand, and return its prize."""
        print(card_art(hand))
        for place, card in enumerate(hand, 1):
            print(paint(f"{place}:", "gold"), end=" ")
            printcard(card)
        prize = PRIZES[calchand(hand)]
        print(f">>> You hold: {paint(prize.name, 'pink')} <<<")
        return prize

    def play_round(self):
        """Play from the shuffle to the payout."""
        wallet = self.wallet
        clear()
        self.drumroll("Shuffling")
        self.shoe = shuffledeck(initdeck(self.decks))
        hand = [self.deal() for _ in range(5)]
        for prize in PRIZES[:0:-1]:
            print(f"  {prize.name:.<20}{prize.multiplier:>3}x")
        print("Cash:", paint(f"${wallet.cash}", "green"))
        print(wallet)
        bet = ask(f"Bet ($1 to ${wallet.cash}) > ", lambda text: whole(text, wallet.cash), "No such bet.")
        self.drumroll("Dealing")
        prize = self.show(hand)
        print(f"Stand now and collect ${prize.multiplier * bet}. A Royal Flush would pay ${20 * bet}.")
        gone = ask("Swap (like [1 3 5], or 0 to stand) > ", positions, "No such swap.")
        hand = [card for place, card in enumerate(hand, 1) if place not in gone] + [self.deal() for _ in gone]
        clear()
        self.drumroll("Drawing")
        prize = self.show(hand)
        before = wallet.cash
        wallet.settle(bet, prize)
        if prize.multiplier:
            print(paint(f"*** {prize.name}! {prize.multiplier}x pays ${prize.multiplier * bet} ***", "gold"))
            print(f"All in, you would now have ${before * prize.multiplier}.")
        else:
            print(f"Thanks for the ${bet}. A Flush (7x) would have left you with ${before + 6 * bet}.")
        print("Cash:", paint(f"${wallet.cash}", "green"))
        print(wallet)
        print(paint(random.choice(TAUNTS), "pink"))

    def again(self):
        """Ask whether to go on."""
        return ask("Again (y/n) > ", lambda text: ["n", "y"].index(text.lower()), "Just y or n.")

    def leave(self):
        """Roll the credits."""
        print("You leave with", paint(f"${self.wallet.cash}", "green"))
        print(self.wallet)
        print("Your hands:", ", ".join(f"{name} ({times})" for name, times in self.wallet.seen.most_common()))
        print(random.choice(TAUNTS))
        sys.exit(0)


def main():
    """Play video poker until the player stops or the cash is gone."""
    clear()
    print(paint(BANNER, "pink"))
    machine = Machine(ask("How many decks > ", whole, "A positive whole number, please."))
    machine.play_round()
    while machine.wallet.cash and machine.again():
        machine.play_round()
    machine.leave()


if __name__ == "__main__":
    main()
