from itertools import combinations, product


def compare_poker_hands_init(wild_card_allowed, wild_card, straights_and_flushes_valid):
    """Check the rules."""
    if wild_card_allowed and (wild_card < 0 or wild_card > 12):
        raise ValueError("wild_card must be from 0 to 12")
    return None


def score(ranks, one_suit, straights_count):
    groups = sorted([(ranks.count(rank), rank) for rank in set(ranks)], reverse=True)
    order = [rank for size, rank in groups]
    if len(order) == 5:
        if not straights_count:
            return [0] + order
        if order == [12, 3, 2, 1, 0]:
            return [8 if one_suit else 4, 3]
        if order[0] - order[4] == 4:
            return [8 if one_suit else 4, order[0]]
        return [5 if one_suit else 0] + order
    classes = {(2, 4): 1, (2, 3): 2, (3, 3): 3, (3, 2): 6, (4, 2): 7, (5, 1): 9}
    return [classes[groups[0][0], len(order)]] + order


def best_five(cards, wild_rank, straights_count):
    best_score, best_cards = [], None
    for five in combinations(cards, 5):
        ranks = [card % 13 for card in five if card % 13 != wild_rank]
        suits = {card // 13 for card in five if card % 13 != wild_rank}
        for extra in product(range(13), repeat=5 - len(ranks)):
            this_score = score(ranks + list(extra), len(suits) == 1, straights_count)
            if this_score > best_score:
                best_score, best_cards = this_score, five
    return best_score, best_cards


def compare_poker_hands(hand1, hand2, wild_card_allowed, wild_card, straights_and_flushes_valid, private_data):
    """Say which hand wins, and give the best five cards of each."""
    wild_rank = wild_card if wild_card_allowed else None
    score1, best1 = best_five(hand1, wild_rank, straights_and_flushes_valid)
    score2, best2 = best_five(hand2, wild_rank, straights_and_flushes_valid)
    if score1 > score2:
        return -1, best1, best2
    if score2 > score1:
        return 1, best1, best2
    return 0, best1, best2
