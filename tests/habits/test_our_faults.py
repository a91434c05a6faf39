"""Our fault is never the student's: the points stay open, the cause is named, and nothing is cached."""

import dataclasses
import io
import os
import signal
import subprocess
import sys
import threading
import time
import zipfile
from contextlib import closing

import pytest

from autograder.batch.workers import WorkerState
from autograder.gradescope.report import report
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.records.source import Cell, SourceFile
from autograder.kit.testing.runs import CannotRun
from autograder.kit.testing.session import Session, Student
from autograder.kit.testing.verbs import attempt
from autograder.model import Limits, Submission
from autograder.sandbox import connections, monitor
from autograder.temporary import temporary_folder
from tests.built_in import assignment
from tests.commands import autograde, command, run_process
from tests.files import write_files
from tests.grader import failed, mark, mark_path, told
from tests.habits.test_newer_python import PRINTS, printcard
from tests.poker.programs import ITEMS, program

pytestmark = pytest.mark.usefixtures("marks_only")
LIBRARY = "yachalk"  # which no test environment has
TOP = "def printcard"


def states(result):
    return {check.id: check.state for check in result.checks if check.item == "printcard"}


@pytest.mark.parametrize(
    ("top", "use"),
    [
        (f"from {LIBRARY} import chalk", "chalk.red('')"),
        (f"import {LIBRARY}\nRED = {LIBRARY}.red", "RED + ''"),
        (f"from {LIBRARY} import *", "chalk"),
        ("", f"import {LIBRARY}"),
        (f"import {LIBRARY}", f"try:\n        {LIBRARY}.red()\n    except:\n        return"),
        ("import rare_inks", "rare_inks.red()"),
        ("", f"try:\n        import {LIBRARY}\n    except ImportError:\n        raise SystemExit('Install it')"),
        ("from numpy.inks import red", "red()"),
    ],
)
def test_a_missing_library_leaves_open_just_what_it_blocks(top, use):
    result = printcard(TOP, f"{top}\n{TOP}", PRINTS, f"{use}\n    {PRINTS}")
    assert states(result)["printcard-line"] == "error"
    assert "failed" not in states(result).values()
    assert "which is not installed" in told(result, "printcard-line")["Cause"]
    assert [note for note in result.review if "which is not installed" in note.text]


@pytest.mark.parametrize(
    ("top", "use"),
    [
        ("from init_deck import initdeck", "initdeck(1)"),
        ("from dealcrad import dealcard", "dealcard([card])"),
        ("from random import shufle", "shufle([])"),
        (f"import {LIBRARY}", "print('wrong')\n    return"),
        (f"import {LIBRARY}", "undefined"),
        ("", f"raise ModuleNotFoundError(name='{LIBRARY}')"),
        ("", "raise PermissionError(1, 'no')"),
    ],
)
def test_the_students_own_fault_is_not_left_open(top, use):
    result = printcard(TOP, f"{top}\n{TOP}", PRINTS, f"{use}\n    {PRINTS}")
    assert (states(result)["printcard-line"], result.open) == ("failed", 0)


@pytest.mark.parametrize(("module", "state"), [("my_helper", "failed"), ("MyHelpers", "failed"), ("inks", "error")])
def test_a_near_miss_of_the_students_own_module_is_no_library(module, state):
    files = program(printcard=(TOP, f"import {module}\n{TOP}", PRINTS, f"{module}.show(card)"))
    files = {"printcard.py": files["printcard.py"], "my_helpers.py": "def show(card):\n    print(card)"}
    assert states(mark("poker", files, only="printcard"))["printcard-line"] == state


@pytest.mark.parametrize(
    "load",
    [
        "import tools\ntools.WORD = ''\nimportlib.reload(tools)",
        "import tools\nfrom importlib import reload\ntools.WORD = ''\ntools = reload(tools)",
        "tools = importlib.import_module('tools')",
    ],
)
def test_importlib_reaches_the_students_own_modules(load):
    uses = "print(card['value'], tools.WORD, card['suit'])\n    return"
    files = program(printcard=(TOP, f"import importlib\n{load}\n{TOP}", PRINTS, f"{uses}\n    {PRINTS}"))
    result = mark("poker", {"printcard.py": files["printcard.py"], "tools.py": "WORD = 'of'"}, only="printcard")
    assert result.items["printcard"].earned == 5


def test_a_library_that_is_optional_costs_nothing():
    optional = f"try:\n    from {LIBRARY} import chalk\nexcept ImportError:\n    chalk = None\n{TOP}"
    assert printcard(TOP, optional).items["printcard"].earned == 5


def test_a_blocked_function_neither_blocks_the_game_nor_hides_its_mistake(tmp_path):
    blocked = (TOP, f"import {LIBRARY}\n{TOP}", PRINTS, f"{LIBRARY}.red()")
    files = program(printcard=blocked, poker=("return []", "return [0]"))
    assert failed(mark("poker", files)) == {"poker-keep"}
    (result,) = autograde(write_files(tmp_path / "ada", files), tmp_path / "out").values()
    assert (result["status"], result["open"]) == ("pending", 5)
    assert LIBRARY in (tmp_path / "out" / result["feedback"]).read_text().partition("<dt>Cause")[2][:200]
    (control,) = tmp_path.glob("out/.highcard/cache/*.json")  # the course's own solution's
    assert LIBRARY not in control.read_text()


@pytest.mark.parametrize(
    "use",
    [
        "os.popen('stty size')",
        "try:\n        os.popen('stty size')\n    except OSError:\n        return",
        "try:\n        os.popen('stty size')\n    except OSError:\n        raise ValueError('No terminal')",
        "if not subprocess.check_output(['echo', 'of']):\n        return",
        "os.system('echo of > word')\n    open('word')",
        "!echo of > word\n    open('word')",
        "word = !echo of",
    ],
)
def test_a_refusal_of_the_sandbox_is_named(use):
    result = printcard(TOP, f"import os, subprocess\n{TOP}", PRINTS, f"{use}\n    {PRINTS}")
    assert states(result)["printcard-line"] == "error"
    assert "sandbox refuses" in told(result, "printcard-line")["Cause"]


def test_clearing_the_screen_excuses_no_mistake():
    result = printcard(TOP, f"import os\n{TOP}", PRINTS, f"os.system('clear')\n    open('lost')\n    {PRINTS}")
    assert states(result)["printcard-line"] == "failed"


def test_a_thread_pool_and_an_archive_of_data_work(tmp_path):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as packing:
        packing.writestr("word", "of")
    top = "import zipfile\nfrom multiprocessing.dummy import Pool\nwords = zipfile.ZipFile('words.zip')"
    use = "with Pool(2) as pool:\n        assert pool.map(words.read, ['word']) == [b'of']"
    files = program(printcard=(TOP, f"{top}\n{TOP}", PRINTS, f"{use}\n    {PRINTS}"))
    with zipfile.ZipFile(tmp_path / "ada.zip", "w") as packing:
        for name in ("printcard.py", "dealcard.py"):
            packing.writestr(name, files[name])
        packing.writestr("words.zip", archive.getvalue())
    result = mark_path("poker", tmp_path / "ada.zip", only="printcard")
    assert (result.items["printcard"].earned, result.repairs) == (5, ())


@pytest.fixture
def session(monkeypatch):
    """Of a function that takes as much CPU as it is told to, in a check that has one second."""
    for module in (monitor, connections):
        monkeypatch.setattr(module, "LOOK_EVERY", 0.05)
    code = "import time\ndef printcard(seconds):\n    end = time.process_time() + seconds\n"
    code += "    while time.process_time() < end:\n        sum(range(1000))\n    return 1"
    file = SourceFile("printcard.py", "printcard", (Cell("code", code),))
    at = WorkerState([dataclasses.replace(assignment("poker"), limits=Limits(check_seconds=1))], [])
    grader, submission = at.grader("poker"), Submission("ada", "poker", (file,), {"printcard": file.name})
    with closing(at.sandbox), closing(grader.host(submission)) as host, closing(host.child()) as child:
        made = Session(grader.plan.items["printcard"]._replace(seconds=1), child, Student(StaticFacts(), {}, {}))
        host.timeouts.still = 1
        with made.active():
            yield made


def test_a_call_may_be_given_longer_than_its_check(session):
    session.transport.monitor.allowed = 1
    assert attempt("printcard(1.3)", seconds=6).value == 1


@pytest.mark.skipif(sys.platform == "win32", reason="stops a process")
def test_a_busy_machine_only_delays_a_slow_call(session):
    def hold_back():
        for _ in range(10):
            for sign, seconds in ((signal.SIGSTOP, 0.2), (signal.SIGCONT, 0.03)):
                os.kill(session.transport.pid, sign)
                time.sleep(seconds)

    (thread := threading.Thread(target=hold_back)).start()
    assert attempt("printcard(0.4)").value == 1
    thread.join()


@pytest.mark.skipif(sys.platform == "win32", reason="stops a process")
def test_a_child_that_gets_no_time_at_all_is_our_fault(session):
    os.kill(session.transport.pid, signal.SIGSTOP)
    with pytest.raises(CannotRun, match="busy machine"):
        attempt("printcard(0)")


@pytest.mark.skipif(sys.platform == "win32", reason="has no such timers")
@pytest.mark.parametrize("rest", ["select.select([], [], [], 30)", "sum(range(10**10))"])
def test_a_child_that_turns_its_timers_off_is_the_students_fault(session, rest):
    session.transport.monitor.allowed = 0.5
    run = attempt(f"import select, signal\nsignal.setitimer(0, 0)\nsignal.setitimer(2, 0)\n{rest}")
    assert run.problem.kind == "died"


def test_a_later_run_removes_a_killed_runs_folder_but_no_living_ones(tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    work = write_files(tmp_path / "ada", program(**dict.fromkeys(ITEMS) | {"printcard": ()}))
    with subprocess.Popen(command("autograde", work, "--out", tmp_path / "out"), stdout=subprocess.DEVNULL) as process:
        while not (left := list(temporary.glob("highcard-*/highcard-*"))):
            assert process.poll() is None
        process.kill()
    assert left[0].parent.exists()
    with temporary_folder(temporary) as living:
        autograde(work, tmp_path / "out", run=run_process)
        assert [path for path in temporary.iterdir() if path.is_dir()] == [living]
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("name", ["autograde", "highcard"])
def test_ctrl_c_during_start_up_gives_no_traceback(name, tmp_path):
    (tmp_path / "typer.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    done = subprocess.run(
        command(name),
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
    )
    assert (done.returncode, done.stderr.strip()) == (130, b"Stopped.")


def test_on_gradescope_a_missing_library_keeps_the_points_that_were_earned():
    files = program(printcard=(TOP, f"import {LIBRARY}\n{TOP}", PRINTS, f"{LIBRARY}.red()"))
    result = mark("poker", files)
    found = report(result, assignment("poker"), result.checks)
    assert found["score"] == 95 and "5 more points could not be tested" in found["output"]
    assert any(LIBRARY in test["output"] for test in found["tests"])
