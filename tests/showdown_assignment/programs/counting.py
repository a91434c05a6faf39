def compare_poker_hands_init(wild_card_allowed, wild_card, straights_and_flushes_valid):
    """Check the rules, and list the straights from the best down."""
    if wild_card_allowed and not 0 <= wild_card <= 12:
        raise ValueError("no such rank")
    runs = [(top, set(range(top - 4, top + 1))) for top in range(12, 3, -1)]
    runs.append((3, {12, 0, 1, 2, 3}))
    return runs


def find_straight(cards, wilds, runs):
    by_rank = {card % 13: card for card in cards}
    for top, run in runs if len(by_rank) + len(wilds) >= 5 else []:
        have = run.intersection(by_rank)
        if len(have) + len(wilds) >= 5:
            return [top], ([by_rank[rank] for rank in have] + wilds)[:5]
    return None


def find_flush(cards, wilds):
    ranks = [card % 13 for card in cards]
    missing = [rank for rank in range(12, -1, -1) if rank not in ranks]
    played = sorted(zip(ranks + missing[: len(wilds)], cards + wilds, strict=True), reverse=True)[:5]
    return [rank for rank, _ in played], [card for _, card in played]


def find_group(size, cards, wilds):
    ranks = [card % 13 for card in cards]
    for rank in ranks:
        if ranks.count(rank) + len(wilds) >= size:
            group = ([card for card in cards if card % 13 == rank] + wilds)[:size]
            return rank, group, [card for card in cards if card % 13 != rank]
    return None


def with_kickers(kind, ranks, five, rest):
    kickers = rest[: 5 - len(five)]
    return [kind] + ranks + [card % 13 for card in kickers], five + kickers


def judge(hand, wild, valid, runs):
    wilds = [card for card in hand if card % 13 == wild]
    cards = sorted([card for card in hand if card % 13 != wild], key=lambda card: -(card % 13))
    options = [with_kickers(0, [], [], cards)]
    for size, kind, with_pair in (2, 1, 2), (3, 3, 6), (4, 7, None), (5, 9, None):
        group = find_group(size, cards, wilds)
        if group is None:
            break
        rank, five, rest = group
        options.append(with_kickers(kind, [rank], five, rest))
        pair = find_group(2, rest, []) if with_pair else None
        if pair:
            options.append(with_kickers(with_pair, [rank, pair[0]], five + pair[1], pair[2]))
    if valid:
        straight = find_straight(cards, wilds, runs)
        if straight:
            options.append(([4] + straight[0], straight[1]))
        for suit in range(4):
            suited = [card for card in cards if card // 13 == suit]
            if len(suited) + len(wilds) >= 5:
                flush = find_flush(suited, wilds)
                options.append(([5] + flush[0], flush[1]))
                run = find_straight(suited, wilds, runs)
                if run:
                    options.append(([8] + run[0], run[1]))
    return max(options)


def compare_poker_hands(hand1, hand2, wild_card_allowed, wild_card, straights_and_flushes_valid, private_data):
    """Compare two hands by counting, with no search."""
    wild = wild_card if wild_card_allowed else None
    score1, best1 = judge(hand1, wild, straights_and_flushes_valid, private_data)
    score2, best2 = judge(hand2, wild, straights_and_flushes_valid, private_data)
    result = (score1 < score2) - (score1 > score2)
    return result, best1, best2
