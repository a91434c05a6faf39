# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck


def prize(r):
    """Gives the name and the multiplier for a rank."""
    if r == 1:
        return "Pair", 1
    elif r == 2:
        return "Two Pair", 2
    elif r == 3:
        return "Three of a Kind", 3
    elif r == 4:
        return "Straight", 5
    elif r == 5:
        return "Flush", 7
    elif r == 6:
        return "Full House", 8
    elif r == 7:
        return "Four of a Kind", 10
    elif r == 8:
        return "Straight Flush", 15
    elif r == 9:
        return "Royal Flush", 20
    elif r == 10:
        return "Five of a Kind", 35
    return "nothing", 0


def show(h):
    """Prints the hand."""
    n = 1
    for c in h:
        print(str(n) + ": ", end="")
        printcard(c)
        n = n + 1


def main():
    """Runs the game."""
    print("*** VIDEO POKER ***")
    while True:
        t = input("Enter number of decks: ").strip()
        if t.isdecimal() and int(t) > 0:
            break
        print("Invalid, try again")
    decks = int(t)
    money = 100

    while True:
        deck = initdeck(decks)
        deck = shuffledeck(deck)
        hand = []
        while len(hand) < 5:
            c, deck = dealcard(deck)
            hand.append(c)
        print("Money: $" + str(money))

        # bet
        while True:
            t = input("Enter your bet: ").strip()
            if t.isdecimal() and 1 <= int(t) <= money:
                break
            print("You cant bet that")
        bet = int(t)
        money = money - bet

        show(hand)
        print("Right now: " + prize(calchand(hand))[0])

        # swap
        while True:
            t = input("Enter cards to swap (0 for none): ")
            parts = t.replace("[", "").replace("]", "").split()
            picks = []
            if parts == ["0"]:
                break
            for p in parts:
                if p.isdecimal() and 1 <= int(p) <= 5 and int(p) not in picks:
                    picks.append(int(p))
            if len(parts) > 0 and len(picks) == len(parts):
                break
            print("Bad positions")
        for p in picks:
            c, deck = dealcard(deck)
            hand[p - 1] = c

        show(hand)
        name, mult = prize(calchand(hand))
        print("Result: " + name)
        if mult > 0:
            print("That pays " + str(mult) + "x")
        money = money + mult * bet

        if money <= 0:
            print("Youre broke! Game over")
            break
        again = ""
        while again != "y" and again != "n":
            again = input("Another round (y/n)? ").strip().lower()
        if again == "n":
            print("Final money: $" + str(money))
            break


if __name__ == "__main__":
    main()
