"""Which programs of a class have each run, and so how much it tells that two of them share it."""

import math
from collections.abc import Sequence

import numpy as np

FEW = 5  # programs, which are never "much of the class"
CANDIDATES = 12  # scored in full for each program
LOOKED_UP = 20_000  # entries of the index for each program, from its rarest runs up


class ClassIndex:
    """Programs go by their place in the list that it is given."""

    def __init__(self, programs: Sequence[Sequence[int]]) -> None:
        sizes = [len(runs) for runs in programs]
        every_run = np.concatenate([np.asarray(runs, np.int64) for runs in programs])
        # `holders[starts[n]:][:counts[n]]` are the programs that have the run `runs[n]`.
        self._runs, numbers, self._counts = np.unique(every_run, return_inverse=True, return_counts=True)
        self._holders = np.repeat(np.arange(len(programs), dtype=np.int32), sizes)[np.argsort(numbers, kind="stable")]
        self._starts = np.cumsum(self._counts) - self._counts
        self._own = np.split(numbers, np.cumsum(sizes)[:-1])
        # A run weighs 1 if at most two programs have it, and nothing if more than half do.
        common = max(FEW, len(programs) // 2) + 1
        self._weights = (np.log(common / np.clip(self._counts, 2, common)) / math.log(common / 2)) ** 2
        self._totals = np.array([self._weights[each].sum() for each in self._own])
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
        likeliest = np.argsort(-(votes / np.sqrt(self._totals + 1)).round(9), kind="stable")[:CANDIDATES]
        return [other for other in likeliest.tolist() if other != program]

    def shared_weights(self, program: int, others: Sequence[int]) -> list[float]:
        own = self._own[program]
        self._scratch[own] = self._weights[own]
        weights = [float(self._scratch[self._own[other]].sum()) for other in others]
        self._scratch[own] = 0
        return weights

    def score(self, first: int, second: int, shared_weight: float) -> float:
        return round(shared_weight / math.sqrt(self._totals[first] * self._totals[second]), 2) if shared_weight else 0

    def telling_runs(self, first: int, second: int) -> frozenset[int]:
        both = np.intersect1d(self._own[first], self._own[second], assume_unique=True)
        return frozenset(self._runs[both[self._weights[both] > 0]].tolist())
