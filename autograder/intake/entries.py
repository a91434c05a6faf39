"""What an entry of a folder is, going by its name and the names in it."""

import re

from autograder.intake.course import CourseIndex
from autograder.intake.nodes import Node
from autograder.kit.files import names
from autograder.kit.files.items import GAME_NAMES
from autograder.lms import blackboard, brightspace, canvas

NBGRADERS_FOLDER = "submitted"
# The names that a course's own folder and Python's tools give to files. Nothing else tells syllabus.pdf from bo.pdf.
FIXED_NAMES = frozenset({"readme", "syllabus", "rubric", "nbgraderconfig", "conftest", "setup"})
NUMBERED = re.compile(r"(?P<word>[a-z]{1,12})(?P<number>[0-9]{1,3})")
DATED = re.compile(r"2\d{3}-\d\d-\d\d[\W\d_TZ]*")


def is_work(node: Node, course: CourseIndex) -> bool:
    """Could this entry, at the top of a class's folder, be something that a student handed in?"""
    if node.is_folder:
        return not _is_output(node)
    kind, key = names.kind(node.name), names.key(node.name)
    if key in course.ours or key in FIXED_NAMES or node.name.lower().endswith((".html", ".htm")):
        return False
    return kind in ("archive", "code", "foreign") or is_item_file(node, course) or bool(node.link and not kind)


def holds_work(node: Node, depth: int = 8) -> bool:
    if node.is_folder:
        return depth > 0 and not _is_output(node) and any(holds_work(each, depth - 1) for each in node.contents())
    return bool(node.link) or names.kind(node.name) in ("archive", "code") or node.name.endswith(".m")


def _is_output(folder: Node) -> bool:
    inside = folder.contents()
    found = {node.name for node in inside}
    if "results.json" not in found or any(not node.is_folder and holds_work(node) for node in inside):
        return False
    return bool(found & {"grades.csv", "index.html", "feedback"}) or not any(node.is_folder for node in inside)


def is_archive(node: Node) -> bool:
    return not node.is_folder and names.kind(node.name) == "archive"


def is_loose(node: Node) -> bool:
    return not node.is_folder and not is_archive(node)


def is_item_file(node: Node, course: CourseIndex) -> bool:
    return names.kind(node.name) in ("code", "text", "foreign") and names.key(node.name) in course.file_names


def is_named_for_work(node: Node, course: CourseIndex) -> bool:
    """Has it a name that the course asks for, or a date? Any other may be a student's."""
    key = names.key(node.name)
    if key in course.file_names or key in course.others or DATED.fullmatch(bare_name(node)):
        return True
    if any(key == title or _is_short_for(key, title) for index in course.indexes for title in index.titles):
        return True
    return key in GAME_NAMES and any(index.entry_points for index in course.indexes)


def _is_short_for(key: str, title: str) -> bool:
    """As `hw7` is for `homework7`: some of its letters, in order from the first, and the same number."""
    short, whole = NUMBERED.fullmatch(key), NUMBERED.fullmatch(title)
    if not short or not whole or int(short["number"]) != int(whole["number"]):
        return False
    return bool(re.match(".*".join(short["word"]), whole["word"]))


def is_named_as_download(node: Node) -> bool:
    """Has it the name that an LMS or nbgrader gives to a whole class's work?"""
    name = names.module(node.name)
    return name == NBGRADERS_FOLDER or any(lms.DOWNLOAD.fullmatch(name) for lms in (blackboard, brightspace, canvas))


def bare_name(node: Node) -> str:
    """Without a file's extensions. It is the student's id, if the entry is theirs."""
    name = node.name if node.is_folder else names.split(re.split(r"[/\\]", node.name)[-1])[0]
    return name.strip() or "unnamed"
