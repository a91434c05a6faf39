# Name: Rohan Vasilescu
# Course: CS 110
# Assignment: Blackjack
# Email: rohan@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


NAMES = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]


def dealer_card(card):
    """Name and value of a card for the dealer."""
    if not isinstance(card, int) or card < 1 or card > 13:
        raise ValueError("cards go from 1 to 13")
    return NAMES[card - 1], [11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10][card - 1]


def player_card():
    """Name and value of a new card for a player."""
    name, value = dealer_card(draw_card())
    return name, 1 if name == "Ace" else value


def dealer_check(total):
    """Whether the dealer stops."""
    if not isinstance(total, int):
        raise TypeError("whole numbers only")
    return 17 <= total


def hit_stick_double():
    """Ask for a move, and ask again by calling itself."""
    word = input("Your move [hit | stick | double] > ").casefold()
    return word if word in {"hit", "stick", "double"} else hit_stick_double()


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Go down the table and use the first row that fits."""
    if wager <= 0:
        raise ValueError("wager must be above 0")
    rows = [
        (player_blackjack and dealer_blackjack, "tie", 0),
        (player_blackjack, "blackjack", wager * 3 / 2),
        (dealer_blackjack, "dealer blackjack", -wager),
        (player_total > 21, "bust", -wager),
        (dealer_total > 21, "dealer bust", wager),
        (player_total > dealer_total, "win", wager),
        (player_total < dealer_total, "lose", -wager),
    ]
    for fits, ending, amount in rows:
        if fits:
            return ending, amount
    return "tie", 0


def read(prompt, convert, good):
    """Ask until the converted answer is good."""
    print(prompt)
    try:
        value = convert(input("> "))
        if good(value):
            return value
    except ValueError:
        pass
    print("That won't do.")
    return read(prompt, convert, good)


class Hand:
    """Some cards."""

    def __init__(self):
        self.names = []
        self.low = 0

    def add(self, card):
        self.names.append(card[0])
        self.low += 1 if card[0] == "Ace" else card[1]

    def soft(self):
        return "Ace" in self.names and self.low <= 11

    def high(self):
        return self.low + 10 if self.soft() else self.low

    def natural(self):
        return len(self.names) == 2 and self.high() == 21

    def __str__(self):
        return " ".join(f"[{name}]" for name in self.names)


class Seat:
    """A player."""

    def __init__(self, number):
        self.name = f"Player {number}"
        self.winnings = 0
        self.wager = 0
        self.total = 0
        self.hand = Hand()

    def count(self):
        self.total = self.hand.low
        if self.hand.soft():
            self.total += read(f"{self.name}: ace as 1 or 11?", int, lambda v: v in (1, 11)) - 1

    def play(self):
        print(f"== {self.name} is up ==")
        self.count()
        while self.total < 21:
            move = hit_stick_double()
            if move == "stick":
                return
            self.hand.add(player_card())
            print(f"{self.name}: {self.hand}")
            self.count()
            if move == "double":
                self.wager *= 2
                return


def main():
    """Play blackjack."""
    size = read("How many players are sitting down?", int, lambda v: 1 <= v <= 7)
    seats = [Seat(k + 1) for k in range(size)]
    more = "y"
    while more == "y":
        for seat in seats:
            seat.wager = read(f"{seat.name}: what is your wager?", float, lambda v: v > 0)
        for seat in seats:
            seat.hand = Hand()
            seat.hand.add(player_card())
            seat.hand.add(player_card())
            seat.total = seat.hand.high()
            print(f"{seat.name}: {seat.hand}")
        dealer = Hand()
        dealer.add(dealer_card(draw_card()))
        dealer.add(dealer_card(draw_card()))
        print(f"Dealer: [{dealer.names[0]}] [??]")
        if not dealer.natural():
            for seat in seats:
                if not seat.hand.natural():
                    seat.play()
        while not dealer_check(dealer.high()):
            dealer.add(dealer_card(draw_card()))
        print(f"Dealer: {dealer}")
        for seat in seats:
            ending, amount = check_card_val(seat.total, dealer.high(), seat.wager,
                                            seat.hand.natural(), dealer.natural())
            seat.winnings += amount
            print(f"{seat.name} | {ending.upper():<16} | winnings ${round(seat.winnings, 2)}")
        more = read("Another round, y or n?", str.lower, lambda v: v in ("y", "n"))


if __name__ == "__main__":
    main()
