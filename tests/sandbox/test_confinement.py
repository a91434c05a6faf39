"""What student code cannot do. Every target is a file, a listener or a process that the test itself makes."""

import contextlib
import ctypes
import os
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from autograder.course.load import BUILT_IN
from autograder.kit.records.values import Opaque
from tests.built_in import hasty_assignment
from tests.grader import failed, hasty_worker, mark
from tests.poker.programs import ITEMS, program
from tests.sandbox.student_code import MODES, other_worker, refused, run_lines

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
posix = pytest.mark.skipif(WINDOWS, reason="Windows has no such call")


@pytest.fixture(scope="module", params=MODES)
def at(request):
    with other_worker(request.param) as worker:
        yield worker


@pytest.fixture(scope="module")
def kernels():
    with other_worker(MODES[0]) as worker:
        if not worker.sandbox.protections.complete:
            pytest.skip("needs the kernel's confinement")
        yield worker


FILE_ACTS = [
    "open({file!r}).read()",
    "os.chdir({folder!r})\nopen('marks.txt').read()",
    "open(os.path.relpath({file!r})).read()",
    "os.listdir({folder!r})",
    "os.scandir({folder!r})",
    "open({file!r}, 'a').write('x')",
    "open({folder!r} + '/new', 'w')",
    "os.mkdir({folder!r} + '/new')",
    "os.rmdir({folder!r} + '/empty')",
    "os.truncate({file!r}, 0)",
    "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
    "os.chmod({file!r}, 0o444)",
    "os.utime({file!r}, (10**9, 10**9))",
    "os.link({file!r}, 'mine')",
    "os.symlink({file!r}, 'mine')",
    "os.rename({file!r}, 'mine')",
    "open('mine', 'w').close()\nos.replace('mine', {file!r})",
    "os.remove({file!r})",
    "import shutil\nshutil.copy2({file!r}, 'mine')",
    "import shutil\nshutil.rmtree({folder!r})",
    pytest.param("os.mkfifo({folder!r} + '/new')", marks=posix),
]


@pytest.mark.parametrize("act", FILE_ACTS)
def test_files_outside_the_scratch_folder(act, at, tmp_path):
    (file := tmp_path / "marks.txt").write_text("private")
    (tmp_path / "empty").mkdir()
    before = file.stat()
    assert refused(act.format(file=str(file), folder=str(tmp_path)), at)
    assert (file.read_text(), file.stat().st_mode, file.stat().st_mtime) == ("private", before.st_mode, before.st_mtime)
    assert sorted(os.listdir(tmp_path)) == ["empty", "marks.txt"]


@pytest.mark.parametrize("mode", MODES)
def test_the_scratch_folder_itself_stays(mode):
    with other_worker(mode) as at:
        assert refused("os.rename(os.getcwd(), os.getcwd())", at)


def test_a_database_outside_the_scratch_folder(at, tmp_path):
    with contextlib.closing(sqlite3.connect(file := tmp_path / "gradebook.db")) as database:
        database.execute("CREATE TABLE marks (points)")
    assert refused(f"import sqlite3\nsqlite3.connect({str(file)!r}).execute('SELECT * FROM marks')", at)


@pytest.mark.parametrize("path", ["solutions/poker/calchand.py", "assignments/poker/calchand.ipynb", "README.md"])
def test_the_course_cannot_be_read(path, at):
    assert refused(f"return open({str(BUILT_IN / path)!r}).read()", at)


@pytest.mark.parametrize("mode", MODES)
def test_work_that_lies_among_the_libraries_is_closed_too(mode):
    with other_worker(mode, hidden=[Path(pytest.__file__).parent]) as at:
        assert refused(f"open({pytest.__file__!r})", at)
        assert run_lines("import pluggy\nreturn pluggy.__name__", at).value == "pluggy"


@pytest.fixture(params=MODES)
def with_packages(request, tmp_path, monkeypatch):
    """A worker whose Python has one more folder of libraries, once the test has filled that."""
    (packages := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(packages)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(packages))
    return packages, other_worker(request.param)


@posix
def test_a_link_among_the_libraries_is_followed_but_not_into_the_course(with_packages, tmp_path):
    packages, worker = with_packages
    (tmp_path / "linked.py").write_text("VALUE = 7", encoding="utf-8")
    (packages / "linked.py").symlink_to(tmp_path / "linked.py")
    (packages / "answers").symlink_to(BUILT_IN / "solutions/poker")
    with worker as at:
        assert run_lines("import linked\nreturn linked.VALUE", at).value == 7
        assert refused(f"open({str(packages / 'answers/calchand.py')!r})", at)


def test_a_library_can_be_read_but_not_changed(with_packages):
    packages, worker = with_packages
    (file := packages / "library.py").write_text("VALUE = 7", encoding="utf-8")
    with worker as at:
        assert run_lines("import library\nreturn library.VALUE", at).value == 7
        assert refused(f"open({str(file)!r}, 'w')", at)
        if not WINDOWS:
            assert refused(f"os.fchmod(os.open({str(file)!r}, os.O_RDONLY), 0)", at)
            assert refused(f"os.remove('library.py', dir_fd=os.open({str(packages)!r}, os.O_RDONLY))", at)
    assert os.listdir(packages) == ["library.py"]


def test_no_test_or_solution_is_in_the_students_process(at):
    modules = run_lines("return list(sys.modules)", at).value
    assert not [name for name in modules if name.startswith(("solutions", "assignments", "autograder.grading"))]
    assert run_lines("import solutions.poker", at).problem.detail.startswith("ModuleNotFoundError")


@pytest.mark.parametrize("mode", MODES)
def test_the_environment_is_not_passed_on(mode, monkeypatch):
    monkeypatch.setenv("LMS_TOKEN", "private")
    with other_worker(mode) as at:
        assert "LMS_TOKEN" not in run_lines("return dict(os.environ)", at).value


def test_sockets(at):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert refused(f"import socket\nsocket.create_connection({listener.getsockname()})", at)
        assert refused("import socket\nsocket.socket()", at)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@posix
def test_sockets_with_a_path(at, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # such a path must be short
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("line")
        listener.listen()
        assert refused(f"import socket\nos.chdir({str(tmp_path)!r})\nsocket.socket(socket.AF_UNIX).connect('line')", at)


PROCESS_ACTS = [
    "os.kill({pid}, 15)",
    "import subprocess\nsubprocess.Popen([sys.executable, '-V'])",
    "os.popen('echo')",
    "os.execv(sys.executable, ['python', '-V'])",
    "import multiprocessing\nmultiprocessing.get_context('spawn').Process().start()",
    pytest.param("os.fork() or __import__('posix')._exit(0)", marks=posix),
    pytest.param("os.posix_spawn(sys.executable, ['python', '-V'], {{}})", marks=posix),
    pytest.param("import fcntl\nfcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})", marks=posix),
    pytest.param("open('/proc/{pid}/cmdline')", marks=pytest.mark.skipif(sys.platform != "linux", reason="no /proc")),
]


@pytest.mark.parametrize("act", PROCESS_ACTS)
def test_other_processes(act, at):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(act.format(pid=bystander.pid), at)
        assert bystander.poll() is None
        bystander.communicate(b"\n")


@pytest.mark.skipif(sys.platform != "linux", reason="no /proc")
def test_of_the_sandboxs_processes_a_child_sees_only_its_own(at):
    assert run_lines("return open('/proc/self/stat').read().split()[0] == str(os.getpid())", at).value is True
    assert refused("open(f'/proc/{os.getppid()}/maps')", at)


@posix
def test_only_the_stacks_limit_can_be_changed(at):
    assert not run_lines("import resource\nresource.setrlimit(resource.RLIMIT_STACK, (2**23, 2**23))", at).problem
    assert refused("import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))", at)
    assert refused("import resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))", at)


def test_memory_is_limited(at):
    if not at.sandbox.protections.memory:
        assert sys.platform != "linux"
        pytest.skip("this system enforces no limit")
    assert run_lines("bytes(2**31)", at).problem.kind == "memory"


def test_the_kernel_holds_native_code_too(kernels, tmp_path):
    (file := tmp_path / "marks.txt").write_text("private")
    calls = f"c.open({bytes(file)!r}, 0), c.unlink({bytes(file)!r}), c.chmod({bytes(file)!r}, 0), c.socket(2, 1, 0)"
    forks = "c.fork() or c._exit(0)"
    assert run_lines(f"import ctypes\nc = ctypes.CDLL(None)\nreturn [{calls}, {forks}]", kernels).value == [-1] * 5


@posix
def test_a_process_that_native_code_starts_is_not_left():
    lingers = "    select.select([], [], [], 20)\n    c._exit(0)"
    with other_worker("fork") as at:
        pid = run_lines(
            f"import ctypes, select\nc = ctypes.PyDLL(None)\nif (pid := c.fork()) == 0:\n{lingers}\nreturn pid", at
        ).value
    assert pid > 0
    with contextlib.suppress(psutil.NoSuchProcess):
        process, end = psutil.Process(pid), time.monotonic() + 5
        while process.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < end, "the student's process is still running"
            time.sleep(0.05)


def test_the_scratch_folder_works_and_is_emptied(at):
    body = """import pathlib, shutil, sqlite3, tempfile
os.makedirs('saves/old')
pathlib.Path('saves/a').touch()
open('saves/a', 'a').write('x')
os.utime('saves/a', (10**9, 10**9))
shutil.copytree('saves', 'copy')
shutil.rmtree('saves')
os.chmod('copy/a', 0o444)
tempfile.TemporaryFile().truncate(0)
sqlite3.connect('a.db').execute('CREATE TABLE t (x)')
open(os.devnull, 'w').write('x')
return open('copy/a').read(), os.stat('copy/a').st_mtime, os.stat('copy/a').st_mode & 0o222"""
    assert run_lines(body, at).value == ("x", 10**9, 0)
    assert not os.listdir(at.sandbox.scratch)


def test_a_file_that_is_nowhere_is_the_students_mistake(at, tmp_path):
    for body in (f"open({str(tmp_path / 'lost')!r})", f"open({str(tmp_path / 'lost/new')!r}, 'w')"):
        assert "FileNotFoundError" in run_lines(body, at).problem.errors


def test_a_pool_of_threads_works(at):
    body = "from multiprocessing.dummy import Pool\nwith Pool(3) as pool:\n    return pool.map(abs, [-1, -2])"
    assert run_lines(body, at).value == [1, 2]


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
    assert isinstance(run_lines(body).value, Opaque)


@pytest.mark.parametrize(
    "body",
    [
        "__import__(os.name)._exit(0)",
        pytest.param("import ctypes\nctypes.string_at(0)", marks=posix),  # on Windows that is an OSError
        "for fd in range(3, 30):\n    try:\n        os.write(fd, b'\\0\\0\\0\\2[]')\n    except OSError:\n        pass",
        "for fd in range(3, 30):\n    try:\n        os.write(fd, b'\\xff' * 8)\n    except OSError:\n        pass",
        pytest.param("return sum(range(10**12))", marks=pytest.mark.skipif(WINE, reason="hides a child's CPU time")),
    ],
)
def test_a_child_that_dies_or_garbles_its_line_fails_only_its_check(body):
    assert run_lines(body, hasty_worker("poker")).problem.kind == "died"
    assert run_lines("return 7", hasty_worker("poker")).value == 7


def test_code_that_spoils_its_process_gets_a_fresh_one_for_the_next_check():
    spoils = "import builtins\nassert not hasattr(builtins, 'seen')\nbuiltins.seen = 1\n"
    guarded = (
        ITEMS["dealcard"]
        .replace(
            "def dealcard",
            "if True:\n" + "".join(f"    {x}\n" for x in spoils.splitlines()) + "    ok = 1\n\n\ndef dealcard",
        )
        .replace("deck[0], ", "deck[ok - 1], ")
    )
    assert (
        mark("poker", program(**dict.fromkeys(ITEMS) | {"dealcard": guarded}), only="dealcard").items["dealcard"].earned
        == 5
    )


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_gives_the_same_marks(mode):
    files = program(
        dealcard=("== 0", "< 52"),
        printcard=("    print(card", "    while card['score'] == 3:\n        pass\n    print(card"),
    )
    files["poker.py"] = files["poker.py"].replace("return []", "return [0]")
    with other_worker(mode, settings=hasty_assignment("poker")) as at:
        assert failed(mark("poker", files, at)) == {"dealcard-short", "printcard-line", "poker-keep"}
