# Name: Yewande Okonjo
# Course: COMP 1010
# Assignment: Blackjack game
# Email: y.okonjo@example.edu
import random

FACES = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}
MOVES = ("hit", "stick", "double")


def draw_card():
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card):
    """Turn a card number into (name, value) for the dealer."""
    if not isinstance(card, int) or card not in range(1, 14):
        raise ValueError("cards go from 1 to 13")
    name = FACES.get(card, str(card))
    value = 11 if card == 1 else min(card, 10)
    return name, value


def player_card():
    """Draw a card and give (name, value) for a player."""
    card = draw_card()
    return FACES.get(card, str(card)), min(card, 10)


def dealer_check(total):
    """Say whether the dealer is finished."""
    if not isinstance(total, int):
        raise ValueError("whole numbers only")
    return total > 16


def pick(question, options):
    """Keep asking until the answer is one of the options."""
    answer = input(question).lower()
    while answer not in options:
        print("Sorry, I didn't get that.")
        answer = input(question).lower()
    return answer


def hit_stick_double():
    """Ask for the player's move."""
    return pick("Your move (hit/stick/double) > ", MOVES)


def check_card_val(player_total, dealer_total, wager, player_blackjack, dealer_blackjack):
    """Give the ending of the hand and the amount won."""
    if not isinstance(wager, (int, float)) or not wager > 0:
        raise ValueError("the wager must be positive")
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
    elif player_total > dealer_total:
        ending, rate = "win", 1
    elif player_total < dealer_total:
        ending, rate = "lose", -1
    else:
        ending, rate = "tie", 0
    return ending, rate * wager


def get_stake(label):
    """Ask a player how much to bet."""
    stake = None
    while stake is None:
        typed = input(f"{label}, how much will you bet? $")
        try:
            stake = float(typed)
        except ValueError:
            print("That isn't a number.")
            continue
        if stake <= 0:
            print("You have to bet something.")
            stake = None
    return stake


def give_card(player):
    """Add a new card to a player's hand."""
    name, value = player_card()
    player["cards"].append(name)
    player["low"] += value


def can_be_high(who):
    """True if an ace in this hand can count 11."""
    return "Ace" in who["cards"] and who["low"] + 10 <= 21


def best(who):
    """The highest total of the hand that does not waste an ace."""
    return who["low"] + 10 if can_be_high(who) else who["low"]


def give_dealer(house):
    """Add a new card to the dealer's hand."""
    name, value = dealer_card(draw_card())
    house["cards"].append(name)
    house["low"] += 1 if name == "Ace" else value


def count_hand(player):
    """Show the hand and set its total, with the ace question if needed."""
    print(f"{player['label']} holds {' + '.join(player['cards'])}")
    player["total"] = player["low"]
    if can_be_high(player) and pick("Ace value (1/11) > ", ("1", "11")) == "11":
        player["total"] += 10


def turn(player):
    """One player's whole turn."""
    count_hand(player)
    while player["total"] < 21:
        move = hit_stick_double()
        if move == "hit":
            give_card(player)
            count_hand(player)
        elif move == "double":
            player["stake"] *= 2
            give_card(player)
            count_hand(player)
            return
        else:
            return


def deal(players, house):
    """Deal the opening cards and show the table."""
    for player in players:
        player["cards"] = []
        player["low"] = 0
        give_card(player)
        give_card(player)
        player["total"] = best(player)
        player["natural"] = player["total"] == 21
        print(f"{player['label']} is dealt {' + '.join(player['cards'])}")
    give_dealer(house)
    give_dealer(house)
    house["natural"] = best(house) == 21
    print(f"Dealer: {house['cards'][0]} + (hidden)")


def settle(players, house):
    """Pay everyone."""
    print(f"Dealer turns over {' + '.join(house['cards'])}")
    for player in players:
        ending, won = check_card_val(player["total"], best(house), player["stake"],
                                     player["natural"], house["natural"])
        player["winnings"] = round(player["winnings"] + won, 2)
        sign = "-" if player["winnings"] < 0 else ""
        print(f"{player['label']} - {ending}! Running total {sign}${abs(player['winnings']):,.2f}")


def main():
    """Play blackjack until the table has had enough."""
    seats = int(pick("Number of players (1 to 7) > ", ("1", "2", "3", "4", "5", "6", "7")))
    players = [{"label": f"Player {k + 1}", "winnings": 0} for k in range(seats)]
    playing = True
    while playing:
        for player in players:
            player["stake"] = get_stake(player["label"])
        house = {"cards": [], "low": 0}
        deal(players, house)
        if not house["natural"]:
            for player in players:
                if not player["natural"]:
                    turn(player)
            while not dealer_check(best(house)):
                give_dealer(house)
        settle(players, house)
        playing = pick("Another round (y/n) > ", ("y", "n")) == "y"


if __name__ == "__main__":
    main()
