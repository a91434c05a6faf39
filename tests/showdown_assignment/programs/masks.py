import numpy as np

RUNS = [(31 << low, low + 4) for low in reversed(range(9))] + [(0b1000000001111, 3)]
RULES = {}
FIVES = bytearray(5), bytearray(5)


class Shapes:
    """Scores five cards from the naturals' ranks, and remembers the last few hundred."""

    def __init__(self, valid):
        self.valid, self.seen = valid, {}

    def __call__(self, ranks, suited):
        key = bytes([*ranks, suited])
        if key not in self.seen:
            if len(self.seen) > 2000:
                self.seen.clear()
            self.seen[key] = max(
                int("".join(f"{n:x}" for n in way).ljust(6, "0"), 16) for way in self.ways(ranks, suited)
            )
        return self.seen[key]

    def ways(self, ranks, suited):
        lead, *others = sorted(set(ranks), key=lambda rank: (-ranks.count(rank), -rank))
        size = ranks.count(lead) + 5 - len(ranks)
        yield [{5: 9, 4: 7, 3: 6 if len(others) == 1 else 3, 2: 5 - 1 - len(others), 1: 0}[size], lead, *others]
        if self.valid and len(others) + 1 == len(ranks):
            mask = sum(1 << rank for rank in ranks)
            yield from ([8 if suited else 4, top] for run, top in RUNS if mask & run == mask)
            if suited:
                free = [rank for rank in range(13) if rank not in ranks]
                yield [5, *sorted(ranks + free[8:], reverse=True)]


def compare_poker_hands_init(allowed, rank, valid):
    """Keep the rules in a global."""
    if allowed and rank not in range(13):
        raise TypeError(rank)
    RULES.update(wild=rank if allowed else -1, score=Shapes(valid), spare=np.zeros(100_000, np.int64))


def best(hand, five):
    cards, top = sorted(hand, key=lambda card: card % 13), -1
    for first in range(7):
        for second in range(first):
            kept = cards[:second] + cards[second + 1 : first] + cards[first + 1 :]
            naturals = [card for card in kept if card % 13 != RULES["wild"]]
            score = RULES["score"]([card % 13 for card in naturals], min(naturals) // 13 == max(naturals) // 13)
            if score >= top:
                top, five[:] = score, kept
    return top


def compare_poker_hands(a, b, *_):
    """Answer with a NumPy number, and the same two buffers every time."""
    return [np.sign(best(b, FIVES[1]) - best(a, FIVES[0])), *FIVES]
