"""Makes the student's copy. nbgrader's own converter does the notebooks."""

import logging
import shutil
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from autograder.course.data_files import read_data_files
from autograder.course.sources import autotest_templates
from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.release.bundle import files_beside
from autograder.storage import write_atomically
from autograder.temporary import temporary_folder


def release(assignment: Assignment, out: Path, force: bool = False) -> Path:
    """Returns the folder `out/NAME`. A file there that differs may be someone's work, so it stays unless `force`."""
    folder = out / assignment.name
    if assignment.folder.parent in folder.resolve().parents:
        raise UsageError(f"{out} is inside the course's sources; choose another folder with --out")
    files = files_beside(assignment) | _notebooks(assignment)
    changed = [
        name for name, data in files.items() if (folder / name).exists() and (folder / name).read_bytes() != data
    ]
    if changed and not force:
        advice = "use --force to replace it, or another --out"
        raise UsageError(f"{folder / changed[0]} differs from the new release; {advice}")
    for path, _ in assignment.hidden_files:
        _take_back(assignment.folder / path, folder)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def _take_back(hidden: Path, folder: Path) -> None:
    """An earlier release may have been made before the file was hidden."""
    for copy in folder.rglob("*"):
        if copy.name == hidden.name and copy.is_file() and copy.read_bytes() == hidden.read_bytes():
            copy.unlink()


def _notebooks(assignment: Assignment) -> dict[str, bytes]:
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory

    names = [f"{book.name}.ipynb" for book in assignment.notebooks]
    with temporary_folder() as scratch:
        (source := scratch / "source" / "work").mkdir(parents=True)
        for name in names:
            shutil.copyfile(assignment.folder / name, source / name)
        for path, content in read_data_files(assignment):  # AUTOTEST runs the solution
            write_atomically(source / path, content)
        config = _config(assignment, scratch)
        log, kept = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(1000)
        log.addHandler(kept)
        try:
            GenerateAssignment(coursedir=CourseDirectory(config=config), config=config, log=log).start()
        except NbGraderException as error:
            causes = " ".join(record.getMessage().strip().splitlines()[-1] for record in kept.buffer[:2])
            raise UsageError(f"nbgrader could not release {assignment.folder}: {causes or error}") from None
        return {name: (scratch / "release" / "work" / name).read_bytes() for name in names}


def _config(assignment: Assignment, root: Path) -> Any:
    """The course's own settings, for a copy of the assignment in `root/source/work`."""
    from nbgrader.preprocessors import SaveCells
    from traitlets.config import Config

    from autograder.release.stock import preprocessors

    config, settings = Config(), assignment.nbgrader
    config.CourseDirectory.root = str(root)
    config.CourseDirectory.assignment_id = "work"
    config.GenerateAssignment.no_database = True
    config.GenerateAssignment.preprocessors = [each for each in preprocessors(assignment) if each is not SaveCells]
    for end, path in (("header", settings.header), ("footer", settings.footer)):
        config.IncludeHeaderFooter[end] = str(assignment.course / path) if path else ""
    for section, word, (begin, end) in (
        (config.ClearSolutions, "solution", settings.solution),
        (config.ClearHiddenTests, "test", settings.hidden_tests),
        (config.ClearMarkScheme, "mark_scheme", settings.mark_scheme),
    ):
        section.update({f"begin_{word}_delimeter": begin, f"end_{word}_delimeter": end})  # nbgrader's spelling
    config.ClearSolutions.update(code_stub={"python": settings.code_stub}, text_stub=settings.text_stub)
    config.InstantiateTests.update(
        autotest_filename=str(autotest_templates(assignment.course, assignment.folder, settings)),
        autotest_delimiter=settings.autotest_word,
        hashed_delimiter=settings.hashed_word,
    )
    return config
