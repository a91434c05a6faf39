"""Interrupted, repeated and simultaneous runs end with the same marks."""

import contextlib
import errno
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from autograder.batch import cache
from autograder.batch.run import Call, grade_batch
from autograder.course.load import BUILT_IN
from tests.commands import autograde, command, results_in, run_unchecked
from tests.files import write_files
from tests.poker.programs import course_of, program


def student(number):
    files = program(initdeck=("<= 0", "< 0") if number % 2 else ())
    return {f"s{number}/{name}": files[name] + f"# {number}\n" for name in ("initdeck.py", "dealcard.py")}


@pytest.fixture(scope="module", autouse=True)
def in_a_course_of_the_two_functions(tmp_path_factory):
    with contextlib.chdir(course_of(tmp_path_factory.mktemp("course"), "initdeck", "dealcard")):
        yield


@pytest.fixture(scope="module")
def submissions(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("class"), {k: v for n in range(16) for k, v in student(n).items()})


@pytest.fixture(scope="module")
def clean_run(submissions, tmp_path_factory):
    results = autograde(submissions, tmp_path_factory.mktemp("clean"), "--jobs", 1)
    assert {row["total"] for row in results.values()} == {14, 15}
    return results


def started(submissions, out):
    """A run that has graded somebody, and not yet everybody."""
    process = subprocess.Popen(
        command("autograde", submissions, "--out", out, "--jobs", 2),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not list(out.glob(".highcard/cache/*.json")):
        assert process.poll() is None
        time.sleep(0.005)
    return process


def running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_the_same_command_carries_on(how, submissions, clean_run, tmp_path):
    with started(submissions, tmp_path) as process:
        process.send_signal(signal.SIGSTOP)  # so that it cannot finish while we look
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT) if how == "ctrl-c" else process.kill()
        process.send_signal(signal.SIGCONT)
        said = process.stderr.read().decode()
    if how == "ctrl-c":
        assert (process.returncode, said.strip()) == (130, "Stopped. Run the same command to carry on from here.")
    again = run_unchecked("autograde", submissions, "--out", tmp_path)
    assert "were not run again" in again.stdout
    assert results_in(tmp_path) == clean_run
    assert family and not [member for member in family if running(member)]


def test_two_runs_on_one_folder(submissions, clean_run, tmp_path):
    with started(submissions, tmp_path) as first:
        assert autograde(submissions, tmp_path) == clean_run
    assert first.returncode == 0


def test_a_full_disk(submissions, clean_run, tmp_path, monkeypatch):
    real, written = Path.write_bytes, []

    def fills_up(path, data):
        written.append(path)
        if len(written) > 12 and tmp_path in path.parents:
            real(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fills_up)
        grade_batch(Call(submissions, tmp_path, jobs=1))
    assert not list(tmp_path.rglob("*.tmp"))
    assert autograde(submissions, tmp_path) == clean_run


def test_what_is_graded_again(tmp_path, monkeypatch):
    course = course_of(tmp_path / "course", "initdeck", "dealcard")
    work = write_files(tmp_path / "class", student(0) | student(1))

    def reused():
        return grade_batch(Call(work, tmp_path / "out", course=course, jobs=1)).reused

    assert (reused(), reused()) == (0, 2)
    for path, unchanged in [
        (work / "s0/dealcard.py", 1),
        (course / "assignments/poker/ranks.py", 0),
        (course / "assignments/poker/rubric.toml", 0),
    ]:
        path.write_text(path.read_text() + "# changed\n")
        assert reused() == unchanged
    monkeypatch.setattr(cache, "kit_digest", lambda: "another grader")
    assert reused() == 0
    assert reused() == 2
    (page := next(tmp_path.glob("out/feedback/*"))).unlink()
    assert reused() == 2 and page.exists()
    for entry in filter(Path.is_file, tmp_path.glob("out/.highcard/cache/**/*")):
        entry.write_text("{")
    assert reused() == 0


def test_an_edit_that_keeps_a_files_size_and_time_is_seen(tmp_path):
    work = write_files(tmp_path / "class", student(0))
    assert grade_batch(Call(work, tmp_path / "out")).results[0].total == 15
    before = (file := work / "s0/initdeck.py").stat()
    file.write_text(file.read_text().replace("<= 0", "<= 9"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert grade_batch(Call(work, tmp_path / "out")).results[0].total == 5
    with open(tmp_path / "out/adjustments.csv", "a", newline="") as sheet:
        columns = (tmp_path / "out/adjustments.csv").read_text("utf-8-sig").strip().split(",")
        row = {"student": "s0", "action": "points", "value": "2", "reason": "appeal"}
        sheet.write(",".join(row.get(column, "") for column in columns))
    assert grade_batch(Call(work, tmp_path / "out")).results[0].total == 7


def test_a_damaged_results_file_is_reported_and_left(tmp_path):
    work = write_files(tmp_path / "class", student(0))
    write_files(tmp_path / "out", {"results.json": '{"format": 1, "resu'})
    done = run_unchecked("autograde", work, "--out", tmp_path / "out")
    assert done.returncode == 2 and "results.json" in done.stderr
    assert (tmp_path / "out/results.json").read_text() == '{"format": 1, "resu'


def test_a_broken_test_is_not_charged_to_the_student(tmp_path):
    course = tmp_path / "course"
    for folder in ("assignments/poker", "solutions/poker"):
        shutil.copytree(BUILT_IN / folder, course / folder)
    (course / "assignments/poker/shuffles.py").write_text("1 / 0\n")
    work = write_files(tmp_path / "ada", program())
    done = run_unchecked("autograde", work, "--out", tmp_path / "out", "--course", course)
    ada = results_in(tmp_path / "out")["ada"]
    assert (done.returncode, ada["status"], ada["total"], ada["open"]) == (1, "pending", 95, 5)
    assert any("shuffles.py:1" in note for note in ada["review"])
