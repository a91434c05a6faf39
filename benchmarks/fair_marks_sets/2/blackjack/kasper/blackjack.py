# Name: Kasper Oyelaran
# Course: CS 110
# Assignment: Blackjack
# Email: kasper@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Return the card's name and its value to the dealer."""
    names = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]
    if not isinstance(card, int) or not 1 <= card <= 13:
        raise ValueError("bad card")
    if card == 1:
        return names[0], 11
    if card > 10:
        return names[card - 1], 10
    return names[card - 1], card


def player_card():
    """Draw one card, and return its name and its value, with an ace as 1."""
    name, value = dealer_card(draw_card())
    if value == 11:
        value = 1
    return name, value


def dealer_check(total):
    """Return True if the dealer has reached 17, and so draws no more."""
    return total >= 17


def hit_stick_double():
    """Ask until the answer is hit, stick or double, and return it in lower case."""
    move = input("hit, stick or double? ").lower()
    while move not in ["hit", "stick", "double"]:
        move = input("hit, stick or double? ").lower()
    return move


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Return how the player's hand ended, and the amount won (negative for a loss)."""
    # TODO blackjacks
    if player_total > 21:
        return "bust", -wager
    if dealer_total > 21:
        return "dealer bust", wager
    if player_total > dealer_total:
        return "win", wager
    if player_total < dealer_total:
        return "lose", -wager
    return "tie", 0


def main():
    """Play rounds of blackjack until the players stop."""
    players = int(input("How many players? "))
    if players > 1:
        print("sorry only one player works so far")
    winnings = 0
    again = "y"
    while again == "y":
        wager = float(input("Wager? "))
        a = player_card()
        b = player_card()
        total = a[1] + b[1]
        print("You have", a[0], "and", b[0])
        c = dealer_card(draw_card())
        d = dealer_card(draw_card())
        dealer = c[1] + d[1]
        print("Dealer has", c[0])
        # TODO aces and double
        while total < 21:
            if hit_stick_double() == "stick":
                break
            new = player_card()
            total = total + new[1]
            print("You get", new[0])
        print("Dealer's other card is", d[0])
        while not dealer_check(dealer):
            new = dealer_card(draw_card())
            dealer = dealer + new[1]
            print("Dealer gets", new[0])
        ending, amount = check_card_val(total, dealer, wager, False, False)
        winnings = winnings + amount
        print(ending)
        print(f"Winnings: ${winnings:.2f}")
        again = input("Another round? ")


if __name__ == "__main__":
    main()
