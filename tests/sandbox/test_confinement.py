"""What student code cannot do. Every target is a file, a listener or a process that the test itself makes."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from autograder.batch.workers import WorkerState
from autograder.checks.runs import CannotRun
from autograder.checks.script import Script
from autograder.checks.session import Session, Student
from autograder.course.load import BUILT_IN
from autograder.model import Submission
from autograder.runtime.facts import StaticFacts
from autograder.runtime.messages import Request
from autograder.runtime.source import Cell, SourceFile
from autograder.runtime.values import Opaque
from tests.marking import assignment, failed, mark, worker
from tests.poker.programs import PARTS, program

confined = pytest.mark.skipif(not worker("poker").sandbox.protections.complete, reason="needs Landlock and seccomp")


def run(body, at=None):
    """Runs the body as a student's function."""
    code = "import os, sys\ndef printcard():\n" + "".join(f"    {line}\n" for line in body.split("\n"))
    file = SourceFile("printcard.py", "printcard", (Cell("code", code),))
    grader = (at or worker("poker")).grader("poker")
    submission = Submission("ada", "poker", (file,), {"printcard": file.name})
    with contextlib.closing(grader.host(submission)) as host, contextlib.closing(host.child()) as child:
        session = Session(grader.plan.parts["printcard"], child, Student(StaticFacts(), {}, {}))
        return session.run(Script(Request("call", "printcard()")))


def refused(body, error="PermissionError", at=None):
    try:
        problem = run(body, at).problem
    except CannotRun as cause:
        return "sandbox refuses" in str(cause)
    return problem is not None and error in problem.errors


@contextlib.contextmanager
def other_worker(monkeypatch, mode):
    monkeypatch.setenv("HIGHCARD_SANDBOX", mode)
    at = WorkerState([assignment("poker")], [])
    with contextlib.closing(at.sandbox):
        yield at


FILE_ACTS = [
    "return open({file!r}).read()",
    "return os.listdir({folder!r})",
    "open({file!r}, 'a').write('x')",
    "open({folder!r} + '/new', 'w')",
    "os.truncate({file!r}, 0)",
    "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
    "os.chmod({file!r}, 0o777)",
    "os.utime({file!r}, (0, 0))",
    "os.link({file!r}, 'mine')",
    "os.symlink({file!r}, 'mine')",
    "os.rename({file!r}, 'mine')",
    "os.remove({file!r})",
]


@confined
@pytest.mark.parametrize("act", FILE_ACTS)
def test_files_outside_the_scratch_folder(act, tmp_path, monkeypatch):
    (file := tmp_path / "marks.txt").write_text("private")
    body, before = act.format(file=str(file), folder=str(tmp_path)), file.stat()
    assert refused(body, "OSError")
    assert (file.read_text(), file.stat().st_mode, file.stat().st_mtime) == ("private", before.st_mode, before.st_mtime)
    assert os.listdir(tmp_path) == ["marks.txt"]


def test_without_confinement_the_same_read_works(tmp_path, monkeypatch):
    (file := tmp_path / "marks.txt").write_text("private")
    with other_worker(monkeypatch, "spawn") as at:
        assert run(FILE_ACTS[0].format(file=str(file)), at).value == "private"


@confined
@pytest.mark.parametrize("path", ["solutions/poker/calchand.py", "assignments/poker/calchand.ipynb", "README.md"])
def test_the_course_cannot_be_read(path):
    assert refused(f"return open({str(BUILT_IN / path)!r}).read()")


@confined
def test_work_that_lies_among_the_libraries_is_closed_too():
    hidden = Path(pytest.__file__).parent
    at = WorkerState([assignment("poker")], [hidden])
    with contextlib.closing(at.sandbox):
        assert refused(f"open({pytest.__file__!r})", at=at)
        assert run("import numpy\nreturn numpy.arange(3)", at).value == [0, 1, 2]


@confined
def test_a_link_among_the_libraries_is_followed_but_not_into_the_course(tmp_path, monkeypatch):
    (packages := tmp_path / "site-packages").mkdir()
    (tmp_path / "linked.py").write_text("VALUE = 7", encoding="utf-8")
    (packages / "linked.py").symlink_to(tmp_path / "linked.py")
    (packages / "answers").symlink_to(BUILT_IN / "solutions/poker")
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(packages))
    at = WorkerState([assignment("poker")], [])
    with contextlib.closing(at.sandbox):
        assert run("import linked\nreturn linked.VALUE", at).value == 7
        assert refused(f"open({str(packages / 'answers/calchand.py')!r})", at=at)


def test_no_test_or_solution_is_in_the_students_process():
    modules = run("return list(sys.modules)").value
    assert not [name for name in modules if name.startswith(("solutions", "assignments", "autograder.grading"))]
    assert run("import solutions.poker").problem.detail.startswith("ModuleNotFoundError")


@pytest.mark.parametrize("mode", ["full", "spawn"])
def test_the_environment_is_not_passed_on(mode, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "private")
    with other_worker(monkeypatch, mode) as at:
        assert "LMS_TOKEN" not in run("return dict(os.environ)", at).value


@confined
def test_sockets():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert refused(f"import socket\nsocket.create_connection({listener.getsockname()})")
        assert refused("import socket\nsocket.socket(socket.AF_UNIX)")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@confined
def test_other_processes():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(f"os.kill({bystander.pid}, 15)")
        assert refused(f"open('/proc/{bystander.pid}/environ')")
        assert refused(f"import fcntl\nfcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {bystander.pid})")
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    assert refused("os.fork()")
    assert refused("os.execv(sys.executable, ['python', '-V'])")
    assert run("import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))").problem


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_where_forking_is_possible_no_process_is_left(monkeypatch):
    with other_worker(monkeypatch, "fork") as at:
        lingers = "    select.select([], [], [], 20)\n    __import__('posix')._exit(0)"
        pid = run(f"import select\nif (pid := os.fork()) == 0:\n{lingers}\nreturn pid", at).value
    for _ in range(100):
        with contextlib.suppress(FileNotFoundError):
            if Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z":
                time.sleep(0.05)
                continue
        return
    pytest.fail("the student's process is still running")


def test_the_scratch_folder_works_and_is_emptied():
    assert run("os.mkdir('saves')\nopen('saves/a', 'w').write('x')\nreturn open('saves/a').read()").value == "x"
    assert run("return os.listdir()").value == []


@pytest.mark.parametrize(
    "body",
    [
        "a = []\na.append(a)\nreturn a",
        "return [[0] * 10**4] * 10**4",
        "return 'x' * 10**8",
        "return 10**10**5",
        "return iter([])",
    ],
)
def test_a_value_that_is_not_plain_data_comes_back_opaque(body):
    assert isinstance(run(body).value, Opaque)


@pytest.mark.parametrize(
    "body",
    [
        "import posix\nposix._exit(0)",
        "import ctypes\nctypes.string_at(0)",
        "for fd in range(3, 30):\n    try:\n        os.write(fd, b'\\0\\0\\0\\2[]')\n    except OSError:\n        pass",
        "for fd in range(3, 30):\n    try:\n        os.write(fd, b'\\xff' * 8)\n    except OSError:\n        pass",
        "return sum(range(10**12))",
    ],
)
def test_a_child_that_dies_or_garbles_its_line_fails_only_its_check(body):
    assert run(body).problem.kind == "died"
    assert run("return 7").value == 7


def test_code_that_spoils_its_process_gets_a_fresh_one_for_the_next_check():
    spoils = "import builtins\nassert not hasattr(builtins, 'seen')\nbuiltins.seen = 1\n"
    guarded = (
        PARTS["dealcard"]
        .replace(
            "def dealcard",
            "if True:\n" + "".join(f"    {x}\n" for x in spoils.splitlines()) + "    ok = 1\n\n\ndef dealcard",
        )
        .replace("deck[0], ", "deck[ok - 1], ")
    )
    assert mark("poker", program(**dict.fromkeys(PARTS) | {"dealcard": guarded})).items["dealcard"].earned == 5


def test_the_fallback_without_fork_gives_the_same_marks(monkeypatch):
    files = program(
        dealcard=("== 0", "< 52"),
        printcard=("    print(card", "    while card['score'] == 3:\n        pass\n    print(card"),
    )
    files["poker.py"] = files["poker.py"].replace("return []", "return [0]")
    with other_worker(monkeypatch, "spawn") as at:
        assert "OFF: file confinement" in str(at.sandbox.protections)
        assert failed(mark("poker", files, at)) == {"dealcard-short", "printcard-line", "poker-keep"}
