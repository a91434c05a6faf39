# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck

hand_names = ["Nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush",
              "Full House", "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
payouts = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]


def get_decks():
    """Get the number of decks."""
    try:
        n = int(input("How many decks would you like to use? "))
    except ValueError:
        n = 0
    if n < 1:
        print("Sorry, that has to be a whole number above zero.")
        return get_decks()
    return n


def get_bet(cash):
    """Get the bet."""
    try:
        amount = int(input("What is your bet? $"))
    except ValueError:
        print("Sorry, whole dollars only.")
        return get_bet(cash)
    if amount < 1 or amount > cash:
        print(f"Sorry, it has to be from 1 to {cash}.")
        return get_bet(cash)
    return amount


def get_swaps():
    """Get the indexes of the cards to swap."""
    text = input("Which cards do you want to swap (0 for none)? ")
    parts = text.strip("[]").split()
    if parts == ["0"]:
        return []
    indexes = []
    for part in parts:
        if part in ["1", "2", "3", "4", "5"]:
            indexes.append(int(part) - 1)
    if len(parts) == 0 or len(set(indexes)) != len(parts):
        print("Sorry, use each of 1 to 5 at most once.")
        return get_swaps()
    return indexes


def wants_more():
    """True if the player wants another round."""
    reply = input("Do you want to play again (Y/N)? ").upper()
    if reply == "Y":
        return True
    if reply == "N":
        return False
    return wants_more()


def display(hand):
    """Show the hand."""
    for number, card in enumerate(hand, 1):
        print(number, end=": ")
        printcard(card)


def play_round(decks, cash):
    """Play one round and give back the new cash."""
    deck = shuffledeck(initdeck(decks))
    hand = []
    for _ in range(5):
        top, deck = dealcard(deck)
        hand.append(top)
    print(f"\nYour cash is ${cash}")
    bet = get_bet(cash)
    display(hand)
    print("Dealt:", hand_names[calchand(hand)])
    swaps = get_swaps()
    for index in swaps:
        hand[index], deck = dealcard(deck)
    print("Your final cards:")
    display(hand)
    rank = calchand(hand)
    multiplier = payouts[rank]
    print("Result:", hand_names[rank])
    if multiplier > 0:
        print(f"That pays {multiplier}x!")
    return cash - bet + multiplier * bet


def main():
    """Run the video poker machine."""
    print("Welcome to Noor's poker machine")
    decks = get_decks()
    cash = 100
    keep_going = True
    while keep_going and cash > 0:
        cash = play_round(decks, cash)
        keep_going = wants_more()
    if cash == 0:
        print("Your money has run out.")
    print(f"Thanks for playing. You finish with ${cash}")


if __name__ == "__main__":
    main()
