"""Which programs of a class have each run, and so how much it tells that two of them share it."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

FEW = 5  # programs, which are never "much of the class"
CANDIDATES = 12  # scored in full for each program
LOOKED_UP = 20_000  # entries of the index for each program, from its rarest runs up

AT_ONCE = 200  # programs whose runs are sorted together. A whole class's would fill the memory


def _distinct(programs: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    """Their runs, in order."""
    found = np.empty(0, np.int64)
    for start in range(0, len(programs), AT_ONCE):
        found = np.concatenate([found, *(np.asarray(runs, np.int64) for runs in programs[start : start + AT_ONCE])])
        found.sort()
        found = np.concatenate([found[:1], found[1:][found[1:] != found[:-1]]])
    return found


class ClassIndex:
    """Programs go by their place in the list that it is given."""

    def __init__(self, programs: Sequence[Sequence[int]]) -> None:
        self._runs = _distinct(programs)
        run_type, program_type = np.min_scalar_type(len(self._runs)), np.min_scalar_type(len(programs))
        self._own = [np.searchsorted(self._runs, np.asarray(runs, np.int64)).astype(run_type) for runs in programs]
        self._counts = np.zeros(len(self._runs), np.int64)
        for own in self._own:
            self._counts[own] += 1
        # `holders[starts[n]:][:counts[n]]` are the programs that have the run `runs[n]`.
        self._starts = np.cumsum(self._counts) - self._counts
        self._holders, free = np.empty(self._counts.sum(), program_type), self._starts.copy()
        for program, own in enumerate(self._own):
            self._holders[free[own]] = program
            free[own] += 1
        # A run weighs 1 if at most two programs have it, and nothing if more than half do.
        common = max(FEW, len(programs) // 2) + 1
        self._weights = (np.log(common / np.clip(self._counts, 2, common)) / math.log(common / 2)) ** 2
        self._totals = np.array([self._weights[each].sum() for each in self._own])
        self._lengths = np.sqrt(self._totals + 1)
        self._scratch = np.zeros(len(self._runs))

    def candidates(self, program: int) -> list[int]:
        """Those that share the most of its rare runs."""
        own = self._own[program]
        rare = own[(self._counts[own] > 1) & (self._weights[own] > 0)]
        rare = rare[np.lexsort((rare, self._counts[rare]))]
        rare = rare[np.cumsum(self._counts[rare]) <= LOOKED_UP]
        lengths = self._counts[rare]
        places = np.repeat(self._starts[rare] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
        votes = np.bincount(self._holders[places], np.repeat(self._weights[rare], lengths), len(self._own))
        ranks = -(votes / self._lengths).round(9)
        last = min(CANDIDATES, len(ranks)) - 1
        best = np.flatnonzero(ranks <= np.partition(ranks, last)[last])  # far quicker than sorting the whole class
        likeliest = best[np.argsort(ranks[best], kind="stable")[:CANDIDATES]]
        return [other for other in likeliest.tolist() if other != program]

    def shared_weights(self, program: int, others: Sequence[int]) -> list[float]:
        own = self._own[program]
        self._scratch[own] = self._weights[own]
        weights = [float(self._scratch.take(self._own[other]).sum()) for other in others]
        self._scratch[own] = 0
        return weights

    def score(self, first: int, second: int, shared_weight: float) -> float:
        return round(shared_weight / math.sqrt(self._totals[first] * self._totals[second]), 2) if shared_weight else 0

    def telling_runs(self, first: int, second: int) -> frozenset[int]:
        both = np.intersect1d(self._own[first], self._own[second], assume_unique=True)
        return frozenset(self._runs[both[self._weights[both] > 0]].tolist())
