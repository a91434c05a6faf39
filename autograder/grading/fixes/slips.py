"""One slip costs once: the checks that one small edit mends together lose no more than the item's `one_slip`.

The points go back into those checks' own scores. So every report adds up, and a person's mark replaces them.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal

from autograder.course.policy_text import plain_number, slip_points
from autograder.grading.fixes.search import Search, losses
from autograder.grading.fixes.trials import SearchOver
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.records.values import encodable
from autograder.model import CheckResult, Slip
from autograder.sandbox.edits.candidates import SYNTAX
from autograder.sandbox.edits.slips import KINDS

CENT = Decimal("0.01")


def cap_slips(run: SubmissionRun, checks: Sequence[CheckResult]) -> tuple[tuple[CheckResult, ...], tuple[Slip, ...]]:
    results, slips = {check.id: check for check in checks}, []
    for part in run.assignment.parts:
        cap = slip_points(part)
        if sum(losses(part, results).values()) <= cap or not run.code.get(part.name):
            continue
        with contextlib.closing(run.child), contextlib.suppress(SearchOver):
            run.child.close()
            run.child.read_as(run.progress.readings[part.name])
            search = Search(run, part, results, cap)
            if (fix := search.find()) and fix.points > cap and fix.edit.kind in (SYNTAX, *KINDS):
                texts = search.trials.ask(tuple[str, str, str], "describe", fix.edit)  # from where student code ran
                line, before, after = (encodable(text, 300) for text in texts)
                place = fix.edit.place._replace(file=encodable(fix.edit.place.file, 300))
                slips.append(slip := Slip(part.name, place, fix.edit.kind, before, after))
                mended = [check for check in checks if check.id in fix.mended]
                results |= {check.id: check for check in _capped(mended, cap, slip, line)}
    return tuple(results.values()), tuple(slips)


def _capped(mended: Sequence[CheckResult], cap: Decimal, slip: Slip, line: str) -> Iterator[CheckResult]:
    """Each check bears a share of the cap, in proportion to what it lost."""
    note = (
        f"One small edit would mend this: look for {slip.kind}. The checks that it would mend "
        f"together lose only {plain_number(cap)} of {slip.part}'s points."
    )
    lost, left = sum(check.max - check.earned for check in mended), cap
    for check in mended:
        loss = check.max - check.earned
        share = left if loss == lost else (left * loss / lost).quantize(CENT, ROUND_DOWN)
        share = min(share, loss)
        lost, left = lost - loss, left - share
        yield replace(
            check,
            state="failed",
            earned=check.max - share,
            given_back=loss - share,
            lines=(*check.lines, ("The slip", f"{slip.place}\n{line}")),
            place=slip.place,
            note=f"{note} {check.note}".strip(),
        )
