"""Keeps the dealt hands in `duels.txt`, so that grading deals nothing and is the same on every Python.

After a change to `cases.py`, run `python -m assignments.showdown.duels` to deal them again.
"""

from functools import cache
from pathlib import Path

from .cases import TOPICS
from .deals import Duel, judged
from .highcard_showdown import Rules, hand

FILE = Path(__file__).with_name("duels.txt")
# Each set of rules costs a call of init, so beside the seven only the two and the ace are tried as wild. They are part
# of the lowest and the best hands, and at the two ends of the ranks.
END_RANKS = [(True, rank, True) for rank in (0, 12)]
WITHOUT_STRAIGHTS = [(True, rank, False) for rank in (0, 5, 12)]
# Topics that are also dealt under other rules than their own, and what share of their usual number.
AWAY: list[tuple[list[str], list[Rules], float]] = [
    (["one wild", "two wilds", "five of a kind"], END_RANKS, 0.4),
    (["wild flushes", "wild ends"], END_RANKS, 0.6),
    (["wilds and no straights", "five of a kind"], WITHOUT_STRAIGHTS, 0.6),
    (["wild kickers"], [(True, 5, False)], 0.3),
    (["leading ranks", "kickers", "ties"], [(False, 0, False)], 0.2),
]


@cache
def saved() -> dict[str, list[str]]:
    sections = [section.splitlines() for section in FILE.read_text(encoding="utf-8").split("\n\n")]
    return {heading: lines for heading, *lines in sections}


@cache
def _duels_under(heading: str, rules: Rules) -> list[Duel]:
    return [Duel(*(judged(hand(cards), rules) for cards in line.split("/"))) for line in saved()[heading]]


def duels_of(topic: str, rules: Rules | None = None) -> list[Duel]:
    """The file holds only cards. The oracle says who wins."""
    rules = rules or TOPICS[topic].rules
    return _duels_under(f"{topic} {rules}", rules)


def deal_again() -> str:
    shares = {(name, rules): share for topics, modes, share in AWAY for name in topics for rules in modes}
    shares |= {(name, topic.rules): 1 for name, topic in TOPICS.items()}
    sections = []
    for (name, rules), share in sorted(shares.items()):
        topic = TOPICS[name]
        batches = [batch for batch in topic.batches if rules[2] or not batch.needs_straights]
        duels = [duel for batch in batches for duel in batch.duels(rules, max(1, round(batch.size * share)))]
        rare = topic.rare if rules == topic.rules else ()
        sections.append("\n".join([f"{name} {rules}", *(" / ".join(duel.pair) for duel in duels), *rare]))
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    FILE.write_text(deal_again(), encoding="utf-8")
