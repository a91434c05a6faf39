# Name: Osric Vantongeren
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ovantongeren@example.edu


def initdeck(num_decks):
    """Makes the decks and puts them all in one list."""
    if type(num_decks) is not int:
        raise TypeError("has to be an int")
    if num_decks <= 0:
        raise ValueError("has to be 1 or more")
    faces = {11: "Jack", 12: "Queen", 13: "King", 14: "Ace"}
    pile = []
    made = 0
    while made < num_decks:
        for s in ["Spades", "Hearts", "Diamonds", "Clubs"]:
            for n in range(2, 15):
                c = {}
                c["suite"] = s
                if n > 10:
                    c["value"] = faces[n]
                else:
                    c["value"] = str(n)
                c["score"] = n
                pile.append(c)
        made = made + 1
    return pile
