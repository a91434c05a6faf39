# Name: Jun Takemori
# Course: Introduction to Programming
# Assignment: Blackjack
# Email: jun@example.org

import random

card_names = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Give the name of a card and what it is worth to the dealer."""
    if not isinstance(card, int) or card not in range(1, 14):
        raise ValueError("Cards go from 1 to 13")
    if card == 1:
        return "Ace", 11
    return card_names[card - 1], min(card, 10)


def player_card():
    """Draw a card for a player."""
    name, worth = dealer_card(draw_card())
    if worth == 11:
        worth = 1
    return name, worth


def dealer_check(total):
    """Say if the dealer has to stop."""
    if not isinstance(total, int):
        raise ValueError("Totals are whole numbers")
    return total > 16


def hit_stick_double():
    """Get a move from the player."""
    word = input("Would you like to hit, stick or double? ").lower()
    if word in ["hit", "stick", "double"]:
        return word
    print("That isn't one of the choices.")
    return hit_stick_double()


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Give the ending and the amount for one hand."""
    if not isinstance(wager, (int, float)) or not wager > 0:
        raise ValueError("Wagers are numbers above 0")
    if player_blackjack:
        if dealer_blackjack:
            return "tie", 0
        return "blackjack", wager * 1.5
    if dealer_blackjack:
        return "dealer blackjack", -wager
    if player_total > 21:
        return "bust", -wager
    if dealer_total > 21:
        return "dealer bust", wager
    if player_total == dealer_total:
        return "tie", 0
    if player_total > dealer_total:
        return "win", wager
    return "lose", -wager


def get_players():
    """Get the number of players."""
    try:
        n = int(input("How many people are playing? "))
    except ValueError:
        return get_players()
    if n < 1 or n > 7:
        print("The table has seven seats.")
        return get_players()
    return n


def get_wager(seat):
    """Get one wager."""
    print(f"Player {seat}, how much will you wager?")
    try:
        amount = float(input())
    except ValueError:
        amount = 0
    if amount <= 0:
        print("That won't do.")
        return get_wager(seat)
    return amount


def get_choice(question, allowed):
    """Ask a question until the answer is allowed."""
    text = input(question).lower()
    if text in allowed:
        return text
    return get_choice(question, allowed)


def dollars(amount):
    """Write an amount of money."""
    if amount < 0:
        return f"-${-amount:.2f}"
    return f"${amount:.2f}"


def give_card(player):
    """Give the player one card."""
    name, worth = player_card()
    player["cards"].append(name)
    player["low"] += worth


def count_hand(player):
    """Work out the total, with the ace question."""
    player["total"] = player["low"]
    if "Ace" in player["cards"] and player["low"] + 10 <= 21:
        if get_choice("Ace as 1 or 11? ", ["1", "11"]) == "11":
            player["total"] += 10


def player_turn(player):
    """Play a whole turn."""
    count_hand(player)
    finished = False
    while player["total"] < 21 and not finished:
        move = hit_stick_double()
        if move == "hit":
            give_card(player)
            print("You now hold", ", ".join(player["cards"]))
            count_hand(player)
        elif move == "double":
            player["wager"] *= 2
            give_card(player)
            print("Your last card is", player["cards"][-1])
            count_hand(player)
            finished = True
        else:
            finished = True


def dealer_sum(numbers):
    """Add up the dealer's cards."""
    total = 0
    for number in numbers:
        total += min(number, 10)
    if 1 in numbers and total + 10 <= 21:
        total += 10
    return total


def play_round(winnings):
    """Play one round and update the winnings."""
    table = []
    for seat in range(1, len(winnings) + 1):
        table.append({"seat": seat, "wager": get_wager(seat), "cards": [], "low": 0, "total": 0})
    for player in table:
        give_card(player)
        give_card(player)
        player["blackjack"] = "Ace" in player["cards"] and player["low"] == 11
        print(f"Player {player['seat']} holds {player['cards'][0]} and {player['cards'][1]}")
    house = [draw_card(), draw_card()]
    print(f"The dealer holds {dealer_card(house[0])[0]} and a hidden card")
    house_blackjack = dealer_sum(house) == 21
    if not house_blackjack:
        for player in table:
            print(f"-- Player {player['seat']} --")
            if player["blackjack"]:
                print("Blackjack!")
            else:
                player_turn(player)
        while not dealer_check(dealer_sum(house)):
            house.append(draw_card())
    print("The dealer ends with:")
    for number in house:
        print("  " + dealer_card(number)[0])
    for player in table:
        ending, amount = check_card_val(player["total"], dealer_sum(house), player["wager"],
                                        player["blackjack"], house_blackjack)
        index = player["seat"] - 1
        winnings[index] += amount
        print(f"Player {player['seat']} ({ending}) has winnings of {dollars(winnings[index])}")


def main():
    """Run the blackjack game."""
    winnings = [0] * get_players()
    while True:
        play_round(winnings)
        if get_choice("Go again (y/n)? ", ["y", "n"]) == "n":
            break
    print("Thanks for playing")


if __name__ == "__main__":
    main()
