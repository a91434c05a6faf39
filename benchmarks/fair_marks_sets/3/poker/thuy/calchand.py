# Name: Thuy Marchetti
# Course: COMP 101
# Assignment: Homework 7
# Email: thuy.marchetti@example.edu


def tally(hand):
    """Count how often each score comes."""
    seen = {}
    for card in hand:
        seen[card["score"]] = seen.get(card["score"], 0) + 1
    return seen


def is_flush(hand):
    """Check for one suit."""
    return len({card["suit"] for card in hand}) == 1


def is_straight(hand):
    """Check for five in a row."""
    nums = sorted(card["score"] for card in hand)
    return nums == list(range(nums[0], nums[0] + 5))


def calchand(hand):
    """Collect every rank that fits and return the best."""
    if not isinstance(hand, list) or len(hand) != 5:
        raise ValueError("Give five cards.")
    for card in hand:
        if not isinstance(card, dict) or not all(k in card for k in ("suit", "value", "score")):
            raise ValueError("Found a non-card.")
    seen = tally(hand)
    groups = list(seen.values())
    found = [0]
    for score in seen:
        if seen[score] == 2 and score >= 11:
            found.append(1)
    if groups.count(2) == 2:
        found.append(2)
    if 3 in groups:
        found.append(3)
    if is_straight(hand):
        found.append(4)
    if is_flush(hand):
        found.append(5)
    if 3 in groups and 2 in groups:
        found.append(6)
    if 4 in groups:
        found.append(7)
    if is_straight(hand) and is_flush(hand):
        found.append(8)
        if min(seen) == 10:
            found.append(9)
    if 5 in groups:
        found.append(10)
    return max(found)
