# Name: Osric Vantongeren
# Course: Intro to Programming
# Assignment: Homework 7
# Email: ovantongeren@example.edu


def calchand(hand):
    """Works out the rank of the hand from 0 to 10."""
    if type(hand) is not list:
        raise TypeError("not a list")
    if len(hand) != 5:
        raise ValueError("need 5 cards")
    for c in hand:
        if type(c) is not dict or "suite" not in c or "value" not in c or "score" not in c:
            raise TypeError("not a card")

    s = []
    for c in hand:
        s.append(c["score"])
    s.sort()

    same_suit = True
    for c in hand:
        if c["suite"] != hand[0]["suite"]:
            same_suit = False

    in_a_row = True
    for i in range(4):
        if s[i] + 1 != s[i + 1]:
            in_a_row = False

    pairs = []
    for n in range(2, 15):
        if s.count(n) == 2:
            pairs.append(n)
    triple = s[0] == s[2] or s[1] == s[3] or s[2] == s[4]

    if s[0] == s[4]:
        rank = 10
    elif same_suit and s == [10, 11, 12, 13, 14]:
        rank = 9
    elif same_suit and in_a_row:
        rank = 8
    elif s[0] == s[3] or s[1] == s[4]:
        rank = 7
    elif triple and len(pairs) == 1:
        rank = 6
    elif same_suit:
        rank = 5
    elif in_a_row:
        rank = 4
    elif triple:
        rank = 3
    elif len(pairs) == 2:
        rank = 2
    elif len(pairs) == 1 and pairs[0] > 10:
        rank = 1
    else:
        rank = 0
    return rank
