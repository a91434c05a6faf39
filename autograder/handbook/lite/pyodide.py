"""Makes and unpacks the archive of Pyodide, the Python that runs in a browser, for `highcard handbook --pyodide`.

To make one, with npm on the path: python -m autograder.handbook.lite.pyodide pyodide.tar.bz2
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import (  # type: ignore[import-untyped]
    PYODIDE_LOCK,
    PYODIDE_MJS,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)

import autograder
from autograder.errors import UsageError
from autograder.handbook.lite.kernel import kernel_extension
from autograder.temporary import temporary_folder

KERNEL_NEEDS = ("micropip", "ipython", "jedi", "comm")
COMM_VERSION = "0.2.3"  # the one that Pyodide's own list lacks
KERNEL_OWN = ("piplite", "ipykernel", "pyodide_kernel")  # these come with JupyterLite
KERNEL_WHEELS = "static/pypi"
HOW = "make one with: python -m autograder.handbook.lite.pyodide pyodide.tar.bz2"


def make(archive: Path) -> None:
    """Takes the interpreter from npm, and the kernel's packages from pip, at the versions that Pyodide names."""
    with temporary_folder() as scratch:
        _run("npm", "pack", "--loglevel=error", f"pyodide@{PYODIDE_VERSION}", cwd=scratch)
        shutil.unpack_archive(next(scratch.glob("*.tgz")), scratch, filter="data")
        folder = scratch / "package"
        lock = json.loads((folder / PYODIDE_LOCK).read_bytes())
        lock["packages"] = _needed({"comm": _entry("comm", COMM_VERSION)} | lock["packages"])
        pins = [f"{name}=={package['version']}" for name, package in lock["packages"].items()]
        wheels = ["--no-deps", "--only-binary=:all:", "--platform=any", f"--python-version={PYODIDE_PYTHON_VERSION}"]
        _run(sys.executable, "-m", "pip", "download", *wheels, *pins, cwd=folder)
        _write_lock(folder, lock, folder.glob("*.whl"))  # Pyodide's own builds of these have other hashes
        places = (folder, Path(autograder.__file__).parent, kernel_extension() / KERNEL_WHEELS)
        _run("node", str(Path(__file__).with_name("bytecode.mjs")), *map(str, places), cwd=scratch)
        _write_lock(folder, lock, folder.glob("*.whl"))
        for page in folder.glob("*.html"):  # demonstrations, which load scripts from other hosts
            page.unlink()
        with tarfile.open(scratch / "whole", "w:bz2") as packed:
            packed.add(folder, "pyodide")
        archive.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(scratch / "whole", archive)


def unpack(archive: Path, into: Path) -> None:
    """Writes `into/pyodide/`."""
    try:
        with tarfile.open(archive) as packed:
            packed.extractall(into, [each for each in packed if each.name.startswith("pyodide/")], filter="data")
        python = json.loads((into / "pyodide" / PYODIDE_LOCK).read_bytes())["info"]["python"]
        (into / "pyodide" / PYODIDE_MJS).stat()
    except (OSError, EOFError, tarfile.TarError, ValueError, KeyError):
        fault = "is not a whole Pyodide archive" if archive.exists() else "does not exist"
        raise UsageError(f"{archive} {fault}; {HOW}") from None
    if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise UsageError(f"{archive} holds Python {python}, but JupyterLite needs {PYODIDE_PYTHON_VERSION}; {HOW}")
    if set(missing := missing_packages(into / "pyodide")) - {"comm"}:
        raise UsageError(f"{archive} lacks {', '.join(missing)}, without which no notebook runs; {HOW}")


def lock_kernel(folder: Path) -> list[str]:
    """Lists the kernel's own packages beside Pyodide's, and returns all that it starts with.

    Pyodide can then fetch them together as it starts, where JupyterLite would look up and install one after another.
    """
    lock = json.loads((folder / PYODIDE_LOCK).read_bytes())
    wheels = [next(kernel_extension().glob(f"{KERNEL_WHEELS}/{name}-*.whl")) for name in KERNEL_OWN]
    for wheel in wheels:
        name, version, *_ = wheel.name.split("-")
        lock["packages"][_key(name)] = _entry(name, version)
        shutil.copy(wheel, folder)
    _write_lock(folder, lock, wheels)
    missing = missing_packages(folder)
    return [_key(name) for name in (*KERNEL_NEEDS, *KERNEL_OWN) if name not in missing]


def missing_packages(folder: Path) -> list[str]:
    listed = json.loads((folder / PYODIDE_LOCK).read_bytes())["packages"]
    return [name for name in KERNEL_NEEDS if name not in listed or not (folder / listed[name]["file_name"]).exists()]


def _entry(name: str, version: str) -> dict[str, Any]:
    kind = {"install_dir": "site", "package_type": "package"}
    return {"name": _key(name), "version": version, "depends": [], "imports": [name], **kind}


def _write_lock(folder: Path, lock: dict[str, Any], wheels: Iterable[Path]) -> None:
    """With the names and hashes of these wheels."""
    for wheel in wheels:
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        lock["packages"][_key(wheel.name.partition("-")[0])].update(file_name=wheel.name, sha256=digest)
    (folder / PYODIDE_LOCK).write_text(json.dumps(lock), encoding="utf-8")


def _needed(packages: dict[str, Any]) -> dict[str, Any]:
    needed = {}
    waiting = list(KERNEL_NEEDS)
    while waiting:
        name = waiting.pop(0)
        if name not in needed:
            needed[name] = packages[name]
            waiting += map(_key, packages[name]["depends"])
    return needed


def _key(name: str) -> str:
    return name.lower().replace("_", "-")


def _run(program: str, *arguments: str, cwd: Path) -> None:
    if not (path := shutil.which(program)):
        raise UsageError(f"This needs {program} on the path.")
    done = subprocess.run([path, *arguments], cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise UsageError(f"{Path(program).name} {' '.join(arguments[:3])} failed:\n{done.stderr.strip()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Makes the archive for `highcard handbook --browser --pyodide`.")
    parser.add_argument("archive", type=Path, help="the file to write, such as pyodide.tar.bz2")
    target = parser.parse_args().archive
    try:
        make(target)
    except (UsageError, OSError) as error:
        parser.exit(2, f"{error}\n")
    print(f"Wrote {target}: Pyodide {PYODIDE_VERSION}, {target.stat().st_size / 1e6:.0f} MB")
