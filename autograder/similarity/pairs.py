"""Lists the programs that are like a classmate's, an earlier year's or the reference solution."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from autograder.model import Assignment
from autograder.similarity.programs import Program
from autograder.similarity.reference import Match, match_with_reference, solutions_of
from autograder.similarity.runs import given_runs, runs_in

LOWEST_SCORE = 0.35
LEAST_EVIDENCE = 35  # the weight that a pair must share, where a run that only they have weighs 1
PARTNERS = 3  # listed for each program, so that a ring of copies does not fill the list with all its pairs
MOST_TWINS = 5  # with the same text; more than that have it from the course


class Pair(NamedTuple):
    first: Program
    second: Program
    score: float
    shared: Callable[[], frozenset[int]]  # the runs that tell, which only a page needs
    scored: str = ""  # what the score is a share of, where the second is the reference solution


class Profile(NamedTuple):
    """What can be told of a program without the rest of the class."""

    program: Program
    runs: "array[int]"  # its own, in order. A large class's sets would fill the memory
    match: Match | None  # with the reference solution
    wording: str  # a digest of its texts, in any order

    def without_code(self) -> "Profile":
        """Only a pair's page needs that, and a large class's would fill the memory."""
        return self._replace(program=self.program._replace(code=()))


def profile_of(program: Program, assignment: Assignment) -> Profile:
    runs = runs_in([code.text for code in program.code]) - given_runs(assignment)
    match = None if program.earlier else match_with_reference(runs, assignment)
    wording = hashlib.sha256(ascii(sorted({code.text for code in program.code})).encode()).hexdigest()
    return Profile(program, array("q", sorted(runs)), match, wording)


def pairs_in(profiles: Iterable[Profile], assignment: Assignment) -> list[Pair]:
    """Likeliest first."""
    ordered = sorted(profiles, key=lambda each: (each.program.earlier, each.program.student))
    pairs = []
    for program, runs, match, _ in ordered:
        if match:
            solution = solutions_of(assignment)[match.solution]
            pairs.append(Pair(program, solution.program, match.share, partial(solution.shared, runs), match.scored))
    if len(ordered) > 1:
        pairs += _between_students(ordered)
    return sorted(pairs, key=lambda pair: (-pair.score, pair.first.student, pair.second.student))


def _between_students(profiles: Sequence[Profile]) -> Iterator[Pair]:
    from autograder.similarity.index import ClassIndex  # NumPy is slow to import, and one student does not need it

    programs, own_runs = [each.program for each in profiles], [each.runs for each in profiles]
    index = ClassIndex(own_runs)
    scores: dict[tuple[int, int], float] = {}
    for number, program in enumerate(programs):
        if program.earlier:
            continue
        others = [other for other in index.candidates(number) if not program.shares_author(programs[other])]
        found = [
            (index.score(number, other, weight), other)
            for other, weight in zip(others, index.shared_weights(number, others), strict=True)
            if weight >= LEAST_EVIDENCE
        ]
        for score, other in sorted(found, key=lambda each: (-each[0], each[1]))[:PARTNERS]:
            if score >= LOWEST_SCORE:
                scores[min(number, other), max(number, other)] = score
    for first, second in _twins(profiles):
        scores.pop((first, second), None)
        yield Pair(programs[first], programs[second], 1.0, partial(frozenset, own_runs[first]))
    for (first, second), score in scores.items():
        yield Pair(programs[first], programs[second], score, partial(index.telling_runs, first, second))


def _twins(profiles: Sequence[Profile]) -> Iterator[tuple[int, int]]:
    """A few with the same text, down to the comments, are copies even if the whole class has that structure."""
    programs, groups = [each.program for each in profiles], defaultdict(list)
    for number, profile in enumerate(profiles):
        if len(profile.runs) >= 2 * LEAST_EVIDENCE:
            groups[profile.wording].append(number)
    for group in (group for group in groups.values() if len(group) <= MOST_TWINS):
        for first, second in combinations(group, 2):
            if not programs[first].earlier and not programs[first].shares_author(programs[second]):
                yield first, second
