# Name: Marisol Quiroga
# Course: CSC 110
# Assignment: Blackjack
# Email: mquiroga@example.edu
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
        print("That is not one of the moves.")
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
    if player_total < dealer_total:
        return "lose", -wager
    return "tie", 0


def ask_players():
    """Ask for the number of players."""
    while True:
        try:
            count = int(input("How many people are playing (1-7)? "))
            if 1 <= count <= 7:
                return count
        except ValueError:
            pass
        print("The table seats 1 to 7.")


def ask_wager(number):
    """Ask one player for a wager."""
    while True:
        try:
            wager = float(input(f"Player {number}, what is your wager? "))
            if wager > 0:
                return wager
        except ValueError:
            pass
        print("It has to be a number above zero.")


def ask_ace(number):
    """Ask what the ace is worth."""
    choice = input(f"Player {number}, count your ace as 1 or 11? ")
    while choice not in ["1", "11"]:
        choice = input(f"Player {number}, count your ace as 1 or 11? ")
    return int(choice)


def ask_again():
    """Return True if they want another round."""
    reply = input("Play another round (y/n)? ").lower()
    while reply not in ["y", "n"]:
        reply = input("Play another round (y/n)? ").lower()
    return reply == "y"


def show(hand):
    """Return the names of the cards as one string."""
    return ", ".join([card[0] for card in hand])


def is_blackjack(hand):
    """Return True for an ace and a ten card."""
    values = sorted([card[1] for card in hand])
    return values == [1, 10] or values == [10, 11]


def player_total(hand, number):
    """Add up a player's hand, asking about the ace if 11 fits."""
    total = sum([card[1] for card in hand])
    if ("Ace", 1) in hand and total + 10 <= 21:
        if ask_ace(number) == 11:
            total += 10
    return total


def dealer_total(hand):
    """Add up the dealer's hand, lowering aces when needed."""
    points = sum([card[1] for card in hand])
    aces = hand.count(("Ace", 11))
    while points > 21 and aces > 0:
        points -= 10
        aces -= 1
    return points


def take_turn(hand, wager, number):
    """Play one turn, and return the total and the wager."""
    print(f"Player {number}, it is your turn.")
    total = player_total(hand, number)
    while total < 21:
        print(f"You are on {total}.")
        move = hit_stick_double()
        if move == "stick":
            break
        hand.append(player_card())
        print("You draw", hand[-1][0])
        total = player_total(hand, number)
        if move == "double":
            wager = wager * 2
            break
    return total, wager


def money(amount):
    """Return an amount as dollars and cents."""
    if round(amount, 2) < 0:
        return f"-${abs(amount):.2f}"
    return f"${abs(amount):.2f}"


def play_round(winnings):
    """Play one round, and update the winnings."""
    count = len(winnings)
    wagers = [ask_wager(i + 1) for i in range(count)]
    hands = [[player_card(), player_card()] for i in range(count)]
    dealer = [dealer_card(draw_card()), dealer_card(draw_card())]
    for i in range(count):
        print(f"Player {i + 1} has {show(hands[i])}")
    print("The dealer shows", dealer[0][0])
    totals = [sum([card[1] for card in hand]) for hand in hands]
    if not is_blackjack(dealer):
        for i in range(count):
            if is_blackjack(hands[i]):
                print(f"Player {i + 1} has a blackjack!")
                totals[i] = 21
            else:
                totals[i], wagers[i] = take_turn(hands[i], wagers[i], i + 1)
        while not dealer_check(dealer_total(dealer)):
            dealer.append(dealer_card(draw_card()))
    print("The dealer has", show(dealer))
    for i in range(count):
        ending, amount = check_card_val(totals[i], dealer_total(dealer), wagers[i],
                                        is_blackjack(hands[i]), is_blackjack(dealer))
        winnings[i] += amount
        print(f"Player {i + 1}: {ending}. Total winnings: {money(winnings[i])}")


def main():
    """Play rounds of blackjack until the players stop."""
    print("Welcome to Blackjack!")
    winnings = [0] * ask_players()
    play_round(winnings)
    while ask_again():
        play_round(winnings)
    print("Thanks for playing.")


if __name__ == "__main__":
    main()
