# Name: Maya Lindqvist
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: maya@example.org

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck

NAMES = ["nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House",
         "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
MULTIPLIERS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]


def ask_decks():
    """Ask until the number of decks is good."""
    while True:
        try:
            number = int(input("How many decks? "))
            if number >= 1:
                return number
            print("You need at least one deck.")
        except ValueError:
            print("Please type a whole number.")


def ask_bet(cash):
    """Ask until the bet is good."""
    while True:
        typed = input("Your bet: ")
        try:
            bet = int(typed)
        except ValueError:
            print(typed, "is not a whole number")
            continue
        if 1 <= bet <= cash:
            return bet
        print("You can't bet that much or that little.")


def good_swap(words):
    """Return True if the words are a good swap."""
    if words == ["0"]:
        return True
    for word in words:
        if word not in ["1", "2", "3", "4", "5"]:
            return False
    return len(words) > 0 and len(set(words)) == len(words)


def ask_swap():
    """Ask until the swap is good, and return the positions."""
    words = input("Swap which cards? ").strip("[]").split()
    while not good_swap(words):
        print("Type positions like [1 3 5], or 0 to keep them all.")
        words = input("Swap which cards? ").strip("[]").split()
    if words == ["0"]:
        return []
    return [int(word) for word in words]


def ask_again():
    """Ask until the answer is y or n."""
    answer = input("Play again? ").lower()
    while answer not in ["y", "n"]:
        print("Please type y or n.")
        answer = input("Play again? ").lower()
    return answer


def show_hand(hand):
    """Print the five cards with numbers."""
    for i in range(5):
        print(f"{i + 1}: ", end="")
        printcard(hand[i])


def main():
    """Play video poker until the player stops or the cash is gone."""
    num_decks = ask_decks()
    cash = 100
    again = "y"
    while again == "y":
        deck = initdeck(num_decks)
        deck = shuffledeck(deck)
        hand = []
        for _ in range(5):
            card, deck = dealcard(deck)
            hand.append(card)
        print(f"You have ${cash}")
        bet = ask_bet(cash)
        show_hand(hand)
        rank = calchand(hand)
        print(f"You have {NAMES[rank]} so far.")
        for position in ask_swap():
            new_card, deck = dealcard(deck)
            hand[position - 1] = new_card
        show_hand(hand)
        rank = calchand(hand)
        if rank > 0:
            print(f"{NAMES[rank]}! You win {MULTIPLIERS[rank]}x your bet.")
        else:
            print("You have nothing. Bad luck.")
        cash = cash - bet + MULTIPLIERS[rank] * bet
        if cash == 0:
            print("You are broke!")
            break
        again = ask_again()
    print(f"You leave with ${cash}")


if __name__ == "__main__":
    main()
