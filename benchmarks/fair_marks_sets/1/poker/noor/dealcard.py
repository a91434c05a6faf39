# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

def is_card(item):
    """Check for a dictionary with the three keys."""
    if not isinstance(item, dict):
        return False
    return "suit" in item and "value" in item and "score" in item


def dealcard(deck):
    """Give back the top card and the other cards."""
    if not isinstance(deck, list):
        raise TypeError("The deck has to be a list")
    if deck == []:
        raise ValueError("The deck is empty")
    for item in deck:
        if not is_card(item):
            raise TypeError("The deck can only hold cards")
    first = deck[0]
    rest = deck[1:]
    return first, rest
