# Name: Reference solution
# Course: highcard
# Assignment: blackjack
# Email: reference@example.org
import random

NAMES = ["Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King"]
DEALER_LIMIT = 17  # from rules.dealer_limit
HIT_SOFT_LIMIT = False  # from rules.hit_soft_17
BLACKJACK_GAIN = 1.5  # from rules.blackjack_gain
MAX_PLAYERS = 7  # from rules.max_players
ODDS = "3 to 2"  # from rules.blackjack_pays
DEALER_RULE = "sticks on every 17"  # from rules.dealer_rule
WELCOME = f"""Welcome to blackjack! Get closer to 21 than the dealer, without going over.
A win pays your wager, and a blackjack pays {ODDS}. The dealer {DEALER_RULE}."""


def draw_card() -> int:
    """Return a card from the endless shoe: 1 is an ace, and 11, 12 and 13 are the jack, queen and king."""
    return random.randint(1, 13)


def dealer_card(card: int) -> tuple[str, int]:
    """Return the card's name and its value to the dealer."""
    if not isinstance(card, int) or not 1 <= card <= 13:
        raise ValueError("card must be a whole number from 1 to 13")
    value = 11 if card == 1 else min(card, 10)
    return NAMES[card - 1], value


def player_card() -> tuple[str, int]:
    """Draw one card, and return its name and its value, with an ace as 1."""
    name, value = dealer_card(draw_card())
    return name, 1 if name == "Ace" else value


def dealer_check(total: int) -> bool:
    """Return True if the dealer has reached the limit, and so draws no more."""
    if not isinstance(total, int):
        raise TypeError("total must be a whole number")
    return total >= DEALER_LIMIT


def hit_stick_double() -> str:
    """Ask until the answer is hit, stick or double, and return it in lower case."""
    return ask_choice("Hit, stick or double? ", ["hit", "stick", "double"])


def check_card_val(
    player_total: int, dealer_total: int, wager: float, player_blackjack: bool, dealer_blackjack: bool
) -> tuple[str, float]:
    """Return how the player's hand ended, and the amount won (negative for a loss)."""
    if wager <= 0:
        raise ValueError("wager must be a number above 0")
    if player_blackjack:
        return ("tie", 0) if dealer_blackjack else ("blackjack", BLACKJACK_GAIN * wager)
    if dealer_blackjack:
        return "dealer blackjack", -wager
    if player_total > 21:
        return "bust", -wager
    if dealer_total > 21:
        return "dealer bust", wager
    if player_total == dealer_total:
        return "tie", 0
    return ("win", wager) if player_total > dealer_total else ("lose", -wager)


def ask_choice(question: str, choices: list[str]) -> str:
    """Ask until the answer is one of the choices, in any case, and return it in lower case."""
    while (answer := input(question).strip().lower()) not in choices:
        print(f"Please type one of: {', '.join(choices)}.")
    return answer


def read_wager(text: str) -> float | None:
    """Return the dollars and cents that the text spells, or None if it is no wager."""
    try:
        wager = float(text)
    except ValueError:
        return None
    return wager if 0 < wager < float("inf") and wager == round(wager, 2) else None


def ask_wager(player: str) -> float:
    """Ask until the answer is an amount above 0."""
    while (wager := read_wager(input(f"{player}, your wager: $"))) is None:
        print("Please type an amount above 0, such as 10 or 2.50.")
    return wager


def dollars(amount: float) -> str:
    """Return the amount as $7.50 or -$7.50."""
    return f"${amount:z,.2f}".replace("$-", "-$")


def names(hand: list[tuple[str, int]]) -> str:
    """Return the names of the cards, with commas between them."""
    return ", ".join(name for name, value in hand)


def low_total(hand: list[tuple[str, int]]) -> int:
    """Return the hand's total with every ace as 1."""
    return sum(1 if name == "Ace" else value for name, value in hand)


def high_total(hand: list[tuple[str, int]]) -> int:
    """Return the hand's total with one ace as 11, if it has an ace and that does not bust it."""
    total = low_total(hand)
    has_ace = any(name == "Ace" for name, value in hand)
    return total + 10 if has_ace and total + 10 <= 21 else total


def is_blackjack(hand: list[tuple[str, int]]) -> bool:
    """Return True for an ace and a ten-value card, with no others."""
    return len(hand) == 2 and high_total(hand) == 21


def dealer_is_done(hand: list[tuple[str, int]]) -> bool:
    """Return True if the dealer takes no more cards with this hand."""
    if HIT_SOFT_LIMIT and high_total(hand) == DEALER_LIMIT and low_total(hand) < DEALER_LIMIT:
        return False
    return dealer_check(high_total(hand))


def choose_total(player: str, hand: list[tuple[str, int]]) -> int:
    """Show the hand and return its total, asking about an ace if there is a choice."""
    low, high = low_total(hand), high_total(hand)
    if low == high:
        print(f"{player} has {names(hand)}: {low}")
        return low
    print(f"{player} has {names(hand)}: {low} or {high}")
    return high if ask_choice("Count an ace as 1 or 11? ", ["1", "11"]) == "11" else low


def play_turn(player: str, hand: list[tuple[str, int]], wager: float) -> tuple[int, float]:
    """Add cards to the hand for as long as the player wants and may. Return the final total and wager."""
    print()
    total = choose_total(player, hand)
    while total < 21 and (move := hit_stick_double()) != "stick":
        hand.append(player_card())
        total = choose_total(player, hand)
        if move == "double":
            return total, 2 * wager
    return total, wager


def play_round(players: list[str]) -> dict[str, float]:
    """Play one round, and return what each player won."""
    print()
    wagers = {player: ask_wager(player) for player in players}
    hands = {player: [player_card(), player_card()] for player in players}
    dealer = [dealer_card(draw_card()), dealer_card(draw_card())]
    print()
    for player in players:
        print(f"{player} is dealt {names(hands[player])}")
    print(f"The dealer shows {names(dealer[:1])}, and has one card face down")

    totals = {}
    for player in players:
        if is_blackjack(dealer) or is_blackjack(hands[player]):
            totals[player] = high_total(hands[player])
        else:
            totals[player], wagers[player] = play_turn(player, hands[player], wagers[player])
    while not dealer_is_done(dealer):
        dealer.append(dealer_card(draw_card()))
    print(f"\nThe dealer has {names(dealer)}: {high_total(dealer)}")

    won = {}
    for player in players:
        outcome, won[player] = check_card_val(
            totals[player], high_total(dealer), wagers[player], is_blackjack(hands[player]), is_blackjack(dealer)
        )
        print(f"{player} with {totals[player]}: {outcome}, {dollars(won[player])}")
    return won


def main() -> None:
    """Play rounds of blackjack until the players stop."""
    print(WELCOME)
    counts = [str(number) for number in range(1, MAX_PLAYERS + 1)]
    count = int(ask_choice(f"How many players (1 to {MAX_PLAYERS})? ", counts))
    players = [f"Player {number}" for number in range(1, count + 1)]
    winnings = dict.fromkeys(players, 0.0)
    playing = True
    while playing:
        won = play_round(players)
        print("\nWinnings so far")
        for player in players:
            winnings[player] += won[player]
            print(f"  {player}: {dollars(winnings[player])}")
        playing = ask_choice("Another round (y/n)? ", ["y", "n"]) == "y"
    print("Thanks for playing!")


if __name__ == "__main__":
    main()
