# Name: Tobias Achterberg
# Course: CS 112
# Assignment: Homework 7
# Email: tachterb@example.edu


def calchand(hand):
    """Works out the rank of the hand."""
    if type(hand) is not list:
        raise TypeError("not a list")
    if len(hand) != 5:
        raise ValueError("need 5 cards")
    for x in hand:
        if type(x) is not dict or "suit" not in x or "value" not in x or "score" not in x:
            raise TypeError("not a card")

    a, b, c, d, e = sorted([x["score"] for x in hand])
    same = True
    for x in hand:
        if x["suit"] != hand[0]["suit"]:
            same = False
    run = b == a + 1 and c == b + 1 and d == c + 1 and e == d + 1

    if a == e:
        rank = 10
    elif same and run and e == 14:
        rank = 9
    elif same and run:
        rank = 8
    elif a == d or b == e:
        rank = 7
    elif (a == c and d == e) or (a == b and c == e):
        rank = 6
    elif same:
        rank = 5
    elif run:
        rank = 4
    elif a == c or b == d or c == e:
        rank = 3
    elif (a == b and c == d) or (a == b and d == e) or (b == c and d == e):
        rank = 2
    elif (a == b and a > 10) or (b == c and b > 10) or (c == d and c > 10) or (d == e and d > 10):
        rank = 1
    else:
        rank = 0
    return rank
