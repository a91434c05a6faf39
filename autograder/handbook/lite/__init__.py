"""Adds JupyterLite to the handbook, so that students can do the assignments in a browser."""

import importlib.util
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from autograder.errors import UsageError
from autograder.model import Assignment
from autograder.release.make import release
from autograder.temporary import temporary_folder


def address(assignment: Assignment) -> str:
    """Of its first notebook, from the site's root."""
    return f"lite/lab/index.html?path={quote(f'{assignment.name}/{assignment.notebooks[0].name}.ipynb')}"


def setup_text(assignments: Sequence[Assignment]) -> str:
    """Markdown for the top of `students/setup.md`."""
    links = "\n".join(f"- [{each.title}](../assignments/{each.name}.md)" for each in assignments)
    return f"## In your browser\n\nOpen an assignment's page, and choose **Open in your browser**.\n\n{links}"


def add_notebooks(
    assignments: Sequence[Assignment], site: Path, pyodide: Path | None, say: Callable[[str], None]
) -> None:
    """Writes `site/lite/`. Python itself comes from the archive `pyodide`, or else from JupyterLite's usual source."""
    if not all(map(importlib.util.find_spec, ("jupyterlite_core", "jupyterlite_pyodide_kernel"))):
        raise UsageError('--browser needs JupyterLite: pip install "highcard[browser]"')
    with temporary_folder() as scratch:
        for assignment in assignments:
            release(assignment, scratch / "files")
        command = [sys.executable, "-m", "jupyterlite_core", "build", "--apps=lab", "--no-sourcemaps"]
        command += [f"--pyodide={pyodide.resolve()}"] if pyodide else []
        done = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise UsageError(f"JupyterLite could not be built: {done.stderr.strip()}")
        shutil.rmtree(site / "lite", ignore_errors=True)
        shutil.copytree(scratch / "_output", site / "lite")
    if not pyodide:
        say("Students' browsers will fetch Python from JupyterLite's usual source. --pyodide serves it from this site.")
