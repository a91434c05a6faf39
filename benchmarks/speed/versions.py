"""The two versions that are timed, and how their commands are run."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sys.executable).parent
LAUNCHER = "#!{python}\nfrom {module} import {function}\n\nif __name__ == '__main__':\n    {function}()\n"


class Cost(NamedTuple):
    wall: float
    cpu: float | None = None  # of the process and all that it started
    megabytes: float | None = None  # the most that the main process held
    note: str = ""


class CommandFailed(Exception):
    def __init__(self, text: str, cost: Cost) -> None:
        super().__init__(text)
        self.cost = cost


def measure(command: Sequence[object], cwd: Path, settings: Mapping[str, str] = {}) -> Cost:
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}  # nbgrader runs `alembic` by name
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    meter = [sys.executable, "-I", str(Path(__file__).with_name("meter.py")), *map(str, command)]
    done = subprocess.run(meter, cwd=cwd, env={**environment, **settings}, capture_output=True, text=True)
    cost = Cost(**json.loads(done.stdout)) if done.stdout else Cost(0)
    if done.returncode:
        raise CommandFailed(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}", cost)
    return cost


@dataclass(frozen=True)
class Version:
    name: str
    source: Path
    scratch: Path

    def install(self) -> "Version":
        """As pip would, with a script for each command and the modules compiled. The libraries are this Python's."""
        (self.scratch / "bin").mkdir(parents=True)
        scripts = tomllib.loads((self.source / "pyproject.toml").read_text(encoding="utf-8"))["project"]["scripts"]
        for program, entry in scripts.items():
            module, function = entry.split(":")
            script = self.scratch / "bin" / program
            script.write_text(LAUNCHER.format(python=sys.executable, module=module, function=function))
            script.chmod(0o755)
        for package in ("autograder", "assignments", "solutions"):
            compileall.compile_dir(self.source / package, quiet=2)
        return self

    @property
    def settings(self) -> dict[str, str]:
        return {"PYTHONPATH": str(self.source)}

    def run(self, program: str, *arguments: object, cwd: Path | None = None, **settings: str) -> Cost:
        return measure([self.scratch / "bin" / program, *arguments], cwd or self.scratch, self.settings | settings)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def released(self, assignment: str) -> Path:
        if not (folder := self.scratch / "release" / assignment).exists():
            self.run("highcard", "release", assignment)
        return folder


def checkout(scratch: Path) -> Version:
    """A copy, so that an edit while the benchmark runs does not change what is timed."""
    for name in _git("ls-files", "-z", "--cached", "--others", "--exclude-standard").decode().split("\0"):
        if (CHECKOUT / name).is_file():
            (copy := scratch / "now/source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy)
    return Version("now", scratch / "now/source", scratch / "now/work").install()


def from_git(commit: str, scratch: Path) -> Version:
    with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as archive:
        archive.extractall(scratch / "before/source", filter="data")
    return Version(commit, scratch / "before/source", scratch / "before/work").install()


def _git(*arguments: str) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=CHECKOUT, capture_output=True)
    if done.returncode:
        sys.exit(f"git {' '.join(arguments)} failed: {done.stderr.decode().strip()}")
    return done.stdout
