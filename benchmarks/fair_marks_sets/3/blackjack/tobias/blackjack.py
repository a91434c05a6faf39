# Name: Tobias Lindqvist
# Course: Intro to Programming, section 4
# Assignment: Project 2 Blackjack
# Email: tlindq22@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Gives the name and dealer value of a card."""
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
        raise TypeError("total is not an int")
    if total >= 17:
        return True
    else:
        return False


def hit_stick_double():
    """Gets the move from the player."""
    while True:
        ans = input("Do you want to hit, stick or double: ")
        ans = ans.lower()
        if ans == "hit" or ans == "stick" or ans == "double":
            return ans
        print("Invalid, try again")


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Works out the result and the money."""
    if wager <= 0:
        raise ValueError("bad wager")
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
    elif dealer_total > player_total:
        return "lose", -wager
    else:
        return "tie", 0


def ace_bonus(names, low):
    """Asks about the ace if it can be 11, gives back the extra points."""
    if "Ace" in names and low <= 11:
        a = ""
        while a != "1" and a != "11":
            a = input("Should the ace be 1 or 11: ")
        if a == "11":
            return 10
    return 0


def main():
    """Runs the game."""
    print("*** BLACKJACK ***")
    text = input("Enter number of players: ")
    while not text.isdigit() or int(text) < 1 or int(text) > 7:
        print("Invalid, try again")
        text = input("Enter number of players: ")
    n = int(text)
    bank = [0] * n
    again = "y"
    while again == "y":
        # bets
        bets = []
        for p in range(n):
            bet = 0
            while bet <= 0:
                try:
                    bet = float(input("Player " + str(p + 1) + " enter your bet: "))
                except ValueError:
                    print("Numbers only")
            bets.append(bet)

        # dealing
        cards = []
        lows = []
        naturals = []
        for p in range(n):
            n1, v1 = player_card()
            n2, v2 = player_card()
            cards.append([n1, n2])
            lows.append(v1 + v2)
            naturals.append("Ace" in cards[p] and v1 + v2 == 11)
            print("Player", p + 1, "got", n1, "and", n2)
        d1, dv1 = dealer_card(draw_card())
        d2, dv2 = dealer_card(draw_card())
        dcards = [d1, d2]
        dtotal = dv1 + dv2
        dnatural = dtotal == 21
        print("Dealer is showing", d1)

        # turns
        scores = []
        for p in range(n):
            score = lows[p]
            if naturals[p]:
                score = 21
            elif not dnatural:
                print("--- Player", p + 1, "---")
                score = lows[p] + ace_bonus(cards[p], lows[p])
                done = False
                while score < 21 and not done:
                    choice = hit_stick_double()
                    if choice == "double":
                        bets[p] = bets[p] * 2
                        done = True
                    if choice == "stick":
                        done = True
                    else:
                        name, val = player_card()
                        print("New card:", name)
                        cards[p].append(name)
                        lows[p] = lows[p] + val
                        score = lows[p] + ace_bonus(cards[p], lows[p])
                print("You finish on", score)
            scores.append(score)

        # dealer
        soft = dcards.count("Ace")
        if dtotal == 22:
            dtotal = 12
            soft = 1
        while not dealer_check(dtotal):
            name, val = dealer_card(draw_card())
            dcards.append(name)
            dtotal = dtotal + val
            if name == "Ace":
                soft = soft + 1
            while dtotal > 21 and soft > 0:
                dtotal = dtotal - 10
                soft = soft - 1
        print("Dealer's cards:", " ".join(dcards), "- total", dtotal)

        # results
        for p in range(n):
            result, change = check_card_val(scores[p], dtotal, bets[p], naturals[p], dnatural)
            bank[p] = bank[p] + change
            print("Player", p + 1, "result:", result)
            print("Player", p + 1, f"winnings: ${bank[p]:.2f}")

        again = input("Go again? y/n: ").lower()
        while again != "y" and again != "n":
            again = input("Go again? y/n: ").lower()
    print("Bye")


if __name__ == "__main__":
    main()
