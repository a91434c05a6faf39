"""Makes an editable copy of the built-in course."""

import os
import re
import shutil
import zoneinfo
from pathlib import Path

from autograder.course.files import course_files
from autograder.course.load import BUILT_IN
from autograder.errors import UsageError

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
"""
README = """# {name}

A highcard course. Keep this folder private: it holds the solutions and the hidden tests.

| Path | Holds |
|---|---|
| `course.toml` | The course's name and time zone |
| `assignments/NAME/rubric.toml` | The game's rules, points, the due time and deductions |
| `assignments/NAME/*.ipynb` | Lessons and tests, as nbgrader source notebooks |
| `solutions/NAME/` | The reference solution |
| `docs/` | Any pages of your own for the handbook, in Markdown |
| `nbgrader_config.py` | Settings for stock nbgrader |

In this folder:

```sh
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
    sources = course_files(BUILT_IN)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (NotADirectoryError, PermissionError) as error:
        raise UsageError(f"Cannot make {folder}: {error.strerror}.") from None
    for source in sources:
        target = folder / source.relative_to(BUILT_IN)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)  # without its permissions: an installed file may be read-only
    written = {
        "course.toml": _settings(name),
        "nbgrader_config.py": NBGRADER_CONFIG,
        "README.md": README.format(name=name),
        ".gitignore": IGNORED,
    }
    for file, text in written.items():
        (folder / file).write_text(text, encoding="utf-8", errors="replace")


def _settings(name: str) -> str:
    quoted = re.sub(r"[\0-\x1f\x7f]", " ", re.sub(r'["\\]', r"\\\g<0>", name))
    zone = _local_zone()
    return f'name = "{quoted}"\n\n# For due times, and for hand-in times that an LMS gives without a zone.\n' + (
        f'timezone = "{zone}"\n' if zone else '# timezone = "America/Los_Angeles"\n'
    )


def _local_zone() -> str:
    """This computer's zone by name, or "" where the system does not tell. A guess would misjudge who is late."""
    named = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    zone = re.sub(r".*zoneinfo[^/]*/", "", named)
    return zone if zone in zoneinfo.available_timezones() else ""
