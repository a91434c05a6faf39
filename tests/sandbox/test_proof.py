"""A run tries its confinement before it trusts it."""

import contextlib
import os
import site
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.sandbox.access import Access
from autograder.sandbox.box import Sandbox
from autograder.sandbox.macos import profile
from tests.commands import command
from tests.files import write_files
from tests.poker.programs import course_of, program
from tests.sandbox.student_code import MODES


def protections(monkeypatch, mode, scratch_in=None):
    monkeypatch.setenv("HIGHCARD_SANDBOX", mode)
    with contextlib.closing(Sandbox(scratch_in=scratch_in)) as sandbox:
        return sandbox.protections


@pytest.mark.parametrize("mode", MODES)
def test_every_mode_confines_and_says_how(mode, monkeypatch):
    held = protections(monkeypatch, mode)
    held.insist()
    assert held.files and held.calls
    if mode != "full":
        assert str(held).count("for Python code only") == 2
        with pytest.raises(UsageError, match="--require-sandbox"):
            held.insist(require_sandbox=True)
    elif sys.platform == "linux" and pytest.importorskip("landlockpy").abi_version() and find_library("seccomp"):
        held.insist(require_sandbox=True)


@pytest.mark.parametrize("mode", MODES)
def test_a_trial_file_that_can_be_read_stops_the_run(mode, tmp_path, monkeypatch):
    """Here the temporary folder lies among the libraries, so one worker could read another's students."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr("site.getusersitepackages", lambda: str(tmp_path))
    held = protections(monkeypatch, mode, tmp_path)
    assert "file confinement" in str(held).partition("OFF")[2]
    with pytest.raises(UsageError, match="--unconfined"):
        held.insist()
    held.insist(unconfined=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs the installed commands")
def test_the_commands_refuse_until_told_and_the_output_folder_remembers(tmp_path):
    settings = os.environ | {"PYTHONUSERBASE": str(tmp_path / "user")}
    libraries = Path(site.getusersitepackages().replace(site.getuserbase(), settings["PYTHONUSERBASE"]))
    libraries.mkdir(parents=True)
    settings |= dict.fromkeys(("TMPDIR", "PYTHONPATH"), str(libraries))

    course = course_of(tmp_path / "course", "printcard")

    def is_refused(*words):
        done = subprocess.run(command(*words), cwd=course, env=settings, capture_output=True, text=True)
        assert done.returncode == 0 or "--unconfined" in done.stderr, done.stderr
        return done.returncode != 0

    work = write_files(tmp_path / "ada", {"printcard.py": program()["printcard.py"]})
    assert is_refused("highcard", "verify", "--quick", "poker")
    assert is_refused("autograde", work)
    assert not (course / "grades").exists()
    assert not is_refused("autograde", work, "--unconfined")
    assert "OFF: file confinement" in (course / "grades/results.json").read_text(encoding="utf-8")
    assert not is_refused("autograde")
    assert is_refused("autograde", work)


@pytest.mark.skipif(sys.platform == "win32", reason="its paths are not a Mac's")
def test_seatbelts_profile_closes_the_home_folder_and_then_opens_what_python_needs(tmp_path):
    home = tmp_path / 'Zoë "Z"'
    *_, closes, opens = profile(Access(home / "scratch", [tmp_path / "grades"]), home).split("\n")
    assert closes.startswith("(deny file-read-data") and opens.startswith("(allow file-read-data")
    assert f'(subpath "{tmp_path}/Zoë \\"Z\\"")' in closes and f'(subpath "{tmp_path}/grades")' in closes
    assert '/scratch")' in opens and f'(subpath "{Path(pytest.__file__).resolve().parents[1]}")' in opens
