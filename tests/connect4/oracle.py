"""The rules once more, as sets of (height, column) places, for judging the reference and the tests' own positions."""

from itertools import product

PLACES = list(product(range(6), range(7)))
STEPS = {"rows": (0, 1), "columns": (1, 0), "rising": (1, 1), "falling": (-1, 1)}


def _runs(step):
    return [[(up + step[0] * n, right + step[1] * n) for n in range(4)] for up, right in PLACES]


LINES = {name: [frozenset(run) for run in _runs(step) if set(run) <= set(PLACES)] for name, step in STEPS.items()}
EVERY_LINE = [line for lines in LINES.values() for line in lines]


def _wrapped():
    """Fours that go over an edge: by a negative index, or on into the next row or column."""
    fours = {frozenset((up % 6, right % 7) for up, right in run) for step in STEPS.values() for run in _runs(step)}
    by_rows, by_columns = sorted(PLACES, key=lambda p: (-p[0], p[1])), sorted(PLACES, key=lambda p: (p[1], -p[0]))
    for order, strides in ((by_rows, (1, 6, 8)), (by_columns, (1,))):
        fours |= {frozenset(order[n::stride][:4]) for n in range(42) for stride in strides}
    return sorted((four for four in fours - set(EVERY_LINE) if len(four) == 4), key=sorted)


WRAPPED = _wrapped()


def coins(moves):
    """Each player's places."""
    held = {1: set(), 2: set()}
    for turn, column in enumerate(moves):
        held[turn % 2 + 1].add((moves[:turn].count(column), int(column) - 1))
    assert held[1] | held[2] <= set(PLACES), moves
    return held


def fours(places, among=EVERY_LINE):
    return [line for line in among if line <= places]


def last_player(moves):
    return 2 - len(moves) % 2


def is_open(moves):
    """Nobody has won."""
    return not any(map(fours, coins(moves).values()))


def near_misses(moves):
    """Each line that one player has all but one place of, with that place."""
    return {(line, *(line - held)) for held in coins(moves).values() for line in EVERY_LINE if len(line & held) == 3}


def wraps(moves):
    return {four for held in coins(moves).values() for four in fours(held, WRAPPED)}
