# Name: Tobias Renner
# Course: Introduction to Programming
# Assignment: Homework 7
# Email: tobias@example.org

def calchand(hand):
    """Return the highest rank, 0 to 10, that the five cards hold."""
    if not isinstance(hand, list):
        raise TypeError("not a list")
    if len(hand) != 5:
        raise ValueError("need five cards")
    for c in hand:
        if not isinstance(c, dict):
            raise TypeError("not a card")
        if not ("suit" in c and "value" in c and "score" in c):
            raise ValueError("not a card")

    nums = []
    suits = []
    for c in hand:
        nums.append(c["score"])
        suits.append(c["suit"])
    nums.sort()
    counts = []
    pair_score = 0
    for n in set(nums):
        counts.append(nums.count(n))
        if nums.count(n) == 2:
            pair_score = n
    is_flush = len(set(suits)) == 1
    is_straight = True
    for i in range(4):
        if nums[i + 1] != nums[i] + 1:
            is_straight = False

    if 5 in counts:
        return 10
    elif is_flush and nums == [10, 11, 12, 13, 14]:
        return 9
    elif is_flush and is_straight:
        return 8
    elif 4 in counts:
        return 7
    elif 3 in counts and 2 in counts:
        return 6
    elif is_flush:
        return 5
    elif is_straight:
        return 4
    elif 3 in counts:
        return 3
    elif counts.count(2) == 2:
        return 2
    elif pair_score > 10:
        return 1
    else:
        return 0
