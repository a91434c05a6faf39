"""Times a class page in Chromium."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def describe_page(path: Path, student: str) -> str:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        return "class page: not timed, as no Chromium is on the path"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"]).new_page()
        steps: dict[str, Callable[[], object]] = {
            "loads": lambda: page.goto(path.as_uri()),
            "sorts": lambda: page.click("button:text('Total')"),
            "searches": lambda: page.fill("input", student),
        }
        times = []
        for verb, step in steps.items():
            started = time.perf_counter()
            step()
            page.evaluate(PAINTED)
            times.append(f"{verb} in {time.perf_counter() - started:.2f} s")
        if page.locator(".students tbody tr:visible").count() != 1:
            raise RuntimeError(f"the search did not find {student} alone")
    return f"class page of {path.stat().st_size / 2**20:.1f} MB: {', '.join(times)}"
