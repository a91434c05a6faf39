"""A run tries its confinement before it trusts it."""

import contextlib
import sys
from pathlib import Path

import pytest

from autograder.errors import UsageError
from autograder.sandbox.access import Access
from autograder.sandbox.box import Sandbox
from autograder.sandbox.macos import profile
from tests.sandbox.kit import MODES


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


@pytest.mark.skipif(sys.platform == "win32", reason="its paths are not a Mac's")
def test_seatbelts_profile_closes_the_home_folder_and_then_opens_what_python_needs(tmp_path):
    home = tmp_path / 'Zoë "Z"'
    *_, closes, opens = profile(Access(home / "scratch", [tmp_path / "grades"]), home).split("\n")
    assert closes.startswith("(deny file-read-data") and opens.startswith("(allow file-read-data")
    assert f'(subpath "{tmp_path}/Zoë \\"Z\\"")' in closes and f'(subpath "{tmp_path}/grades")' in closes
    assert '/scratch")' in opens and f'(subpath "{Path(pytest.__file__).resolve().parents[1]}")' in opens
