# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

def printcard(card):
    """Print the value and suit of a card."""
    if not isinstance(card, dict):
        raise TypeError("A card is a dictionary")
    for key in ["suit", "value", "score"]:
        if key not in card:
            raise ValueError("A key is missing")
    print(card["value"], "of", card["suit"])
