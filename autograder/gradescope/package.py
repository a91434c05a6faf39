"""Builds the ZIP. It holds the kit and the course, as highcard is on no package index."""

import io
import re
import shlex
import sys
import zipfile
from importlib.metadata import PackageNotFoundError, packages_distributions, version
from pathlib import Path

from autograder.course.files import files_in, packed
from autograder.course.load import source_cells
from autograder.course.prepared_cells import imports_of
from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.storage import write_atomically

HERE = Path(__file__).parent
KIT = HERE.parent
LIBRARIES = (
    "charset-normalizer",
    "filelock",
    "ipython",
    "jinja2",
    "landlockpy",
    "numpy",
    "psutil",
    "pydantic",
    "pyseccomp",
    "tzdata",
)
FOR_RACES = ("numba",)  # students may use it wherever the instructor has it


def build_zip(assignment: Assignment, out: Path) -> None:
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise UsageError(f"{out}: --out must name a file that ends in .zip.")
    if out.exists() and not _is_ours(out):
        raise UsageError(f"{out} exists and is not an autograder ZIP. Choose another name with --out.")
    files = {name: _script(name, assignment) for name in ("setup.sh", "run_autograder")}
    files["requirements.txt"] = _requirements(assignment).encode()
    files |= {path.relative_to(KIT.parent).as_posix(): path.read_bytes() for path in files_in(KIT)}
    files |= {f"course/{name}": content for name, content in packed(assignment).items()}
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the permissions of a ZIP made on Windows would be ignored
            entry.external_attr = (0o100755 if name in ("setup.sh", "run_autograder") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_atomically(out, data.getvalue())


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "autograder/gradescope/run.py" in archive.namelist()
    except zipfile.BadZipFile:
        return False


def _script(name: str, assignment: Assignment) -> bytes:
    values = {"NAME": shlex.quote(assignment.name), "PYTHON": f"{sys.version_info.major}.{sys.version_info.minor}"}
    return re.sub(
        r"@(NAME|PYTHON)@", lambda found: values[found[1]], (HERE / name).read_text(encoding="utf-8")
    ).encode()


def _requirements(assignment: Assignment) -> str:
    """The versions installed here, so that Gradescope gives the marks that `autograde` does."""
    lines = []
    for name in dict.fromkeys([*LIBRARIES, *(FOR_RACES if assignment.race else ()), *_used_by(assignment)]):
        try:
            lines.append(f"{name}=={version(name).partition('+')[0]}\n")
        except PackageNotFoundError:  # two of them install only on Linux
            lines += [f"{name}\n"] if name in LIBRARIES else []
    return "".join(lines)


def _used_by(assignment: Assignment) -> list[str]:
    """The installed libraries that its notebooks import, and nbgrader if reading the course takes that."""
    cells, providers = source_cells(assignment), packages_distributions()
    modules = {name.partition(".")[0] for name in imports_of(assignment, cells)} - {
        "assignments",
        "solutions",
        "autograder",
    }
    if any(cell.has_autotests(assignment.nbgrader) for found in cells.values() for cell in found):
        modules.add("nbgrader")
    return sorted({library for module in modules for library in providers.get(module, ())})
