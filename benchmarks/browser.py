"""Measures a site built with `highcard handbook --pyodide`: its size, and a new student's wait for a passing test.

python -m benchmarks.browser site
"""

import argparse
import importlib
import os
import shutil
import statistics
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from autograder.course.load import BUILT_IN, load_assignment
from autograder.handbook.lite import address

lite: Any = importlib.import_module("tests.student.lite")  # the tests' static host and student, which have no types
ANSWER = (BUILT_IN / "solutions/poker/initdeck.py").read_text(encoding="utf-8")


def megabytes(paths: list[Path]) -> str:
    return f"{sum(path.stat().st_size for path in paths if path.is_file()) / 1e6:.0f} MB"


def first_pass(browser: Any, host: Any) -> float:
    """Seconds from opening poker in a browser with nothing stored, with no time for reading or typing."""
    poker = load_assignment(BUILT_IN, "poker")
    with host.computer(browser) as computer:
        student = lite.Student(computer.new_page())
        started = time.perf_counter()
        student.page.goto(f"{host.address}/{address(poker)}")
        student.at("initdeck.ipynb")
        student.run("Run this cell first")
        student.write("def initdeck", ANSWER)
        student.run("def initdeck")
        if not (said := student.run(poker.checks[0].title)).startswith("Passed"):
            raise RuntimeError(said)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    site = parser.parse_args().site
    print(f"The site: {megabytes([*site.rglob('*')])}, of which lite/ is {megabytes([*site.glob('lite/**/*')])}")
    with sync_playwright() as playwright, lite.Host(site) as host:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        times = [first_pass(browser, host) for _ in range(3)]
        host.shutdown()
    print(f"A first visit fetches {megabytes([*map(Path, host.served)])}, uncompressed")
    print(f"To a first passing test: median {statistics.median(times):.1f} s, {min(times):.1f} to {max(times):.1f}")
    print(f"Load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
