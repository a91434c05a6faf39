"""Turns a submission into Findings: its checks' results, its deductions, and notes for the instructor."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from autograder.course.data_files import read_data_files
from autograder.course.imports import use_course
from autograder.course.public import helper_source, public_plan
from autograder.course.reference import reference_submission
from autograder.grading.fixes.mending import with_fixes
from autograder.grading.hidden_data import without_hidden_data
from autograder.grading.interfaces import with_other_interfaces
from autograder.grading.plain_tests import PlainCell, PlainTests
from autograder.grading.reference_calls import ReferenceCalls
from autograder.grading.submission_run import SubmissionRun
from autograder.grading.trusted_tests import TestCell
from autograder.kit.records.source import write_data
from autograder.kit.testing.deductions import charges, stuck_loops
from autograder.model import Assignment, Deduction, Findings, Submission
from autograder.sandbox.box import Host, Sandbox
from autograder.sandbox.wire import Work
from autograder.temporary import temporary_folder


class Grader:
    """One assignment's tests, compiled once, beside a sandbox to run students in."""

    def __init__(self, assignment: Assignment, sandbox: Sandbox) -> None:
        self.assignment, self.sandbox, self.plan = assignment, sandbox, public_plan(assignment)
        self.helper_code = compile(helper_source(assignment), f"{assignment.helper}.py", "exec")
        self.helper = ModuleType(f"trusted.{assignment.helper}")
        sys.modules[self.helper.__name__] = sys.modules[assignment.helper] = self.helper
        use_course(assignment.course)
        exec(self.helper_code, vars(self.helper))
        tests = [check for check in assignment.checks if not check.manual]
        leaves_open = assignment.unreached == "open"
        self.plain = PlainTests(assignment, self.helper)
        self.data = read_data_files(assignment)
        folder = self._copy_of_data() if self.data and len(tests) > len(self.plain.checks) else None
        notebooks = {item.name: item.notebook for item in assignment.items}
        self.cells: dict[str, TestCell | PlainCell] = {
            check.id: PlainCell(check, self.plain, notebooks[check.item])
            if check.id in self.plain.checks
            else TestCell(check, self.helper, self.plan, folder, leaves_open)
            for check in tests
        }
        if self.plain.checks:
            sandbox.preload(self.plain.preloads)
        self.reference = ReferenceCalls(lambda: self.host(reference_submission(assignment)))

    def _copy_of_data(self) -> Path:
        """For the checks themselves to read. Student code gets a copy of its own."""
        folder = self.sandbox.cleanup.enter_context(temporary_folder(self.sandbox.scratch.parent))
        with contextlib.chdir(folder):
            write_data(self.data)
        return folder

    @functools.cached_property
    def _without_hidden_files(self) -> "Grader":
        return Grader(replace(self.assignment, hidden_files=()), self.sandbox)

    def host(self, submission: Submission, ticks: bool = True) -> Host:
        lessons = self.plan.given if self.plan.scripts else ()  # a script that has lost its id is found by them
        files = [
            (f.name, f.module, [tuple(cell) for cell in f.cells if cell.kind == "code" or cell.text.strip() in lessons])
            for f in submission.files
        ]
        data, ours = ([(path, content) for path, content in each] for each in (submission.data, self.data))
        work = Work(self.plan.data, self.helper_code, files, dict(submission.items), data, ticks, ours)
        return Host(self.sandbox, work)

    @contextlib.contextmanager
    def start(self, submission: Submission) -> Iterator[SubmissionRun | None]:
        """None if Python cannot get through the files."""
        use_course(self.assignment.course)
        # Visible and hidden tests get the same copy of the helper, so that they share what its player has learnt.
        for name in (self.assignment.helper, f"assignments.{self.assignment.name}.{self.assignment.helper}"):
            sys.modules[name] = self.helper
        with contextlib.closing(self.host(submission)) as host:
            if host.unreadable:
                yield None
                return
            run = SubmissionRun(self.assignment, self.plan, self.cells, self.plain, self.reference, submission, host)
            with contextlib.closing(run.child), contextlib.closing(run.setups), contextlib.closing(self.reference):
                yield run

    def grade(self, submission: Submission) -> Findings:
        findings = self.grade_openly(submission)
        if not self.assignment.hidden_files or not any(check.lines for check in findings.checks):
            return findings
        with self._without_hidden_files.start(submission) as run:
            harmless = [result for item in self.assignment.items for result in run.run_item(item)] if run else []
        return replace(findings, checks=tuple(without_hidden_data(findings.checks, harmless)))

    def grade_openly(self, submission: Submission) -> Findings:
        """For the instructor alone: a failure may show what is in a hidden file."""
        with self.start(submission) as run:
            if run is None:
                return Findings(unreadable="Python could not compile the files within the time and memory limits.")
            checks = tuple(result for item in self.assignment.items for result in run.run_item(item))
            checks = with_other_interfaces(run, checks)
            found = charges(self.plan, submission.files, run.student, run.prompts())
            checks, fixes = with_fixes(self.start, submission, run, checks)
        progress = run.progress
        for item in (item for item in self.assignment.items if item.kind == "game" and not progress.review):
            lost = sum(c.max - c.earned for c in checks if c.item == item.name and c.state == "failed")
            if lost > item.points / 2 and run.code.get(item.name) and item.name not in progress.unwritten:
                progress.note(f"{item.name} lost over half its points; one early mistake may be behind many.")
        accidents = stuck_loops(run.student) - {charge.places[0] for charge in found if charge.kind == "loop"}
        errors = run.student.facts.syntax_errors[:10]
        review = (
            *(
                f"A loop never ended at {at}. It was taken for an accident, and is not charged."
                for at in sorted(accidents)
            ),
            *(f"Skipped code that Python cannot read, at {at}: {why}" for at, why in errors),
            *progress.review[:3],
        )
        return Findings(checks, tuple(Deduction(*charge) for charge in found), review, fixes=fixes)
