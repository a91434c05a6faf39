"""Follows the instructor's term on the example class, and retakes its pictures. Run it with `python -m`."""

import itertools
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
IMAGES = ROOT / "docs" / "images"
TERM = ROOT / "docs" / "instructors" / "term.md"
STEP = re.compile(r'(?ms)^```(sh|text|csv)(?: title="(.*?)")?\n(.*?)^```|^\[!\[[^\n]*/images/(\w+)\.png')
WIDTH = 960
# For each picture: the page, and the elements at its top and bottom. Students' code, lower down, must stay out.
VIEWS = {
    "class": ("poker-grades/index.html", "header", ".students"),
    "feedback": ("poker-grades/feedback/bo-poker.html", "header", "section:has(article.check)"),
    "waived": ("poker-grades/feedback/chen-poker.html", "#deductions", "#deductions + section"),
}
# The README shows two parts of the feedback page side by side, so they are taken in a narrow window.
README_VIEWS = {"readme-points": ("header", ".card"), "readme-check": ("section:has(article.check)",) * 2}
README_WIDTH = 620


def follow_term(folder: Path, page: Page, images: Path) -> None:
    """Runs the page's commands, saves its files and checks the output that it quotes, in its order."""
    shutil.copytree(ROOT / "examples" / "submissions", folder / "submissions")
    printed = ""
    for kind, name, text, picture in STEP.findall(TERM.read_text(encoding="utf-8")):
        if picture in VIEWS:
            address, top, bottom = VIEWS[picture]
            page.goto((folder / address).as_uri())
            _shoot(page, top, bottom, images / f"{picture}.png")
            for part, (top, bottom) in README_VIEWS.items() if picture == "feedback" else ():
                _shoot(page, top, bottom, images / f"{part}.png", README_WIDTH)
        elif kind == "csv":
            (folder / name).write_text(text, encoding="utf-8")
        elif kind == "text" and " ".join(text.split()) not in " ".join(printed.split()):
            raise ValueError(f"{TERM.name} quotes:\n{text}\nbut the command printed:\n{printed}")
        for program, *words in map(shlex.split, text.splitlines() if kind == "sh" else ()):
            command = [str(Path(sys.executable).with_name(program)), *words]
            if words[0] == "mark":
                _mark(command, folder, page, images / "marking.png")
            else:
                printed = subprocess.check_output(command, cwd=folder, encoding="utf-8")


def _mark(command: list[str], folder: Path, page: Page, image: Path) -> None:
    with subprocess.Popen([*command, "--no-browser"], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(found[0] for line in server.stdout or () if (found := re.search(r"http://\S+", line)))
            for manual, number in itertools.product(("technical_manual", "user_manual"), (1, 2)):
                page.goto(address)
                for link in ("connect4", manual, f"Submission #{number}"):
                    page.get_by_role("link", name=link, exact=True).click()
                page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")
                cell = page.locator(".nbgrader_cell:has(textarea)")
                unfinished = "YOUR ANSWER HERE" in cell.inner_text()
                given = ("2", "Say what to type to start, and what bad input does.") if unfinished else ("6", "Clear.")
                for box, typed in zip(("input.score", "textarea"), given, strict=True):
                    with page.expect_response(lambda response: response.request.method == "PUT" and response.ok):
                        cell.locator(box).fill(typed)
                        cell.locator(box).blur()
                if unfinished and manual == "user_manual":  # a good one could be copied from the picture
                    cell.screenshot(path=image, animations="disabled")
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()


def _shoot(page: Page, top: str, bottom: str, image: Path, width: int = WIDTH) -> None:
    page.set_viewport_size({"width": width, "height": 1200})
    first, last = (page.locator(name).first.evaluate("e => e.getBoundingClientRect()") for name in (top, bottom))
    y = max(0, first["top"] - 12)
    page.screenshot(path=image, full_page=True, clip={"x": 0, "y": y, "width": width, "height": last["bottom"] + 8 - y})


if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory(prefix="highcard-") as scratch:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser") or sys.exit("Install Chromium first.")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])
        follow_term(Path(scratch), browser.new_page(viewport={"width": WIDTH, "height": 1200}), IMAGES)
