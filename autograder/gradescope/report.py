"""A Result as Gradescope's `results.json`. All of it is plain text, which Gradescope does not take for HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from autograder.model import Assignment, CheckResult, Deduction, Result
from autograder.reports.causes import Cause, causes_of
from autograder.reports.feedback import check_text, start_text
from autograder.reports.wording import check_title, points, visible

Report = dict[str, Any]
FAULT = (
    "The grader could not finish, so your work has not been graded. The 0 above is not a mark: Gradescope needs a "
    "number. That is not your fault: please tell your instructor."
)
UNREADABLE = (
    "Your work could not be read, so it has not been graded. The 0 above is not a mark: Gradescope needs a number. "
    "Submit again, or contact your instructor."
)
HIDDEN = "It did not get through the hidden tests. You can read why once the grades are published."


def manual_points(assignment: Assignment) -> Decimal:
    return sum((check.points for check in assignment.checks if check.manual), Decimal(0))


def unfinished() -> Report:
    """Gradescope takes no result without a score, so the words have to say that this one is no mark."""
    return _report("error", [FAULT]) | {"score": 0}


def report(result: Result, assignment: Assignment, rehearsal: Sequence[CheckResult]) -> Report:
    """Students may submit again, so they read every score, but only the feedback of `rehearsal`.

    That is how the work did without the hidden tests. What those found waits until the grades are published.
    Notes for the staff go to standard output.
    """
    if any(check.broke for check in result.checks):
        return unfinished()
    if result.total is None:
        return _report("unreadable", [UNREADABLE, *result.problems]) | {"score": 0}
    manual = {check.id for check in assignment.checks if check.manual}
    public = {check.id: check for check in rehearsal}
    tests = []
    for check in result.checks:
        tests += [_manual(check)] if check.id in manual else _automatic(check, public.get(check.id))
    tests += map(_deduction, result.deductions)
    by_hand = manual_points(assignment)
    heading = f"{assignment.course_name}: {assignment.title}\nAutomatic score: {points(result.total)} / "
    paragraphs = [heading + points(result.max - by_hand)]
    if by_hand:
        paragraphs.append(f"A person marks {points(by_hand)} more points, which are not in this score.")
    untested = [check for check in result.checks if check.state in ("open", "error") and check.id not in manual]
    if left_open := sum((check.max for check in untested), Decimal(0)):
        paragraphs.append(f"{points(left_open)} more points could not be tested, and wait for your instructor's mark.")
    if start := start_text(_public_causes(result, public)):
        paragraphs.append(start)
    for title, lines in (("Problems with your files", result.problems), ("Repairs to your files", result.repairs)):
        if lines:
            paragraphs.append("\n  ".join([title, *lines]))
    found = _report(result.status, paragraphs) | {"score": float(result.total), "tests": tests}
    if result.speed is not None:
        found["leaderboard"] = [{"name": "Time (reference = 1)", "value": round(result.speed, 2), "order": "asc"}]
    return found


def _public_causes(result: Result, rehearsal: Mapping[str, CheckResult]) -> list[Cause]:
    """With the real scores, but with no example, line or fix that only a hidden test found."""
    checks = [
        replace(_without_hidden_cases(check, rehearsal.get(check.id)), earned=check.earned) for check in result.checks
    ]
    return causes_of(replace(result, checks=tuple(checks), fixes=()))


def _report(status: str, paragraphs: list[str]) -> Report:
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    output = visible("\n\n".join(paragraphs))
    return {"output": output, **formats, "stdout_visibility": "hidden", "extra_data": {"status": status}}


def _test(name: str, output: str) -> Report:
    return {"name": visible(name), "name_format": "text", "output": visible(output), "output_format": "text"}


def _manual(check: CheckResult) -> Report:
    """Its points are given in Gradescope's own rubric."""
    return _test(f"{check_title(check)} ({points(check.max)} points, marked by a person)", check_text(check))


def _automatic(check: CheckResult, rehearsed: CheckResult | None) -> list[Report]:
    """Its score, and then any feedback that has to wait. Gradescope hides its own total while a row is hidden."""
    title, whole = check_title(check), check_text(check)
    now = check_text(_without_hidden_cases(check, rehearsed))
    status = "passed" if check.state == "passed" else "failed"  # Gradescope has no word for one that is left open
    rows = [_test(title, now) | {"score": float(check.earned), "max_score": float(check.max), "status": status}]
    if now != whole:
        rows.append(_test(f"{title} (with the hidden tests)", whole) | {"visibility": "after_published"})
    return rows


def _without_hidden_cases(check: CheckResult, rehearsed: CheckResult | None) -> CheckResult:
    if check.state == "passed":
        return check
    if rehearsed is None or rehearsed.state != check.state:
        rehearsed = replace(check, lines=(("Result", HIDDEN),), place=None, note="", symptom="")
    # Where one slip cost once, the note explains the score. It is in our own words, and the place is the student's.
    return replace(rehearsed, note=check.note, place=check.place) if check.given_back else rehearsed


def _deduction(deduction: Deduction) -> Report:
    scores = {"score": -float(deduction.points), "max_score": 0, "status": "failed"}
    return _test(f"Deduction: {deduction.kind}", f"{deduction.where}\n{deduction.reason}") | scores
