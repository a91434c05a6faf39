"""A working game on functions with another interface goes to a person.

Such a function fails most of its checks, yet the student's game plays with it, and does worse with the
reference's in its place. A plain bug is the other way round, and a function that the game ignores makes no difference.
"""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from autograder.grading.submission_run import SubmissionRun
from autograder.model import Check, CheckResult, Item

NOTE = (
    "Your game works with your own {}, but that takes or returns something other than the notebook asks. "
    "A person will mark it."
)


def with_other_interfaces(run: SubmissionRun, checks: Iterable[CheckResult]) -> tuple[CheckResult, ...]:
    results = {check.id: check for check in checks}
    for game in (item for item in run.assignment.items if item.kind == "game"):
        used = [item for item in run.assignment.items if item.name in game.uses]
        others = [item for item in used if _mostly_fails(run, item, results) and _counts_on(run, game, item, results)]
        if not others:
            continue
        # The game's own failures were last tried with the reference's functions, which it cannot use.
        run.progress.failed_items -= {item.name for item in others}
        if _points(game, results, "failed", "open"):
            results |= {result.id: result for result in run.run_item(game)}
        run.progress.failed_items |= {item.name for item in others}
        if run.assignment.unreached == "open":
            results |= {result.id: result for item in others for result in _opened(item, results)}
    return tuple(results.values())


def _points(item: Item, results: Mapping[str, CheckResult], *states: str) -> Decimal:
    found = (results[check.id] for check in item.checks if not check.manual)
    return sum((result.max for result in found if result.state in states), Decimal(0))


def _mostly_fails(run: SubmissionRun, item: Item, results: Mapping[str, CheckResult]) -> bool:
    """An unwritten item is always 0."""
    is_written = item.name not in run.progress.unwritten
    return is_written and _points(item, results, "failed") > _points(item, results, "passed")


def _counts_on(run: SubmissionRun, game: Item, item: Item, results: Mapping[str, CheckResult]) -> bool:
    """Does the game earn more with the student's own function than with the reference's?"""
    functions = item.functions
    passed = {
        check: run.progress.attempts[check.id].variant for check in game.checks if results[check.id].state == "passed"
    }

    def fails(check: Check, ours: Sequence[str], lists: str = "") -> bool:
        others = (name for name in passed[check].fallback if name not in functions)
        return not run.passes(check, passed[check]._replace(fallback=(*others, *ours), lists=lists))

    with_ours = [check for check, variant in passed.items() if {*functions} & {*variant.fallback}]
    need_ours = functools.cache(lambda: sum(check.points for check in with_ours if fails(check, ())))
    need_own: list[Check] = []
    with run.off_the_record(game):
        for check in (check for check in passed if check not in with_ours):
            # To change a list and not return it is a plain slip, which the game may well get by with.
            if fails(check, functions) and fails(check, functions, "in place"):
                need_own.append(check)
                if sum(each.points for each in need_own) > need_ours():
                    return True
    return False


def _opened(item: Item, results: Mapping[str, CheckResult]) -> Iterable[CheckResult]:
    note = NOTE.format(", ".join(item.functions))
    failed = (results[check.id] for check in item.checks if results[check.id].state == "failed")
    return (replace(result, state="open", earned=Decimal(0), note=note) for result in failed)
