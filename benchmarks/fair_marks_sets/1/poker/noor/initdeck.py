# Name: Noor Haddadi
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: noor@example.org

def initdeck(num_decks):
    """Make a list that holds num_decks decks."""
    if not isinstance(num_decks, int) or num_decks < 1:
        raise ValueError("The number of decks has to be 1 or more")
    suits = ["Clubs", "Diamonds", "Hearts", "Spades"]
    values = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King", "Ace"]
    result = []
    for _ in range(num_decks):
        for value in values:
            for suit in suits:
                new_card = {"suit": suit, "value": value, "score": values.index(value) + 2}
                result.append(new_card)
    return result
