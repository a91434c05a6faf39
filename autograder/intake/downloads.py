"""The entries of an LMS's download -> a HandIn for each upload."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from autograder.errors import UsageError
from autograder.intake import canvas_uploads
from autograder.intake.course import CourseIndex
from autograder.intake.entries import is_work
from autograder.intake.hand_in import HandIn, Upload
from autograder.intake.nodes import Node, Unreadable
from autograder.kit.files import names
from autograder.lms import blackboard, brightspace, canvas, gradescope, moodle
from autograder.lms.records import Entry
from autograder.text import decode

TYPED = ("onlinetext.html", "text.html", "link.html")  # the LMS's own record of what was typed in its text box


def entries_in(nodes: Sequence[Node], course: CourseIndex) -> dict[Node, Entry]:
    """The nodes that an LMS named, with what each name says."""
    left = {node.name[:400]: node for node in nodes}

    def start_of(name: str) -> str:
        try:
            return decode(left[name].head(4096)).text
        except Unreadable:
            return ""

    found = moodle.read_names([*left])
    found |= brightspace.read_names([name for name in left if name not in found])
    found |= blackboard.read_names([name for name in left if name not in found], start_of)
    rest = [name for name in left if name not in found]
    found |= canvas.read_names(rest, sum(is_work(left[name], course) for name in rest if not canvas.parses(name)))
    return {node: found[name] for node in nodes if (name := node.name[:400]) in found}


def hand_ins(entries: Mapping[Node, Entry], hint: str, unpacked: bool = False) -> Iterator[HandIn]:
    together: dict[tuple[str, str], dict[Node, Entry]] = defaultdict(dict)
    for node, entry in entries.items():
        together[entry.author.student, entry.when][node] = entry
    for own in together.values():
        first = next(iter(own.values()))
        if first.author.lms == "Canvas":
            yield from _from_canvas(own, hint, unpacked)
            continue
        label = f"the attempt of {first.when}" if first.when else "the upload"
        work = _work([file for node, entry in own.items() for file in _files(node, entry)])
        upload = Upload(label, work, "upload", first.time, hint=hint, problems=_problems(first), title=first.title)
        yield HandIn(first.author, (upload,))


def _from_canvas(entries: Mapping[Node, Entry], hint: str, unpacked: bool) -> Iterator[HandIn]:
    files = [canvas_uploads.File(entry, replace(node, name=entry.file)) for node, entry in entries.items()]
    for own in canvas_uploads.uploads(files, unpacked):
        newest, work = own[-1].entry, _work([file.node for file in own])
        label = f"upload {newest.file_id}" if newest.file_id else "the upload"
        # Feedback goes back as a file like this one, so a PDF or a picture will not do.
        code = [file.entry for file in own if names.kind(file.node.name) in ("archive", "code")]
        author = (code[-1] if code else newest).author
        yield HandIn(author, (Upload(label, work, "upload", late=newest.late, hint=hint, file_id=newest.file_id),))


def gradescope_folders(nodes: Sequence[Node]) -> list[Node]:
    wanted = set(gradescope.submission_folders([node.name for node in nodes]))
    return [node for node in nodes if node.is_folder and node.name in wanted]


def gradescope_hand_ins(nodes: Sequence[Node], hint: str) -> Iterator[HandIn]:
    if not (folders := {node.name: node for node in gradescope_folders(nodes)}):
        return
    try:
        metadata = next((node.read(gradescope.METADATA_MB) for node in nodes if node.name == gradescope.METADATA), None)
    except Unreadable as cause:
        raise UsageError(f"{gradescope.METADATA} {cause}.") from None
    for name, entry in gradescope.read_folders([*folders], metadata):
        upload = Upload(f"{name}/", (folders[name],), "upload", entry.time, hint=hint, problems=_problems(entry))
        yield HandIn(entry.author, (upload,))


def _problems(entry: Entry) -> tuple[str, ...]:
    return (entry.problem,) if entry.problem else ()


def _work(files: list[Node]) -> tuple[Node, ...]:
    return tuple([file for file in files if file.name not in TYPED] or files)


def _files(node: Node, entry: Entry) -> list[Node]:
    if entry.is_receipt:
        return []
    if entry.file:
        return [replace(node, name=entry.file)]
    return node.contents() if node.is_folder else [node]
