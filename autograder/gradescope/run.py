"""What `run_autograder` starts: grades the one submission under Gradescope's root folder."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.batch.workers import grade_and_time, start_workers
from autograder.course.load import load_course
from autograder.course.public import without_hidden_tests
from autograder.course.reference import reference_submission
from autograder.gradebook.settle import settle
from autograder.gradescope.report import report, unfinished
from autograder.grading.control import control_submission, failed_by_control, with_checks_open
from autograder.intake import HandIn, read_hand_in
from autograder.intake.hand_in import Upload
from autograder.intake.nodes import on_disk
from autograder.model import Assignment, Author, CheckResult, Findings, Submission
from autograder.storage import write_atomically

METADATA = "submission_metadata.json"
PRIVATE = ("source", "results", "submission", METADATA)


def run(root: Path, name: str) -> int:
    results = root / "results" / "results.json"
    write_atomically(results, json.dumps(unfinished()))  # stands if this run is cut short
    (assignment,) = load_course(root / "source" / "course", name)
    upload = Upload("your submission", (on_disk(root / "submission", None),), "folder", hint=name)
    (submission,) = read_hand_in(HandIn(Author("student"), (upload,)), [assignment])
    time, due = _times(root / METADATA, assignment)
    findings, protections = _grade(root, assignment, submission)
    rehearsal, unsound = _rehearsal(root, assignment, submission, findings), _unsound(root, assignment, findings)
    findings, rehearsal = with_checks_open(findings, unsound), with_checks_open(Findings(rehearsal), unsound).checks
    # Gradescope has unzipped the work, and a time among the student's own files proves nothing.
    submission = replace(submission, time=time, not_zipped="")
    result = settle(replace(assignment, due=due), submission, findings, {}, [])
    notes = [protections]
    if time is None:
        notes.append(f"{METADATA} gives no time, so lateness was not judged.")
    print(*notes, *result.review, sep="\n")
    found = report(result, assignment, rehearsal)
    write_atomically(results, json.dumps(found, indent=1))
    return 1 if found["extra_data"] == unfinished()["extra_data"] else 0


def self_test(root: Path, name: str) -> int:
    (assignment,) = load_course(root / "source" / "course", name)
    findings, protections = _grade(root, assignment, reference_submission(assignment))
    faults = [f"{check.title}: {check.lines}" for check in findings.checks if check.state in ("failed", "error")]
    faults += filter(None, [findings.unreadable])
    print(protections, *faults, *findings.review, sep="\n")
    print("The reference solution fails here." if faults else "The reference solution passes every test.")
    return 1 if faults else 0


def _grade(root: Path, assignment: Assignment, submission: Submission) -> tuple[Findings, str]:
    private = [root / name for name in PRIVATE if (root / name).exists()]
    for path in private:  # closed to the students' user, which is all that guards them where Landlock is missing
        path.chmod(0o700 if path.is_dir() else 0o600)
    with start_workers([assignment], private, 1) as workers:
        workers.protections.insist()
        findings = workers.submit(grade_and_time, submission).result() if submission.files else Findings()
        return findings, str(workers.protections)


def _rehearsal(root: Path, assignment: Assignment, submission: Submission, found: Findings) -> tuple[CheckResult, ...]:
    """How the work does on the tests that students have. It is run again only where that could tell them something."""
    tests = {check.id: check for check in assignment.checks if not check.manual}
    if all(check.source == check.visible for check in tests.values()):
        return found.checks
    if all(check.state == "passed" for check in found.checks if check.id in tests):
        return ()
    return _grade(root, without_hidden_tests(assignment), submission)[0].checks


def _unsound(root: Path, assignment: Assignment, found: Findings) -> set[str]:
    """The checks that the course's own solution fails. Nothing is cached here, so it is run only if that can matter."""
    if all(check.state != "failed" for check in found.checks) or not (control := control_submission(assignment)):
        return set()
    return {check.id for check in failed_by_control(assignment, _grade(root, assignment, control)[0])}


def _times(path: Path, assignment: Assignment) -> tuple[datetime | None, datetime | None]:
    """When the work came, and when it was due: the rubric's time, or a later one that this student was granted."""
    try:
        metadata = json.loads(path.read_bytes())
        time = datetime.fromisoformat(metadata["created_at"])
    except (OSError, ValueError, KeyError, TypeError):
        return None, assignment.due
    usual, own = _due(metadata), [_due(user) for user in metadata.get("users") or ()]
    granted = [due for due in own if due and usual and due > usual]
    return time, assignment.due and max([assignment.due, *granted])


def _due(record: Any) -> datetime | None:
    with suppress(ValueError, KeyError, TypeError):
        return datetime.fromisoformat(record["assignment"]["due_date"]).astimezone()
    return None


if __name__ == "__main__":
    sys.exit((self_test if "--self-test" in sys.argv else run)(Path(sys.argv[1]).resolve(), sys.argv[2]))
