"""Findings, a person's marks and the instructor's adjustments, added up to a Result."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

from autograder.gradebook.adjustment_rows import Adjustment
from autograder.gradebook.deadlines import deadline, in_course_zone
from autograder.gradebook.lateness import with_lateness
from autograder.model import (
    Assignment,
    Change,
    Check,
    CheckResult,
    Deduction,
    Findings,
    Fix,
    ItemScore,
    Mark,
    Result,
    SlipDays,
    Status,
    Submission,
)
from autograder.notes import Note, NoteKind
from autograder.spreadsheet import fold

ZERO = Decimal(0)


def settle(
    assignment: Assignment | None,
    submission: Submission,
    findings: Findings,
    marks: Mapping[str, Mark],
    adjustments: Sequence[Adjustment],
    slip_days: SlipDays | None = None,
) -> Result:
    """Pure, so that a new mark or adjustment needs no regrading. With no assignment, the work is unreadable."""
    time = in_course_zone(submission.time, assignment) if submission.time and assignment else submission.time
    name = assignment.name if assignment else submission.assignment
    result = Result(
        student=submission.student,
        assignment=name,
        status="unreadable",
        total=None,
        max=assignment.points if assignment else ZERO,
        open=ZERO,
        items={},
        repairs=submission.repairs,
        problems=(*submission.problems, findings.unreadable) if findings.unreadable else submission.problems,
        review=tuple(Note(NoteKind.NOTICED, text) for text in findings.review),
        name=submission.name,
        lms_id=submission.lms_id,
        lms=submission.lms,
        lms_file=submission.lms_file,
        time=time,
        late=submission.late,
        speed=findings.speed,
        feedback=feedback_path(submission.student, name),
        slip_days=slip_days,
    )
    if assignment and submission.files and not findings.unreadable:
        result = _with_checks(result, assignment, findings, marks)
        result = _with_zip(replace(result, deductions=findings.deductions), assignment, submission)
        result = with_lateness(result, assignment, adjustments)
    elif not any(row.action == "points" and not row.is_for_everyone for row in adjustments):
        adjustments = [row for row in adjustments if not row.is_for_everyone]  # a bonus for all is no mark
    for row in adjustments:
        result = _adjusted(result, row, assignment, submission)
    result = _totalled(result)
    return replace(result, review=tuple(dict.fromkeys([*_notes(result, submission), *result.review])))


def feedback_path(student: str, assignment: str) -> str:
    """Depends on nobody else in the batch. A name that any disk might change or confuse gets a digest."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", student) and re.fullmatch(r"[a-z0-9_]{1,40}", assignment):
        return f"feedback/{student}-{assignment}.html"
    digest = hashlib.sha256(ascii((student, assignment)).encode()).hexdigest()[:12]
    return f"feedback/{_slug(student) or 'student'}-{_slug(assignment) or 'unknown'}.{digest}.html"


def _slug(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9_]+", letters))[:40]


def _sum(points: Iterable[Decimal]) -> Decimal:
    """To six places, so that thirds add up to a whole and every sum is exact as a JSON number."""
    total = sum(points, ZERO)
    return Decimal(f"{total:.6f}".rstrip("0").rstrip("."))


def _title(check: CheckResult) -> str:
    return f'"{check.title}"' if check.title.startswith(check.item) else f'"{check.item}: {check.title}"'


def _with_checks(result: Result, assignment: Assignment, findings: Findings, marks: Mapping[str, Mark]) -> Result:
    found = {check.id: check for check in findings.checks}
    checks = [found.pop(check.id, _not_run(check)) for check in assignment.checks] + list(found.values())
    checks = [_marked(check, marks[check.id]) if check.id in marks else check for check in checks]
    items = {
        item.name: ItemScore(_sum(check.earned for check in checks if check.item == item.name), item.points)
        for item in assignment.items
    }
    waiting = [check.max for check in checks if check.is_open]
    status: Status = "pending" if waiting else "graded"
    result = replace(result, status=status, checks=tuple(checks), items=items, open=_sum(waiting))
    result = replace(result, fixes=findings.fixes)
    return result.noted(*_doubtful_marks(checks, marks), *_fix_notes(findings.fixes, checks))


def _fix_notes(fixes: Sequence[Fix], checks: Sequence[CheckResult]) -> Iterator[Note]:
    """Only a fix that changed a mark needs a look."""
    for fix in fixes:
        if given := _sum(check.given_back for check in checks if check.id in fix.checks):
            kinds, places = " and ".join(dict.fromkeys(fix.kinds)), "; ".join(map(str, fix.lines))
            edit = f"`{fix.changed('-'):.300}` -> `{fix.changed('+'):.300}`"
            yield Note(NoteKind.FIX, f"{fix.item} got {given} points back for {kinds} at {places}: {edit}")


def _not_run(check: Check) -> CheckResult:
    return CheckResult(check.id, check.title, check.item, "open" if check.manual else "error", ZERO, check.points)


def _marked(check: CheckResult, mark: Mark) -> CheckResult:
    notes = [check.note]
    if mark.score is not None:
        if check.state == "error":
            check = replace(check, lines=())  # they say only that a person will mark it
        if check.state in ("passed", "failed") and mark.score != check.earned:
            notes.append(f"A marker set this score; the test gave {_sum([check.earned])}.")
        check = replace(check, earned=mark.score, state="passed" if mark.score >= check.max else "failed")
        check = replace(check, given_back=ZERO)  # the mark takes the place of those points too
    if mark.extra:
        notes.append(f"Includes extra credit of {_sum([mark.extra])}.")
    check = replace(check, earned=check.earned + mark.extra, note=" ".join(notes).strip())
    return replace(check, comment=mark.comment, criteria=mark.criteria)


def _doubtful_marks(checks: Sequence[CheckResult], marks: Mapping[str, Mark]) -> Iterator[Note]:
    titles = {check.id: _title(check) for check in checks}
    for check_id, mark in marks.items():
        title = titles.get(check_id, f'"{check_id}"')
        yield from (Note(NoteKind.MARK, f"{title} {doubt}") for doubt in mark.doubts)


def _with_zip(result: Result, assignment: Assignment, submission: Submission) -> Result:
    if not (submission.not_zipped and assignment.deductions.zip):
        return result
    reason = f"Hand in one ZIP file, {assignment.zip_name}. What came instead: {submission.not_zipped.rstrip('.')}."
    deduction = Deduction("zip", assignment.deductions.zip, "the hand-in", reason)
    return replace(result, deductions=(*result.deductions, deduction))


def _adjusted(result: Result, row: Adjustment, assignment: Assignment | None, submission: Submission) -> Result:
    if row.action == "waive":
        if not any(_is_meant(deduction, row) for deduction in result.deductions):
            present = "; ".join(f"{each.kind} {each.where}" for each in result.deductions) or "none"
            return _unused(result, row, f"there is no such deduction (this work has: {present})")
        result = replace(result, deductions=tuple(_waived(each, row) for each in result.deductions))
    elif row.action == "extend":
        due = deadline(assignment, [row.extension]) if assignment else None
        if assignment is None or due is None or due == deadline(assignment, []):
            return _unused(result, row, "that is not after the due time" if due else "there is no due time")
    elif row.action == "late" and not (assignment and assignment.due):
        return _unused(result, row, "there is no due time")
    elif row.action == "attempt" and row.number != submission.attempt:
        return _unused(result, row, f"attempt {submission.attempt} of {submission.attempts} was graded")
    elif row.action == "teammate" and row.row:
        result = result.noted(Note(NoteKind.TEAMMATE, f"credited with the work of {row.student} (row {row.row})."))
    change = Change(row.action, row.number if row.action == "points" else ZERO, row.reason)
    return replace(result, adjustments=(*result.adjustments, change))


def _unused(result: Result, row: Adjustment, why: str) -> Result:
    """A row for the whole class is listed once, and only if it changed nobody's result."""
    return result if row.is_for_everyone else result.noted(row.unused(why))


def _is_meant(deduction: Deduction, row: Adjustment) -> bool:
    kind, place = row.waiver
    spots = (deduction.where, *map(str, deduction.places))
    # The place may stop short, at the file or the cell, but "line 3" is not "line 31".
    return kind == deduction.kind and (not place or any(re.match(rf"{re.escape(place)}(?!\w)", fold(s)) for s in spots))


def _waived(deduction: Deduction, row: Adjustment) -> Deduction:
    if deduction.waived or not _is_meant(deduction, row):
        return deduction
    return replace(deduction, points=ZERO, waived=row.reason)


def _totalled(result: Result) -> Result:
    given = [change.points for change in result.adjustments if change.action == "points"]
    if result.status == "unreadable" and not given:
        return result
    earned = _sum([*(check.earned for check in result.checks), *(-each.points for each in result.deductions)])
    # Deductions stop at 0 before points are added, so that points given always show in the total.
    total = max(ZERO, _sum([max(ZERO, earned), *given]))
    return replace(result, total=total, status="pending" if result.status == "pending" else "graded")


def _notes(result: Result, submission: Submission) -> Iterator[Note]:
    if result.status == "unreadable":
        yield Note(NoteKind.UNREADABLE, " ".join(result.problems) or "no file of the assignment was found.")
    else:
        for problem in result.problems:
            yield Note(NoteKind.ATTEMPT if problem == submission.undecided else NoteKind.PROBLEM, problem)
    for check in result.checks:
        if check.state == "error":
            yield Note(NoteKind.FAULT, f"{_title(check)} could not be run. Its points wait for your mark.")
        elif check.state == "open":
            yield Note(NoteKind.TO_MARK, f"{_title(check)}, out of {_sum([check.max])}.")
    for each in result.deductions:
        if each.kind == "loop":
            amount = "waived" if each.waived else f"{_sum([each.points])} points"
            yield Note(NoteKind.LOOP, f"{each.where} ({amount}). {each.reason}")
    yield from (Note(NoteKind.REPAIR, repair) for repair in result.repairs)
