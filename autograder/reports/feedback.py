"""One student's feedback, as a page and as plain text. Neither shows the review notes."""

from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from types import MappingProxyType

from autograder.gradebook.criteria import Criteria
from autograder.kit.records.source import Place
from autograder.model import Assignment, CheckResult, Result, Submission
from autograder.reports.listing import Listing, Remark
from autograder.reports.pages import render
from autograder.reports.wording import change_title, check_title, deducted, display_name, points, signed, visible
from autograder.storage import write_atomically

OPEN = "A person has yet to mark this."
ERROR = "The grader could not run this check. That is not your fault: its points are left open for your instructor."
UNREADABLE = "Your work could not be read, so it has no mark yet. Please contact your instructor."


def write_feedback(
    out: Path,
    result: Result,
    assignment: Assignment | None,
    submission: Submission,
    criteria: Mapping[str, Criteria] = MappingProxyType({}),
) -> None:
    """Write the page at `result.feedback` under the output folder `out`. `criteria` are by check id."""
    stated = {check_id: each.stated for check_id, each in criteria.items() if each.stated}
    page = render(
        "feedback",
        result=result,
        submission=submission,
        title=assignment.title if assignment else result.assignment or "Feedback",
        course=assignment.course_name if assignment else "",
        listing=Listing(submission.files, assignment.notebooks if assignment else (), _remarks(result)),
        parts=_parts(result, stated),
        criteria=stated,
        explanation=lambda check: (_explanation(check), stated.get(check.id)),
        names_place=_names_place,
        floored=deducted(result) > sum(item.earned for item in result.items.values()),
        texts={"open": OPEN, "error": ERROR, "unreadable": UNREADABLE},
    )
    write_atomically(out / result.feedback, page)


def feedback_text(result: Result, title: str) -> str:
    """All that the page says but the student's own code, for where a page cannot go."""
    blocks = [f"{title}: feedback for {display_name(result)}\nTotal: {points(result.total)} / {points(result.max)}"]
    blocks.append(
        "\n".join(f"{name}: {points(item.earned)} / {points(item.max)}" for name, item in result.items.items())
    )
    for check in result.checks:
        if check.state != "passed" or check.comment:
            blocks.append(f"{check_title(check)}: {points(check.earned)} / {points(check.max)}\n{check_text(check)}")
    for each in result.deductions:
        cost = f"waived ({each.waived})" if each.waived else signed(-each.points)
        blocks.append(f"Deduction, {each.kind}, {each.where}: {cost}\n  {each.reason}")
    for change in result.adjustments:
        blocks.append(f"{change_title(change)} {signed(change.points) if change.points else ''}\n  {change.reason}")
    if days := result.slip_days:
        blocks.append(f"Slip days: {days.used} used here, and {days.left} of your {days.allowed} left.")
    blocks.append("\n".join([*result.problems, *result.repairs]))
    return visible("\n\n".join(block.rstrip() for block in blocks if block)) + "\n"


def check_text(check: CheckResult) -> str:
    """The lines under a check's title, their labels in one column."""
    lines = list(check.lines)
    if check.state == "error":
        lines.insert(0, ("", ERROR))
    if check.state == "open":
        lines.append(("", OPEN))
    lines += [(f"{points(each.earned)} / {points(each.max)}", each.text) for each in check.criteria]
    where = "" if _names_place(check) else str(check.place or "")
    extras = {"Where": where, "Note": "" if check.state == "error" else check.note, "Comment": check.comment}
    return _labelled(lines + [(label, text) for label, text in extras.items() if text])


def _names_place(check: CheckResult) -> bool:
    return any(text.startswith(f"{check.place}\n") for _, text in check.lines)


def _explanation(check: CheckResult) -> tuple[object, ...]:
    """Neighbours that fail in the same way, such as in a part that was never written, are explained once."""
    return check.state, check.lines, check.place, check.note, check.comment, check.criteria


def _parts(
    result: Result, manual: Container[str]
) -> dict[str, tuple[list[tuple[int, CheckResult]], list[CheckResult]]]:
    """For each part, the checks to show in full, with their numbers, and those to fold away."""
    numbered = list(enumerate(result.checks, 1))
    shown = {check.id for check in result.checks if check.state != "passed" or check.comment or check.id in manual}
    return {
        part: (
            [(number, check) for number, check in numbered if check.part == part and check.id in shown],
            [check for check in result.checks if check.part == part and check.id not in shown],
        )
        for part in result.items
    }


def _remarks(result: Result) -> Iterator[tuple[Place, Remark]]:
    for number, check in enumerate(result.checks, 1):
        if check.place and check.state == "failed":
            yield check.place, Remark(check_title(check), f"check-{number}")
    for number, deduction in enumerate(result.deductions, 1):
        label = f"{deduction.kind.capitalize()} deduction{' (waived)' if deduction.waived else ''}"
        for place in deduction.places:
            yield place, Remark(label, f"deduction-{number}")


def _labelled(lines: list[tuple[str, str]]) -> str:
    width = max([11, *(len(label) for label, _ in lines)]) + 2
    return "\n".join(
        f"  {label:<{width if label else 0}}" + text.rstrip().replace("\n", "\n  " + " " * (width if label else 0))
        for label, text in lines
    )
