# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu


def initdeck(num_decks):
    """Makes the decks and gives them back as one big list."""
    if type(num_decks) is not int:
        raise TypeError("not an int")
    if num_decks <= 0:
        raise ValueError("need at least one deck")
    d = []
    for s in ["Spades", "Hearts", "Diamonds", "Clubs"] * num_decks:
        for n in range(2, 15):
            if n == 11:
                v = "Jack"
            elif n == 12:
                v = "Queen"
            elif n == 13:
                v = "King"
            elif n == 14:
                v = "Ace"
            else:
                v = str(n)
            d.append({"suit": s, "value": v, "score": n})
    return d
