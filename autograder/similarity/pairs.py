"""Lists the programs that are like a classmate's, an earlier year's or the reference solution."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from autograder.model import Assignment
from autograder.similarity.programs import Program
from autograder.similarity.reference import match_with_reference
from autograder.similarity.runs import given_runs, runs_in

LOWEST_SCORE = 0.35
LEAST_EVIDENCE = 35  # the weight that a pair must share, where a run that only they have weighs 1
PARTNERS = 3  # listed for each program, so that a ring of copies does not fill the list with all its pairs
MOST_TWINS = 5  # with the same text; more than that have it from the course


class Pair(NamedTuple):
    first: Program
    second: Program
    score: float
    shared: frozenset[int]  # the runs that tell
    scored: str = ""  # what the score is a share of, where the second is the reference solution


def similar_pairs(programs: Iterable[Program], assignments: Mapping[str, Assignment]) -> list[Pair]:
    """Likeliest first."""
    classes = defaultdict(list)
    for program in sorted(programs, key=lambda each: (each.earlier, each.student)):
        classes[program.assignment].append(program)
    pairs = [
        pair for name, group in classes.items() if not group[0].earlier for pair in _pairs_in(group, assignments[name])
    ]
    return sorted(pairs, key=lambda pair: (-pair.score, pair.first.assignment, pair.first.student, pair.second.student))


def _pairs_in(programs: list[Program], assignment: Assignment) -> Iterator[Pair]:
    own_runs = []
    for program in programs:
        runs = runs_in([code.text for code in program.code]) - given_runs(assignment)
        own_runs.append(array("q", runs))  # a large class's sets would fill the memory
        if not program.earlier and (match := match_with_reference(runs, assignment)):
            yield Pair(program, match.solution, match.share, match.shared, match.scored)
    if len(programs) > 1:
        yield from _between_students(programs, own_runs)


def _between_students(programs: list[Program], own_runs: Sequence[Sequence[int]]) -> Iterator[Pair]:
    from autograder.similarity.index import ClassIndex  # NumPy is slow to import, and one student does not need it

    index = ClassIndex(own_runs)
    scores: dict[tuple[int, int], float] = {}
    for number, program in enumerate(programs):
        if program.earlier:
            continue
        others = [other for other in index.candidates(number) if not program.authors & programs[other].authors]
        found = [
            (index.score(number, other, weight), other)
            for other, weight in zip(others, index.shared_weights(number, others), strict=True)
            if weight >= LEAST_EVIDENCE
        ]
        for score, other in sorted(found, key=lambda each: (-each[0], each[1]))[:PARTNERS]:
            if score >= LOWEST_SCORE:
                scores[min(number, other), max(number, other)] = score
    for first, second in _twins(programs, own_runs):
        scores.pop((first, second), None)
        yield Pair(programs[first], programs[second], 1.0, frozenset(own_runs[first]))
    for (first, second), score in scores.items():
        yield Pair(programs[first], programs[second], score, index.telling_runs(first, second))


def _twins(programs: list[Program], own_runs: Sequence[Sequence[int]]) -> Iterator[tuple[int, int]]:
    """A few with the same text, down to the comments, are copies even if the whole class has that structure."""
    groups = defaultdict(list)
    for number, program in enumerate(programs):
        if len(own_runs[number]) >= 2 * LEAST_EVIDENCE:
            groups[frozenset(code.text for code in program.code)].append(number)
    for group in (group for group in groups.values() if len(group) <= MOST_TWINS):
        for first, second in combinations(group, 2):
            if not programs[first].earlier and not programs[first].authors & programs[second].authors:
                yield first, second
