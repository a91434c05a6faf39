"""A student's first hour: real JupyterLab in a real browser, in an environment without this project."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.commands import autograde

ANSWER = 'def printcard(card):\n    """Print a card."""\n    print(card["value"], "of", card["suit"])\n'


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


def edit(page, holding, text):
    page.locator(".jp-CodeCell .cm-content", has_text=holding).first.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def rerun(page, holding):
    """Runs the cell that holds this text, and returns what it shows."""
    cell = page.locator(".jp-CodeCell", has=page.locator(".cm-content", has_text=holding)).first
    prompt = cell.locator(".jp-InputPrompt")
    before = prompt.inner_text()
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    prompt.filter(has_text=re.compile(r"\d"), has_not_text=before).wait_for()
    page.get_by_text("| Idle").wait_for()
    return cell.locator(".jp-OutputArea")


def run_all(page, address, notebook, answer=None):
    page.goto(f"{address['url']}lab/workspaces/{notebook}/tree/{notebook}.ipynb?token={address['token']}")
    page.get_by_text("| Idle").wait_for()
    if answer:
        edit(page, "YOUR CODE HERE", answer)
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator('.lm-Menu-item[data-command="runmenu:run-all"]').click()


@pytest.mark.journey
def test_in_jupyterlab_from_the_release_to_a_mark(page, lab, folder, tmp_path):
    page.set_default_timeout(90_000)
    page.set_viewport_size({"width": 1200, "height": 12000})  # JupyterLab draws only the cells in view
    run_all(page, lab, "printcard", ANSWER)
    page.get_by_text("Passed: printcard: prints the value and the suit").wait_for()
    page.get_by_text("Not yet: printcard: refuses a dictionary that lacks a key").wait_for()
    for text, verdict in ((ANSWER.replace("print(", "return ("), "Not yet"), (ANSWER, "Passed")):
        edit(page, "def printcard", text)
        rerun(page, "def printcard")
        for _ in range(2):
            rerun(page, "prints the value and the suit").get_by_text(f"{verdict}: printcard").wait_for()
    page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
    run_all(page, lab, "poker")
    page.get_by_text("Made Homework7.zip").wait_for()
    (result,) = autograde(folder / "Homework7.zip", tmp_path / "grades").values()
    assert (result["items"]["printcard"]["earned"], result["total"]) == (4, 3.5)  # no test of the keys, and no header
