# Name: Osric Vantongeren
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ovantongeren@example.edu

from initdeck import initdeck
from shuffledeck import shuffledeck
from dealcard import dealcard
from printcard import printcard
from calchand import calchand

hand_names = ["nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush",
              "Full House", "Four of a Kind", "Straight Flush", "Royal Flush", "Five of a Kind"]
pays = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]


def show(hand):
    """Prints the cards with numbers."""
    num = 1
    for c in hand:
        print(str(num) + ": ", end="")
        printcard(c)
        num = num + 1


def main():
    """Runs the poker game."""
    print("=== VIDEO POKER ===")
    decks = input("Enter the number of decks: ")
    while not decks.isdigit() or int(decks) == 0:
        decks = input("Invalid. Enter the number of decks: ")
    decks = int(decks)
    money = 100

    while True:
        deck = initdeck(decks)
        deck = shuffledeck(deck)
        hand = []
        for i in range(5):
            c, deck = dealcard(deck)
            hand.append(c)

        print("Money: $" + str(money))
        bet = input("How much do you want to bet? ")
        while not bet.isdigit() or int(bet) < 1 or int(bet) > money:
            bet = input("Invalid. How much do you want to bet? ")
        bet = int(bet)
        money = money - bet

        show(hand)
        rank = calchand(hand)
        print("Right now you have: " + hand_names[rank])

        ok = False
        while not ok:
            text = input("Which cards do you want to swap (0 for none)? ")
            parts = text.replace("[", "").replace("]", "").split()
            picks = []
            ok = len(parts) > 0
            if parts != ["0"]:
                for p in parts:
                    if not p.isdigit() or int(p) < 1 or int(p) > 5:
                        ok = False
                    elif int(p) in picks:
                        ok = False
                    else:
                        picks.append(int(p))
            if not ok:
                print("Invalid.")

        for p in sorted(picks, reverse=True):
            hand.pop(p - 1)
        while len(hand) < 5:
            c, deck = dealcard(deck)
            hand.append(c)

        show(hand)
        rank = calchand(hand)
        print("Final hand: " + hand_names[rank])
        if rank != 0:
            print("That pays " + str(pays[rank]) + "x")
        money = money + pays[rank] * bet

        if money == 0:
            print("You are broke! Game over.")
            break
        again = input("Do you want to play again (y/n)? ")
        while again.lower() != "y" and again.lower() != "n":
            again = input("Invalid. Do you want to play again (y/n)? ")
        if again.lower() == "n":
            print("Thanks for playing, you finished with $" + str(money))
            break


if __name__ == "__main__":
    main()
