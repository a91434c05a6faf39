# Name: Delphine Achterberg
# Course: CS 110
# Assignment: Blackjack
# Email: delphine@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Return the card's name and its value to the dealer."""
    if card == 1:
        return "Ace", 11
    if card == 11:
        return "Jack", 10
    if card == 12:
        return "Queen", 10
    if card == 13:
        return "King", 10
    if card < 1 or card > 13:
        raise ValueError("not a card")
    return str(card), card


def player_card():
    """Draw one card, and return its name and its value, with an ace as 1."""
    card = draw_card()
    if card == 1:
        return "Ace", 1
    return dealer_card(card)


def dealer_check(total):
    """Return True if the dealer has reached 17, and so draws no more."""
    if not isinstance(total, int):
        raise ValueError("not whole")
    return total >= 17


def hit_stick_double():
    """Ask until the answer is hit, stick or double, and return it in lower case."""
    answer = input("Hit, stick or double? ").lower()
    if answer not in ["hit", "stick", "double"]:
        answer = input("Try again. Hit, stick or double? ").lower()
    return answer


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Return how the player's hand ended, and the amount won (negative for a loss)."""
    # YOUR CODE HERE
    raise NotImplementedError()


def main():
    """Play rounds of blackjack until the players stop."""
    players = int(input("How many players? "))
    for i in range(players):
        print("Player", i + 1)
        print("You bet", input("What is your wager? "))
    # ran out of time, the cards go here


if __name__ == "__main__":
    main()
