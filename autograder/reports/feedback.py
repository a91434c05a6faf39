"""One student's feedback, as a page and as plain text. Neither shows the review notes."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType

from autograder.gradebook.criteria import Criteria
from autograder.kit.records.source import Place
from autograder.model import Assignment, CheckResult, Result, Submission
from autograder.reports.causes import MOST_SHOWN, Cause, causes_of
from autograder.reports.item_sections import item_sections
from autograder.reports.listing import Listing, Remark
from autograder.reports.pages import render
from autograder.reports.start_here import Start, start_here
from autograder.reports.wording import (
    change_title,
    check_title,
    deducted,
    deduction_title,
    display_name,
    points,
    signed,
    visible,
)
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
    causes = causes_of(result)
    starts = start_here(causes, assignment, submission)
    numbers = {check.id: number for number, check in enumerate(result.checks, 1)}
    page = render(
        "feedback",
        result=result,
        submission=submission,
        title=assignment.title if assignment else result.assignment or "Feedback",
        course=assignment.course_name if assignment else "",
        listing=Listing(
            submission.files, assignment.notebooks if assignment else (), _remarks(result, causes, starts, numbers)
        ),
        starts=starts,
        more_causes=len(causes) - len(starts),
        numbers=numbers,
        sections=item_sections(result, causes, stated),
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
    causes = causes_of(result)
    blocks.append(start_text(causes))
    blocks.append(
        "\n".join(f"{name}: {points(item.earned)} / {points(item.max)}" for name, item in result.items.items())
    )
    for section in item_sections(result, causes, ()):
        for told in section.told:
            text = f"  See “{told.cause.title}”, above." if told.elsewhere else check_text(told.check)
            others = [f"  For the same cause: {_scored(other)}" for other in told.others]
            blocks.append("\n".join([_scored(told.check), text, *others]))
    for each in result.deductions:
        cost = f"waived ({each.waived})" if each.waived else signed(-each.points)
        blocks.append(f"Deduction, {each.kind}, {each.where}: {cost}\n  {each.reason}")
    for change in result.adjustments:
        blocks.append(f"{change_title(change)} {signed(change.points) if change.points else ''}\n  {change.reason}")
    if days := result.slip_days:
        blocks.append(f"Slip days: {days.used} used here, and {days.left} of your {days.allowed} left.")
    blocks.append("\n".join([*result.problems, *result.repairs]))
    return visible("\n\n".join(block.rstrip() for block in blocks if block)) + "\n"


def start_text(causes: Sequence[Cause]) -> str:
    """The costliest causes, each with its example. Empty if there is none."""
    blocks = []
    for number, cause in enumerate(causes[:MOST_SHOWN], 1):
        places = "; ".join(map(str, cause.places))
        rows = [f"{number}. {cause.title}", f"  {cause.stake}", f"  Look at {places}" if places else ""]
        rows += [check_text(example) for example in cause.checks[:1]]
        rows += [f"  {cause.deduction.reason}"] if cause.deduction else []
        blocks.append("\n".join(filter(None, rows)))
    return "Start here\n" + "\n\n".join(blocks) if blocks else ""


def _scored(check: CheckResult) -> str:
    return f"{check_title(check)}: {points(check.earned)} / {points(check.max)}"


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
    """Neighbours that fail in just the same way are explained once."""
    return check.state, check.lines, check.place, check.note, check.comment, check.criteria


def _remarks(
    result: Result, causes: Sequence[Cause], starts: Sequence[Start], numbers: Mapping[str, int]
) -> Iterator[tuple[Place, Remark]]:
    for number, (cause, lines) in enumerate(starts, 1):
        if cause.checks:
            yield from ((line.place, Remark(cause.title, f"cause-{number}")) for line in lines)
    for cause in causes[len(starts) :]:
        if cause.checks:
            yield from ((place, Remark(cause.title, f"check-{numbers[cause.checks[0].id]}")) for place in cause.places)
    for number, deduction in enumerate(result.deductions, 1):
        label = f"{deduction_title(deduction)}{' (waived)' if deduction.waived else ''}"
        for place in deduction.places:
            yield place, Remark(label, f"deduction-{number}")


def _labelled(lines: list[tuple[str, str]]) -> str:
    width = max([11, *(len(label) for label, _ in lines)]) + 2
    return "\n".join(
        f"  {label:<{width if label else 0}}" + text.rstrip().replace("\n", "\n  " + " " * (width if label else 0))
        for label, text in lines
    )
