# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

def initdeck(num_decks):
    """Return num_decks whole decks of cards in one list."""
    if not isinstance(num_decks, int):
        raise TypeError("not a whole number")
    if num_decks <= 0:
        raise ValueError("not positive")
    values = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]
    all_cards = []
    for _ in range(num_decks):
        for s in ["Hearts", "Spades", "Clubs", "Diamonds"]:
            points = 2
            for v in values:
                all_cards.append({"suit": s, "value": v, "score": points})
                points += 1
    return all_cards
