"""How a class did: the figures behind the class page and the terminal summary."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import mean, median
from typing import NamedTuple

from autograder.model import Assignment, CheckResult, Result
from autograder.notes import NoteKind
from autograder.reports.wording import short_title


class Bar(NamedTuple):
    label: str
    students: int


class PassRate(NamedTuple):
    title: str
    passed: int
    judged: int  # open checks and faults of ours are left out


class Mistake(NamedTuple):
    part: str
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
        """By part, in the assignment's order."""
        states: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for result in self.results:
            for check in result.checks:
                states[check.part, check.id, short_title(check)][check.state] += 1
        rates = defaultdict(list)
        for (part, _, title), seen in states.items():
            rates[part].append(PassRate(title, seen["passed"], seen["passed"] + seen["failed"]))
        return rates

    def mistakes(self) -> list[Mistake]:
        """Commonest first. A student counts once for a mistake, however many checks it fails."""
        made: dict[tuple[str, str, str], Mistake] = {}
        for result in self.results:
            for check in (check for check in result.checks if check.state == "failed" and check.id not in self.manual):
                hint, title = _hint(check), short_title(check)
                mistake = made.setdefault((check.part, hint, "" if hint else title), Mistake(check.part, [], hint, []))
                if title not in mistake.checks:
                    mistake.checks.append(title)
                if not mistake.results or mistake.results[-1] is not result:
                    mistake.results.append(result)
        return sorted(made.values(), key=lambda each: -len(each.results))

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


def _hint(check: CheckResult) -> str:
    if any(label == "Problem" and re.search("not written yet|^No file defines", text) for label, text in check.lines):
        return "Not written."
    return next((text for label, text in check.lines if label == "Hint"), "")
