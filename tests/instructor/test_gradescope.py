"""Unpacks the ZIP as Gradescope does, and runs its `run_autograder` with a Python that has no highcard installed."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.util import cache_from_source
from pathlib import Path

import pytest

from autograder.course.load import BUILT_IN, load_assignment
from autograder.errors import UsageError
from autograder.gradescope.package import build_zip
from tests.built_in import assignment, reference_files
from tests.commands import run
from tests.files import write_files
from tests.grader import mark
from tests.small_course import DOUBLE, DOUBLE_CELLS, RUBRIC, cell, small_course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

SYSTEM_PYTHON = Path(f"/usr/bin/python{sys.version_info.major}.{sys.version_info.minor}")
LATE_RUBRIC = "due = 2030-01-10T12:00:00Z\n" + RUBRIC.replace("style = 0", "style = 0\nlate_per_day = 1")
RACE = """
class Workload:
    setup, setup_seconds, lap, empty_lap = "0", 1, "[double(n) for n in {}]", "[n for n in {}]"
    def cases(self, rng, count):
        return [rng.randrange(99) for _ in range(count)]
    def is_right(self, cases, answers, reference):
        return answers == reference[: len(cases)]
WORKLOADS = [Workload()]
"""
NOT_INSTALLED = ("autograder", "nbgrader", "rich", "typer", "markdown_it", "yaml")
WORK = {"double.py": DOUBLE, "essay.md": "It adds."}


@pytest.fixture
def root():
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        Path(folder).chmod(0o755)
        yield Path(folder)


def borrow_bytecode(source):
    """Or each test would compile the whole package. Python takes it for a file of the same size and time."""
    for file in source.glob("autograder/**/*.py"):
        ours = BUILT_IN / file.relative_to(source)
        if ours.exists() and (compiled := Path(cache_from_source(ours))).exists():
            shutil.copystat(ours, file)
            (file.parent / "__pycache__").mkdir(exist_ok=True)
            shutil.copy(compiled, cache_from_source(file))


def install(root, archive, python=sys.executable):
    """Stands in for setup.sh: a fresh environment that borrows our libraries."""
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(root / "source")
        (root / "run_autograder").write_bytes(opened.read("run_autograder"))
        (root / "run_autograder").chmod(opened.getinfo("run_autograder").external_attr >> 16)
    borrow_bytecode(root / "source")
    subprocess.run([python, "-m", "venv", "--without-pip", root / "venv"], check=True)
    (packages,) = root.glob("venv/lib/*/site-packages")
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if library.suffix != ".pth" and library.name not in NOT_INSTALLED:
            (packages / library.name).symlink_to(library)
    (root / "results").mkdir()


def install_small(root, tmp_path, python=sys.executable, **changes):
    build_zip(load_assignment(small_course(tmp_path, **changes), "twice"), tmp_path / "twice.zip")
    install(root, tmp_path / "twice.zip", python)


def start(root, *words, **settings):
    environment = {"PATH": os.defpath, "HIGHCARD_ROOT": str(root), "HIGHCARD_SANDBOX_USER": "", **settings}
    return subprocess.run([root / "run_autograder", *words], env=environment, capture_output=True, encoding="utf-8")


def submit(root, files, metadata=None, status=0, **settings):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    write_files(root / "submission", files)
    write_files(root, {"submission_metadata.json": json.dumps(metadata or {"created_at": "2030-01-01T00:00:00Z"})})
    done = start(root, **settings)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads((root / "results/results.json").read_bytes())


def test_poker_scores_as_it_does_under_autograde(root, tmp_path):
    assert "points to 100" in run("highcard", "gradescope", "poker", cwd=tmp_path)
    install(root, tmp_path / "poker-gradescope.zip")
    assert "highcard" not in (root / "source/requirements.txt").read_text(encoding="utf-8")
    files = reference_files("poker") | {"printcard.py": "def printcard(card):\n    print('<b>')\n"}
    found = submit(root, {f"My work/{name}": text for name, text in files.items()})
    assert 90 < found["score"] == mark("poker", files).total < 100
    assert sum(test.get("score", 0) for test in found["tests"]) == found["score"]
    assert {each["output_format"] for each in (found, *found["tests"])} == {"text"}
    assert "leaderboard" not in found


def test_manual_points_lateness_and_unreadable_work(root, tmp_path):
    install_small(root, tmp_path, rubric=LATE_RUBRIC)
    assert start(root, "--self-test").returncode == 0
    found = submit(root, {"double.py": DOUBLE})  # a lone file, yet no zip deduction
    assert found["score"] == 5
    assert "A person marks 5 more points" in found["output"]
    assert "score" not in next(test for test in found["tests"] if test["name"].startswith("essay"))

    late = {"created_at": "2030-01-11T05:00:00.5-08:00", "assignment": {"due_date": "2030-01-10T12:00:00Z"}}
    assert submit(root, WORK | {"timestamp.txt": "2029-01-01 00:00:00 UTC"}, late)["score"] == 3
    extended = late | {"users": [{"assignment": {"due_date": "2030-01-12T12:00:00Z"}}]}
    assert submit(root, WORK, extended)["score"] == 5
    found = submit(root, WORK, {"id": 1})
    assert "lateness was not judged" in start(root).stdout and "lateness" not in json.dumps(found)
    assert not any("visibility" in test for test in found["tests"])  # a hidden test can hide the total

    for files in ({"double.ipynb": b"\0\1"}, {}):
        found = submit(root, files)
        assert found["extra_data"]["status"] == "unreadable"
        assert "not a mark" in found["output"]


def test_hidden_cases_wait_until_the_grades_are_published(root, tmp_path):
    verbs = """with check("double: large"):
    assert double(50) == 100
    ### BEGIN HIDDEN TESTS
    assert double(-4321) == -8642
    ### END HIDDEN TESTS"""
    later = cell("assert double(3) == 6", id="later", points=0)
    install_small(root, tmp_path, double=[*DOUBLE_CELLS, cell(verbs, id="large", points=0), later])

    def shown(body):
        found = submit(root, {"double.py": f"seen = []\ndef double(n):\n    seen.append(n)\n    {body}\n"})
        waiting = [test for test in found["tests"] if test.get("visibility") == "after_published"]
        now = found | {"tests": [test for test in found["tests"] if test not in waiting]}
        assert sum(test.get("score", 0) for test in now["tests"]) == found["score"]
        return json.dumps(now), json.dumps(waiting)

    now, later = shown("return abs(2 * n)")
    assert "Automatic score: 3 / 5" in now
    assert "14 == -14" in later and "4321" in later
    assert "14" not in now and "4321" not in now
    # Code that keeps the hidden arguments cannot show them by failing a visible test.
    now, later = shown("assert n != 3, seen\n    return 2 * n")
    assert "[2, 0, 3]" in now and "[2, 0, -7, 3]" in later
    assert "-7" not in now


def test_a_check_that_the_solution_fails_is_left_open(root, tmp_path):
    install_small(root, tmp_path, double=[*DOUBLE_CELLS[:3], cell("assert double(1) == 3", id="wrong", points=2)])
    found = submit(root, WORK)
    assert found["score"] == 3 and "2 more points could not be tested" in found["output"]
    assert "own solution fails this check too" in json.dumps(found["tests"])


def test_a_fault_of_ours_is_said_to_be_no_mark(root, tmp_path):
    broken = cell('with check("double: broken"):\n    1 / 0', id="broken", points=2)
    install_small(root, tmp_path, double=[*DOUBLE_CELLS[:3], broken])
    assert start(root, "--self-test").returncode == 1
    for settings in ({}, {"HIGHCARD_SANDBOX": "no such mode"}):
        found = submit(root, WORK, status=1, **settings)
        assert (found["score"], found["extra_data"]["status"]) == (0, "error")
        assert "not a mark" in found["output"]
        assert "not your fault" in found["output"]


@pytest.mark.parametrize("mode", ["full", "fork"])
def test_student_code_cannot_reach_the_tests_or_the_results(root, tmp_path, mode):
    if os.geteuid() != 0 or not SYSTEM_PYTHON.exists():
        pytest.skip("needs root, and a Python that another user can read")
    install_small(root, tmp_path, SYSTEM_PYTHON)
    nosy = f"""
import fractions, os
def double(n):
    for path, mode in [("source/course/solutions/twice/double.py", "r"), ("results/results.json", "a"),
                       ("submission_metadata.json", "r")]:
        try:
            open({str(root)!r} + "/" + path, mode)
            return "opened " + path
        except PermissionError:
            pass
    return int(fractions.Fraction(2 * n)) if os.getuid() else "root"
"""
    assert submit(root, {"double.py": nosy}, HIGHCARD_SANDBOX=mode, HIGHCARD_SANDBOX_USER="nobody")["score"] == 5


def test_only_a_right_entry_reaches_the_leaderboard(root, tmp_path):
    write_files(tmp_path, {"assignments/twice/race.py": RACE})
    install_small(root, tmp_path, rubric=f'race = "race"\n{RUBRIC}')
    (entry,) = submit(root, WORK)["leaderboard"]
    assert entry["value"] > 0
    assert entry["order"] == "asc"
    assert "leaderboard" not in submit(root, {"double.py": DOUBLE.replace("2 * n", "abs(2 * n)")})


def test_only_an_autograder_zip_is_replaced(tmp_path):
    for _ in range(2):
        build_zip(assignment("poker"), tmp_path / "ours.zip")
    write_files(tmp_path, {"theirs.zip": "precious"})
    with pytest.raises(UsageError, match="not an autograder ZIP"):
        build_zip(assignment("poker"), tmp_path / "theirs.zip")
    assert (tmp_path / "theirs.zip").read_bytes() == b"precious"
