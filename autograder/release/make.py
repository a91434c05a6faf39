"""Makes the student's copy with nbgrader's own converter."""

import logging
import shutil
from logging.handlers import BufferingHandler
from pathlib import Path

from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.temporary import temporary_folder


def release(assignment: Assignment, out: Path, force: bool = False) -> Path:
    """Returns the folder `out/NAME`. A file there that differs may be someone's work, so it stays unless `force`."""
    if assignment.nbgrader_source:
        advice = f"Release it with `nbgrader generate_assignment {assignment.name}` in that folder."
        raise UsageError(f"{assignment.course} is an nbgrader course. {advice}")
    folder = out / assignment.name
    if assignment.folder.parent in folder.resolve().parents:
        raise UsageError(f"{out} is inside the course's sources; choose another folder with --out")
    with temporary_folder() as scratch:
        fresh = _generate(assignment, Path(scratch))
        targets = {path: folder / path.relative_to(fresh) for path in sorted(fresh.rglob("*")) if path.is_file()}
        changed = [old for new, old in targets.items() if old.exists() and old.read_bytes() != new.read_bytes()]
        if changed and not force:
            raise UsageError(f"{changed[0]} differs from the new release; use --force to replace it, or another --out")
        for new, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(new, target)
    return folder


def _generate(assignment: Assignment, scratch: Path) -> Path:
    from nbgrader.converters import GenerateAssignment, NbGraderException
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.preprocessors import SaveCells
    from traitlets.config import Config

    from autograder.release.stock import configure

    config = Config()
    configure(config, assignment.course)
    config.CourseDirectory.release_directory = str(scratch)
    config.CourseDirectory.assignment_id = assignment.name
    config.GenerateAssignment.no_database = True
    config.GenerateAssignment.preprocessors.remove(SaveCells)
    log, kept = logging.Logger("nbgrader", logging.ERROR), BufferingHandler(1000)
    log.addHandler(kept)
    converter = GenerateAssignment(coursedir=CourseDirectory(config=config), config=config, log=log)
    try:
        converter.start()
    except NbGraderException as error:
        causes = [record.getMessage().strip().splitlines()[-1] for record in kept.buffer]
        raise UsageError(f"nbgrader could not release {assignment.folder}: {' '.join(causes[:2]) or error}") from None
    return scratch / assignment.name
