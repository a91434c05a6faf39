"""Builds JupyterLite with a course's releases and our extension."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from autograder.errors import UsageError
from autograder.handbook.lite.kernel import KERNEL, kernel_extension
from autograder.handbook.lite.pages import cell_seconds
from autograder.kit.notebook import output
from autograder.model import Assignment
from autograder.release.make import release
from autograder.temporary import temporary_folder

HERE = Path(__file__).parent
STARTUP = "/drive/.highcard/startup.py"  # release.js puts it there
PAGE = {
    "appName": "Notebooks",
    "exposeAppInBrowser": True,
    "disabledExtensions": [
        "@jupyterlab/notebook-extension:cell-executor",  # ours saves first
        "@jupyterlite/application-extension:share-file",  # such a link would not carry the work
    ],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # see saving.js
        "@jupyterlab/notebook-extension:tracker": {"kernelShutdown": True},  # each kernel is a whole Python in memory
    },
}


def add_notebooks(
    assignments: Sequence[Assignment], site: Path, pyodide: Path | None, say: Callable[[str], None]
) -> None:
    """Writes `site/lite/`. Python itself comes from the archive `pyodide`, or else from JupyterLite's usual source."""
    kernel = kernel_extension()
    from autograder.handbook.lite.pyodide import lock_kernel, missing_packages, unpack

    with temporary_folder() as scratch:
        packages = []
        if pyodide:
            unpack(pyodide, scratch / "static")
            packages = lock_kernel(scratch / "static/pyodide")
        lite = _build(scratch, kernel, packages)
        _add_releases(assignments, lite)
        shutil.rmtree(site / "lite", ignore_errors=True)
        shutil.copytree(lite, site / "lite")
    if not pyodide:
        say(
            "Students' browsers will fetch Python from JupyterLite's usual source, which is not this site. "
            "To serve it from this site, use --pyodide ARCHIVE."
        )
    elif missing := missing_packages(site / "lite/static/pyodide"):
        say(f"{pyodide} lacks {', '.join(missing)}, which students' browsers will fetch from PyPI.")


def _build(scratch: Path, kernel: Path, packages: list[str]) -> Path:
    """Of the extensions that are installed, only the kernel goes in: the others, such as nbgrader's, need a server."""
    settings = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": [str(kernel), str(HERE / "extension")],
    }
    _write(scratch / "jupyter_lite_config.json", {"LiteBuildConfig": settings})
    python = {"loadPyodideOptions": {"env": {"PYTHONSTARTUP": STARTUP}, "packages": packages}}
    page = PAGE | {"litePluginSettings": {f"{KERNEL}:kernel": python}}
    _write(scratch / "jupyter-lite.json", {"jupyter-lite-schema-version": 0, "jupyter-config-data": page})
    command = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=lite"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UsageError(f"JupyterLite could not be built: {' '.join(done.stderr.strip().splitlines()[-3:])}")
    return scratch / "lite"


def _add_releases(assignments: Sequence[Assignment], lite: Path) -> None:
    """With `release.json`, which tells our extension what to copy into a student's browser."""
    listed = []
    for assignment in assignments:
        folder = release(assignment, lite / "files")
        files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
        helper = f"{assignment.helper}.py"
        listed.append({"name": assignment.name, "helper": helper, "zip": assignment.zip_name, "files": files})
    seconds = {assignment.name: cell_seconds(assignment) for assignment in assignments}
    limits = (HERE / "cell_limits.py").read_text(encoding="utf-8")
    kernel = {
        "startup.py": f'__import__("cell_limits").CellLimits(get_ipython(), {seconds!r}).install()\n',
        "cell_limits.py": limits.replace(output.__name__, "cell_output"),
        "cell_output.py": Path(output.__file__).read_text(encoding="utf-8"),
    }
    _write(lite / "release.json", {"assignments": listed, "kernel": kernel})


def _write(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=1), encoding="utf-8")
