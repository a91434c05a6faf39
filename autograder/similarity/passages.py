"""Pairs each passage that two programs share with its partner, wherever that lies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.similarity.pairs import Pair
from autograder.similarity.programs import Program
from autograder.similarity.runs import RUN, runs_of
from autograder.similarity.shapes import Statement, scopes

LENGTHS = (128, 32, 8, 1)  # runs. Long matches are made first, so that no short one takes a piece out of them
TRIED = 20  # places for each run, since code may repeat itself without end
GAP = 40  # nodes that differ, within one passage
FILLED = 8  # lines that are not compared, such as comments, and are shown between two that are


class Line(NamedTuple):
    code: int  # the index of its file or cell in the program
    number: int


class Excerpt(NamedTuple):
    lines: list[Line]
    shared: frozenset[Line]


class Passage(NamedTuple):
    first: Excerpt
    second: Excerpt


class Match(NamedTuple):
    """The nodes that match, in each program."""

    first: range
    second: range


@dataclass(frozen=True)
class Node:
    scope: int
    code: int
    statement: Statement


def passages(pair: Pair) -> list[Passage]:
    """In the order of the first program."""
    shared = pair.shared()
    first_nodes, first_runs = _laid_out(pair.first, shared)
    second_nodes, second_runs = _laid_out(pair.second, shared)
    groups: list[list[Match]] = []
    for match in sorted(_matches(first_runs, second_runs), key=lambda match: match.first.start):
        last = groups[-1][-1] if groups else None
        if (
            last
            and _follows(first_nodes, last.first, match.first)
            and _follows(second_nodes, last.second, match.second)
        ):
            groups[-1].append(match)
        else:
            groups.append([match])
    found = [
        Passage(
            _excerpt(first_nodes, [match.first for match in group]),
            _excerpt(second_nodes, [match.second for match in group]),
        )
        for group in groups
    ]
    return sorted(
        (each for each in found if each.first.shared and each.second.shared), key=lambda each: each.first.lines
    )


def _laid_out(program: Program, shared: frozenset[int]) -> tuple[list[Node], list[int | None]]:
    """All its nodes in one row, and the shared run that starts at each."""
    nodes: list[Node] = []
    runs: list[int | None] = []
    for number, scope in enumerate(scopes([code.text for code in program.code])):
        for code, statement in scope:
            nodes += [Node(number, code, statement)] * len(statement.nodes)
        runs += [run if run in shared else None for run in runs_of(scope)]
        runs += [None] * (len(nodes) - len(runs))
    return nodes, runs


def _matches(first: list[int | None], second: list[int | None]) -> Iterator[Match]:
    """Greedy string tiling. A run is struck out of its list once it has a partner."""
    for least in LENGTHS:
        places = defaultdict(list)
        for place, run in enumerate(second):
            if run is not None:
                places[run].append(place)
        for start, run in enumerate(first):
            if run is None:
                continue
            lengths = {other: _length(first, start, second, other) for other in places[run][:TRIED]}
            length = max(lengths.values(), default=0)
            if length >= least:
                other = next(place for place in lengths if lengths[place] == length)
                for step in range(length):
                    first[start + step] = second[other + step] = None
                yield Match(range(start, start + length + RUN - 1), range(other, other + length + RUN - 1))


def _length(first: list[int | None], start: int, second: list[int | None], other: int) -> int:
    """It cannot run off the end, as no run starts at a scope's last node."""
    length = 0
    while first[start + length] is not None and first[start + length] == second[other + length]:
        length += 1
    return length


def _follows(nodes: Sequence[Node], earlier: range, later: range) -> bool:
    return nodes[earlier.start].scope == nodes[later.start].scope and earlier.start < later.start <= earlier.stop + GAP


def _excerpt(nodes: Sequence[Node], spans: Sequence[range]) -> Excerpt:
    """A statement is shared if most of it lies within the spans."""
    matched = {place for span in spans for place in span}
    lines: list[Line] = []
    shared = set()
    place = spans[0].start
    while place and nodes[place - 1] is nodes[place]:
        place -= 1
    while place < spans[-1].stop:
        code, statement = nodes[place].code, nodes[place].statement
        inside = range(place, place + len(statement.nodes))
        if 2 * len(matched.intersection(inside)) > len(inside):
            shared |= {Line(code, number) for number in range(statement.first, statement.last + 1)}
        near = lines and lines[-1].code == code and statement.first - lines[-1].number <= FILLED + 1
        start = lines[-1].number + 1 if near else statement.first
        lines += [Line(code, number) for number in range(start, statement.last + 1)]
        place = inside.stop
    return Excerpt(lines, frozenset(shared))
