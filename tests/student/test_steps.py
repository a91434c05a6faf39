"""The practice steps that lead up to poker's `main()`."""

from tests.built_in import assignment
from tests.grader import mark_path
from tests.poker.notebooks import first_cell, save, save_all

# Each step's right version, and a slip in it.
STEPS = [
    (
        """def wants_more():
    answer = input("Again? ").lower()
    while answer not in ["y", "n"]:
        answer = input("y or n? ").lower()
    return answer == "y"
""",
        ("while", "if"),
    ),
    (
        """def get_decks():
    number = 0
    while number < 1:
        try:
            number = int(input("Decks? "))
        except ValueError:
            print("A whole number, please.")
    return number
""",
        ("ValueError", "TypeError"),
    ),
    (
        """def get_bet(cash):
    text = input("Bet? ")
    while not (text.isdigit() and 1 <= int(text) <= cash):
        text = input("Bet again? ")
    return int(text)
""",
        ('text = input("Bet again? ")', "pass"),
    ),
    (
        """def print_hand(cards):
    for number, card in enumerate(cards, 1):
        print(f"{number}: ", end="")
        printcard(card)
""",
        ("cards, 1", "cards"),
    ),
    (
        """def get_swap():
    while True:
        words = input("Swap? ").strip("[]").split()
        if words == ["0"]:
            return []
        if set(words) <= set("12345") and len(set(words)) == len(words):
            return [int(word) for word in words]
""",
        (" and len(set(words)) == len(words)", ""),
    ),
    (
        """def swap_cards(cards, positions, rest):
    for position in positions:
        cards[position - 1], rest = dealcard(rest)
    return cards
""",
        (" - 1", ""),
    ),
    (
        """def new_cash(cash, bet, rank):
    return cash - bet + [0, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35][rank] * bet
""",
        ("- bet ", ""),
    ),
]
MAIN = """def main():
    "Play."
    names = ["nothing", "Pair", "Two Pair", "Three of a Kind", "Straight", "Flush", "Full House", "Four of a Kind"]
    names += ["Straight Flush", "Royal Flush", "Five of a Kind"]
    decks, cash, playing = get_decks(), 100, True
    while playing:
        cards, rest = [], shuffledeck(initdeck(decks))
        for _ in range(5):
            card, rest = dealcard(rest)
            cards.append(card)
        print(f"You have ${cash}")
        bet = get_bet(cash)
        print_hand(cards)
        print(names[calchand(cards)])
        cards = swap_cards(cards, get_swap(), rest)
        print_hand(cards)
        rank = calchand(cards)
        print(names[rank], f"{new_cash(1, 1, rank)}x" if rank else "")
        cash = new_cash(cash, bet, rank)
        playing = cash > 0 and wants_more()
    print(f"You leave with ${cash}")
"""


def test_each_steps_test_tells_a_stub_and_a_slip_from_a_right_answer(cell, folder, hasty):
    save_all(folder)
    cell(first_cell("poker"))
    texts = [each.text for each in assignment("poker").notebooks[-1].cells]
    places = [n for n, text in enumerate(texts) if text.startswith('with check("poker: step')]
    for place, (right, slip) in zip(places, STEPS, strict=True):
        cell(texts[place - 1])
        assert "only held the place for your code" in cell(texts[place])
        cell(right.replace(*slip))
        assert cell(texts[place]).startswith("Not yet")
        cell(right)
        assert cell(texts[place]).startswith("Passed"), cell(texts[place])


def test_the_steps_carry_no_points_and_make_a_game_that_earns_them_all(folder):
    assert not [check for check in assignment("poker").checks if "step" in check.title]
    save_all(folder)
    save(folder, "poker", MAIN, *(right for right, _ in STEPS))
    assert mark_path("poker", folder).total == 100
