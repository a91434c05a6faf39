"""One run of `autograde`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress

from autograder.batch import output
from autograder.batch.cache import Cache, grader_version
from autograder.batch.call import Call, Run, input_digests, last_run, signature
from autograder.batch.runner import Batch, BatchRunner, Graders, OnGraded, Progress
from autograder.batch.workers import start_workers, usable_cores
from autograder.course.load import load_course
from autograder.errors import UsageError
from autograder.intake import HandIn, find_hand_ins
from autograder.intake.hand_in import key_finder
from autograder.marks.adjustment_rows import ensure_template
from autograder.model import Assignment

__all__ = ["Call", "grade_batch"]


def grade_batch(
    call: Call,
    say: Callable[[str], None] = print,
    progress: Progress = lambda done, total: None,
    on_graded: OnGraded | None = None,
) -> Batch:
    course, out = load_course(call.course, call.assignment), call.out
    if out.resolve() == call.path.resolve():
        raise UsageError("Submissions are only read, so --out must be another folder.")
    with find_hand_ins(call.path, course, skip=out) as hand_ins, _workers(call, course, len(hand_ins)) as workers:
        if call.require_sandbox and not workers.protections.complete:
            raise UsageError(f"--require-sandbox: this system cannot confine student code. {workers.protections}")
        with output.lock(out, say):
            return _grade_into_folder(call.to_repeat(), course, hand_ins, workers, say, progress, on_graded)


def _grade_into_folder(
    call: Call,
    course: list[Assignment],
    hand_ins: Sequence[HandIn],
    workers: Graders,
    say: Callable[[str], None],
    progress: Progress,
    on_graded: OnGraded | None,
) -> Batch:
    out, protections, last = call.out, str(workers.protections), None
    with suppress(UsageError):  # a damaged record is rewritten
        last = last_run(out)
    if last is None or last.call != call:
        Run(call, finished=False).save()
    earlier = output.earlier_results(out)
    ensure_template(out / "adjustments.csv")
    # These are taken before the inputs are read, so that a change during this run is seen by the next.
    grader, digests = grader_version(protections, workers.environment), input_digests(out, course)
    inputs = signature([call.path], f"{grader} {[each.student for each in hand_ins]}", skip=out.resolve())
    written = [out / name for name in output.WRITTEN]
    if not on_graded and last == Run(call, True, digests, signature(written, inputs)):
        return Batch({each.name: each for each in course}, earlier, protections, len(earlier))

    present_key = key_finder(hand_ins)
    absent = {(present_key(result.student), result.assignment) for result in earlier}
    earlier.clear()
    runner = BatchRunner(course, hand_ins, out, Cache(out / output.CACHE, grader, digests), workers, on_graded)
    Run(call, finished=False).save()  # until the end, the pages and the results may disagree
    batch = runner.run(progress)
    if absent := absent - {(result.student, result.assignment) for result in batch.results}:
        say(f"{len(absent)} earlier results are not in this batch. They are kept in {output.back_up(out)}.")
    facts = {"course": course[0].course_name, "protections": protections}
    output.write_reports(out, batch.results, batch.assignments, facts)
    Run(call, True, digests, "" if batch.our_faults else signature(written, inputs)).save()
    return batch


def _workers(call: Call, course: list[Assignment], students: int) -> AbstractContextManager[Graders]:
    if call.scheduler:
        from autograder.batch.cluster import connect

        return connect(call.scheduler, course)
    return start_workers(course, [call.path, call.out], min(call.jobs or usable_cores(), students))
