"""What the instructor should know about the class as a whole, where marks would otherwise be wrong in silence."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from autograder.course.drafts import Draft
from autograder.gradebook.deadlines import in_due_order
from autograder.gradebook.past_groups import regrouping_notices
from autograder.gradebook.roster import Roster, WorkKey
from autograder.kit.files.text import listed
from autograder.model import Assignment, CheckResult, Result
from autograder.reports.term import conflicts
from autograder.reports.wording import check_title, count, one_line

CANVAS_POLICY = (
    "Canvas may apply its own late policy to the marks that you upload. "
    "Turn that off in its gradebook settings, or late work is charged twice."
)


def notices(
    results: Sequence[Result], assignments: Mapping[str, Assignment], roster: Roster, on_time: Collection[WorkKey]
) -> list[str]:
    graded = {result.assignment for result in results}
    charging = [each for each in in_due_order(assignments.values()) if each.deductions.late_per_day]
    found = [text for each in charging for text in missing_times(each, results, on_time)]
    if any(result.lms == "Canvas" and result.assignment == each.name for each in charging for result in results):
        found.append(CANVAS_POLICY)
    spent_on = [
        each for each in charging if any(_spends(result) for result in results if result.assignment == each.name)
    ]
    before = charging[: charging.index(spent_on[-1])] if spent_on else []
    if lacking := [each.name for each in before if each.name not in graded]:
        found.append(
            f"Slip days are counted over this folder, which lacks {listed(lacking)}. "
            "Grade the whole term into one folder."
        )
    unjoined = [each for each in results if roster.is_unjoined(roster.works[each.student, each.assignment])]
    if unjoined and len(graded - {""}) > 1:
        slip_days = ", and slip days are counted for each row" * any(each.slip_days for each in unjoined)
        found.append(
            f"Moodle gives people another id in each assignment, and nothing tells who is behind {len(unjoined):,} of "
            f"the ids in {listed(each.assignment for each in unjoined if each.assignment)}. Each has a row of its own "
            f"in term.csv{slip_days}. Give each worksheet to --times or to `highcard export`, or add roster.csv."
        )
    for person, assignment, students in conflicts(results, roster):
        found.append(f"{person} has several results for {assignment} ({listed(students)}), so term.csv gives none.")
    found += regrouping_notices(roster)
    for name in (name for name in roster.assignments if _looks_like_group_work(roster, name)):
        found.append(
            f"At most one member of each group handed in {name}, and the uploads do not bear the groups' names. "
            f'If the others share that work, give roster.csv a column titled "{name} group".'
        )
    return found


def control_warnings(unsound: Mapping[str, Sequence[CheckResult]]) -> Iterator[str]:
    for name, checks in unsound.items():
        if checks:
            titles = listed((f'"{check_title(check)}"' for check in checks), 8)
            cause = " ".join(f"{label} {text}" for label, text in checks[0].lines if label != "Hint")
            yield (
                f"The course's own solution fails {count(len(checks), 'check')} of {name} here: {titles}. "
                f"{one_line(cause)[:300].rstrip('.')}. Those points stay open for everyone who fails them. "
                f"`highcard verify {name} --quick` shows more."
            )


def _looks_like_group_work(roster: Roster, assignment: str) -> bool:
    sizes = Counter(person.group_in(assignment) for person in roster.listed)
    handed_in = Counter(person.group_in(assignment) for work in roster.of(assignment) for person in work.people)
    counts = [number for group, number in handed_in.items() if group and sizes[group] > 1]
    return len(counts) > 1 and max(counts) == 1


def missing_times(assignment: Assignment, results: Sequence[Result], on_time: Collection[WorkKey]) -> Iterator[str]:
    """Work that the LMS says was on time needs none."""
    own = [result for result in results if result.assignment == assignment.name and result.items]
    untimed = [each for each in own if not each.time and all(change.action != "late" for change in each.adjustments)]
    untimed = [each for each in untimed if (each.student, each.assignment) not in on_time]
    if untimed and assignment.deductions.late_per_day:
        flagged = sum(each.late for each in untimed)
        yield (
            f"{assignment.name} has a late policy, but no hand-in time is known for {len(untimed):,} of {len(own):,}, "
            f"so they are not charged{f', though the LMS marks {flagged:,} of them late' * bool(flagged)}. "
            "Give a sheet of times with --times, or add `late` rows to adjustments.csv."
        )


def _spends(result: Result) -> bool:
    return bool(result.slip_days and result.slip_days.used)


def draft_notice(name: str, draft: Draft) -> str:
    return f"{name} cannot be read, and is passed over until it has work: {draft.error}"


def draft_warning(name: str, draft: Draft, has_new_work: bool) -> str:
    effect = "the work for it was not imported" if has_new_work else "its results stay as they were"
    advice = "Mend it, and import that download again" if has_new_work else "Mend it, and run `autograde`"
    return f"{name} cannot be read, so {effect}. {advice}: {draft.error}"


def settings_warnings(assignment: Assignment) -> Iterator[str]:
    if names := assignment.nbgrader.passed_over:
        yield f"Your nbgrader config sets what highcard passes over, so marks may differ: {', '.join(names)}."
