"""What the first release left on an instructor's disk works, once its course is upgraded."""

import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.built_in import LABS
from tests.commands import autograde, run_unchecked
from tests.environments import environment_without_the_project

RIGHT_WORK = {
    "poker": "kimada_48213_9917345_Homework7.zip",
    "blackjack": "Blackjack_ada_attempt_2027-11-04-12-00-00_Blackjack.zip",
    "connect4": "dana.zip",
}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """With its course upgraded, and its output folder as it was."""
    folder = tmp_path_factory.mktemp("term")
    shutil.unpack_archive(Path(__file__).with_name("term.tar.xz"), folder, filter="data")
    highcard("upgrade", folder / "course")
    return folder


@pytest.fixture(scope="module")
def regraded(term, tmp_path_factory):
    """A copy of the frozen output folder, after today's `autograde` has run every hand-in again."""
    copy = shutil.copytree(term, tmp_path_factory.mktemp("regraded") / "term")
    done = run_unchecked("autograde", "submissions", "--add", cwd=copy)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Nothing is new" in done.stdout
    assert re.findall(r"(?m)^  (.*): was (.*), now (\S*)", done.stdout) == [("ruizbo-48377, poker", "88", "88.5")]
    return copy / "grades"


@pytest.fixture(scope="module")
def new_release(term, tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    highcard("release", "--course", term / "course", "--out", out)
    return out


@pytest.fixture(scope="module")
def students_python(tmp_path_factory):
    return environment_without_the_project(tmp_path_factory.mktemp("python")) / "python"


def highcard(*arguments):
    done = run_unchecked("highcard", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stored(out):
    return json.loads((out / "results.json").read_bytes())["results"]


def marks(out):
    """All that decides a mark, without the wording of the feedback."""
    keys = ("status", "total", "max", "open", "items", "adjustments", "name", "lms_id", "late")
    return {
        (result["assignment"], result["student"]): {
            **{key: result[key] for key in keys},
            "checks": {c["id"]: (c["state"], c["earned"], c["max"], c["comment"]) for c in result["checks"]},
            "deductions": [(d["kind"], d["points"], d["places"], d["waived"]) for d in result["deductions"]],
            "stale": [note for note in result["review"] if "answer changed" in note],
        }
        for result in stored(out)
    }


def under_todays_rulings(out):
    """Bo's other headers count for his empty one, and Chen's loop, which was waived, has a way out."""
    found = marks(out)
    found["poker", "ruizbo-48377"] |= {"total": 88.5, "deductions": []}
    found["poker", "wuchen-48455"] |= {"deductions": [], "adjustments": []}
    return found


def test_the_course_releases_the_same_files(term, new_release):
    def files(folder):
        return {path.relative_to(folder) for path in folder.glob("*/*")}

    added = {path for path in files(new_release) if path.name == "README.md" or path.parent.name in LABS}
    assert files(new_release) - added == files(term / "release")


@pytest.mark.parametrize("name", RIGHT_WORK)
def test_right_work_passes_every_visible_test_with_the_new_helper(term, new_release, students_python, tmp_path, name):
    worker = shutil.copytree(new_release / name, tmp_path / name)
    shutil.unpack_archive(term / "submissions" / name / RIGHT_WORK[name], worker)
    done = subprocess.run([students_python, f"highcard_{name}.py"], cwd=worker, capture_output=True, text=True)
    counts = re.findall(r"(\d+) of (\d+) visible tests pass", done.stdout)
    items = next(result["items"] for result in stored(term / "grades") if result["assignment"] == name)
    assert (done.returncode, len(counts)) == (0, len(items)), done.stdout + done.stderr
    assert all(passed == tests for passed, tests in counts), done.stdout
    (packed,) = worker.glob("*.zip")
    with zipfile.ZipFile(packed) as archive:
        assert set(archive.namelist()) == {path.name for path in worker.glob("*.ipynb")}


@pytest.mark.journey
def test_the_course_verifies(term):
    said = highcard("verify", "--quick", "--course", term / "course")
    assert said.count("the reference scores full marks") == 4 + len(LABS)


@pytest.mark.journey
def test_the_hand_ins_keep_their_marks(term, regraded):
    assert marks(regraded) == under_todays_rulings(term / "grades")
    before, after = ((out / "grades.csv").read_bytes().splitlines() for out in (term / "grades", regraded))
    assert len(before) == len(after) and all(b"ruizbo" in row or b"wuchen" in row for row in set(before) - set(after))
    for name in ("adjustments.csv", "marking/gradebook.db"):
        assert (regraded / name).read_bytes() == (term / "grades" / name).read_bytes(), name


def test_right_work_keeps_its_points_under_the_built_in_course(term, tmp_path):
    for name, file in RIGHT_WORK.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        shutil.copyfile(term / "submissions" / name / file, tmp_path / "class" / name / f"{name}-student.zip")
    autograde(tmp_path / "class", tmp_path / "grades")
    totals = {result["assignment"]: (result["total"], result["open"]) for result in stored(tmp_path / "grades")}
    assert totals == {"poker": (100, 0), "blackjack": (88, 12), "connect4": (88, 12)}


@pytest.mark.parametrize("has_downloads", [False, pytest.param(True, marks=pytest.mark.journey)])
def test_export_fills_the_sheet_as_before_but_for_a_cell_that_a_person_wrote(term, request, tmp_path, has_downloads):
    if has_downloads:
        grades = request.getfixturevalue("regraded")
    else:
        grades = shutil.copytree(term, tmp_path / "term", ignore=shutil.ignore_patterns("submissions")) / "grades"
    export = ["export", term / "canvas.csv", "--grades", grades, "--assignment", "poker", "--out", tmp_path / "new.csv"]
    assert "Wu, Chen (48455): the sheet has 12.00" in highcard(*export)
    highcard(*export, "--overwrite")
    filled = (term / "grades" / "canvas-filled.csv").read_bytes()
    assert (tmp_path / "new.csv").read_bytes() == (filled.replace(b"A,44", b"A,44.25") if has_downloads else filled)
    assert marks(grades) == (under_todays_rulings if has_downloads else marks)(term / "grades")
