"""Both commands work away from the checkout."""

import json
import shutil
import subprocess
import sys

import pytest

from autograder.course.load import BUILT_IN, assignment_names
from tests.built_in import as_files, assignment, solved_notebooks
from tests.environments import environment_without_the_project
from tests.files import write_files
from tests.poker.programs import program

NAMES = assignment_names(BUILT_IN)


def succeed(*command, cwd):
    done = subprocess.run(command, cwd=cwd, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def installed(source, tmp_path):
    scripts = environment_without_the_project(tmp_path / "env")
    options = ["--no-deps", "--no-build-isolation", "--no-index"]
    succeed(sys.executable, "-m", "pip", "--python", scripts / "python", "install", *options, source, cwd=tmp_path)
    return scripts


@pytest.mark.journey
def test_from_a_built_wheel(tmp_path):
    succeed(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path / "dist", cwd=BUILT_IN)
    scripts = installed(next((tmp_path / "dist").glob("*.whl")), tmp_path)
    succeed(scripts / "highcard", "release", cwd=tmp_path)
    assert sorted(path.name for path in (tmp_path / "release").iterdir()) == NAMES
    assert "Goodbye" in succeed(scripts / "highcard", "play", "connect4", cwd=tmp_path)
    succeed(scripts / "highcard", "init", "cs1", cwd=tmp_path)
    for name in set(NAMES) - {"connect4"}:
        shutil.rmtree(tmp_path / "cs1/assignments" / name)
    succeed(scripts / "highcard", "handbook", "--course", "cs1", "--staff", cwd=tmp_path)
    assert all((tmp_path / f"site/{page}.html").exists() for page in ("manuals/connect4-user", "instructors/week"))

    shutil.unpack_archive(BUILT_IN / "tests/second_release/term.tar.xz", tmp_path / "old", filter="data")
    assert "assignments/manuals.py" in succeed(scripts / "highcard", "upgrade", "old/course", cwd=tmp_path)

    for name in NAMES:
        write_files(tmp_path / "class" / f"{name}-student", as_files(solved_notebooks(name)))
    reference = next((tmp_path / "env").glob("lib/*/site-packages/solutions/poker/calchand.py"))
    copy = f"scope = {{}}\nexec(open({str(reference)!r}).read(), scope)\n"
    write_files(tmp_path / "class/copier", {"calchand.py": copy + "def calchand(h):\n    return scope['calchand'](h)"})
    said = succeed(scripts / "autograde", "class", cwd=tmp_path)
    results = json.loads((tmp_path / "grades/results.json").read_bytes())["results"]
    totals = {row["student"]: row["total"] + row["open"] for row in results}
    assert totals.pop("copier") == 0 or "OFF" in said
    assert totals == {f"{name}-student": assignment(name).points for name in NAMES}


@pytest.mark.skipif(not (shutil.which("git") and (BUILT_IN / ".git").exists()), reason="needs a git checkout")
@pytest.mark.journey
def test_from_a_git_url(tmp_path):
    scripts = installed(f"git+{BUILT_IN.as_uri()}", tmp_path)
    said = succeed(scripts / "highcard", "verify", "--quick", cwd=tmp_path)
    assert said.count("the reference scores full marks") == len(NAMES)
    write_files(tmp_path / "ada", program())
    assert "100" in succeed(scripts / "autograde", "ada", cwd=tmp_path)
