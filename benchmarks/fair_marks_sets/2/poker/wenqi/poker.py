# Name: Wenqi Halloran
# Course: CS 112
# Assignment: Homework 7
# Email: whalloran@example.edu

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck

TABLE = {
    0: ("nothing", 0),
    1: ("Pair", 1),
    2: ("Two Pair", 2),
    3: ("Three of a Kind", 3),
    4: ("Straight", 5),
    5: ("Flush", 7),
    6: ("Full House", 8),
    7: ("Four of a Kind", 10),
    8: ("Straight Flush", 15),
    9: ("Royal Flush", 20),
    10: ("Five of a Kind", 35),
}


def ask_number(question, limit=None):
    """Keep asking until we get a whole number from 1 to limit."""
    while True:
        try:
            number = int(input(question))
        except ValueError:
            print("Sorry, I need a whole number.")
            continue
        if number >= 1 and (limit is None or number <= limit):
            return number
        print("Sorry, that is out of range.")


def ask_discards():
    """Keep asking until we get a legal list of positions."""
    while True:
        text = input("Which cards would you like to discard? ")
        try:
            chosen = [int(piece) for piece in text.strip("[] ").split()]
        except ValueError:
            print("Sorry, numbers only.")
            continue
        if chosen == [0]:
            return []
        if len(set(chosen)) != len(chosen):
            print("Sorry, no repeats.")
        elif not chosen or min(chosen) < 1 or max(chosen) > 5:
            print("Sorry, positions go from 1 to 5.")
        else:
            return chosen


def keep_going():
    """Ask about another hand."""
    reply = input("Would you like another hand? [y/n] ").strip()
    if reply in ("y", "Y"):
        return True
    if reply in ("n", "N"):
        return False
    print("Sorry, y or n only.")
    return keep_going()


def fill(hand, shoe):
    """Deal until the hand has five cards."""
    while len(hand) < 5:
        card, shoe = dealcard(shoe)
        hand = hand + [card]
    return hand, shoe


def display(hand):
    """List the cards with their positions."""
    print()
    for place, card in enumerate(hand, 1):
        print(place, end=": ")
        printcard(card)


def play_round(deck_count, balance):
    """Play one hand, and return the new balance."""
    shoe = shuffledeck(initdeck(deck_count))
    hand, shoe = fill([], shoe)
    print(f"Your balance is ${balance}.")
    wager = ask_number("How much would you like to bet? ", balance)
    display(hand)
    print("Dealt:", TABLE[calchand(hand)][0])
    discards = ask_discards()
    kept = [card for place, card in enumerate(hand, 1) if place not in discards]
    hand, shoe = fill(kept, shoe)
    display(hand)
    title, factor = TABLE[calchand(hand)]
    if factor:
        print(f"Congratulations, {title} pays {factor}x!")
    else:
        print("You ended up with nothing.")
    return balance - wager + factor * wager


def main():
    """Play hands until the player quits or goes bust."""
    print("Welcome to Wenqi's casino!")
    deck_count = ask_number("How many decks shall we use? ")
    balance = play_round(deck_count, 100)
    while balance > 0 and keep_going():
        balance = play_round(deck_count, balance)
    print(f"Thanks for playing. You walk away with ${balance}.")


if __name__ == "__main__":
    main()
