"""Groups a student's lost points by what caused them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from autograder.kit.files.text import listed
from autograder.kit.records.source import Place
from autograder.kit.testing.explanations import UNWRITTEN
from autograder.model import CheckResult, Deduction, Fix, Result
from autograder.reports.wording import count, deduction_title, points, short_title

MOST_SHOWN = 3


@dataclass(frozen=True)
class Cause:
    """Checks that fail for one reason, or else the rest of an item's failed checks, or a deduction."""

    checks: tuple[CheckResult, ...] = ()  # the first is the example
    fix: Fix | None = None
    deduction: Deduction | None = None

    @property
    def is_known(self) -> bool:
        """Are its checks known to fail for one reason?"""
        return bool(self.fix or self.checks and self.checks[0].symptom)

    @property
    def items(self) -> list[str]:
        return list(dict.fromkeys(check.item for check in self.checks))

    @property
    def lost(self) -> Decimal:
        charged = self.deduction.points if self.deduction else Decimal(0)
        return sum((check.max - check.earned for check in self.checks if not check.is_open), charged)

    @property
    def open(self) -> Decimal:
        return sum((check.max for check in self.checks if check.is_open), Decimal(0))

    @property
    def places(self) -> list[Place]:
        """The lines to look at. Empty where no one line is to blame."""
        if self.fix:
            return list(self.fix.lines)
        if not self.checks:
            return list(self.deduction.places[:MOST_SHOWN]) if self.deduction else []
        return list(dict.fromkeys(check.place for check in self.checks if check.place))[:MOST_SHOWN]

    @property
    def title(self) -> str:
        if self.deduction and not self.checks:
            return deduction_title(self.deduction)
        if self.fix:
            return f"{listed(self.items)}: look for {listed(self.fix.kinds)}"
        return f"{listed(self.items)}: {self.checks[0].symptom or self._outcome()}"

    def _outcome(self) -> str:
        first, *others = self.checks
        if first.is_open:
            return "a person will mark it"
        return f"loses points on “{short_title(first)}”" + (" and more" if others else "")

    @property
    def stake(self) -> str:
        """The points that hang on it, in words."""
        amounts = [f"{points(amount)} {what}" for amount, what in ((self.lost, "lost"), (self.open, "open")) if amount]
        checks = f", in {count(len(self.checks), 'check')}" if self.checks else ""
        return f"Points: {' and '.join(amounts) or 'none lost'}{checks}"


def causes_of(result: Result) -> list[Cause]:
    """The costliest first. Each failed check belongs to one."""
    found = list(_causes_of_checks([check for check in result.checks if _is_students_doing(check)], result.fixes))
    for deduction in result.deductions:
        if deduction.points and deduction.kind != "late":  # which no change to the work can mend
            found = _with_deduction(found, deduction)
    return sorted(found, key=lambda cause: -(cause.lost + cause.open))


def _is_students_doing(check: CheckResult) -> bool:
    """An open check with nothing to show is an answer that only waits for its marker."""
    return check.state == "failed" or (check.state == "open" and bool(check.lines))


def _causes_of_checks(checks: Sequence[CheckResult], fixes: Sequence[Fix]) -> Iterator[Cause]:
    mended_by = {check_id: fix for fix in reversed(fixes) for check_id in fix.checks}
    # A check that stops in the same way has that cause too, even if something else would then fail it.
    stops_like = {_sameness(check): mended_by[check.id] for check in checks if check.symptom and check.id in mended_by}
    stops_like.pop(UNWRITTEN, None)
    groups: dict[Hashable, list[CheckResult]] = defaultdict(list)
    for check in checks:
        groups[mended_by.get(check.id) or stops_like.get(_sameness(check)) or _sameness(check)].append(check)
    for key, group in groups.items():
        example_first = sorted(group, key=lambda check: (check.id not in mended_by, check.is_open))
        yield Cause(tuple(example_first), key if isinstance(key, Fix) else None)


def _sameness(check: CheckResult) -> Hashable:
    if check.symptom == UNWRITTEN:
        return UNWRITTEN
    return check.symptom, check.place or check.item


def _with_deduction(causes: list[Cause], deduction: Deduction) -> list[Cause]:
    """A loop that fails checks and is charged as well is one cause."""
    for index, cause in enumerate(causes):
        if deduction.kind == "loop" and not cause.deduction and set(deduction.places) & set(cause.places):
            return [*causes[:index], replace(cause, deduction=deduction), *causes[index + 1 :]]
    return [*causes, Cause(deduction=deduction)]


def hint_of(check: CheckResult) -> str:
    return dict(check.lines).get("Hint", "")
