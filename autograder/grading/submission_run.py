"""Runs one submission's checks, item by item.

Forking takes longer than most checks, so one sandboxed process runs check after check of an item. A check that fails
there is run again once that process is renewed or replaced, so that leftover state cannot cost points.
"""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from autograder.grading.plain_results import judged, result, unwritten
from autograder.grading.plain_tests import PlainCell, PlainTests
from autograder.grading.progress import Progress
from autograder.grading.reference_calls import ReferenceCalls
from autograder.grading.retries import Try, note_for, tries
from autograder.grading.shared_folder import SharedFolder
from autograder.grading.trusted_tests import TestCell
from autograder.kit.execute.cell_orders import AS_IT_STANDS, CellOrder, TriedOrder, best_order
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.records.messages import CellOutcome, Problem, Request
from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Place
from autograder.kit.records.values import decode_value
from autograder.kit.testing.deductions import find_prompts
from autograder.kit.testing.plain_cells import empty_call
from autograder.kit.testing.session import Session, Student, Variant
from autograder.kit.testing.setups import Setups
from autograder.model import Assignment, Check, CheckResult, Item, Submission
from autograder.sandbox.box import Host, ReusedChild
from autograder.storage import from_plain


class Outcome(NamedTuple):
    attempt: Try
    result: CheckResult
    session: Session
    took_shortcuts: bool  # that may be behind a failure

    @property
    def worth(self) -> tuple[Decimal, bool, bool, bool]:
        """The score; and among failures, the one with the student's other mistakes out of the way teaches most."""
        return self.result.earned, self.result.broke, self.attempt.explains, self.result.state == "error"


class SubmissionRun:
    def __init__(
        self,
        assignment: Assignment,
        plan: Plan,
        cells: Mapping[str, TestCell | PlainCell],
        plain: PlainTests,
        reference: ReferenceCalls,
        submission: Submission,
        host: Host,
    ) -> None:
        self.assignment, self.plan, self.cells, self.reference = assignment, plan, cells, reference
        self.submission, self.child, self.files = submission, ReusedChild(host), submission.items
        self.setups = Setups(host.child)
        files = {file.name: file for file in submission.files}
        self.sources = {item: files[name] for item, name in submission.items.items()}
        self.plain = plain
        self.leftovers = ""  # what the notebooks that have run did to their folder
        self.last_passed: Try | None = None
        self.code = {item: plan.own_text(files[name], "code") for item, name in submission.items.items()}
        writing = {item: plan.own_writing(item, files[name]) for item, name in submission.items.items()}
        self.progress = Progress(Student(self._static_facts(), writing, {}))
        self.played: dict[object, Any] = {}  # the games that the child has played
        self.has_died = False  # one of this student's children

    @property
    def student(self) -> Student:
        return self.progress.student

    def _static_facts(self) -> StaticFacts:
        """Asked first, so that no student code has run in the child that answers."""
        rules = self.assignment.deductions
        is_all_plain = all(item.kind == "notebook" for item in self.assignment.items)
        if is_all_plain and not (rules.style or rules.loop_percent):  # nothing would use them
            return StaticFacts(cell_orders={item.name: [AS_IT_STANDS] for item in self.assignment.items})
        (reply,) = self.child([Request("facts", seconds=self.plan.check_seconds)], lambda question: None)
        if reply.problem:
            raise RuntimeError(f"the sandbox could not read the submission: {reply.problem.detail}")
        return from_plain(StaticFacts, decode_value(reply.value))

    def run_item(self, item: Item) -> Iterable[CheckResult]:
        """The best order of the cells counts, whole. Nothing that happens in another is held against the student."""
        orders = self.student.facts.cell_orders[item.name]
        if len(orders) == 1 or item.kind == "text":
            return self._run_in_order(item, AS_IT_STANDS)
        before = self.progress

        def run(order: CellOrder) -> TriedOrder[tuple[Progress, list[CheckResult]]]:
            self.progress = before.copy()
            results = list(self._run_in_order(item, order))
            score = sum((each.earned for each in results), Decimal(0))
            # Points that the answer cells leave open may yet be earned. A draft's are no reason to prefer it.
            if order == orders[0]:
                score += sum(each.max for each in results if each.state == "error")
            return TriedOrder((self.progress, results), score, all_passed=item.name not in self.progress.failed_items)

        self.progress, results = best_order(orders, run)
        return results

    def _run_in_order(self, item: Item, order: CellOrder) -> Iterator[CheckResult]:
        self.progress.cell_orders[item.name] = self.setups.order = order
        self.child.use_order(order)
        self.last_passed = None
        if self.child.used:
            self.child.renew()  # nothing that one item does can reach another
        for check in item.checks:
            if check.manual:
                yield self._manual(item, check)
                continue
            attempts = tries(self.assignment, item, self.progress.failed_items, self.student.facts)
            found = (
                self._plain(item, check, attempts) if check.id in self.plain.checks else self._tried(check, attempts)
            )
            if found.state != "passed":
                self.progress.failed_items.add(item.name)
            if found.state == "error" and found.lines:
                self.progress.note(
                    f"Some points are left open. {found.lines[0][1]} Grade again once it has that, or mark them."
                )
            yield found

    def _tried(self, check: Check, attempts: list[Try]) -> CheckResult:
        """The way that last passed goes first."""
        best = self._best(check, sorted(attempts, key=lambda attempt: attempt != self.last_passed))
        self.progress.attempts[check.id] = best.attempt
        if best.result.state == "passed":
            self.last_passed = best.attempt
        if best.session.unwritten:
            self.progress.unwritten.add(check.item)
        self.progress.note(*best.session.review)
        return note_for(best.result, best.attempt.variant)

    @contextlib.contextmanager
    def off_the_record(self, item: Item) -> Iterator[None]:
        """For `passes`. Nothing that happens meanwhile is held against the student."""
        before, self.progress = self.progress, self.progress.copy()
        self.child.renew()
        self.child.use_order(before.cell_orders[item.name])
        yield
        self.progress = before

    def passes(self, check: Check, variant: Variant) -> bool:
        return self._best(check, [Try(variant)]).result.state == "passed"

    def _plain(self, item: Item, check: Check, attempts: list[Try]) -> CheckResult:
        """It runs in the notebook as that stands. In an item with functions it also gets the tries that tell more."""
        self.progress.attempts[check.id] = attempts[0]
        if (file := self.sources.get(item.name)) is None:
            missing = (
                f"No file defines {item.functions[0]}." if item.functions else f"There is no {item.notebook}.ipynb."
            )
            return unwritten(check, missing)
        if item.forbid and (refused := self._forbidden(item)):
            return judged(check, CellOutcome(refused), file)
        results, clean = self._run_notebook(item)
        if clean and self.progress.cell_orders[item.name] == AS_IT_STANDS:
            attempts = [attempt for attempt in attempts if attempt.variant.fallback and attempt.variant.lists != "own"]
        if (found := results[check.id]).state == "passed" or item.kind == "notebook" or not attempts:
            return found
        other = self._tried(check, attempts)
        return other if other.earned > found.earned or other.state == "error" else found

    def _run_notebook(self, item: Item) -> tuple[dict[str, CheckResult], bool]:
        """nbgrader runs an assignment's notebooks in turn in one folder, those without tests too."""
        items = [each for each in self.assignment.items if each.name in self.sources and each.kind == "notebook"]
        if item not in items:
            items = [item]
        for index, each in enumerate(items[: items.index(item) + 1]):
            file = self.sources[each.name]
            if (key := (each.notebook, file.name)) not in self.progress.notebooks:
                later = (check for other in items[index + 1 :] for check in other.checks)
                folder = SharedFolder(self.leftovers, is_needed_later=any(not check.manual for check in later))
                self.progress.notebooks[key] = self.plain.run_notebook(
                    self.child.host, each.notebook, file, self.student.caught, folder
                )
                self.leftovers = folder.left
        return self.progress.notebooks[key]

    def _forbidden(self, item: Item) -> Problem | None:
        return empty_call(Session(self.plan.items[item.name], self.child, self.student)).problem

    def prompts(self) -> list[Place]:
        """As with a check, only what a new child finds can cost points."""
        self.child.use_order(AS_IT_STANDS)
        if self.child.used and not find_prompts(self.plan, self.child, self.student):
            return []
        self.child.renew()
        return find_prompts(self.plan, self.child, self.student)

    def _manual(self, item: Item, check: Check) -> CheckResult:
        written = self.plain.is_answered(check, item, self.sources[item.name]) if item.name in self.sources else False
        if written is None:
            texts = {"text": [self.student.writing], "notebook": [self.student.writing, self.code]}.get(
                item.kind, [self.code]
            )
            written = any(each[item.name].strip() for each in texts)
        return result(check, "open", Decimal(0)) if written else unwritten(check, "Nothing was written here.")

    def _best(self, check: Check, attempts: list[Try]) -> Outcome:
        outcomes = []
        for attempt in attempts:
            outcome = self._run(check, attempt)
            while outcome.took_shortcuts and outcome.result.state != "passed":
                outcome = self._run(check, attempt)
            outcomes.append(outcome)
            if outcome.result.state == "passed" or outcome.result.broke or outcome.session.unwritten:
                break
        return max(outcomes, key=lambda outcome: outcome.worth)

    def _run(self, check: Check, attempt: Try) -> Outcome:
        """The child is renewed after a failure. Then its verdict is final, unless it died with the dialogue."""
        child, reused, key = self.child, self.child.used, (check.item, attempt.variant)
        with contextlib.ExitStack() as stack:
            session = Session(
                self.plan.items[check.item],
                child,
                self.student,
                attempt.variant,
                self.reference.transport(stack),
                send_ahead=reused or not self.has_died,
                quick=reused,
                learnt={**self.progress.learnt.get(key, {})},
                past_searches={**self.progress.past_searches},
                played_before=self.played if reused else {},
                setups=self.setups,
            )
            result = self.cells[check.id].run(session)
        passed, self.played = result.state == "passed", session.played_before | session.played
        took_shortcuts = self.setups.end_check(passed) or reused or (child.died and session.sent_answers)
        self.has_died |= child.died
        if not child.died and (passed or not took_shortcuts):
            self.progress.learnt[key], self.progress.past_searches = session.learnt, session.past_searches
        if passed:
            child.next_check()
        else:
            child.renew()
        return Outcome(attempt, result, session, took_shortcuts)
