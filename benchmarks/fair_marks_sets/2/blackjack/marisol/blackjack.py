# Name: Marisol Etxeberria
# Course: CS 110
# Assignment: Blackjack
# Email: marisol@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Return the card's name and its value to the dealer."""
    if not isinstance(card, int) or not 1 <= card <= 13:
        raise ValueError("card must be a whole number from 1 to 13")
    names = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]
    name = names[card - 1]
    if card == 1:
        return name, 11
    if card > 10:
        return name, 10
    return name, card


def player_card():
    """Draw one card, and return its name and its value, with an ace as 1."""
    name, value = dealer_card(draw_card())
    if name == "Ace":
        value = 1
    return name, value


def dealer_check(total):
    """Return True if the dealer has reached 17, and so draws no more."""
    if not isinstance(total, int):
        raise TypeError("total must be a whole number")
    return total >= 17


def hit_stick_double():
    """Ask until the answer is hit, stick or double, and return it in lower case."""
    move = input("Hit, stick or double? ").lower()
    while move not in ["hit", "stick", "double"]:
        print("Please type one of the three words.")
        move = input("Hit, stick or double? ").lower()
    return move


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Return how the player's hand ended, and the amount won (negative for a loss)."""
    if not isinstance(wager, (int, float)) or wager <= 0:
        raise ValueError("wager must be a number above 0")
    if player_blackjack and dealer_blackjack:
        return "tie", 0
    if player_blackjack:
        return "blackjack", 1.5 * wager
    if dealer_blackjack:
        return "dealer blackjack", -wager
    if player_total > 21:
        return "bust", -wager
    if dealer_total > 21:
        return "dealer bust", wager
    if player_total > dealer_total:
        return "win", wager
    if dealer_total > player_total:
        return "lose", -wager
    return "tie", 0


def ask_players():
    """Ask how many are playing."""
    answer = input("How many players? ")
    while answer not in ["1", "2", "3", "4", "5", "6", "7"]:
        print("The table seats 1 to 7.")
        answer = input("How many players? ")
    return int(answer)


def ask_wager(number):
    """Ask one player for a wager."""
    wager = 0
    while wager <= 0:
        try:
            wager = float(input(f"Player {number}, your wager: "))
        except ValueError:
            wager = 0
        if wager <= 0:
            print("That is not an amount above zero.")
    return wager


def ask_ace(number):
    """Ask what the ace is worth."""
    choice = input(f"Player {number}, is your ace 1 or 11? ")
    while choice not in ["1", "11"]:
        choice = input(f"Player {number}, is your ace 1 or 11? ")
    return int(choice)


def ask_again():
    """Ask about another round."""
    reply = input("Another round? (y/n) ").lower()
    while reply not in ["y", "n"]:
        reply = input("Another round? (y/n) ").lower()
    return reply == "y"


def show(hand):
    """The names of the cards in a hand."""
    return ", ".join([card[0] for card in hand])


def has_ace(hand):
    """True if there is an ace."""
    return "Ace" in [card[0] for card in hand]


def low_total(hand):
    """The total with every ace as 1."""
    total = 0
    for name, value in hand:
        if name == "Ace":
            total += 1
        else:
            total += value
    return total


def best_total(hand):
    """The total with one ace as 11 if it fits."""
    total = low_total(hand)
    if has_ace(hand) and total + 10 <= 21:
        total += 10
    return total


def is_blackjack(hand):
    """True for 21 in two cards."""
    return len(hand) == 2 and best_total(hand) == 21


def chosen_total(hand, number):
    """The total after the player has chosen the ace."""
    total = low_total(hand)
    if has_ace(hand) and total <= 11:
        if ask_ace(number) == 11:
            total += 10
    return total


def take_turn(hand, wager, number):
    """Play a turn and return the total and the wager."""
    print(f"Player {number}, your turn.")
    if is_blackjack(hand):
        print("Blackjack!")
        return 21, wager
    total = chosen_total(hand, number)
    while total < 21:
        move = hit_stick_double()
        if move == "stick":
            break
        hand.append(player_card())
        print("You draw", hand[-1][0])
        total = chosen_total(hand, number)
        if move == "double":
            wager = wager * 2
            break
    return total, wager


def money(amount):
    """Write an amount in dollars."""
    if amount < 0:
        return f"-${-amount:.2f}"
    return f"${amount:.2f}"


def play_round(winnings):
    """Play one round and update the winnings."""
    count = len(winnings)
    wagers = [ask_wager(i + 1) for i in range(count)]
    hands = [[player_card(), player_card()] for i in range(count)]
    dealer = [dealer_card(draw_card()), dealer_card(draw_card())]
    for i in range(count):
        print(f"Player {i + 1} has {show(hands[i])}")
    print("The dealer shows", dealer[0][0])
    totals = [best_total(hand) for hand in hands]
    if not is_blackjack(dealer):
        for i in range(count):
            totals[i], wagers[i] = take_turn(hands[i], wagers[i], i + 1)
        while not dealer_check(best_total(dealer)):
            dealer.append(dealer_card(draw_card()))
    print("The dealer has", show(dealer))
    for i in range(count):
        ending, amount = check_card_val(totals[i], best_total(dealer), wagers[i],
                                        is_blackjack(hands[i]), is_blackjack(dealer))
        winnings[i] += amount
        print(f"Player {i + 1}: {ending}. Winnings so far: {money(winnings[i])}")


def main():
    """Play rounds of blackjack until the players stop."""
    winnings = [0] * ask_players()
    play_round(winnings)
    while ask_again():
        play_round(winnings)
    print("Thanks for playing!")


if __name__ == "__main__":
    main()
