"""One run of `autograde`, and its repeat by a later command."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace

from autograder.batch import output
from autograder.batch.cache import Cache, grader_version
from autograder.batch.call import Call, Run, input_digests, last_run, signature, source_signature
from autograder.batch.runner import Batch, BatchRunner, Graders, OnGraded, Progress
from autograder.batch.store import open_store
from autograder.batch.work import Work, take_in_earlier_work
from autograder.batch.workers import start_workers, usable_cores
from autograder.course.load import BUILT_IN, assignment_names, load_course
from autograder.errors import UsageError
from autograder.intake import HandIn, find_hand_ins
from autograder.intake.hand_in import key_finder
from autograder.marks.adjustment_rows import ensure_template
from autograder.marks.people import ROSTER, People
from autograder.model import Assignment, Result
from autograder.reports.notices import notices
from autograder.similarity.pairs import similar_pairs
from autograder.similarity.programs import earlier_programs
from autograder.spreadsheet import fold

__all__ = ["Call", "course_of", "grade_batch", "repeat"]
Say = Callable[[str], None]


def grade_batch(
    call: Call, say: Say = print, progress: Progress = lambda done, total: None, on_graded: OnGraded | None = None
) -> Batch:
    if call.out.resolve() == call.path.resolve():
        raise UsageError("Submissions are only read, so --out must be another folder.")
    for path in (path for path in (*call.times, *call.against) if not path.exists()):
        raise UsageError(f"{path} does not exist.")
    if call.path.resolve() in call.to_repeat().against:
        raise UsageError("The class is always compared with itself, so --against must name other work.")
    return _run(call, True, say, progress, on_graded)


def repeat(
    call: Call, say: Say = print, progress: Progress = lambda done, total: None, on_graded: OnGraded | None = None
) -> Batch:
    """What `--add` took in is not read again: the same path may hold the next assignment's download by now."""
    if not call.add:  # the folder remembers the times of a sheet that is gone
        call = replace(call, times=tuple(path for path in call.times if path.exists()))
    return _run(call, not call.add, say, progress, on_graded)


def course_of(call: Call) -> list[Assignment]:
    """With `--add`, the assignments that the folder holds are graded beside the one that is named."""
    course = load_course(call.course, call.assignment)
    if not (call.add and call.assignment and (call.out / output.STORE).exists()):
        return course
    with open_store(call.out) as store:
        held = store.assignments() or {each.assignment for each in output.earlier_results(call.out)}
    others = held & set(assignment_names(call.course or BUILT_IN)) - {call.assignment}
    return sorted([*course, *(load_course(call.course, name)[0] for name in others)], key=lambda each: each.name)


def _run(call: Call, reads: bool, say: Say, progress: Progress, on_graded: OnGraded | None) -> Batch:
    with ExitStack() as stack:
        if call.add and (call.out / output.STATE).is_dir():
            stack.enter_context(output.lock(call.out, say))
            call = _continuing(call)
        course = course_of(call)
        wanted = [each for each in course if call.assignment in (None, each.name)]
        hand_ins = stack.enter_context(find_hand_ins(call.path, wanted, skip=call.out)) if reads else []
        workers = stack.enter_context(_workers(call, course, len(hand_ins)))
        if call.require_sandbox and not workers.protections.complete:
            raise UsageError(f"--require-sandbox: this system cannot confine student code. {workers.protections}")
        stack.enter_context(output.lock(call.out, say))
        return _grade_into_folder(call.to_repeat(), course, hand_ins, workers, say, progress, on_graded)


def _last_run(call: Call) -> Run | None:
    with suppress(UsageError):  # a damaged record is rewritten
        return last_run(call.out)
    return None


def _continuing(call: Call) -> Call:
    """The call with the folder's own course and earlier years, where it names none. It may change the store."""
    if (last := _last_run(call)) is None:
        return call
    with open_store(call.out) as store:
        if not last.call.add and last.call.path == call.path.resolve():
            store.bring_back()  # as that run offered
        course = call.course or last.call.course or store.course()  # whoever forgot --add may have left this out too
    return replace(call, course=course, against=call.against or last.call.against)


def _grade_into_folder(
    call: Call,
    course: list[Assignment],
    hand_ins: Sequence[HandIn],
    workers: Graders,
    say: Say,
    progress: Progress,
    on_graded: OnGraded | None,
) -> Batch:
    out, protections, last = call.out, str(workers.protections), _last_run(call)
    assignments = {each.name: each for each in course}
    earlier = output.earlier_results(out)
    ensure_template(out / "adjustments.csv")
    # These are taken before the inputs are read, so that a change during this run is seen by the next.
    grader, digests = grader_version(protections, workers.environment), input_digests(out, course)
    inputs, written = signature(call.against, grader), [out / name for name in output.WRITTEN]
    source = source_signature(call) if hand_ins or last is None else last.source
    if not on_graded and last == Run(call, True, digests, signature(written, inputs), source):
        with open_store(out) as store:
            people = People(out / ROSTER, assignments, store.links())
        return Batch(assignments, earlier, protections, len(earlier), notices(earlier, assignments, people))

    if last is None or last.call.path != call.path:
        with open_store(out) as store:
            store.drop_aside()  # it could be brought back until another download came
            if last and earlier and not store.assignments():
                take_in_earlier_work(store, last.call, earlier)
    if last is None or last.call != call:
        Run(call, finished=False).save()
    with open_store(out) as store:
        if not call.add:
            store.set_aside()
        work = Work(call, assignments, hand_ins, store, say)
        known = store.remember(_names(earlier)) | work.people.listed.keys()
        present_key = key_finder(work.hand_ins)
        absent = set() if call.add else {(present_key(each.student), each.assignment) for each in earlier}
        earlier = earlier if call.add else []
        runner = BatchRunner(work, out, known, Cache(out / output.CACHE, grader, digests), workers, on_graded)
        others = list(earlier_programs(call.against, course, out, say))
        Run(call, False, source=source).save()  # until the end, the pages and the results may disagree
        batch, aside = runner.run(progress, earlier), store.aside()
    if absent := absent - {(result.student, result.assignment) for result in batch.results}:
        offer = "To have them back, run the same command with --add" if absent & aside else "--add would have kept them"
        say(f"{len(absent)} earlier results are not in this batch. They are kept in {output.back_up(out)}. {offer}.")
    facts = {"course": course[0].course_name, "protections": protections}
    pairs = similar_pairs([*runner.programs, *others], assignments)
    batch.notices = notices(batch.results, assignments, work.people)
    output.write_reports(out, batch.results, assignments, facts, work.people, pairs, batch.notices)
    Run(call, True, digests, "" if batch.our_faults else signature(written, inputs), source).save()
    return batch


def _names(results: Sequence[Result]) -> Iterator[str]:
    for each in results:
        yield from map(fold, filter(None, (each.student, each.name, each.lms_id, each.assignment)))


def _workers(call: Call, course: list[Assignment], students: int) -> AbstractContextManager[Graders]:
    if call.scheduler:
        from autograder.batch.cluster import connect

        return connect(call.scheduler, course)
    jobs = call.jobs or usable_cores()
    return start_workers(course, [call.path, call.out, *call.against], jobs if call.add else min(jobs, students))
