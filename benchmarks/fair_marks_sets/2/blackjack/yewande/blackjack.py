# Name: Yewande Prescott
# Course: CS 110
# Assignment: Blackjack
# Email: yewande@example.edu

import random


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


FACES = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}
MOVES = ("hit", "stick", "double")


def ask(question, allowed):
    """Repeat a question until the reply is one of the allowed ones."""
    while True:
        reply = input(question).strip().lower()
        if reply in allowed:
            return reply
        print("Sorry, I didn't understand that.")


def dealer_card(card):
    """Look up (name, value) for a dealer's card."""
    if not isinstance(card, int) or card not in range(1, 14):
        raise ValueError(f"{card} is not a card")
    value = 11 if card == 1 else min(card, 10)
    return FACES.get(card, str(card)), value


def player_card():
    """Draw a card and give back (name, value), aces low."""
    card = draw_card()
    return FACES.get(card, str(card)), min(card, 10)


def dealer_check(total):
    """Has the dealer finished drawing?"""
    if not isinstance(total, int):
        raise ValueError("totals are whole numbers")
    return total > 16


def hit_stick_double():
    """Get a move from the keyboard."""
    return ask("Would you like to hit, stick or double? ", MOVES)


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Settle one hand: (ending, amount)."""
    if not isinstance(wager, (int, float)) or not wager > 0:
        raise ValueError("the wager must be above 0")
    if player_blackjack and dealer_blackjack:
        ending, rate = "tie", 0
    elif player_blackjack:
        ending, rate = "blackjack", 1.5
    elif dealer_blackjack:
        ending, rate = "dealer blackjack", -1
    elif player_total > 21:
        ending, rate = "bust", -1
    elif dealer_total > 21:
        ending, rate = "dealer bust", 1
    elif player_total == dealer_total:
        ending, rate = "tie", 0
    elif player_total > dealer_total:
        ending, rate = "win", 1
    else:
        ending, rate = "lose", -1
    return ending, rate * wager


def get_stake(player):
    """Read a positive amount."""
    while True:
        text = input(f"How much will you wager, {player['label']}? $")
        try:
            stake = float(text)
        except ValueError:
            print("Numbers only, please.")
            continue
        if stake > 0:
            return stake
        print("You have to wager something.")


def give_card(player):
    """Add a card to a player's hand."""
    name, value = player_card()
    player["cards"].append(name)
    player["hard"] += value
    player["score"] = player["hard"]


def offer_ace(player):
    """Let the player make an ace 11 if there is room."""
    if "Ace" in player["cards"] and player["hard"] < 12:
        if ask("Should your ace be worth 1 or 11? ", ("1", "11")) == "11":
            player["score"] = player["hard"] + 10


def player_turn(player):
    """One player's whole turn."""
    print(f"\n{player['label']} to play, holding {' + '.join(player['cards'])}")
    offer_ace(player)
    move = "hit"
    while move == "hit" and player["score"] < 21:
        move = hit_stick_double()
        if move == "double":
            player["stake"] *= 2
        if move != "stick":
            give_card(player)
            print("Your hand is now", " + ".join(player["cards"]))
            offer_ace(player)
    print("You finish on", player["score"])


def house_total(house):
    """Add up the dealer's cards, lowering aces when needed."""
    values = [value for name, value in house]
    while sum(values) > 21 and 11 in values:
        values[values.index(11)] = 1
    return sum(values)


def settle(table, house):
    """Show the dealer's hand and pay everyone."""
    print("\nThe house turns over", " + ".join(name for name, value in house))
    house_bj = len(house) == 2 and house_total(house) == 21
    for player in table:
        ending, amount = check_card_val(player["score"], house_total(house), player["stake"], player["bj"], house_bj)
        player["purse"] += amount
        sign = "-" if player["purse"] < 0 else ""
        print(f"{player['label']} ({ending}) has running winnings of {sign}${abs(player['purse']):,.2f}")


def one_round(table):
    """Wagers, deal, turns, dealer, settlement."""
    for player in table:
        player["stake"] = get_stake(player)
    for player in table:
        player["cards"] = []
        player["hard"] = 0
        give_card(player)
        give_card(player)
        player["bj"] = "Ace" in player["cards"] and player["hard"] == 11
        if player["bj"]:
            player["score"] = 21
        print(f"{player['label']} is dealt {' + '.join(player['cards'])}")
    house = [dealer_card(draw_card()) for _ in range(2)]
    print(f"The dealer's face-up card is {house[0][0]}")
    if house_total(house) != 21:
        for player in table:
            if not player["bj"]:
                player_turn(player)
        while not dealer_check(house_total(house)):
            house.append(dealer_card(draw_card()))
    settle(table, house)


def main():
    """Seat the players and keep playing rounds."""
    print("Welcome to the table!")
    seats = int(ask("How many people are playing? ", [str(k) for k in range(1, 8)]))
    table = [{"label": f"Player {k + 1}", "purse": 0} for k in range(seats)]
    while True:
        one_round(table)
        if ask("Deal another round? [y/n] ", ("y", "n")) == "n":
            break
    print("See you next time.")


if __name__ == "__main__":
    main()
