"""One run of `autograde`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from autograder.batch import output
from autograder.batch.cache import Cache, files_behind
from autograder.batch.call import Call, input_digests, is_last_call, remember_call
from autograder.batch.runner import Batch, BatchRunner, Graders, Progress, Watcher
from autograder.batch.unchanged import LastRun
from autograder.batch.workers import start_workers, usable_cores
from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.intake import HandIn, find_hand_ins
from autograder.intake.hand_in import key_finder
from autograder.marks.adjustments import Adjustments, ensure_template
from autograder.marks.by_hand import GRADEBOOK, Marks
from autograder.model import Assignment

__all__ = ["Call", "grade_batch"]


def grade_batch(
    call: Call,
    say: Callable[[str], None] = print,
    progress: Progress = lambda done, total: None,
    watch: Watcher | None = None,
) -> Batch:
    course = load_course(call.course, call.assignment)
    if call.out.resolve() == call.path.resolve():
        raise UsageError("Submissions are only read, so --out must be another folder.")
    with find_hand_ins(call.path, course, skip=call.out) as hand_ins, _workers(call, course, len(hand_ins)) as workers:
        if call.require_sandbox and not workers.protections.complete:
            raise UsageError(f"--require-sandbox: this system cannot confine student code. {workers.protections}")
        with output.hold(call.out, say):
            return _grade_into_folder(call, course, hand_ins, workers, say, progress, watch)


def _grade_into_folder(
    call: Call,
    course: list[Assignment],
    hand_ins: Sequence[HandIn],
    workers: Graders,
    say: Callable[[str], None],
    progress: Progress,
    watch: Watcher | None,
) -> Batch:
    out, protections = call.out, str(workers.protections)
    if not is_last_call(call):
        remember_call(call)
    earlier = output.earlier_results(out)
    ensure_template(out / "adjustments.csv")
    cache = Cache(out / output.STATE / "cache", course, protections)
    inputs = [call.path, out / "adjustments.csv", out / GRADEBOOK.parent]
    inputs += [path for assignment in course for path in files_behind(assignment)]
    last_run = LastRun(out, f"{cache.grader} {[hand_in.student for hand_in in hand_ins]}", inputs)
    digests = input_digests(out, course)
    if not watch and last_run.was_the_same():
        remember_call(call, digests)
        return Batch({assignment.name: assignment for assignment in course}, earlier, protections, len(earlier))

    present_key = key_finder(hand_ins)
    absent = {(present_key(result.student), result.assignment) for result in earlier}
    earlier.clear()
    adjustments = Adjustments.load(out / "adjustments.csv", hand_ins)
    marks = Marks.load(out, hand_ins)
    remember_call(call)  # until the end, the pages and the results may disagree
    batch = BatchRunner(out, cache, workers, adjustments, marks, watch).mark_all(hand_ins, progress)
    if absent := absent - {(result.student, result.assignment) for result in batch.results}:
        say(f"{len(absent)} earlier results are not in this batch. They are kept in {output.set_aside(out)}.")
    facts = {"course": course[0].course_name, "protections": protections}
    output.write_reports(out, batch.results, batch.assignments, facts)
    if not batch.our_faults:
        last_run.record()
    remember_call(call, digests)
    return batch


def _workers(call: Call, course: list[Assignment], students: int) -> AbstractContextManager[Graders]:
    if call.scheduler:
        from autograder.batch.cluster import connect

        return connect(call.scheduler, course)
    return start_workers(course, [call.path, call.out], min(call.jobs or usable_cores(), students))
