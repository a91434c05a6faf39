"""One slip costs once: the checks that a fix mends together lose no more than the item's `one_slip` for each edit.

The points go back into those checks' own scores. So every report adds up, and a person's mark replaces them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from autograder.course.policy_text import fix_cap, plain_number
from autograder.grading.fixes.edited import cell_lines
from autograder.model import CheckResult, Fix, Item, Submission

SLIP = "The slip"  # the label of the lines that a fix changes
CENT = Decimal("0.01")


class Mended(NamedTuple):
    """Checks that are mended together, and by how many edits."""

    checks: Sequence[CheckResult]
    edits: int


def capped(item: Item, submission: Submission, fix: Fix, steps: Sequence[Mended]) -> Iterator[CheckResult]:
    """The checks that get points back."""
    shown = "\n".join(f"{at}\n{cell_lines(submission, at)[at.line - 1].strip()[:200]}" for at in fix.lines)
    edits = "One small edit" if len(fix.kinds) == 1 else f"{len(fix.kinds)} small edits"
    if all(_lost(step.checks) <= fix_cap(item) * step.edits for step in steps):
        return
    for step in steps:  # one within its cap gets nothing back, but its open checks now have a known cause
        cap = min(fix_cap(item) * step.edits, _lost(step.checks))
        note = (
            f"{edits} would mend this: look for {' and '.join(dict.fromkeys(fix.kinds))}. So the checks "
            f"that fail because of it together lose only {plain_number(cap)} of {item.name}'s points."
        )
        for check in _sharing(step.checks, cap):
            lines = (*check.lines, (SLIP, shown))
            yield replace(check, lines=lines, place=fix.lines[0], note=f"{note} {check.note}".strip())


def _lost(checks: Sequence[CheckResult]) -> Decimal:
    return sum((check.max - check.earned for check in checks), Decimal(0))


def _sharing(checks: Sequence[CheckResult], cap: Decimal) -> Iterator[CheckResult]:
    """Each check bears a share of the cap, in proportion to what it lost."""
    lost, left = _lost(checks), cap
    for check in checks:
        loss = check.max - check.earned
        share = left if loss == lost else (left * loss / lost).quantize(CENT, ROUND_DOWN)
        share = min(share, loss)
        lost, left = lost - loss, left - share
        yield replace(check, state="failed", earned=check.max - share, given_back=loss - share)
