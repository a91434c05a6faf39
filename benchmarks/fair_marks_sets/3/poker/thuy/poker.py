# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu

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


def ask_number(question, most=None):
    """Ask for a whole number from 1 up to most."""
    while True:
        try:
            n = int(input(question))
        except ValueError:
            print("Oops, I need a whole number.")
            continue
        if n >= 1 and (most is None or n <= most):
            return n
        print("Oops, that is out of range.")


def ask_discards():
    """Ask for the positions to throw away."""
    while True:
        reply = input("Cards to replace, e.g. [1 3 5], or 0 > ")
        try:
            spots = [int(x) for x in reply.strip("[] ").split()]
        except ValueError:
            print("Oops, numbers only.")
            continue
        if spots == [0]:
            return []
        if len(spots) == 0 or min(spots) < 1 or max(spots) > 5:
            print("Oops, positions go from 1 to 5.")
        elif len(set(spots)) != len(spots):
            print("Oops, no repeats.")
        else:
            return spots


def display(hand):
    """List the hand."""
    for n, card in enumerate(hand, 1):
        print(n, end=": ")
        printcard(card)


def play_round(count, wallet):
    """Play one round and return the new balance."""
    shoe = shuffledeck(initdeck(count))
    hand = []
    while len(hand) < 5:
        card, shoe = dealcard(shoe)
        hand.append(card)
    print(f"Balance: ${wallet}")
    wager = ask_number("Place your bet > ", wallet)
    display(hand)
    name, times = TABLE[calchand(hand)]
    print(f"You were dealt: {name}")
    for spot in ask_discards():
        card, shoe = dealcard(shoe)
        hand[spot - 1] = card
    display(hand)
    name, times = TABLE[calchand(hand)]
    if times > 0:
        print(f"Result: {name}, paying {times}x")
    else:
        print("Result: nothing. Bad luck!")
    return wallet - wager + times * wager


def main():
    """Keep playing rounds until the player quits or runs out."""
    count = ask_number("Number of decks > ")
    wallet = 100
    choice = "y"
    while choice == "y":
        wallet = play_round(count, wallet)
        if wallet <= 0:
            print("Your wallet is empty.")
            break
        choice = ""
        while choice not in ("y", "n"):
            choice = input("Another round? y/n > ").strip().lower()
    print(f"Final balance: ${wallet}")


if __name__ == "__main__":
    main()
