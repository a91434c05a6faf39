"""Shows work that nbgrader collected under a course's own `directory_structure` as if it had the usual one."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from autograder.course.config import matching_folders
from autograder.intake.entries import holds_work
from autograder.intake.nodes import Node, on_disk
from autograder.kit.files import names
from autograder.kit.files.text import printable
from autograder.model import Assignment, NbgraderSettings


def in_usual_layout(path: Path, assignment: Assignment) -> Node | None:
    """`submitted/STUDENT/ASSIGNMENT/`, with the work under `path`. None if that is not laid out in the course's way."""
    config, usual = assignment.nbgrader, NbgraderSettings()
    if (config.structure, config.submitted_directory) == (usual.structure, usual.submitted_directory):
        return None
    for root in ((assignment.course / config.root).resolve(), path, *path.parents[:2]):  # it may have been copied
        students: dict[str, list[Node]] = defaultdict(list)
        for place, ids in matching_folders(root, config.structure, config.submitted_directory):
            if not place.is_relative_to(path):
                continue
            node, student, name = on_disk(place), printable(ids["student_id"]), printable(ids["assignment_id"])
            if node.is_folder:
                students[student].append(replace(node, name=name))
            elif holds_work(node):  # such as an archive that was put there by hand
                students[names.split(student)[0]].append(_folder(names.split(name)[0], [node]))
        if students:
            return _folder(usual.submitted_directory, [_folder(*each) for each in students.items()])
    return None


def _folder(name: str, children: list[Node]) -> Node:
    return Node(name, lister=lambda: children)
