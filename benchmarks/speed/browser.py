"""Times a new student's wait for a passing test, on a site built with `highcard handbook --pyodide`. It needs npm."""

import contextlib
import importlib
import json
import shutil
import sys
import time
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.speed.race import Race
from benchmarks.speed.versions import Cost, Version, measure
from benchmarks.speed.work import right_programs, role

lite: Any = importlib.import_module("tests.student.lite")  # the tests' static host and student, which have no types


@contextlib.contextmanager
def chromium() -> Iterator[Any]:
    from playwright.sync_api import sync_playwright

    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise RuntimeError("this row needs Chromium on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


def first_test(race: Race) -> None:
    with chromium() as browser:
        race.compare("poker's initdeck", partial(_first_pass, browser), 3)


@cache
def _site(version: Version) -> Path:
    archive = version.scratch / "pyodide.tar.bz2"
    measure([sys.executable, "-m", "autograder.handbook.lite.pyodide", archive], version.scratch, version.settings)
    version.run("highcard", "handbook", "--pyodide", archive, "--out", site := version.new_folder())
    return site


def _first_pass(browser: Any, version: Version) -> Cost:
    """In a browser with nothing stored, and with no time for reading or typing."""
    site = _site(version)
    cells = json.loads((site / "lite/files/poker/initdeck.ipynb").read_bytes())["cells"]
    test = next(cell for cell in cells if role(cell).get("grade"))
    with lite.Host(site) as host, host.computer(browser) as computer:
        student = lite.Student(computer.new_page())
        started = time.perf_counter()
        student.page.goto(f"{host.address}/lite/lab/index.html?path=poker/initdeck.ipynb")
        student.at("initdeck.ipynb")
        student.run("Run this cell first")
        student.write("def initdeck", right_programs("poker")[-1]["initdeck.py"])
        student.run("def initdeck")
        said = student.run(test["source"][0].strip())
        seconds = time.perf_counter() - started
        host.shutdown()
    if not said.startswith("Passed"):
        raise RuntimeError(said)
    fetched, whole = _megabytes([*map(Path, host.served)]), _megabytes([*site.rglob("*")])
    return Cost(seconds, note=f"it fetches {fetched:.0f} MB of the site's {whole:.0f}, uncompressed")


def _megabytes(paths: list[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6
