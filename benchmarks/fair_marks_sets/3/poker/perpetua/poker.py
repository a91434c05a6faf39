# Name: Perpetua Adeyemi-Roth
# Course: CS 110
# Assignment: Homework 7
# Email: paroth@example.edu

from calchand import calc_hand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck

NAMES = ["nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House",
         "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
MULTIPLIERS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]


def wants_more():
    """Return whether the player wants another round."""
    answer = input("Play again? (y/n) ").lower()
    while answer not in ["y", "n"]:
        print("Please type y or n.")
        answer = input("Play again? (y/n) ").lower()
    return answer == "y"


def get_decks():
    """Return the number of decks that the player wants."""
    number = 0
    while number < 1:
        try:
            number = int(input("How many decks? "))
        except ValueError:
            print("That is not a whole number.")
    return number


def get_bet(cash):
    """Return a bet that the player can afford."""
    bet = 0
    while bet < 1 or bet > cash:
        try:
            bet = int(input("Your bet: "))
        except ValueError:
            print("Whole dollars only, please.")
    return bet


def print_hand(cards):
    """Print the hand as five numbered lines."""
    for i in range(len(cards)):
        print(f"{i + 1}: ", end="")
        printcard(cards[i])


def get_swap():
    """Return the positions of the cards that the player gives up."""
    while True:
        words = input("Swap which cards? ").strip().strip("[]").split()
        if words == ["0"]:
            return []
        good = len(words) > 0 and len(set(words)) == len(words)
        for word in words:
            if word not in ["1", "2", "3", "4", "5"]:
                good = False
        if good:
            return [int(word) for word in words]
        print("Type positions like [1 3 5], or 0 to keep them all.")


def swap_cards(cards, positions, rest):
    """Return the hand with new cards at those positions."""
    for position in positions:
        new_card, rest = dealcard(rest)
        cards[position - 1] = new_card
    return cards


def new_cash(cash, bet, rank):
    """Return the cash once the bet is taken and any win is paid."""
    return cash - bet + MULTIPLIERS[rank] * bet


def main():
    """Play video poker until the player stops or the cash is gone."""
    num_decks = get_decks()
    cash = 100
    playing = True
    while playing:
        rest = shuffledeck(initdeck(num_decks))
        cards = []
        for _ in range(5):
            top, rest = dealcard(rest)
            cards.append(top)
        print(f"You have ${cash}")
        bet = get_bet(cash)
        print_hand(cards)
        print(f"You have {NAMES[calc_hand(cards)]} so far.")
        cards = swap_cards(cards, get_swap(), rest)
        print_hand(cards)
        rank = calc_hand(cards)
        if rank > 0:
            print(f"{NAMES[rank]}! You win {MULTIPLIERS[rank]}x your bet.")
        else:
            print("You ended up with nothing.")
        cash = new_cash(cash, bet, rank)
        playing = cash > 0 and wants_more()
    print(f"You leave with ${cash}")


if __name__ == "__main__":
    main()
