"""How a class did: the figures behind the class page and the terminal summary."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean, median
from typing import NamedTuple

from autograder.model import Assignment, CheckResult, Result
from autograder.notes import NoteKind
from autograder.reports.causes import causes_of, hint_of
from autograder.reports.wording import short_title


class Bar(NamedTuple):
    label: str
    students: int


class PassRate(NamedTuple):
    title: str
    passed: int
    judged: int  # open checks and faults of ours are left out


class SharedCause(NamedTuple):
    item: str
    symptom: str
    checks: list[str]  # the titles of those that it fails
    hint: str
    results: list[Result]


@dataclass(frozen=True)
class Overview:
    """The results of one assignment."""

    title: str
    results: list[Result]
    manual: frozenset[str]  # ids of the checks that a person marks

    @property
    def max(self) -> Decimal:
        return self.results[0].max

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(name for result in self.results for name in result.items))

    def totals(self) -> list[Decimal]:
        return sorted(result.total for result in self.results if result.total is not None)

    def statuses(self) -> Counter[str]:
        return Counter(result.status for result in self.results)

    def figures(self) -> dict[str, Decimal]:
        if not (totals := self.totals()):
            return {}
        return {"mean": round(mean(totals), 1), "median": median(totals), "lowest": totals[0], "highest": totals[-1]}

    def distribution(self) -> list[Bar]:
        """Tenths of the maximum. Each holds its lower edge; the last also holds full marks and more."""
        if not self.max:
            return []
        tenths = Counter(min(9, int(total * 10 / self.max)) for total in self.totals())
        return [Bar(f"{(self.max * tenth / 10).normalize():f}+", tenths[tenth]) for tenth in range(10)]

    def pass_rates(self) -> dict[str, list[PassRate]]:
        """By item, in the assignment's order."""
        states: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for result in self.results:
            for check in result.checks:
                states[check.item, check.id, short_title(check)][check.state] += 1
        rates = defaultdict(list)
        for (item, _, title), seen in states.items():
            rates[item].append(PassRate(title, seen["passed"], seen["passed"] + seen["failed"]))
        return rates

    def causes(self) -> list[SharedCause]:
        """Commonest first. A student counts once for a cause, however many checks it fails."""
        shared: dict[tuple[str, str], SharedCause] = {}
        for result in self.results:
            for checks in self._alike(result):
                first = checks[0]
                key = (first.item, first.symptom or hint_of(first) or first.title)
                cause = shared.setdefault(key, SharedCause(first.item, first.symptom, [], hint_of(first), []))
                cause.checks.extend(title for title in map(short_title, checks) if title not in cause.checks)
                if not cause.results or cause.results[-1] is not result:
                    cause.results.append(result)
        return sorted(shared.values(), key=lambda each: -len(each.results))

    def _alike(self, result: Result) -> Iterator[list[CheckResult]]:
        """The failed checks of each known cause, item by item. Any other stands alone."""
        for cause in causes_of(result):
            failed = [check for check in cause.checks if check.state == "failed" and check.id not in self.manual]
            if cause.is_known:
                yield from filter(None, ([check for check in failed if check.item == item] for item in cause.items))
            else:
                yield from ([check] for check in failed)

    def deductions(self) -> list[tuple[str, int]]:
        """How many students were charged each kind."""
        kinds = (dict.fromkeys(each.kind for each in result.deductions if each.points) for result in self.results)
        return Counter(kind for charged in kinds for kind in charged).most_common()

    def leaderboard(self) -> list[tuple[int, Result]]:
        """Fastest first. Times that are shown as equal share a rank."""
        timed = sorted((each for each in self.results if each.speed is not None), key=lambda each: each.speed or 0)
        ranks: dict[str, int] = {}
        return [(ranks.setdefault(f"{result.speed:.2f}", place), result) for place, result in enumerate(timed, 1)]


def overviews(results: Iterable[Result], assignments: Mapping[str, Assignment]) -> list[Overview]:
    """One for each assignment. Work whose assignment is unknown comes last."""
    groups = defaultdict(list)
    for result in sorted(results, key=lambda each: ((each.name or each.student).casefold(), each.student)):
        groups[result.assignment].append(result)
    return [_overview(name, groups[name], assignments.get(name)) for name in sorted(groups, key=lambda n: (not n, n))]


def review_list(results: Iterable[Result]) -> dict[NoteKind, dict[str, list[Result]]]:
    """By kind, most pressing first; then by text, so that a note which many share is read once."""
    notes: dict[NoteKind, dict[str, list[Result]]] = {kind: defaultdict(list) for kind in NoteKind}
    for result in results:
        for note in result.review:
            notes[note.kind][note.text].append(result)
    return {kind: texts for kind, texts in notes.items() if texts}


def students_in(notes: Mapping[str, Sequence[Result]]) -> int:
    return len({result.student for results in notes.values() for result in results})


def _overview(name: str, results: list[Result], assignment: Assignment | None) -> Overview:
    if assignment is None:
        return Overview(name or "Assignment not recognised", results, frozenset())
    return Overview(assignment.title, results, frozenset(check.id for check in assignment.checks if check.manual))
