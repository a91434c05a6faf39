"""Makes the student's copy."""

from pathlib import Path

from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.release.bundle import files_beside
from autograder.release.notebooks import released_notebooks


def release(assignment: Assignment, out: Path, force: bool = False) -> Path:
    """Returns the folder `out/NAME`. A file there that differs may be someone's work, so it stays unless `force`."""
    folder = out / assignment.name
    if assignment.folder.parent in folder.resolve().parents:
        raise UsageError(f"{out} is inside the course's sources; choose another folder with --out")
    files = files_beside(assignment) | released_notebooks(assignment)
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
