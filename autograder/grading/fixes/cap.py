"""One slip costs once: the checks that one small edit mends together lose no more than the item's `one_slip`.

The points go back into those checks' own scores. So every report adds up, and a person's mark replaces them.
"""

import contextlib
import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_DOWN, Decimal

from autograder.course.policy_text import fix_cap, plain_number
from autograder.grading.fixes.search import Search, losses
from autograder.grading.fixes.trials import SearchOver
from autograder.grading.submission_run import SubmissionRun
from autograder.kit.records.values import encodable
from autograder.model import CheckResult, Fix
from autograder.sandbox.edits.candidates import SYNTAX
from autograder.sandbox.edits.kinds import KINDS

CENT = Decimal("0.01")


def with_fixes(run: SubmissionRun, checks: Sequence[CheckResult]) -> tuple[tuple[CheckResult, ...], tuple[Fix, ...]]:
    results, fixes = {check.id: check for check in checks}, []
    for part in run.assignment.parts:
        cap = fix_cap(part)
        if sum(losses(part, results).values()) <= cap or not run.code.get(part.name):
            continue
        with contextlib.closing(run.child), contextlib.suppress(SearchOver):
            run.child.close()
            run.child.use_order(run.progress.cell_orders[part.name])
            search = Search(run, part, results, cap)
            if (found := search.find()) and found.points > cap and found.edit.kind in (SYNTAX, *KINDS):
                texts = search.trials.ask(tuple[str, str, str], "describe", found.edit)  # from where student code ran
                line, before, after = (encodable(text, 300) for text in texts)
                place = found.edit.place._replace(file=encodable(found.edit.place.file, 300))
                mended = [check for check in checks if check.id in found.mended]
                ids, whole = tuple(check.id for check in mended), len(mended) == len(search.failing)
                diff = "\n".join(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))
                fixes.append(fix := Fix(part.name, whole, (place,), diff, ids, (found.edit.kind,)))
                results |= {check.id: check for check in _capped(mended, cap, fix, line)}
    return tuple(results.values()), tuple(fixes)


def _capped(mended: Sequence[CheckResult], cap: Decimal, fix: Fix, line: str) -> Iterator[CheckResult]:
    """Each check bears a share of the cap, in proportion to what it lost."""
    note = (
        f"One small edit would mend this: look for {fix.kinds[0]}. The checks that it would mend "
        f"together lose only {plain_number(cap)} of {fix.item}'s points."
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
            lines=(*check.lines, ("The slip", f"{fix.lines[0]}\n{line}")),
            place=fix.lines[0],
            note=f"{note} {check.note}".strip(),
        )
