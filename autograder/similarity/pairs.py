"""Scores pairs of programs by the runs of syntax-tree nodes that they share and the rest of the class does not."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from autograder.model import Assignment
from autograder.similarity.programs import Program, given_code
from autograder.similarity.shapes import Scope, scopes

RUN = 12  # nodes
LOWEST_SCORE = 0.35
LEAST_EVIDENCE = 35  # the weight that a pair must share, where a run that only they have weighs 1
FEW = 5  # programs, which are never "much of the class"
PARTNERS = 3  # listed for each program, so that a ring of copies does not fill the list with all its pairs
CANDIDATES = 12  # scored in full for each program
LOOKED_UP = 20_000  # entries of the index for each program, from its rarest runs up


class Pair(NamedTuple):
    first: Program
    second: Program
    score: float
    shared: frozenset[int]  # the runs that tell


def similar_pairs(
    programs: Iterable[Program], assignments: Mapping[str, Assignment], lowest: float = LOWEST_SCORE
) -> list[Pair]:
    """Likeliest first."""
    classes = defaultdict(list)
    for program in sorted(programs, key=lambda each: (each.earlier, each.student)):
        classes[program.assignment].append(program)
    pairs = [
        pair
        for name, group in classes.items()
        if group[1:] and not group[0].earlier
        for pair in _pairs_in(group, _given_runs(assignments[name]), lowest)
    ]
    return sorted(pairs, key=lambda pair: (-pair.score, pair.first.assignment, pair.first.student, pair.second.student))


def shared_lines(program: Program, shared: frozenset[int]) -> set[tuple[int, int]]:
    """The index of the cell and the number of each line that lies mostly within one of those runs."""
    lines = set()
    for scope in scopes([code.text for code in program.code]):
        covered = bytearray(sum(len(statement.nodes) for _, statement in scope))
        for start, run in enumerate(_runs(scope)):
            if run in shared:
                covered[start : start + RUN] = b"\1" * RUN
        end = 0
        for cell, statement in scope:
            start, end = end, end + len(statement.nodes)
            if 2 * sum(covered[start:end]) > end - start:
                lines |= {(cell, line) for line in range(statement.first, statement.last + 1)}
    return lines


def _runs(scope: Scope) -> Iterator[int]:
    nodes = [node for _, statement in scope for node in statement.nodes]
    return map(hash, zip(*(nodes[start:] for start in range(RUN)), strict=False))


def _runs_in(cells: Sequence[str], keep_dead: bool = False) -> set[int]:
    return set[int]().union(*map(_runs, scopes(cells, keep_dead)))


@lru_cache(maxsize=16)
def _given_runs(assignment: Assignment) -> set[int]:
    """Of the release's code, and its lessons' examples. A line that is dead in a stub comes alive in the answer."""
    lessons = (cell.text for notebook in assignment.notebooks for cell in notebook.cells if cell.kind == "markdown")
    examples = [code for text in lessons for code in re.findall(r"(?s)```(?:python|py)?\n(.*?)```", text)]
    in_order = [cell.text for book in assignment.notebooks for cell in book.cells if cell.kind == "code"]
    modules = [assignment.folder / name for name in assignment.files if name.endswith(".py")]
    texts = [*given_code(assignment), *examples, *(path.read_text("utf-8", "replace") for path in modules)]
    groups = [in_order, *([text] for text in texts)]
    return set[int]().union(*(_runs_in(group, keep_dead) for group in groups for keep_dead in (False, True)))


def _pairs_in(programs: list[Program], given: set[int], lowest: float) -> Iterator[Pair]:
    import numpy as np  # slow, and not needed for one student

    own = [np.fromiter(_runs_in([code.text for code in each.code]) - given, np.int64) for each in programs]
    sizes = [len(runs) for runs in own]
    # The index: `holders[starts[n]:][:counts[n]]` are the programs that have the run `runs[n]`.
    runs, numbers, counts = np.unique(np.concatenate(own), return_inverse=True, return_counts=True)
    holders = np.repeat(np.arange(len(programs), dtype=np.int32), sizes)[np.argsort(numbers, kind="stable")]
    starts, own = np.cumsum(counts) - counts, np.split(numbers, np.cumsum(sizes)[:-1])
    # A run weighs 1 if at most two programs have it, and nothing if more than half do.
    common = max(FEW, len(programs) // 2) + 1
    weights = (np.log(common / np.clip(counts, 2, common)) / math.log(common / 2)) ** 2
    totals = np.array([weights[each].sum() for each in own])
    scratch = np.zeros(len(runs))
    scores: dict[tuple[int, int], float] = {}
    for index, program in enumerate(programs):
        if program.earlier or totals[index] < LEAST_EVIDENCE:
            continue
        rare = own[index][(counts[own[index]] > 1) & (weights[own[index]] > 0)]
        rare = rare[np.lexsort((rare, counts[rare]))]
        rare = rare[np.cumsum(counts[rare]) <= LOOKED_UP]
        lengths = counts[rare]
        places = np.repeat(starts[rare] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        votes = np.bincount(holders[places], np.repeat(weights[rare], lengths), len(programs)) / np.sqrt(totals + 1)
        scratch[own[index]] = weights[own[index]]
        found = []
        for other in np.argsort(-votes.round(9), kind="stable")[:CANDIDATES].tolist():
            if other != index and not program.authors & programs[other].authors:
                evidence = float(scratch[own[other]].sum())
                if evidence >= LEAST_EVIDENCE:
                    found.append((-round(evidence / math.sqrt(totals[index] * totals[other]), 2), other))
        scratch[own[index]] = 0
        for score, other in sorted(found)[:PARTNERS]:
            if -score >= lowest:
                scores[min(index, other), max(index, other)] = -score
    twins = set(_identical(programs, sizes))
    for (first, second), score in (scores | dict.fromkeys(twins, 1.0)).items():
        both = np.intersect1d(own[first], own[second], assume_unique=True)
        telling = both if (first, second) in twins else both[weights[both] > 0]
        yield Pair(programs[first], programs[second], score, frozenset(runs[telling].tolist()))


def _identical(programs: list[Program], sizes: list[int]) -> Iterator[tuple[int, int]]:
    """A few with the same text, down to the comments, are copies even if the whole class has that structure."""
    groups = defaultdict(list)
    for index, program in enumerate(programs):
        if sizes[index] >= 2 * LEAST_EVIDENCE:
            groups[frozenset(code.text for code in program.code)].append(index)
    for group in (group for group in groups.values() if len(group) <= FEW):
        for first, second in combinations(group, 2):
            if not programs[first].earlier and not programs[first].authors & programs[second].authors:
                yield first, second
