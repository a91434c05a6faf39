"""Every kind of hand, with its rank worked out from its shape and not by the reference."""

import itertools
import random
from collections import defaultdict
from functools import cache

from autograder.helper import attempt, call_many, fail, fail_call, filled

from .highcard_poker import rank_text

LOWEST_PAIR = 11  # from rules.lowest_pair
ACE_LOW = False  # from rules.ace_low
PAIR_RULE = "jacks (score 11) or higher"  # from rules.pairs_with_score
CALL = "calchand(hand({}))"
FACES = ["", "", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SHAPES = {(5,): 10, (4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2}
GROUPS = {10: "five of a kind", 9: "royal flushes", 8: "straight flushes", 7: "four of a kind", 6: "full houses"}
GROUPS |= {5: "flushes", 4: "straights", 3: "three of a kind", 2: "two pair", 1: "high pairs"}
RUNS = {tuple(range(low, low + 5)) for low in range(2, 11)} | ({(2, 3, 4, 5, 14)} if ACE_LOW else set())
WRAPPED = {tuple(sorted((low + step) % 13 + 2 for step in range(5))) for low in range(9, 13)}
CONTRASTS = ("nothing", "high pairs", "two pair", "three of a kind", "straights", "flushes", "four of a kind")
Scores = tuple[int, ...]


def classify(scores: Scores, suited: bool) -> tuple[str, int]:
    """The check that a sorted hand belongs to, and its rank."""
    distinct = set(scores)
    if scores in RUNS:
        rank = (9 if scores[0] == 10 else 8) if suited else 4
        return GROUPS[rank], rank
    rank = SHAPES.get(tuple(sorted(map(scores.count, distinct), reverse=True)), 0)
    pair = sum(scores) - sum(distinct) if len(distinct) == 4 else 0
    if pair >= LOWEST_PAIR:
        rank = 1
    if suited:
        return "flushes" if len(distinct) == 5 else "flushes from several decks", max(rank, 5)
    if rank and LOWEST_PAIR == 2 and 0 < pair <= 10:  # no pair loses, and that check must still have its hands
        return "low pairs", rank
    if rank:
        return GROUPS[rank], rank
    four_in_a_row = len(distinct) == 5 and 3 in (scores[3] - scores[0], scores[4] - scores[1])
    if scores in WRAPPED or scores[4] - scores[0] == 4 or four_in_a_row:
        return "almost straights", 0
    return "low pairs" if len(distinct) == 4 else "nothing", 0


@cache
def tables() -> dict[str, tuple[list[tuple[str]], list[int]]]:
    """All 6,188 rank patterns, suited and not, low cards first. The rarer a kind, the more orders it comes in."""
    pick = random.Random(7).choice
    orders = list(itertools.permutations(range(5)))
    mixed = [suits for suits in itertools.product("CDHS", repeat=5) if len(set(suits)) > 1]
    mixed += [suits for suits in mixed if max(map(suits.count, suits)) == 4] * 8  # one card short of a flush
    flush = [(suit,) * 5 for suit in "CDHS"]
    found: dict[str, tuple[list[tuple[str]], list[int]]] = defaultdict(lambda: ([], []))
    for scores in itertools.combinations_with_replacement(range(2, 15), 5):
        faces = [FACES[score] for score in scores]
        rare = scores in RUNS or scores in WRAPPED
        for suited in (False, True):
            group, rank = classify(scores, suited)
            rows, ranks = found[group]
            copies = 120 if rank == 9 or (rare and scores[4] == 14 and rank == 4) else 30 if rare else 1
            for copy in range(3 if copies == 1 and rank >= 6 and not suited else copies):
                order = orders[copy] if copies == 120 or (rare and not copy) else pick(orders)
                suits = pick(flush if suited else mixed)
                rows.append((" ".join([faces[place] + suits[place] for place in order]),))
                ranks.append(rank)
    return found


def check_every(group: str) -> None:
    rows, ranks = tables()[group]
    values = call_many(CALL, rows)
    if values != ranks:
        row, value, rank = next(case for case in zip(rows, values, ranks, strict=False) if case[1] != case[2])
        in_order = (" ".join(sorted(row[0].split(), key=lambda code: FACES.index(code[:-1]))),)
        (tidy_value,) = call_many(CALL, [in_order])
        if tidy_value == rank:
            hint = "The same cards in rising order get the right rank. Does your test depend on their order?"
            fail_call(filled(CALL, row), value, rank_text(rank), hint, rank_text, rank)
        hint = _hint(in_order[0], tidy_value, rank)
        fail_call(filled(CALL, in_order), tidy_value, rank_text(rank), hint, rank_text, rank)
    if len({*ranks}) == 1 and not any(_tells_from(other, ranks[0]) for other in CONTRASTS):
        fail(("Problem", f"calchand returns {values[0]!r} for hands of every kind, so that earns nothing here."))


def _tells_from(group: str, rank: int) -> bool:
    """Do some of these hands get another rank? They are none of the notebook's, so to know those is not enough."""
    rows, ranks = tables()[group]
    others = [row for row, right in zip(rows, ranks, strict=True) if right != rank][7::40][:8]
    return any(not run.problem and run.value != rank for run in (attempt(filled(CALL, row)) for row in others))


def _hint(codes: str, got: object, rank: int) -> str:
    scores = tuple(FACES.index(code[:-1]) for code in codes.split())
    if not isinstance(got, int):
        return "Return the rank as a number from 0 to 10."
    if got in (4, 8, 9) and scores not in RUNS:
        return _no_straight_hint(scores)
    if got in (5, 8, 9) and len({code[-1] for code in codes.split()}) > 1:
        return "A flush needs all five cards in one suit. Is every card looked at?"
    if ACE_LOW and scores == (2, 3, 4, 5, 14):
        return "Here the ace is low. A-2-3-4-5 is a straight, or a straight flush, and never a royal one."
    if (got, rank) in ((1, 0), (0, 1)):
        return f"A single pair wins when the pair itself is {PAIR_RULE}, and only then."
    if rank == 2 and got < 2:
        return "Two pair wins with any values, however low."
    if 0 < got < rank:
        return "The hand holds that, but also something better. Test from the best rank down, and return at once."
    return ""


def _no_straight_hint(scores: tuple[int, ...]) -> str:
    if scores in WRAPPED:
        return f"The ace is {'high or low' if ACE_LOW else 'only high'}, and a straight never wraps round it."
    if scores[4] - scores[0] == 4:
        return "Highest minus lowest is 4 here too. What else must a straight have?"
    return "A straight needs all five cards in a row. Is every neighbouring pair compared?"
