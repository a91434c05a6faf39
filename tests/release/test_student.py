"""A student's first hour: real JupyterLab and real kernels, in an environment without this project."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec

from tests.commands import autograde, run
from tests.environments import environment_without_the_project
from tests.marking import as_files, assignment, solved_notebooks, write_files

ANSWER = 'def printcard(card):\n    """Print a card."""\n    print(card["value"], "of", card["suit"])\n'


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    folder = tmp_path_factory.mktemp("env")
    python = environment_without_the_project(folder) / "python"
    assert subprocess.run([python, "-c", "import autograder"], cwd=folder, capture_output=True).returncode
    return python


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    out = tmp_path_factory.mktemp("release")
    assert run("highcard", "release", "poker", "--out", out).returncode == 0
    return out / "poker"


@pytest.fixture
def folder(release, tmp_path):
    return shutil.copytree(release, tmp_path / "poker")


@pytest.fixture
def cell(python, folder):
    """Runs a cell in a kernel, and returns what it shows."""
    manager = KernelManager(transport="ipc", ip=str(folder.parent / "kernel"))
    manager._kernel_spec = KernelSpec(argv=[str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    manager.start_kernel(cwd=folder, stderr=subprocess.DEVNULL)
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready(60)

    def execute(code):
        shown = []

        def keep(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain") or "")
            shown.extend(f"{line}\n" for line in content.get("traceback", []))

        client.execute_interactive(code, output_hook=keep, allow_stdin=False, timeout=60)
        return "".join(shown)

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def code_cells(name):
    return [
        c.text for book in assignment("poker").notebooks if book.name == name for c in book.cells if c.kind == "code"
    ]


def visible(check_id):
    return next(check.visible for check in assignment("poker").checks if check.id == check_id)


def test_a_visible_test_survives_a_loop_a_prompt_and_a_taken_name(cell):
    cell(code_cells("printcard")[0])
    cell("def printcard(card):\n    while True:\n        try:\n            x = 1\n        except:\n            pass")
    stuck = cell(visible("printcard-line"))
    assert "This loop never ended" in stuck and "cell [2], line 2" in stuck and "highcard_poker" not in stuck
    cell("def printcard(card):\n    input('Which card? ')")
    assert "asked for typing" in cell(visible("printcard-line"))
    cell(ANSWER + "check = expect_line = 5")
    assert cell(visible("printcard-line")) == "Passed: printcard: prints the value and the suit\n"
    assert cell("check") == "5"


def test_the_game_notebook_follows_edits_to_earlier_parts(cell, folder):
    solved = as_files(solved_notebooks("poker"))
    cell(code_cells("poker")[0])
    assert "initdeck is not written yet" in cell("initdeck(1)")
    write_files(folder, solved)
    assert cell("len(initdeck(1))") == "52"
    cell(next(c["source"] for c in solved_notebooks("poker")["poker.ipynb"]["cells"] if c["id"] == "main-answer"))
    assert cell(visible("poker-small-wins")).startswith("Passed")
    write_files(folder, {"calchand.ipynb": solved["calchand.ipynb"].replace("return 2", "return 3")})
    assert "the cash to be $107" in cell(visible("poker-small-wins"))


@pytest.fixture
def lab(python, folder, tmp_path):
    home = {name: str(tmp_path / "jupyter") for name in ("HOME", "JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR")}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--app-dir={Path(sys.prefix, 'share/jupyter/lab')}",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        "--LabApp.expose_app_in_browser=True",
    ]
    command = [python, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=folder, env=os.environ | home, stderr=subprocess.DEVNULL) as server:
        try:
            while not (found := list(tmp_path.glob("jupyter/jpserver-*-open.html"))):
                assert server.poll() is None
                time.sleep(0.2)
            yield json.loads(Path(str(found[0]).replace("-open.html", ".json")).read_bytes())
        finally:
            server.terminate()


def run_all(page, address, notebook, answer=None):
    page.goto(f"{address['url']}lab/workspaces/{notebook}/tree/{notebook}.ipynb?token={address['token']}")
    page.get_by_text("| Idle").wait_for()
    if answer:
        editor = page.locator(".jp-CodeCell .cm-content", has_text="YOUR CODE HERE")
        editor.click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(answer)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu-item[data-command="runmenu:run-all"]').click()


def test_in_jupyterlab_from_the_release_to_a_mark(page, lab, folder, tmp_path):
    page.set_default_timeout(90_000)
    page.set_viewport_size({"width": 1200, "height": 12000})  # JupyterLab draws only the cells in view
    run_all(page, lab, "printcard", ANSWER)
    page.get_by_text("Passed: printcard: prints the value and the suit").wait_for()
    page.get_by_text("Not yet: printcard: refuses a dictionary that lacks a key").wait_for()
    page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
    run_all(page, lab, "poker")
    page.get_by_text("Made Homework7.zip").wait_for()
    (result,) = autograde(folder / "Homework7.zip", tmp_path / "grades").values()
    assert (result["items"]["printcard"]["earned"], result["total"]) == (4, 3.5)  # no test of the keys, and no header
