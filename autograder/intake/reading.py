"""One attempt -> a Submission for each assignment in it."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from autograder.intake.archives import archive_format
from autograder.intake.classify import holds_work
from autograder.intake.course import CourseIndex
from autograder.intake.hand_in import Attempt
from autograder.intake.nodes import Node, Unreadable
from autograder.intake.recognise import recognise
from autograder.intake.times import stamped_time
from autograder.intake.unpack import Unpacked, unpack
from autograder.model import Submission
from autograder.selection import names
from autograder.selection.assemble import STAMP, assemble, faults
from autograder.selection.text import listed, printable
from autograder.text import decode

READ_LIMITS = ("file_mb", "submission_mb", "archive_depth")


def separated(attempt: Attempt, course: CourseIndex) -> Iterator[Attempt]:
    """nbgrader's layout has a folder for each assignment, with a time of its own. Any other attempt stays whole."""
    if attempt.origin == "upload":
        yield attempt
        return
    inside = attempt.nodes[0].contents()
    folders = [node for node in inside if node.is_folder]
    stamped = attempt.origin == "collected" or all(_stamp(folder) for folder in folders)
    if not folders or not stamped or any(holds_work(node) for node in inside if not node.is_folder):
        yield _timed(attempt, course)
        return
    for folder in folders:
        if names.squeezed(folder.name) not in course.others:
            label, hint = f"{attempt.label}{folder.name}/", course.titled(folder.name)
            yield _timed(Attempt(label, (folder,), "collected", hint=hint), course)


def _stamp(folder: Node) -> Node | None:
    return next((node for node in folder.contents() if node.name == STAMP), None)


def _timed(attempt: Attempt, course: CourseIndex) -> Attempt:
    stamp = _stamp(attempt.nodes[0])
    if stamp is None:
        return attempt
    zones = [each.timezone for each in course.assignments.values() if attempt.hint in ("", each.name)]
    try:
        text = printable(decode(stamp.head(200)).text.strip())
        time, fault = stamped_time(text, next(filter(None, zones), None))
    except Unreadable as cause:
        time, fault = None, str(cause)
    return replace(attempt, time=time, problems=(f"{attempt.label}{STAMP} {fault}.",) if fault else ())


def read_attempt(
    student: str, attempt: Attempt, course: CourseIndex, stack: ExitStack
) -> tuple[list[Submission], bool]:
    """At least one Submission, and whether its assignment was recognised from the files themselves."""
    unpacked = unpack(attempt.nodes, course, stack)
    hint = attempt.hint or _titled(unpacked, course)
    found = recognise(unpacked.documents, course, hint)
    recognised = bool(found)
    if not recognised:
        found = {each: unpacked.documents for each in course.indexes if each.name == hint or len(course.indexes) == 1}
    if not found:
        unknown = Submission(student, "", problems=tuple(faults(unpacked.documents)))
        return [_with_notes(unknown, attempt, unpacked)], False
    submissions = []
    for index, documents in found.items():
        within, limits = unpacked, course.assignments[index.name].limits  # only now is it known whose limits apply
        if any(getattr(limits, name) != getattr(course.limits, name) for name in READ_LIMITS):
            within = unpack(attempt.nodes, replace(course, limits=limits), stack)
            paths = {document.path for document in documents}
            documents = [document for document in within.documents if document.path in paths]
        ours = tuple(f"/{path}" for path in course.assignments[index.name].files) * index.is_nbgraders
        work = assemble(
            documents, {path: file for path, file in within.files.items() if not f"/{path}".endswith(ours)}, index
        )
        submission = Submission(
            student,
            index.name,
            tuple(work.files.values()),
            work.parts,
            data=tuple(work.data.values()),
            repairs=work.repairs,
            problems=work.problems,
        )
        submissions.append(_with_notes(submission, attempt, within))
    return submissions, recognised


def _titled(unpacked: Unpacked, course: CourseIndex) -> str:
    steps = dict.fromkeys(step for path in unpacked.paths[:50] for step in path.split("/")[:4])
    titles = set(map(course.titled, steps)) - {""}
    return titles.pop() if len(titles) == 1 else ""


def _with_notes(submission: Submission, attempt: Attempt, unpacked: Unpacked) -> Submission:
    problems = [*unpacked.problems, *submission.problems]
    if not submission.files and (not problems or any(document.code for document in unpacked.documents)):
        problems.append(_nothing_found(submission.assignment, attempt, unpacked))
    return replace(
        submission,
        time=attempt.time,
        late=attempt.late,
        not_zipped=_not_zipped(attempt),
        repairs=(*unpacked.repairs, *submission.repairs) if submission.files else (),
        problems=(*problems, *attempt.problems),
    )


def _nothing_found(assignment: str, attempt: Attempt, unpacked: Unpacked) -> str:
    if code := [document.path for document in unpacked.documents if document.code]:
        return f"Nothing in {listed(code)} defines or is named for a part of {assignment or 'any assignment'}."
    if others := [path for path in unpacked.paths if names.kind(path) != "archive"]:
        return f"There is no notebook or Python file of the student's in {attempt.label}, only {listed(others)}."
    return f"There are no files in {listed(unpacked.paths) or attempt.label}."


def _not_zipped(attempt: Attempt) -> str:
    """What came instead of one ZIP. A folder says nothing, since someone else may have unpacked it."""
    files = {node.name: node for node in attempt.nodes if node.opener and not node.is_clutter}
    if attempt.origin != "upload" or not files:
        return ""
    if len(files) > 1:
        return f"{len(files)} separate files ({listed(files)})"
    [(name, node)] = files.items()
    format = ""
    with suppress(Unreadable):
        format = "" if names.kind(name) == "foreign" else archive_format(node)
    if format == "zip" or (not format and name.lower().endswith(".zip")):
        return ""
    return f"a .{format} archive ({name})" if format else f"a lone file ({name})"
