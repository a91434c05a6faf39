"""Tell a student's work from a stray file, and one student's folder from a class's."""

import re
from collections import Counter
from collections.abc import Sequence

from autograder.intake.course import CourseIndex
from autograder.intake.nodes import Node, read_document
from autograder.kit.files import code, names

CLASS_NAME = re.compile(
    r"(?:.*[\W_])?(?:submissions|downloads?|hand-?ins|students)(?:[\W_].*)?|(?:gradebook|section|class)(?:[\W_\d].*)?"
    r"|submitted",
    re.IGNORECASE,
)
IMPERSONAL = re.compile(  # name keys that people give to their own files and folders
    r"(?:my|final|old|new)?(?:main|game|play|run|homework|hw|assignment|project|solution|submission|untitled|archive"
    r"|code|src|source|lib|util|helper|function|notebook|test|doc|manual|data|image|img|screenshot|asset|backup|draft"
    r"|old|final|version|v|attempt|part|work|file|init)s?\d*"
)
STRAY = re.compile(r"(?:readme|syllabus|rubric|instructions|notes|roster|index|grades|nbgraderconfig|conftest|setup)")
MAX_INSPECTED = 24


def is_work(node: Node, course: CourseIndex) -> bool:
    """Could this entry, at the top of a class's folder, be something that a student handed in?"""
    if node.is_folder:
        return not _is_output(node)
    kind, key = names.kind(node.name), names.key(node.name)
    if key in course.ours or STRAY.fullmatch(key) or node.name.lower().endswith((".html", ".htm")):
        return False
    return kind in ("archive", "code", "foreign") or is_part_file(node, course) or bool(node.link and not kind)


def is_part_file(node: Node, course: CourseIndex) -> bool:
    return names.kind(node.name) in ("code", "text", "foreign") and names.key(node.name) in course.file_names


def is_impersonal(name: str, course: CourseIndex) -> bool:
    key = names.key(name)
    return key in course.file_names or bool(IMPERSONAL.fullmatch(key)) or any(key in g.titles for g in course.indexes)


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


def is_one_student(work: Sequence[Node], parent: Node, course: CourseIndex) -> bool:
    """Is `work`, the entries of `parent`, the pieces of one submission?"""
    if len(work) < 2:
        return True
    parent_key = names.key(parent.name)
    personal = [node for node in work if not is_impersonal(node.name, course) and names.key(node.name) != parent_key]
    if len(personal) > MAX_INSPECTED:
        return False
    loose = [node for node in work if not node.is_folder and names.kind(node.name) != "archive"]
    own_files = [node for node in loose if node not in personal]
    if own_files or _belong_together(loose, course):
        archives = sum(not node.is_folder and node not in loose for node in personal)
        others = [node for node in personal if node.is_folder or not _is_named_for_a_part(node, course)]
        return archives + _most_writers(others, course) < 2 and not (archives and len(own_files) < 2)
    if not parent.is_folder and not CLASS_NAME.fullmatch(names.split(parent.name)[0]):
        return sum(map(holds_work, personal)) < 2  # beside the work in a ZIP, there may be a folder of anything
    return not personal


def _is_named_for_a_part(node: Node, course: CourseIndex) -> bool:
    return names.key(node.name).startswith(tuple(course.file_names))


def _code(node: Node, course: CourseIndex, depth: int = 4) -> str:
    if node.is_folder:
        return "\n".join(_code(each, course, depth - 1) for each in node.contents()[:MAX_INSPECTED] if depth)
    is_code = names.kind(node.name) == "code" and names.key(node.name) not in course.ours
    return read_document(node.name, node, course.limit_for(node.name)).code if is_code else ""


def _most_writers(nodes: Sequence[Node], course: CourseIndex) -> int:
    """How many of these write one and the same required function. A folder around an archive may write any."""
    functions = {name for index in course.indexes for name in index.functions}
    counts = Counter(name for node in nodes for name in code.written(_code(node, course), functions))
    wrapped = sum(any(names.kind(each.name) == "archive" for each in node.contents()) for node in nodes)
    return max(counts.values(), default=0) + wrapped


def _belong_together(nodes: Sequence[Node], course: CourseIndex) -> bool:
    """Do files with names of their own import each other, or share out one assignment's functions?"""
    if not 1 < len(nodes) <= MAX_INSPECTED:
        return False
    texts = [_code(node, course) for node in nodes]
    modules = {names.module(node.name) for node in nodes}
    if any(modules.intersection(code.imported(text)) for text in texts):
        return True
    shares = [[code.written(text, index.functions) for text in texts] for index in course.indexes]
    return any(sum(map(bool, share)) > 1 and sum(map(len, share)) == len(set().union(*share)) for share in shares)
