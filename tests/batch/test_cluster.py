"""A real Dask cluster on loopback."""

import os
import shutil
import signal
import subprocess
import time

import pytest

from autograder.batch.cluster import connect
from autograder.batch.run import Call, grade_batch
from autograder.batch.workers import grade
from autograder.course.load import BUILT_IN
from autograder.course.reference import reference_submission
from benchmarks.ordinary_course import notebook
from tests.built_in import assignment
from tests.commands import autograde, command, results_in, run_process, run_unchecked
from tests.files import write_files
from tests.instructor import test_one_notebook as one_notebook
from tests.nbgrader_course.courses import answer, plain
from tests.poker.programs import course_of, program

distributed = pytest.importorskip("distributed", reason="needs the cluster extra")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, silence_logs=50, **options) as made,
        distributed.Client(made, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.journey
def test_the_marks_equal_a_local_runs_though_a_worker_is_killed(cluster, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("4")
    changes = [{}, {"calchand": (">= 11", "> 11")}, {"poker": ("return []", "return [0]")}]
    changes.append({"calchand": ("return 4", f"return int(open({str(secret)!r}).read())")})
    files = {f"s{n}/{name}": f"{text}# {n}\n" for n in range(8) for name, text in program(**changes[n % 4]).items()}
    work = write_files(tmp_path / "class", files)
    local = autograde(work, tmp_path / "local")
    victim = min(cluster.run(os.getpid).values())
    call = command("autograde", work, "--out", tmp_path / "far", "--scheduler", cluster.scheduler.address)
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True) as process:
        while not list(tmp_path.glob("far/.highcard/cache/*.json")):
            assert process.poll() is None
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        said = process.stdout.read()
    assert process.returncode == 0
    assert results_in(tmp_path / "far") == local
    assert [local[f"s{n}"]["total"] for n in range(4)] == [100, 98, 98, 100 if "OFF" in said else 98]


def test_a_worker_needs_none_of_the_files_that_a_config_reads(cluster, tmp_path):
    cells = [
        answer("x = 42"),
        plain("import warnings; warnings.warn('old')\nassert str(x) == open('.key').read()", "x"),
    ]
    config = "import term\nc.IgnorePattern.enabled, c.IgnorePattern.pattern = True, term.HARMLESS"
    files = {"nbgrader_config.py": config, "term.py": "HARMLESS = 'old'", "source/hw/.key": "42"}
    write_files(tmp_path, files | dict.fromkeys(["source/hw/hw.ipynb", "submitted/ada/hw/hw.ipynb"], notebook(cells)))
    cluster.wait_for_workers(2)
    done = run_unchecked(
        "autograde", "submitted", "--course", ".", "--scheduler", cluster.scheduler.address, cwd=tmp_path
    )
    assert done.returncode == 0, done.stderr
    assert results_in(tmp_path / "grades")["ada"]["total"] == 1


@pytest.mark.journey
def test_a_worker_with_another_version_is_refused(cluster, tmp_path):
    shutil.copytree(BUILT_IN / "autograder", tmp_path / "kit/autograder")
    (tmp_path / "kit/autograder/errors.py").write_text("class UsageError(Exception):\n    pass\n")
    work = write_files(tmp_path / "ada", program())
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "kit")}}
    cluster.wait_for_workers(2)
    done = run_process("autograde", work, "--scheduler", cluster.scheduler.address, "--course", BUILT_IN, **options)
    assert done.returncode == 2
    assert "has another version of highcard" in done.stderr


def test_the_cache_goes_by_the_workers_python(cluster, tmp_path):
    def reused():
        return grade_batch(Call(work, tmp_path / "out", course=course, scheduler=cluster.scheduler.address)).reused == 1

    def pretend(version):
        import sys
        import types

        from autograder.batch import cache

        cache.sys = types.SimpleNamespace(path=sys.path, version_info=version) if version else sys

    course = course_of(tmp_path / "course", "printcard")
    work = write_files(tmp_path / "ada", {"printcard.py": program()["printcard.py"]})
    cluster.wait_for_workers(2)
    assert [reused(), reused()] == [False, True]
    cluster.run(pretend, (3, 99))
    try:
        assert not reused()
    finally:
        cluster.run(pretend, None)


@pytest.mark.journey
def test_workers_get_an_assignments_data_files(cluster, tmp_path):
    write_files(one_notebook.course(tmp_path), {"class/ada/hw.ipynb": one_notebook.work()})
    flags = ("--course", tmp_path, "--scheduler", cluster.scheduler.address)
    assert autograde(tmp_path / "class", tmp_path / "grades", *flags)["ada"]["total"] == 10


def test_no_students_work_is_kept_once_it_has_been_sent(cluster):
    lab = assignment("lab1")
    with connect(cluster.scheduler.address, [lab]) as workers:
        assert workers.submit(grade, reference_submission(lab)).result().checks
        assert not workers.executor._client.scheduler_comm.recent_message_log
