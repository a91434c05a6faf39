# Name: Reference solution
# Course: highcard
# Assignment: poker
# Email: reference@example.org
from typing import Any

from .calchand import calchand
from .dealcard import dealcard
from .initdeck import initdeck
from .printcard import printcard
from .shuffledeck import shuffledeck

NAMES = [
    "nothing",
    "Pair",
    "Two Pair",
    "Three of a Kind",
    "Straight",
    "Flush",
    "Full House",
    "Four of a Kind",
    "Straight Flush",
    "Royal Flush",
    "Five of a Kind",
]
PAYS = [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]  # from rules.pays
STARTING_CASH = 100  # from rules.cash
PAIRS_THAT_WIN = "Jacks or Higher"  # from rules.pairs_in_capitals


def whole_number(text: str) -> int:
    """Return the number that the text spells, or 0 if it is not a whole number."""
    try:
        return int(text)
    except ValueError:
        return 0


def ask_decks() -> int:
    """Ask until the answer is a positive whole number."""
    while (decks := whole_number(input("Enter number of decks to play with: "))) < 1:
        print("Incorrect input! Enter a positive integer value!")
    return decks


def ask_bet(cash: int) -> int:
    """Ask until the answer is a whole number from 1 to all the cash."""
    while not 1 <= (bet := whole_number(input("Place your bet: $"))) <= cash:
        print("Invalid bet! Must be positive integer! Cannot exceed current cash!")
    return bet


def swap_faults(words: list[str]) -> list[str]:
    """Return a message for each thing that is wrong with these positions."""
    faults = []
    if len(set(words)) < len(words):
        faults.append("Duplicate values! Try again!")
    if not words or len(words) > 5:
        faults.append("Invalid number of cards to swap! Try again!")
    if words != ["0"] and not all(word in ("1", "2", "3", "4", "5") for word in words):
        faults.append("Index values invalid! Try again!")
    return faults


def read_positions() -> list[str]:
    """Ask which cards to swap, and return the answer's words."""
    answer = input("Swap cards using index values and [], or 0 to keep all your cards: ")
    return answer.strip("[ ]").replace(",", " ").split()


def ask_swap() -> list[int]:
    """Ask until the answer is valid, and return the positions to swap. No card is at position 0."""
    words = read_positions()
    while swap_faults(words):
        print("\n".join(swap_faults(words)))
        words = read_positions()
    return [int(word) for word in words]


def ask_again() -> bool:
    """Ask until the answer is y or n, in either case."""
    answer = ""
    while answer not in ("y", "n"):
        answer = input("Play again? (Y/N): ").strip().lower()
    return answer == "y"


def fill_hand(hand: list[Any], deck: list[Any]) -> tuple[list[Any], list[Any]]:
    """Deal until the hand has five cards. Return the hand and the rest of the deck."""
    while len(hand) < 5:
        card, deck = dealcard(deck)
        hand = hand + [card]
    return hand, deck


def show_hand(hand: list[Any]) -> None:
    """Print the cards, numbered from 1."""
    for position, card in enumerate(hand, start=1):
        print(f"{position}: ", end="")
        printcard(card)


def play_round(decks: int, cash: int) -> int:
    """Play one hand, and return the new cash."""
    hand, deck = fill_hand([], shuffledeck(initdeck(decks)))
    print(f"You have ${cash}")
    bet = ask_bet(cash)

    show_hand(hand)
    rank = calchand(hand)
    if rank:
        print(f"You currently have {NAMES[rank]}! Your win level is {rank}")
    else:
        print(f"You currently have nothing! {PAIRS_THAT_WIN} to win!")

    swap = ask_swap()
    kept = [card for position, card in enumerate(hand, start=1) if position not in swap]
    hand, deck = fill_hand(kept, deck)
    show_hand(hand)
    rank = calchand(hand)
    if rank:
        print(f"You have {NAMES[rank]}! You win {PAYS[rank]}x your bet!")
    else:
        print("You have nothing! You lose!")
    return cash - bet + PAYS[rank] * bet


def main() -> None:
    """Play video poker until the player stops or the cash is gone."""
    decks = ask_decks()
    cash = play_round(decks, STARTING_CASH)
    while ask_again() and cash > 0:
        cash = play_round(decks, cash)
    if cash == 0:
        print("You are out of money!")
    print(f"You leave with ${cash}")


if __name__ == "__main__":
    main()
