"""What came of each case in the last run, kept under a digest of all that it rested on.

It is only a cache: a case that has changed has another digest, and whatever is missing is made again.
"""

from collections.abc import Iterable
from typing import NamedTuple

from autograder.batch.cache import Cache, Stamp
from autograder.gradebook.cases import Case, Context
from autograder.gradebook.moves import Settled
from autograder.model import CheckResult
from autograder.reports.results import Line

FOLDER = "outcomes"  # in the cache, with a file for each assignment


class Needs(NamedTuple):
    """What a case's `Context` is worked out from, so that this can be done without reading its files."""

    days_charged: tuple[int, ...]
    failed: tuple[str, ...]  # the ids of the checks
    release: str


class Basis(NamedTuple):
    """The facts of an outcome, apart from its checks and results."""

    needs: Needs
    context: Context
    settled: tuple[Settled, ...]  # for each member
    pages: tuple[Stamp, ...]  # likewise
    stored_as: str  # the attempt that counts
    on_time: bool  # by the LMS's own word
    program: str  # its key in the search for copies; empty if there was nothing to run


class Outcome(NamedTuple):
    basis: Basis
    checks: tuple[CheckResult, ...]  # as the grader left them
    lines: tuple[Line, ...]  # each member's result


class Saved(NamedTuple):
    """An assignment's file. A class shares most checks, so each check and each list of them is there once."""

    checks: list[CheckResult]
    lists: list[list[int]]
    outcomes: dict[str, tuple[Basis, int, list[tuple[str, int]]]]  # by key, with a number for each list


class Outcomes:
    def __init__(self, cache: Cache, cases: Iterable[Case]) -> None:
        self._cache = cache
        self._checks: dict[CheckResult, CheckResult] = {}
        self._keys = {case.work.key: cache.key_of(case.work.assignment, ascii(case)) for case in cases}
        self._last = {name: self._read(name) for name in {name for _, name in self._keys}}  # each by key
        self._used: dict[str, dict[str, Outcome]] = {name: {} for name in self._last}

    def get(self, case: Case) -> Outcome | None:
        return self._last[case.work.assignment].get(self._keys[case.work.key])

    def shared(self, checks: Iterable[CheckResult]) -> tuple[CheckResult, ...]:
        """With one object for all that are equal, which keeps a large class small."""
        return tuple(self._checks.setdefault(each, each) for each in checks)

    def keep(self, case: Case, outcome: Outcome) -> None:
        self._used[case.work.assignment][self._keys[case.work.key]] = outcome

    def save(self) -> None:
        """Keeps just what this run used."""
        for assignment, used in self._used.items():
            if used != self._last[assignment]:
                self._cache.write(FOLDER, assignment, _packed(used))

    def _read(self, assignment: str) -> dict[str, Outcome]:
        if not (saved := self._cache.read(FOLDER, assignment, Saved)):
            return {}
        checks = self.shared(saved.checks)
        lists = [tuple(map(checks.__getitem__, numbers)) for numbers in saved.lists]
        return {
            key: Outcome(basis, lists[graded], tuple(Line(rest, lists[settled]) for rest, settled in lines))
            for key, (basis, graded, lines) in saved.outcomes.items()
        }


def _packed(outcomes: dict[str, Outcome]) -> Saved:
    saved = Saved([], [], {})
    check_numbers: dict[int, int] = {}  # by identity, as are the lists
    list_numbers: dict[tuple[int, ...], int] = {}

    def number_of(checks: tuple[CheckResult, ...]) -> int:
        if (identities := tuple(map(id, checks))) not in list_numbers:
            for check in checks:
                if check_numbers.setdefault(id(check), len(saved.checks)) == len(saved.checks):
                    saved.checks.append(check)
            list_numbers[identities] = len(saved.lists)
            saved.lists.append([check_numbers[each] for each in identities])
        return list_numbers[identities]

    for key, (basis, graded, lines) in outcomes.items():
        saved.outcomes[key] = basis, number_of(graded), [(line.rest, number_of(line.checks)) for line in lines]
    return saved
