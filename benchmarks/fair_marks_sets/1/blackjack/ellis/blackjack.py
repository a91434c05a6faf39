# Name: Ellis Marchbank
# Course: Introduction to Programming
# Assignment: Blackjack
# Email: ellis@example.org

import random

NAMES = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Return the card's name and its value to the dealer."""
    if not isinstance(card, int) or not 1 <= card <= 13:
        raise ValueError("card must be a whole number from 1 to 13")
    name = NAMES[card - 1]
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
        print("Please type hit, stick or double.")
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
    """Ask until the number of players is good."""
    answer = input("How many players? ")
    while answer not in ["1", "2", "3", "4", "5", "6", "7"]:
        print("From 1 to 7, please.")
        answer = input("How many players? ")
    return int(answer)


def ask_wager(number):
    """Ask until the wager is good."""
    while True:
        try:
            wager = float(input(f"Player {number}, your wager: "))
            if wager > 0:
                return wager
            print("It must be above 0.")
        except ValueError:
            print("That is not a number.")


def ask_ace(number):
    """Ask until the answer is 1 or 11."""
    choice = input(f"Player {number}, is your ace 1 or 11? ")
    while choice not in ["1", "11"]:
        choice = input("Please type 1 or 11: ")
    return int(choice)


def ask_another():
    """Ask until the answer is y or n."""
    reply = input("Another round? ").lower()
    while reply not in ["y", "n"]:
        reply = input("Please type y or n: ").lower()
    return reply


def low_total(hand):
    """Add up a hand with every ace as 1."""
    total = 0
    for name, value in hand:
        if name == "Ace":
            total += 1
        else:
            total += value
    return total


def names_of(hand):
    """Return the names of the cards."""
    return [card[0] for card in hand]


def has_room(hand):
    """Return True if an ace can be 11."""
    return "Ace" in names_of(hand) and low_total(hand) + 10 <= 21


def best_total(hand):
    """Return the total, taking the extra 10 if it fits."""
    if has_room(hand):
        return low_total(hand) + 10
    return low_total(hand)


def is_blackjack(hand):
    """Return True for 21 with two cards."""
    return len(hand) == 2 and best_total(hand) == 21


def chosen_total(hand, number):
    """Return the total, asking about the ace if needed."""
    if has_room(hand) and ask_ace(number) == 11:
        return low_total(hand) + 10
    return low_total(hand)


def take_turn(hand, wager, number):
    """Play one turn, and return the total and the wager."""
    print(f"Player {number}, your turn.")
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


def main():
    """Play rounds of blackjack until the players stop."""
    players = ask_players()
    winnings = [0] * players
    another = "y"
    while another == "y":
        wagers = []
        for i in range(players):
            wagers.append(ask_wager(i + 1))
        hands = [[] for player in range(players)]
        for i in range(players):
            hands[i].append(player_card())
            hands[i].append(player_card())
        dealer = [dealer_card(draw_card()), dealer_card(draw_card())]
        for i in range(players):
            print(f"Player {i + 1} has", ", ".join(names_of(hands[i])))
        print("The dealer shows", dealer[0][0])

        totals = []
        for i in range(players):
            if is_blackjack(dealer) or is_blackjack(hands[i]):
                total = best_total(hands[i])
            else:
                total, wagers[i] = take_turn(hands[i], wagers[i], i + 1)
            totals.append(total)

        while not dealer_check(best_total(dealer)):
            dealer.append(dealer_card(draw_card()))
        print("The dealer has", ", ".join(names_of(dealer)))

        for i in range(players):
            ending, amount = check_card_val(totals[i], best_total(dealer), wagers[i],
                                            is_blackjack(hands[i]), is_blackjack(dealer))
            winnings[i] += amount
            print(f"Player {i + 1}: {ending}. Winnings so far: ${winnings[i]:.2f}")
        another = ask_another()


if __name__ == "__main__":
    main()
