"""Follows the instructor's term on the example class, and retakes its pictures. Run it with `python -m`."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from autograder.batch.run import Call
from autograder.marking.split import split_marking
from tests.gradebook.follow import ROOT, follow_term

IMAGES = ROOT / "docs" / "images"
WIDTH = 960
# For each picture: the page, and the elements at its top and bottom. Students' code, lower down, must stay out.
VIEWS = {
    "class": ("grades/index.html", "header", ".students"),
    "feedback": ("grades/feedback/bo-poker.html", "header", "section:has(article.check)"),
    "waived": ("grades/feedback/chen-poker.html", "#deductions", "#deductions + section"),
}
README_WIDTH = 620  # it shows the top of the feedback page in a narrow window


def take_pictures(scratch: Path, page: Page) -> None:
    for picture, folder in follow_term(scratch):
        if picture in VIEWS:
            address, top, bottom = VIEWS[picture]
            page.goto((folder / address).as_uri())
            _shoot(page, top, bottom, IMAGES / f"{picture}.png")
            if picture == "feedback":
                _shoot(page, "header", ".card", IMAGES / "readme.png", README_WIDTH)
    _shoot_marking(scratch, page)


def _shoot_marking(scratch: Path, page: Page) -> None:
    out = scratch / "marking"
    split_marking(Call(ROOT / "examples/submissions/blackjack", out), "ann", print)
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((out / "markers/ann.html").as_uri())
    page.keyboard.type("21")
    page.screenshot(path=IMAGES / "marking.png")


def _shoot(page: Page, top: str, bottom: str, image: Path, width: int = WIDTH) -> None:
    page.set_viewport_size({"width": width, "height": 1200})
    first, last = (page.locator(name).first.evaluate("e => e.getBoundingClientRect()") for name in (top, bottom))
    y = max(0, first["top"] - 12)
    page.screenshot(path=image, full_page=True, clip={"x": 0, "y": y, "width": width, "height": last["bottom"] + 8 - y})


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory(prefix="highcard-") as scratch:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install Chromium first.")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        take_pictures(Path(scratch), browser.new_page(viewport={"width": WIDTH, "height": 1200}))
