# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

from calchand import calchand
from dealcard import dealcard
from initdeck import initdeck
from printcard import printcard
from shuffledeck import shuffledeck


def main():
    """Play video poker until the player stops or the cash is gone."""
    names = ["nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House",
             "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
    pays = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]
    print("*** VIDEO POKER ***")
    decks = input("Number of decks: ")
    while not decks.isdigit() or int(decks) < 1:
        print("That is not a positive whole number.")
        decks = input("Number of decks: ")
    decks = int(decks)
    money = 100
    playing = True
    while playing:
        pile = shuffledeck(initdeck(decks))
        my_cards = []
        while len(my_cards) < 5:
            c, pile = dealcard(pile)
            my_cards.append(c)
        print("Cash: $" + str(money))

        # the bet
        bet = input("How much do you bet? ")
        while not bet.isdigit() or int(bet) < 1 or int(bet) > money:
            print("Bad bet.")
            bet = input("Try another bet: ")
        bet = int(bet)
        money = money - bet

        n = 1
        for c in my_cards:
            print(str(n) + ": ", end="")
            printcard(c)
            n += 1
        print("Right now you have " + names[calchand(my_cards)])

        # the swap
        ok = False
        while not ok:
            picks = input("Cards to swap, like [1 3 5], or 0: ").strip("[]").split()
            ok = len(picks) > 0
            if picks != ["0"]:
                for p in picks:
                    if p not in ["1", "2", "3", "4", "5"]:
                        ok = False
                    if picks.count(p) > 1:
                        ok = False
            if not ok:
                print("Bad swap.")
        if picks != ["0"]:
            for p in picks:
                c, pile = dealcard(pile)
                my_cards[int(p) - 1] = c

        for k in range(5):
            print(str(k + 1) + ": ", end="")
            printcard(my_cards[k])
        result = calchand(my_cards)
        if result == 0:
            print("You got nothing.")
        else:
            print("You got " + names[result] + ", which pays " + str(pays[result]) + "x")
            money = money + pays[result] * bet

        # again?
        if money <= 0:
            print("No cash left, game over.")
            playing = False
        else:
            more = input("Another hand? (y/n) ").lower()
            while more != "y" and more != "n":
                more = input("Only y or n please: ").lower()
            if more == "n":
                print("You walk away with $" + str(money))
                playing = False


main()
