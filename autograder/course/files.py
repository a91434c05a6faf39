"""Which files make up a course. The cache's key, a Dask task and the Gradescope ZIP all come from `packed`."""

import hashlib
import os
import posixpath
import re
from dataclasses import replace
from pathlib import Path

from autograder.course.config import FROZEN
from autograder.course.imports import PACKAGES
from autograder.course.sources import assignment_folders, autotest_templates
from autograder.model import Assignment, NbgraderSettings
from autograder.storage import to_json

CODE = (".py", ".ipynb")
LEFT_OVERS = (".", "__pycache__")  # how their names start
BEFORE_A_NAME = re.compile(rb"""(?:[./\\"']|\bimport[ (][\w, (\n]*)\Z""")


def files_in(folder: Path) -> list[Path]:
    """Without what editors and Python leave beside them."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(LEFT_OVERS)]
        found += [Path(parent, name) for name in names if not name.startswith(LEFT_OVERS)]
    return sorted(filter(Path.is_file, found))


def course_files(course: Path) -> list[Path]:
    """Every file in the course's `assignments/` and `solutions/`."""
    return [path for package in PACKAGES for path in files_in(course / package)]


def packed(assignment: Assignment) -> dict[str, bytes]:
    """All that its marks depend on, as the files of a course that can be loaded on any machine."""
    files = _own_files(assignment)
    files |= _packages(assignment, files) | _config_files(assignment)
    if (settings := assignment.course / "course.toml").is_file():
        files[settings.name] = settings.read_bytes()
    return dict(sorted(files.items()))


def packed_digest(assignment: Assignment) -> str:
    total = hashlib.sha256()
    for name, content in packed(assignment).items():
        total.update(os.fsencode(f"{name} {len(content)}\n") + content)
    return total.hexdigest()


def _own_files(assignment: Assignment) -> dict[str, bytes]:
    folder = assignment.folder
    home = "assignments" if folder.parent == assignment.course / "assignments" else "source"
    names = {*assignment.files, *dict(assignment.hidden_files)}
    names |= {path.relative_to(folder).as_posix() for path in files_in(folder)}
    return {posixpath.normpath(f"{home}/{assignment.name}/{name}"): (folder / name).read_bytes() for name in names}


def _config_files(assignment: Assignment) -> dict[str, bytes]:
    """A config may rest on any file, library or variable of this machine. So what it came to is packed in its place."""
    course, folder, config, usual = assignment.course, assignment.folder, assignment.nbgrader, NbgraderSettings()
    frozen = replace(
        config,
        root="",
        structure=usual.structure,
        source_directory=usual.source_directory,
        submitted_directory=usual.submitted_directory,
        exclude_overwriting=tuple(pair for pair in config.exclude_overwriting if pair[0] == assignment.name),
        header="header.ipynb" if config.header else "",
        footer="footer.ipynb" if config.footer else "",
        autotest_file="autotest templates.yml",
        passed_over=(),
    )
    beside = {
        frozen.header: course / config.header,
        frozen.footer: course / config.footer,
        frozen.autotest_file: autotest_templates(course, folder, config),
    }
    files = {name: path.read_bytes() for name, path in beside.items() if path.is_file()}
    return files | {FROZEN: to_json(frozen).encode()}


def _packages(assignment: Assignment, own: dict[str, bytes]) -> dict[str, bytes]:
    """All of `assignments/` and `solutions/`. But another assignment, or a hidden file, only if the code names it."""
    course = assignment.course
    wanted = [course / package for package in PACKAGES]
    others = assignment_folders(course, assignment.nbgrader).keys() - {assignment.name}
    their_folders = {package / name for package in wanted for name in others}
    found = {course / name: content for name, content in own.items()}
    optional: list[Path] = []
    while wanted:
        path = wanted.pop()
        if path.is_file():
            found[path] = path.read_bytes()
        elif path.is_dir() and path.name != "__pycache__" and not _is_within_itself(path):
            for inner in path.iterdir():
                (optional if inner in their_folders or inner.name.startswith(".") else wanted).append(inner)
        if not wanted:
            code = b"\n".join(content for file, content in found.items() if file.suffix in CODE)
            wanted = [each for each in optional if _is_named(each.name, code)]
            optional = [each for each in optional if each not in wanted]
    return {path.relative_to(course).as_posix(): content for path, content in found.items()}


def _is_within_itself(folder: Path) -> bool:
    """Links are followed, and one may lead round in a circle."""
    return folder.is_symlink() and folder.resolve() in (parent.resolve() for parent in folder.parents)


def _is_named(name: str, code: bytes) -> bool:
    """As a step of an import or of a path, or as a string."""
    for use in re.finditer(re.escape(os.fsencode(name)) + rb"\b", code):
        if BEFORE_A_NAME.search(code[max(use.start() - 200, 0) : use.start()]):
            return True
    return False
