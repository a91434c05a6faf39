"""A path -> one HandIn a student, going by names wherever they are enough."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from autograder.errors import UsageError
from autograder.intake import downloads
from autograder.intake.archives import open_archive
from autograder.intake.classify import CLASS_NAME, holds_work, is_impersonal, is_one_student, is_part_file, is_work
from autograder.intake.course import CourseIndex, course_index
from autograder.intake.hand_in import HandIn, Upload
from autograder.intake.layout import in_usual_layout
from autograder.intake.nodes import Node, Unreadable, on_disk
from autograder.kit.files import names
from autograder.model import Assignment, Author

FEW = 16  # among so few, one entry may be a whole section's download
MAX_LEVELS = 6
CLASS_MB = 1024  # of a class's download that has to be unpacked in memory


@contextmanager
def find_hand_ins(path: Path, assignments: Sequence[Assignment], skip: Path | None = None) -> Iterator[list[HandIn]]:
    """List the students under `path`, sorted. Their work can be read until the block ends."""
    try:
        root = on_disk(path.resolve(strict=True), skip and skip.resolve())
        root.children()
    except FileNotFoundError:
        raise UsageError(f"{path} does not exist.") from None
    except (OSError, RuntimeError, ValueError) as error:
        raise UsageError(f"{path} could not be read ({getattr(error, 'strerror', error)}).") from None
    except Unreadable as cause:
        raise UsageError(f"{path} {cause}.") from None
    root = in_usual_layout(path.resolve(), assignments[0]) or root
    with ExitStack() as stack:
        lister = _Lister(course_index(*assignments), stack)
        hand_ins = _merged(lister.hand_ins(root))
        if _is_class(root) and root in lister.causes:
            raise UsageError(f"{path} {lister.causes[root]}.")
        if not hand_ins:
            raise UsageError(f"{path} holds nothing to grade: no ZIP, notebook, Python file or folder of work.")
        yield hand_ins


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


class _Lister:
    def __init__(self, course: CourseIndex, stack: ExitStack) -> None:
        self.course, self.stack = course, stack
        self.opened: dict[Node, list[Node]] = {}
        self.causes: dict[Node, str] = {}  # why an archive could not be opened

    def hand_ins(self, root: Node) -> list[HandIn]:
        if entries := downloads.entries_in([root], self.course):
            return list(downloads.hand_ins(entries, ""))
        hint = self.course.titled(root.name)
        if (found := self._class(root, hint, 0)) is not None:
            return found
        work = [node for node in self._inside(root) if is_work(node, self.course)]
        if not (any(map(holds_work, work)) if root.is_folder else work or is_work(root, self.course)):
            return []
        if len(work) == 1 and self._names_the_student(work[0], root):
            return self._plain(work, hint, _student(root))
        return [HandIn(Author(_student(root)), (_upload([root], hint),))]

    def _names_the_student(self, inner: Node, outer: Node) -> bool:
        """Is this `submissions/ada.zip`, rather than `ada/Homework.zip` or `ada.zip/My work`?"""
        if is_impersonal(inner.name, self.course):
            return _is_class(outer) and not inner.is_folder and names.kind(inner.name) != "archive"
        return outer.is_folder or _is_class(outer)

    def _inside(self, node: Node) -> list[Node]:
        if node.is_folder or names.kind(node.name) not in ("archive", ""):
            return node.contents()
        if node not in self.opened:
            room = CLASS_MB if _is_class(node) else self.course.limits.submission_mb
            try:
                self.opened[node] = open_archive(node, room, self.stack).root.contents()
            except Unreadable as cause:
                self.opened[node], self.causes[node] = [], str(cause)
        return self.opened[node]

    def _class(self, node: Node, hint: str, level: int) -> list[HandIn] | None:
        """The students in a folder or an archive, or None if it is one student's work."""
        inside = self._inside(node) if level < MAX_LEVELS else []
        if submitted := [child for child in inside if child.is_folder and child.name == "submitted"]:
            rest = [child for child in inside if is_work(child, self.course) and child not in submitted]
            if all(child.is_folder for child in rest) and any(each.is_folder for each in submitted[0].contents()):
                return self._class(submitted[0], hint, level + 1)
        entries = downloads.entries_in(inside, self.course)
        uploads = [*downloads.hand_ins(entries, hint, node.is_folder), *downloads.gradescope_hand_ins(inside, hint)]
        taken = {*entries, *downloads.gradescope_folders(inside)}
        inside = [child for child in inside if child not in taken]
        if any(child.name == "results.json" for child in inside):  # the output was once written here
            inside = [child for child in inside if child.name != "feedback"]
        work = [child for child in inside if is_work(child, self.course)]
        if node.name == "submitted" and work and all(child.is_folder for child in work):
            return uploads + self._plain(work, hint, node.name, collected=True)
        sections, rest = [], []
        for child in work:
            if child.is_folder and names.squeezed(child.name) in self.course.others:
                continue
            if students := self._section(child, node, hint, level, len(work) + len(uploads)):
                sections += [_from_download(student, child) for student in students]
            else:
                rest.append(child)
        uploads += sections
        if not uploads and is_one_student(self._without_data(rest), node, self.course):
            return None
        if not uploads and not any(holds_work(child) for child in rest):
            return []
        return uploads + self._plain(rest, hint, _student(node))

    def _without_data(self, work: list[Node]) -> list[Node]:
        """Beside a part's file, an archive with no code in it is that student's data, and nobody's hand-in."""
        if len(work) > FEW or not any(is_part_file(node, self.course) for node in work):
            return work
        archives = (node for node in work if not node.is_folder and names.kind(node.name) == "archive")
        data = {node for node in archives if (inside := self._inside(node)) and not any(map(holds_work, inside))}
        return [node for node in work if node not in data]

    def _section(self, child: Node, parent: Node, hint: str, level: int, entries: int) -> list[HandIn] | None:
        """The students in an entry that is itself a class: an assignment's folder, a section, a download."""
        title = self.course.titled(child.name)
        if title or _is_class(child) or entries == 1:
            students = self._class(child, title or hint, level + 1)
            if students is None and (_is_class(child) or (title and not level and parent.is_folder)):
                work = [node for node in child.contents() if is_work(node, self.course)]
                if len(work) == 1 and not is_impersonal(work[0].name, self.course):
                    return self._plain(work, title or hint, child.name)
            return students
        if entries <= FEW and (child.is_folder or child.name.lower().endswith(".zip")):
            return self._class(child, hint, level + 1) if self._is_download(child) else None
        return None

    def _is_download(self, node: Node) -> bool:
        inside = self._inside(node)
        layers = [inside, inside[0].contents()] if len(inside) == 1 else [inside]  # Gradescope adds a folder
        students = {entry.author.student for entry in downloads.entries_in(inside, self.course).values()}
        return len(students) > 1 or any(map(downloads.gradescope_folders, layers))

    def _plain(self, nodes: list[Node], hint: str, folder: str, collected: bool = False) -> list[HandIn]:
        """Each folder and archive is an upload, and so are the loose files that share a name."""
        found, loose = [], defaultdict(list)
        for node in nodes:
            if node.is_folder or names.kind(node.name) == "archive":
                upload = _upload([node], hint)
                upload = replace(upload, origin="collected") if collected else upload
                found.append(HandIn(Author(_student(node)), (upload,)))
            else:
                loose[folder if is_part_file(node, self.course) else _student(node)].append(node)
        for student, files in loose.items():
            upload = _upload(files, hint)
            unpacked_here = student == folder and len(files) > 1
            found.append(HandIn(Author(student), (replace(upload, origin="folder") if unpacked_here else upload,)))
        return found


def _from_download(hand_in: HandIn, download: Node) -> HandIn:
    uploads = (replace(each, download=f"{download.name}/{each.download}".rstrip("/")) for each in hand_in.uploads)
    return replace(hand_in, uploads=tuple(uploads))


def _upload(nodes: list[Node], hint: str) -> Upload:
    folder = nodes[0].is_folder
    return Upload(nodes[0].name + "/" * folder, tuple(nodes), "folder" if folder else "upload", hint=hint)


def _is_class(node: Node) -> bool:
    return bool(CLASS_NAME.fullmatch(_student(node)))


def _student(node: Node) -> str:
    name = node.name if node.is_folder else names.split(re.split(r"[/\\]", node.name)[-1])[0]
    return name.strip() or "unnamed"
