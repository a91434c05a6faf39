"""Finds the games in assignments/connect4/positions.json: python -m tests.connect4.search"""

import json
import random
from collections import defaultdict

from autograder.course.load import BUILT_IN
from tests.connect4 import oracle

THROUGH = {place: [line for line in oracle.EVERY_LINE if place in line] for place in oracle.PLACES}


def wander(rng):
    """A random game that passes up every win. Yields (moves, the lines that the last move makes) as it goes."""
    moves, held = "", {1: set(), 2: set()}
    weights = {column: rng.choice((1, 30, 30)) for column in "1234567"}
    while True:
        mine, quiet = held[len(moves) % 2 + 1], {}
        for column in (column for column in "1234567" if moves.count(column) < 6):
            place = (moves.count(column), int(column) - 1)
            if made := oracle.fours(mine | {place}, THROUGH[place]):
                yield moves + column, made
            else:
                quiet[column] = place
        if not quiet:
            return
        (column,) = rng.choices(list(quiet), [weights[column] for column in quiet])
        moves += column
        mine.add(quiet[column])
        yield moves, []


def cover(games, features):
    """Few games that between them have every feature that any has, shortest first."""
    found = {moves: features(moves) for moves in games}
    left, chosen = set().union(*found.values()), []
    while left:
        chosen.append(max(found, key=lambda moves: len(found[moves] & left)))
        left -= found[chosen[-1]]
    return sorted(chosen, key=len)


def traits(moves):
    """What a game's own win test could get wrong: the line's rows, columns and corners, its owner, its last coin."""
    player, column = oracle.last_player(moves), moves[-1]
    (line,) = oracle.fours(oracle.coins(moves)[player])
    last = sorted(line).index((moves.count(column) - 1, int(column) - 1))
    corners = line & {(0, 0), (0, 6), (5, 0), (5, 6)}
    return {player, ("last", last), *corners, *(part for up, right in line for part in [("up", up), ("right", right)])}


def search():
    rng, wins, quiet, last = random.Random(4), defaultdict(list), [], []
    for _ in range(40_000):
        for moves, made in wander(rng):
            if len(made) == 1:
                wins[made[0], oracle.last_player(moves)].append(moves)
            if len(moves) == 42:
                (last if made else quiet).append(moves)
            elif not made and rng.random() < 0.04:
                quiet.append(moves)
    drawn = [moves for moves in quiet if len(moves) == 42]
    won = {
        name: sorted((min(wins[line, player], key=len) for line in lines for player in (1, 2)), key=len)
        for name, lines in oracle.LINES.items()
    }
    return {
        **won,
        **{f"{name} to play": cover(games, traits) for name, games in won.items()},
        "near": cover([moves for moves in quiet if not oracle.wraps(moves)], oracle.near_misses),
        "wrapped": cover(quiet, oracle.wraps),
        "drawn": [next(moves for moves in drawn if moves[-1] == column) for column in "1234567"],
        "won last": last[:1],
    }


if __name__ == "__main__":
    path = BUILT_IN / "assignments" / "connect4" / "positions.json"
    lines = [f"{json.dumps(name)}: {json.dumps(games)}" for name, games in search().items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
