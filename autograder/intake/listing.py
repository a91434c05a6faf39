"""A path -> one HandIn a student."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UsageError
from autograder.intake import downloads
from autograder.intake.archives import open_archive
from autograder.intake.classify import Classifier
from autograder.intake.course import CourseIndex, course_index
from autograder.intake.entries import (
    NBGRADERS_FOLDER,
    bare_name,
    holds_work,
    is_item_file,
    is_loose,
    is_named_as_download,
    is_work,
)
from autograder.intake.hand_in import HandIn, Upload
from autograder.intake.layout import in_usual_layout
from autograder.intake.nodes import MB, Node, Unreadable, on_disk
from autograder.kit.files import names
from autograder.model import Assignment, Author

FEW = 16  # among so few, an archive may be a whole section's
MAX_LEVELS = 6
CLASS_MB = 1024  # of a class's download that has to be unpacked in memory
MAX_GROWTH = 20  # real work unpacks to less than this many times its packed size


@contextmanager
def find_hand_ins(path: Path, assignments: Sequence[Assignment], skip: Path | None = None) -> Iterator[list[HandIn]]:
    """List the students under `path`, sorted. Their work can be read until the block ends."""
    root = _root(path, skip)
    root = in_usual_layout(path.resolve(), assignments[0]) or root
    with ExitStack() as stack:
        lister = _Lister(root, course_index(*assignments), stack)
        hand_ins = _merged(lister.hand_ins())
        if is_named_as_download(root) and root in lister.causes:
            raise UsageError(f"{path} {lister.causes[root]}.")
        if not hand_ins:
            raise UsageError(f"{path} holds nothing to grade: no ZIP, notebook, Python file or folder of work.")
        yield hand_ins


def _root(path: Path, skip: Path | None) -> Node:
    try:
        root = on_disk(path.resolve(strict=True), skip and skip.resolve())
        root.children()
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist.") from None
    except (OSError, RuntimeError, ValueError) as error:
        raise UsageError(f"{path} could not be read ({getattr(error, 'strerror', error)}).") from None
    except Unreadable as cause:
        raise UsageError(f"{path} {cause}.") from None
    return root


def _merged(found: list[HandIn]) -> list[HandIn]:
    """One for each key, as work that came by email may bear a student's."""
    by_key = defaultdict(list)
    for each in found:
        by_key[each.author.student].append(each)
    merged = []
    for _, same in sorted(by_key.items()):
        newest = max(same, key=lambda each: (each.uploads[0].file_id, each.author.lms_id, each.author.lms))
        author = newest.author.also_known_as(each.author for each in same)
        merged.append(HandIn(author, tuple(upload for each in same for upload in each.uploads)))
    return merged


class _Place(NamedTuple):
    """A folder or an archive on the way down to the students."""

    node: Node
    hint: str  # the assignment that it, or a folder above it, is named for
    level: int = 0
    is_section: bool = False


class _Lister:
    def __init__(self, root: Node, course: CourseIndex, stack: ExitStack) -> None:
        self.root, self.course, self.stack = root, course, stack
        self.classifier = Classifier(course, self._inside)
        self.listed: dict[Node, list[Node]] = {}
        self.causes: dict[Node, str] = {}  # why an archive could not be opened

    def hand_ins(self) -> list[HandIn]:
        root = self.root
        if entries := downloads.entries_in([root], self.course):
            return list(downloads.hand_ins(entries, ""))
        place = _Place(root, self.course.titled(root.name))
        if (students := self._students(place)) is not None:
            return students
        work = self._work(self._inside(root))
        has_work = any(map(holds_work, work)) if root.is_folder else bool(work) or is_work(root, self.course)
        if not has_work:
            return []
        if len(work) == 1 and self.classifier.names_the_student(work[0], root):
            return self._each_a_student(work, place)
        return [HandIn(Author(bare_name(root)), (_upload([root], place.hint),))]

    def _students(self, place: _Place) -> list[HandIn] | None:
        """None if the place is one student's work."""
        inside = self._inside(place.node) if place.level < MAX_LEVELS else []
        if collected := self._nbgraders_folder(inside):
            return self._students(_Place(collected, place.hint, place.level + 1))
        found, unnamed = self._named_by_lms(inside, place)
        work = self._work(unnamed)
        if place.node.name == NBGRADERS_FOLDER and work and all(node.is_folder for node in work):
            return found + [_collected(folder, place.hint) for folder in work]
        in_classes, rest = self._classes_among(work, place, len(work) + len(found))
        found += in_classes
        if not found and not place.is_section:
            if self.classifier.is_one_student(rest, place.node):
                return None
            if not any(map(holds_work, rest)):
                return []
        return found + self._each_a_student(rest, place)

    def _nbgraders_folder(self, inside: list[Node]) -> Node | None:
        """`submitted/`, if these are the folders of an nbgrader course."""
        for node in inside:
            if node.name == NBGRADERS_FOLDER and any(student.is_folder for student in node.contents()):
                return node if all(each.is_folder for each in self._work(inside)) else None
        return None

    def _named_by_lms(self, inside: list[Node], place: _Place) -> tuple[list[HandIn], list[Node]]:
        """The hand-ins, and the entries that are left."""
        entries = downloads.entries_in(inside, self.course)
        found = list(downloads.hand_ins(entries, place.hint, place.node.is_folder))
        found += downloads.gradescope_hand_ins(inside, place.hint)
        taken = {*entries, *downloads.gradescope_folders(inside)}
        if any(node.name == "results.json" for node in inside):  # the output was once written here
            taken |= {node for node in inside if node.name == "feedback"}
        return found, [node for node in inside if node not in taken]

    def _classes_among(self, work: list[Node], place: _Place, entries: int) -> tuple[list[HandIn], list[Node]]:
        """The students of each assignment's folder, download and section; and the entries that are none of those."""
        work = [node for node in work if not (node.is_folder and names.squeezed(node.name) in self.course.others)]
        classes = {node: self._named_class(node, place, entries) for node in work}
        is_instructors = any(classes.values()) or (place.level == 0 and place.node.is_folder)
        for node in work:
            if not classes[node] and (is_named_as_download(node) or (is_instructors and self.course.titled(node.name))):
                classes[node] = self._class_of_one(node, place)
        rest = [node for node in work if not classes[node]]
        if entries > 1:
            candidates = [node for node in rest if node.is_folder or (entries <= FEW and not is_loose(node))]
            for node in self.classifier.sections(rest, candidates):
                classes[node] = self._students(_Place(node, place.hint, place.level + 1, is_section=True)) or []
        found = [_from_download(student, node) for node in work for student in classes[node]]
        return found, [node for node in work if not classes[node]]

    def _named_class(self, node: Node, parent: _Place, entries: int) -> list[HandIn]:
        """The students in an assignment's folder, in a download, or in an only entry, which may just wrap them."""
        title = self.course.titled(node.name)
        if title or entries == 1 or is_named_as_download(node) or (entries <= FEW and self._is_download(node)):
            return self._students(_Place(node, title or parent.hint, parent.level + 1)) or []
        return []

    def _class_of_one(self, folder: Node, parent: _Place) -> list[HandIn]:
        """As in `poker/ada.zip`."""
        work = self._work(folder.contents())
        if len(work) == 1 and self.classifier.is_hand_in(work[0], parent.node):
            return self._each_a_student(work, _Place(folder, self.course.titled(folder.name) or parent.hint))
        return []

    def _is_download(self, node: Node) -> bool:
        if is_loose(node):
            return False
        inside = self._inside(node)
        layers = [inside, inside[0].contents()] if len(inside) == 1 else [inside]  # Gradescope adds a folder
        students = {entry.author.student for entry in downloads.entries_in(inside, self.course).values()}
        return len(students) > 1 or any(map(downloads.gradescope_folders, layers))

    def _each_a_student(self, nodes: list[Node], place: _Place) -> list[HandIn]:
        """Each folder and archive is an upload, and so are the loose files that share a name."""
        found, loose, owner = [], defaultdict(list), bare_name(place.node)
        for node in nodes:
            if is_loose(node):
                loose[owner if is_item_file(node, self.course) else bare_name(node)].append(node)
            else:
                found.append(HandIn(Author(bare_name(node)), (_upload([node], place.hint),)))
        for student, files in loose.items():
            upload = _upload(files, place.hint)
            if student == owner and len(files) > 1:  # they were unpacked here
                upload = replace(upload, origin="folder")
            found.append(HandIn(Author(student), (upload,)))
        return found

    def _work(self, nodes: list[Node]) -> list[Node]:
        return [node for node in nodes if is_work(node, self.course)]

    def _inside(self, node: Node) -> list[Node]:
        """The same nodes each time, so that nothing is read twice."""
        if node not in self.listed:
            may_be_archive = not node.is_folder and names.kind(node.name) in ("archive", "")
            self.listed[node] = self._opened(node) if may_be_archive else node.contents()
        return self.listed[node]

    def _opened(self, archive: Node) -> list[Node]:
        room = self.course.limits.submission_mb
        if is_named_as_download(archive):
            room = CLASS_MB
        elif archive is self.root:
            room = max(room, min(MAX_GROWTH * archive.size // MB, CLASS_MB))
        try:
            return open_archive(archive, room, self.stack).root.contents()
        except Unreadable as cause:
            self.causes[archive] = str(cause)
            return []


def _from_download(hand_in: HandIn, download: Node) -> HandIn:
    uploads = (replace(each, download=f"{download.name}/{each.download}".rstrip("/")) for each in hand_in.uploads)
    return replace(hand_in, uploads=tuple(uploads))


def _upload(nodes: list[Node], hint: str) -> Upload:
    if nodes[0].is_folder:
        return Upload(f"{nodes[0].name}/", tuple(nodes), "folder", hint=hint)
    return Upload(nodes[0].name, tuple(nodes), "upload", hint=hint)


def _collected(folder: Node, hint: str) -> HandIn:
    return HandIn(Author(bare_name(folder)), (replace(_upload([folder], hint), origin="collected"),))
