# Name: Priya Venkatan
# Course: Introduction to Programming
# Assignment: Blackjack
# Email: priya@example.org

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Return the card's name and its value to the dealer."""
    if not isinstance(card, int):
        raise TypeError("not a whole number")
    if card < 1 or card > 13:
        raise ValueError("no such card")
    names = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]
    if card == 1:
        value = 11
    elif card > 10:
        value = 10
    else:
        value = card
    return names[card - 1], value


def player_card():
    """Draw one card, and return its name and its value, with an ace as 1."""
    card = draw_card()
    if card == 1:
        return "Ace", 1
    return dealer_card(card)


def dealer_check(total):
    """Return True if the dealer has reached 17, and so draws no more."""
    if not isinstance(total, int):
        raise TypeError("not a whole number")
    if total < 17:
        return False
    else:
        return True


def hit_stick_double():
    """Ask until the answer is hit, stick or double, and return it in lower case."""
    while True:
        answer = input("Your move (hit/stick/double): ")
        answer = answer.lower()
        if answer in ["hit", "stick", "double"]:
            return answer
        print("I don't know that move.")


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Return how the player's hand ended, and the amount won (negative for a loss)."""
    if not isinstance(wager, int) and not isinstance(wager, float):
        raise TypeError("the wager is not a number")
    if wager <= 0:
        raise ValueError("the wager is too small")
    if player_blackjack and dealer_blackjack:
        return "tie", 0
    elif player_blackjack:
        return "blackjack", wager * 3 / 2
    elif dealer_blackjack:
        return "dealer blackjack", -wager
    elif player_total > 21:
        return "bust", -wager
    elif dealer_total > 21:
        return "dealer bust", wager
    elif player_total > dealer_total:
        return "win", wager
    elif player_total < dealer_total:
        return "lose", -wager
    else:
        return "tie", 0


def main():
    """Play rounds of blackjack until the players stop."""
    print("Welcome to the blackjack table!")
    count = input("Number of players (1-7): ")
    while not count.isdigit() or int(count) < 1 or int(count) > 7:
        count = input("No good. Number of players (1-7): ")
    count = int(count)
    money = [0 for p in range(count)]
    playing = True
    while playing:
        # wagers
        bets = []
        for p in range(count):
            bet = 0
            while bet <= 0:
                try:
                    bet = float(input("Wager for player " + str(p + 1) + ": "))
                except ValueError:
                    print("Numbers only.")
            bets.append(bet)

        # deal
        cards = [[] for p in range(count)]
        values = [[] for p in range(count)]
        for p in range(count):
            for _ in range(2):
                name, value = player_card()
                cards[p].append(name)
                values[p].append(value)
            print("Player", p + 1, "gets", cards[p][0], "and", cards[p][1])
        up_name, up_value = dealer_card(draw_card())
        down_name, down_value = dealer_card(draw_card())
        print("Dealer's face up card:", up_name)
        d_cards = [up_name, down_name]
        d_values = [up_value, down_value]
        d_blackjack = up_value + down_value == 21

        # turns
        finals = []
        naturals = []
        for p in range(count):
            total = sum(values[p])
            natural = 1 in values[p] and total == 11
            done = natural or d_blackjack
            if natural:
                total = 21
            doubled = False
            while not done:
                total = sum(values[p])
                if 1 in values[p] and total <= 11:
                    ace = input("Count your ace as 1 or 11? ")
                    while ace != "1" and ace != "11":
                        ace = input("It has to be 1 or 11: ")
                    if ace == "11":
                        total = total + 10
                print("Player", p + 1, "is on", total)
                if total >= 21 or doubled:
                    done = True
                else:
                    move = hit_stick_double()
                    if move == "stick":
                        done = True
                    else:
                        if move == "double":
                            bets[p] = bets[p] * 2
                            doubled = True
                        name, value = player_card()
                        values[p].append(value)
                        print("New card: " + name)
            finals.append(total)
            naturals.append(natural)

        # dealer
        if sum(d_values) == 22:
            d_values[0] = 1
        while not dealer_check(sum(d_values)):
            name, value = dealer_card(draw_card())
            d_cards.append(name)
            d_values.append(value)
            while sum(d_values) > 21 and 11 in d_values:
                d_values[d_values.index(11)] = 1
        d_total = sum(d_values)
        print("Dealer's cards: " + " ".join(d_cards))
        print("Dealer's total: " + str(d_total))

        # pay
        for p in range(count):
            how, won = check_card_val(finals[p], d_total, bets[p], naturals[p], d_blackjack)
            money[p] = money[p] + won
            print("Player " + str(p + 1) + " result: " + how)
            print(f"Total winnings: ${money[p]:.2f}")

        again = input("Play another round? (y/n) ").lower()
        while again != "y" and again != "n":
            again = input("Just y or n: ").lower()
        if again == "n":
            playing = False
    print("Goodbye!")


main()
