# Name: Tobiah Lindqvist
# Course: CS 110
# Assignment: Blackjack
# Email: tobiah@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Gives the name and the dealer's value of a card."""
    if type(card) != int:
        raise TypeError("not a whole number")
    if card < 1 or card > 13:
        raise ValueError("no such card")
    if card == 1:
        return "Ace", 11
    elif card == 11:
        return "Jack", 10
    elif card == 12:
        return "Queen", 10
    elif card == 13:
        return "King", 10
    else:
        return str(card), card


def player_card():
    """Draws a card for a player."""
    c = draw_card()
    if c == 1:
        return "Ace", 1
    return dealer_card(c)


def dealer_check(total):
    """True when the dealer has to stop."""
    if type(total) != int:
        raise TypeError("total is not a whole number")
    if total >= 17:
        return True
    else:
        return False


def hit_stick_double():
    """Gets the player's move."""
    while True:
        ans = input("What do you want to do (hit/stick/double): ")
        ans = ans.lower()
        if ans == "hit" or ans == "stick" or ans == "double":
            return ans
        print("Invalid, try again")


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Works out who won and how much."""
    if type(wager) != int and type(wager) != float:
        raise TypeError("bet is not a number")
    if wager <= 0:
        raise ValueError("bet is too small")
    if player_blackjack and dealer_blackjack:
        return "tie", 0
    elif player_blackjack:
        return "blackjack", wager * 1.5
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


def ace_bonus(names, points):
    # gives the extra 10 if the player wants it
    if "Ace" in names and points + 10 <= 21:
        while True:
            a = input("Count the Ace as 1 or 11: ")
            if a == "1":
                return 0
            if a == "11":
                return 10
            print("Invalid, try again")
    return 0


def main():
    """Runs the game."""
    print("*** BLACKJACK ***")
    while True:
        try:
            n = int(input("Enter number of players (1-7): "))
            if n >= 1 and n <= 7:
                break
            print("Invalid, try again")
        except ValueError:
            print("Invalid, try again")
    bank = [0] * n
    again = "y"
    while again == "y":
        # bets
        bets = []
        for p in range(n):
            while True:
                try:
                    bet = float(input("Player " + str(p + 1) + " place your bet: "))
                    if bet > 0:
                        break
                    print("Bet has to be positive")
                except ValueError:
                    print("Bet has to be a number")
            bets.append(bet)

        # deal
        cards = []
        points = []
        naturals = []
        for p in range(n):
            name1, val1 = player_card()
            name2, val2 = player_card()
            cards.append([name1, name2])
            points.append(val1 + val2)
            naturals.append("Ace" in cards[p] and val1 + val2 == 11)
            print("Player", p + 1, "got", name1, "and", name2)
        up, up_val = dealer_card(draw_card())
        down, down_val = dealer_card(draw_card())
        d_cards = [up, down]
        d_total = up_val + down_val
        d_aces = d_cards.count("Ace")
        d_natural = d_total == 21
        if d_total > 21:
            d_total -= 10
            d_aces -= 1
        print("Dealer got", up, "and a hidden card")

        # turns
        finals = []
        for p in range(n):
            if naturals[p]:
                finals.append(21)
            elif d_natural:
                finals.append(points[p])
            else:
                print("--- Player", p + 1, "---")
                score = points[p] + ace_bonus(cards[p], points[p])
                done = False
                while score < 21 and not done:
                    print("Your total is", score)
                    choice = hit_stick_double()
                    if choice == "stick":
                        done = True
                    else:
                        if choice == "double":
                            bets[p] = bets[p] * 2
                            done = True
                        name, val = player_card()
                        print("New card:", name)
                        cards[p].append(name)
                        points[p] += val
                        score = points[p] + ace_bonus(cards[p], points[p])
                finals.append(score)

        # dealer
        while not dealer_check(d_total):
            name, val = dealer_card(draw_card())
            d_cards.append(name)
            d_total += val
            if name == "Ace":
                d_aces += 1
            while d_total > 21 and d_aces > 0:
                d_total -= 10
                d_aces -= 1
        print("Dealer's cards:", " ".join(d_cards), "(total " + str(d_total) + ")")

        # pay
        for p in range(n):
            result, change = check_card_val(finals[p], d_total, bets[p], naturals[p], d_natural)
            bank[p] = bank[p] + change
            print(f"Player {p + 1} result: {result}")
            print(f"Player {p + 1} total winnings: ${bank[p]:.2f}")

        again = input("Play again (y/n): ").lower()
        while again != "y" and again != "n":
            print("Invalid, try again")
            again = input("Play again (y/n): ").lower()
    print("Bye")


if __name__ == "__main__":
    main()
