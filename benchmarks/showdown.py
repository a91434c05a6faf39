"""Race the showdown's reference against treys, phevaluator and eval7: python benchmarks/showdown.py

Needs the `bench` extra. Every contender gets hands in its own format, converted beforehand. They take turns within each
round, and each one's median in CPU time counts. A compare counts as two hands. Exits with 1 if a target is missed.
"""

import argparse
import gc
import platform
import statistics
import time
from collections.abc import Callable

import eval7
import numpy as np
import treys
from phevaluator import evaluate_cards

from solutions.showdown import compare_poker_hands, compare_poker_hands_init
from solutions.showdown.batch import Cards, Evaluator

Contender = tuple[Callable[[], object], int]  # What to run, and how many hands that evaluates.

NAMES = [rank + suit for suit in "cdhs" for rank in "23456789TJQKA"]
LOOP_HANDS = 10_000
BATCH_HANDS = 1_000_000
WILD_RANKS = (0, 6, 12)  # An end rank and a middle one take part in different numbers of straights.
TARGETS = [
    ("python compare", "treys", 15),
    ("python compare", "phevaluator", 1),
    ("batch compare", "eval7", 30),
    ("batch strengths", "eval7", 130),
    *((f"{form} compare, wild {rank}", f"{form} compare", 0.75) for form in ("python", "batch") for rank in WILD_RANKS),
]


def deal(hands: int) -> Cards:
    """Deal seeded random hands. Row i of the first half and row i of the second half come from one deck."""
    decks = np.random.default_rng(0).permuted(np.tile(np.arange(52, dtype=np.uint8), (hands // 2, 1)), axis=1)
    return np.concatenate([decks[:, :7], decks[:, 7:14]])


def libraries(hands: list[list[int]]) -> dict[str, Contender]:
    """Each library's public call, which gives strength alone."""
    treys_cards, eval7_cards = [treys.Card.new(name) for name in NAMES], [eval7.Card(name) for name in NAMES]
    for_treys = [([treys_cards[c] for c in hand[:2]], [treys_cards[c] for c in hand[2:]]) for hand in hands[::10]]
    for_phevaluator = [tuple(c % 13 * 4 + c // 13 for c in hand) for hand in hands]
    for_eval7 = [[eval7_cards[c] for c in hand] for hand in hands]
    evaluate_treys, evaluate_eval7 = treys.Evaluator().evaluate, eval7.evaluate

    def run_treys() -> None:
        for hole, board in for_treys:
            evaluate_treys(hole, board)

    def run_phevaluator() -> None:
        for hand in for_phevaluator:
            evaluate_cards(*hand)

    def run_eval7() -> None:
        for hand in for_eval7:
            evaluate_eval7(hand)

    return {
        "treys": (run_treys, len(for_treys)),
        "phevaluator": (run_phevaluator, len(hands)),
        "eval7": (run_eval7, len(hands)),
    }


def reference(few: Cards, many: Cards, wild: int | None) -> dict[str, Contender]:
    """The reference's three forms in one mode, through their public calls, input checks included."""
    allowed, rank = wild is not None, wild or 0
    tables = compare_poker_hands_init(allowed, rank, True)
    evaluator = Evaluator(tables)
    deals = [(bytes(hand1), bytes(hand2)) for hand1, hand2 in zip(*np.split(few, 2), strict=True)]
    hands1, hands2 = np.split(many, 2)

    def run_python() -> None:
        for hand1, hand2 in deals:
            compare_poker_hands(hand1, hand2, allowed, rank, True, tables)

    mode = f", wild {wild}" if allowed else ""
    return {
        f"python compare{mode}": (run_python, len(few)),
        f"batch compare{mode}": (lambda: evaluator.compare(hands1, hands2), len(many)),
        f"batch strengths{mode}": (lambda: evaluator.strengths(many), len(many)),
    }


def race(contenders: dict[str, Contender], rounds: int) -> dict[str, float]:
    """Return each contender's median time, in nanoseconds a hand."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    gc.freeze()  # No contender should pay for a collector's walk through the others' hands.
    for _ in range(rounds + 1):
        for name, (run, hands) in contenders.items():
            times[name].append(cpu_time(run) / hands)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}  # The first round compiles.


def cpu_time(run: Callable[[], object]) -> float:
    """Return the nanoseconds that one run takes, repeating it if the clock is coarse, as it is on Windows."""
    start, runs = time.process_time_ns(), 0
    ticks: set[int] = set()
    while len(ticks) < 5:
        run()
        runs += 1
        ticks.add(time.process_time_ns())
    return (max(ticks) - start) / runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=10, help="how many turns each contender gets (default: 10)")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be at least 1")

    few, many = deal(LOOP_HANDS), deal(BATCH_HANDS)
    contenders = libraries(few.tolist())
    for wild in (None, *WILD_RANKS):
        contenders |= reference(few, many, wild)
    times = race(contenders, rounds)

    print(f"Python {platform.python_version()} on {platform.machine()}, one core, median of {rounds} rounds\n")
    for name, taken in times.items():
        print(f"{name:26}{taken:10.1f} ns a hand{1000 / taken:10.2f} million hands a second")
    print()
    met = []
    for ours, theirs, target in TARGETS:
        ratio = times[theirs] / times[ours]
        met.append(ratio >= target)
        print(f"{ours:26}{ratio:8.2f} x {theirs:16} target {target:<6}{'met' if met[-1] else 'MISSED'}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
