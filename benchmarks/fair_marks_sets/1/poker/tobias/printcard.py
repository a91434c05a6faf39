# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

def printcard(card):
    """Print one card, such as 2 of Spades."""
    if not isinstance(card, dict):
        raise TypeError("not a card")
    if not ("suit" in card and "value" in card and "score" in card):
        raise ValueError("not a card")
    print(card["value"] + " of " + card["suit"])
