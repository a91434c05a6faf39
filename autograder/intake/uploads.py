"""One upload -> an Attempt for each assignment in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

from autograder.intake.archives import archive_format
from autograder.intake.attempts import Attempt, choose_attempt
from autograder.intake.course import CourseIndex, course_index
from autograder.intake.entries import holds_work
from autograder.intake.hand_in import HandIn, Upload
from autograder.intake.nodes import Node, Unreadable
from autograder.intake.outputs import saved_outputs
from autograder.intake.recognise import recognise
from autograder.intake.unpack import Unpacked, unpack
from autograder.kit.files import code, names
from autograder.kit.files.assemble import STAMP, assemble, faults
from autograder.kit.files.documents import Document
from autograder.kit.files.text import listed, printable
from autograder.lms.times import stamped_time
from autograder.model import Assignment, Submission
from autograder.text import decode

READ_LIMITS = ("file_mb", "submission_mb", "archive_depth")


def read_hand_in(hand_in: HandIn, assignments: Sequence[Assignment]) -> list[Submission]:
    """The latest attempt at each assignment in it, for work that goes into no gradebook.

    Work that can't be read gives a Submission with no files, and the cause in `problems`.
    """
    course = course_index(*assignments)
    attempts = [attempt for _, found in read_uploads(hand_in, course, course) for attempt in found]
    names = {attempt.submission.assignment for attempt in attempts}
    submissions = []
    for name in [name for name in course.assignments if name in names] or names:
        # An attempt that tells nothing is still an attempt: an earlier one must not take its place unseen.
        own = [attempt for attempt in attempts if attempt.submission.assignment in (name, "")]
        submissions.append(choose_attempt(hand_in.author, own, course.assignments.get(name)).submission)
    return submissions


def read_uploads(hand_in: HandIn, wanted: CourseIndex, course: CourseIndex) -> list[tuple[Upload, list[Attempt]]]:
    """Files are recognised within the whole course, so that another assignment's are not taken for a wanted one's."""
    found, unrecognised = [], []
    for whole in hand_in.uploads:
        for upload in separated(whole, wanted):
            if len(wanted.indexes) == 1 < len(course.indexes) and upload.origin != "collected":
                upload = replace(upload, hint=wanted.indexes[0].name)
            with ExitStack() as stack:
                attempts, recognised = read_upload(hand_in.author.student, upload, course, stack)
            if upload.origin == "collected" and not recognised and not upload.hint:
                unrecognised.append((upload, attempts))  # most likely an assignment of the instructor's own
            else:
                found.append((upload, attempts))
    return found or unrecognised


def separated(upload: Upload, course: CourseIndex) -> Iterator[Upload]:
    """nbgrader's layout has a folder for each assignment, with a time of its own. Any other upload stays whole."""
    if upload.origin == "upload":
        yield upload
        return
    inside = upload.nodes[0].contents()
    folders = [node for node in inside if node.is_folder]
    stamped = upload.origin == "collected" or all(_stamp(folder) for folder in folders)
    if not folders or not stamped or any(holds_work(node) for node in inside if not node.is_folder):
        yield _timed(upload, course)
        return
    for folder in folders:
        if names.squeezed(folder.name) not in course.others:
            label, hint = f"{upload.label}{folder.name}/", course.titled(folder.name)
            yield _timed(Upload(label, (folder,), "collected", hint=hint), course)


def _stamp(folder: Node) -> Node | None:
    return next((node for node in folder.contents() if node.name == STAMP), None)


def _timed(upload: Upload, course: CourseIndex) -> Upload:
    stamp = _stamp(upload.nodes[0])
    if stamp is None:
        return upload
    zones = [each.timezone for each in course.assignments.values() if upload.hint in ("", each.name)]
    try:
        text = printable(decode(stamp.head(200)).text.strip())
        time, fault = stamped_time(text, next(filter(None, zones), None))
    except Unreadable as cause:
        time, fault = None, str(cause)
    return replace(upload, time=time, problems=(f"{upload.label}{STAMP} {fault}.",) if fault else ())


def read_upload(student: str, upload: Upload, course: CourseIndex, stack: ExitStack) -> tuple[list[Attempt], bool]:
    """At least one Attempt, and whether its assignment was recognised from the files themselves."""
    unpacked = unpack(upload.nodes, course, stack)
    hint = upload.hint or _titled(unpacked, course)
    found = recognise(unpacked.documents, course, hint)
    recognised = bool(found)
    for index in course.indexes:
        if index not in found and (index.name == hint or len(course.indexes) == 1):
            # One file may hold an earlier assignment's functions too, and more of those.
            writes = upload.hint and any(code.written(each.code, index.functions) for each in unpacked.documents)
            if writes or not recognised:
                found[index] = unpacked.documents
    if not found:
        unknown = Submission(student, "", problems=tuple(faults(unpacked.documents)))
        return [_attempt(unknown, upload, unpacked, unpacked.documents)], False
    attempts = []
    for index, documents in found.items():
        within, limits = unpacked, course.assignments[index.name].limits  # only now is it known whose limits apply
        if any(getattr(limits, name) != getattr(course.limits, name) for name in READ_LIMITS):
            within = unpack(upload.nodes, replace(course, limits=limits), stack)
            paths = {document.path for document in documents}
            documents = [document for document in within.documents if document.path in paths]
        work = assemble(documents, within.files, index)
        submission = Submission(
            student,
            index.name,
            tuple(work.files.values()),
            work.items,
            data=tuple(work.data.values()),
            repairs=work.repairs,
            problems=work.problems,
        )
        used = [document for document in documents if document.path in work.files]
        attempt = _attempt(submission, upload, within, used or documents)
        attempts.append(replace(attempt, outputs=saved_outputs(work.files, within.files)))
    return attempts, recognised


def _attempt(submission: Submission, upload: Upload, unpacked: Unpacked, documents: Sequence[Document]) -> Attempt:
    submission = _with_notes(submission, upload, unpacked)
    marks = Counter(document.release for document in documents if document.release)
    no_bytes = all(node.opener and not node.size for node in upload.nodes)
    sizes = (file.size for path, file in unpacked.files.items() if path not in unpacked.archives)
    no_files = not unpacked.problems and not any(sizes)
    return Attempt(
        submission,
        upload.label,
        upload.download,
        upload.file_id,
        zipped=upload.origin == "upload" and not submission.not_zipped,
        saved=max((node.modified for node in upload.nodes), default=0) if upload.download else 0,
        on_time=upload.late is False,
        empty=no_bytes or no_files,
        release=max(marks, key=marks.__getitem__, default=""),
    )


def _titled(unpacked: Unpacked, course: CourseIndex) -> str:
    steps = dict.fromkeys(step for path in unpacked.paths[:50] for step in path.split("/")[:4])
    titles = set(map(course.titled, steps)) - {""}
    return titles.pop() if len(titles) == 1 else ""


def _with_notes(submission: Submission, upload: Upload, unpacked: Unpacked) -> Submission:
    problems = [*unpacked.problems, *submission.problems]
    if not submission.files and (not problems or any(document.code for document in unpacked.documents)):
        problems.append(_nothing_found(submission.assignment, upload, unpacked))
    return replace(
        submission,
        time=upload.time,
        late=bool(upload.late),
        not_zipped=_not_zipped(upload),
        repairs=(*unpacked.repairs, *submission.repairs) if submission.files else (),
        problems=(*problems, *upload.problems),
    )


def _nothing_found(assignment: str, upload: Upload, unpacked: Unpacked) -> str:
    if programs := [document.path for document in unpacked.documents if document.code]:
        return f"Nothing in {listed(programs)} defines or is named for a part of {assignment or 'any assignment'}."
    if others := [path for path in unpacked.paths if names.kind(path) != "archive"]:
        return f"There is no notebook or Python file of the student's in {upload.label}, only {listed(others)}."
    return f"There are no files in {listed(unpacked.paths) or upload.label}."


def _not_zipped(upload: Upload) -> str:
    """What came instead of one ZIP. A folder says nothing, since someone else may have unpacked it."""
    files = {node.name: node for node in upload.nodes if node.opener and not node.is_clutter}
    if upload.origin != "upload" or not files:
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
