"""Makes an editable copy of the built-in course."""

import os
import re
import zoneinfo
from pathlib import Path

from autograder import __version__
from autograder.course.files import course_files
from autograder.course.originals import BUILT_IN, Originals, save_originals
from autograder.errors import UsageError
from autograder.storage import write_atomically

NBGRADER_CONFIG = '''"""Lets stock nbgrader release and grade this course."""

from pathlib import Path

from autograder.release.stock import configure

configure(get_config(), Path(__file__).parent)  # noqa: F821
'''
IGNORED = """__pycache__/
.ipynb_checkpoints/

# Students' work and marks
/grades/
/submitted/
/autograded/
/feedback/
/gradebook.db

# Made from the sources
/release/
/site/
/*-gradescope.zip

# From `highcard upgrade`
/backups/
"""
README = """# {name}

A highcard course. Keep this folder private: it holds the solutions and the hidden tests.

| Path | Holds |
|---|---|
| `course.toml` | The course's name and time zone |
| `assignments/NAME/rubric.toml` | The game's rules, points, the due time and deductions |
| `assignments/NAME/*.ipynb` | Lessons and tests, as nbgrader source notebooks |
| `solutions/NAME/` | The reference solution, unless it is only in the notebook |
| `docs/` | Any pages of your own for the handbook, in Markdown |
| `nbgrader_config.py` | Settings for stock nbgrader |
| `.originals.zip` | The files as you got them. Keep it: `highcard upgrade` tells your edits by it |

In this folder:

```sh
highcard new NAME         # another assignment, as one notebook
highcard verify --quick   # after each edit
highcard release          # the students' copy, in release/
highcard handbook         # the students' web site, in site/
autograde SUBMISSIONS     # marks and feedback, in grades/
```

From another folder, name this one with `--course`.
"""


def make_course(folder: Path, name: str | None = None) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} already exists and is not an empty folder. Name a new one.")
    name = " ".join((name or "").split()) or folder.resolve().name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (NotADirectoryError, PermissionError) as error:
        raise UsageError(f"Cannot make {folder}: {error.strerror}.") from None
    originals = built_in_files()
    for path, data in with_course_name(originals.files, name).items():
        write_atomically(folder / path, data)
    write_atomically(folder / "course.toml", course_settings(name))
    save_originals(folder, originals)


def built_in_files() -> Originals:
    """All that a new course gets, but for its own settings."""
    files = {path.relative_to(BUILT_IN).as_posix(): path.read_bytes() for path in course_files(BUILT_IN)}
    written = {"nbgrader_config.py": NBGRADER_CONFIG, "README.md": README, ".gitignore": IGNORED}
    return Originals(__version__, files | {path: text.encode() for path, text in written.items()})


def with_course_name(files: dict[str, bytes], name: str) -> dict[str, bytes]:
    return files | {"README.md": files["README.md"].replace(b"{name}", name.encode(errors="replace"))}


def course_settings(name: str) -> bytes:
    quoted = re.sub(r"[\0-\x1f\x7f]", " ", re.sub(r'["\\]', r"\\\g<0>", name))
    zone = _local_zone()
    text = f'name = "{quoted}"\n\n# For due times, and for hand-in times that an LMS gives without a zone.\n' + (
        f'timezone = "{zone}"\n' if zone else '# timezone = "America/Los_Angeles"\n'
    )
    return text.encode(errors="replace")


def _local_zone() -> str:
    """This computer's zone by name, or "" where the system does not tell. A guess would misjudge who is late."""
    named = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    zone = re.sub(r".*zoneinfo[^/]*/", "", named)
    return zone if zone in zoneinfo.available_timezones() else ""
