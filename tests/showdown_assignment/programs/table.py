from itertools import combinations, combinations_with_replacement

WEIGHTS = [6**rank for rank in range(13)]
SHAPES = {(2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 6, (4, 1): 7, (5,): 9}
TABLES = {}


def value_of(ranks, suited, valid):
    order = sorted(set(ranks), key=lambda rank: (ranks.count(rank), rank), reverse=True)
    kind = SHAPES.get(tuple(ranks.count(rank) for rank in order), 0)
    if kind == 0 and valid:
        if order[:2] == [12, 3]:
            kind, order = 4, [3]
        elif order[0] - order[4] == 4:
            kind = 4
        if suited:
            kind = 8 if kind else 5
    return kind * 13**5 + sum(rank * 13 ** (4 - place) for place, rank in enumerate(order))


def make_table(choose, suited, valid):
    """The value of five cards, by the weight of those that are not wild."""
    table = {sum(WEIGHTS[rank] for rank in ranks): value_of(ranks, suited, valid) for ranks in choose(range(13), 5)}
    for size in 4, 3, 2, 1:
        for ranks in choose(range(13), size):
            key = sum(WEIGHTS[rank] for rank in ranks)
            table[key] = max([table.get(key + weight, 0) for weight in WEIGHTS])
    return table


def compare_poker_hands_init(wild_card_allowed, wild_card, straights_and_flushes_valid):
    """Work out every five cards once."""
    if wild_card_allowed and wild_card not in range(13):
        raise ValueError("wild_card must be a rank")
    valid = straights_and_flushes_valid
    if valid not in TABLES:
        TABLES.clear()
        TABLES[valid] = make_table(combinations_with_replacement, False, valid), make_table(combinations, True, valid)
    return [0 if wild_card_allowed and card % 13 == wild_card else WEIGHTS[card % 13] for card in range(52)]


def best_of(hand, weights, plain, suited):
    keys = list(map(sum, combinations([weights[card] for card in hand], 5)))
    best = max(zip(map(plain.get, keys), combinations(hand, 5), strict=True))
    for suit in range(4):
        cards = [card for card in hand if card // 13 == suit or not weights[card]]
        for five in combinations(cards, 5):
            best = max(best, (suited[sum(weights[card] for card in five)], five))
    return best


def compare_poker_hands(hand1, hand2, wild_card_allowed, wild_card, straights_and_flushes_valid, private_data):
    """Look each five up, and keep the best."""
    value1, best1 = best_of(hand1, private_data, *TABLES[straights_and_flushes_valid])
    value2, best2 = best_of(hand2, private_data, *TABLES[straights_and_flushes_valid])
    if value1 == value2:
        return 0, best1, best2
    return -1 if value1 > value2 else 1, best1, best2
