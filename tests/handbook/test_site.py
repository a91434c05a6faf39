"""The built site: what it holds, what it must not, and how it behaves in a browser."""

import html
import json
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import ThreadingHTTPServer

import pytest

from autograder.course.load import BUILT_IN, load_course, source_cells
from autograder.handbook.build import QuietHandler
from autograder.handbook.leaks import Secrets, readable, region_pattern, squeezed
from tests.files import write_files

COURSE = load_course()


@pytest.fixture(scope="module")
def secrets():
    return Secrets(COURSE)


def test_the_site_holds_no_solution_or_hidden_test(site, secrets):
    assert (site / "search" / "search_index.json").is_file()
    assert secrets.found_in(site) == {}


def test_every_private_text_would_be_noticed_in_a_download(tmp_path, secrets):
    with zipfile.ZipFile(tmp_path / "starter.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in [*BUILT_IN.glob("assignments/**/*.*"), *BUILT_IN.glob("solutions/**/*.py")]:
            archive.write(path, path.relative_to(BUILT_IN))
        filled = [cell.source for each in COURSE for cells in source_cells(each).values() for cell in cells]
        archive.writestr("filled.txt", "\n".join(filled))
    assert secrets.found_in(tmp_path).keys() == {where for where, pieces in secrets.pieces.items() if pieces}


def test_a_source_notebook_would_be_noticed_in_a_page_and_in_the_search_index(tmp_path, secrets):
    cells = json.loads((BUILT_IN / "assignments/poker/calchand.ipynb").read_bytes())["cells"]
    code = [text for cell in cells if region_pattern(COURSE[0].nbgrader).search(text := "".join(cell["source"]))]
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("".join(f"```python\n{text}\n```\n" for text in code), encoding="utf-8")
    config = "site_name: Leaky\ntheme: {name: material, font: false}\nmarkdown_extensions: [pymdownx.superfences]"
    (tmp_path / "mkdocs.yml").write_text(config, encoding="utf-8")
    subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=tmp_path, check=True, capture_output=True)
    for number, file in enumerate(["index.html", "search/search_index.json"]):
        (alone := tmp_path / str(number)).mkdir()
        shutil.copy(tmp_path / "site" / file, alone)
        assert sum("calchand.ipynb" in where and "as saved" not in where for where in secrets.found_in(alone)) == len(
            code
        )


def test_a_whole_solution_is_noticed_among_the_libraries_but_one_line_only_among_the_notebooks(tmp_path, secrets):
    code = (BUILT_IN / "solutions/poker/calchand.py").read_text(encoding="utf-8")
    line = next(line for line in code.splitlines() if "must be a list" in line)
    write_files(tmp_path, {"lite/build/app.js": line})
    assert secrets.found_in(tmp_path) == {}
    write_files(tmp_path, {"lite/files/poker/notes.txt": code[: code.index(line) + len(line)]})
    assert {file for file, _ in secrets.found_in(tmp_path).values()} == {"lite/files/poker/notes.txt"}
    (tmp_path / "lite/files/poker/notes.txt").unlink()
    with zipfile.ZipFile(tmp_path / "lite/extra.whl", "w", zipfile.ZIP_DEFLATED) as wheel:
        wheel.writestr("extra/cards.py", code)
    assert secrets.found_in(tmp_path)["solutions/poker/calchand.py"][0] == "lite/extra.whl"


@pytest.mark.parametrize("assignment", COURSE, ids=lambda assignment: assignment.name)
def test_an_assignment_has_its_rubric_notebooks_and_download(site, assignment):
    overview = html.unescape((site / f"assignments/{assignment.name}.html").read_text(encoding="utf-8"))
    assert all(check.title.partition(": ")[2] in overview for check in assignment.checks)
    assert assignment.zip_name in overview or not assignment.deductions.zip
    archive = zipfile.ZipFile(site / re.search(r'href="\.\./(downloads/.*?)"', overview)[1])
    names = [f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
    names += [f"{assignment.helper}.py", f"test_{assignment.name}.py", "README.md", *assignment.files]
    assert sorted(archive.namelist()) == sorted(f"{assignment.name}/{name}" for name in names)
    for notebook in assignment.notebooks:
        path = site / f"assignments/{assignment.name}/{notebook.name}.html"
        shown = readable(path.name, path.read_bytes())
        assert all(squeezed(cell.text) in shown for cell in notebook.cells if cell.kind == "code")


def test_no_page_is_left_half_made(site):
    for path in site.rglob("*.html"):
        text = path.read_text(encoding="utf-8")
        assert "<!-- insert" not in text, path
        assert not re.search(r"(?m)^<p>(```|\| |=== |!!! )", text), path
        assert not re.search(r"<(?:script|img|link|iframe)\b[^>]*(?:src|href)=\"(?:\w+:)?//", text), path


@pytest.fixture
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.journey
def test_reading_and_searching_ask_no_other_host(page, address):
    faults = []

    def keep_home(route):
        if route.request.url.startswith(address):
            return route.continue_()
        faults.append(route.request.url)
        return route.abort()

    page.context.route("**/*", keep_home)
    page.context.on("response", lambda response: response.status < 400 or faults.append(response.url))
    page.on("pageerror", faults.append)
    for path in ("instructors/week.html", "students/setup.html", "manuals/connect4-technical.html", "index.html"):
        page.goto(address + path)

    page.get_by_title("Switch to dark").click()
    page.wait_for_selector("body[data-md-color-scheme=slate]")
    page.get_by_role("textbox", name="Search").press_sequentially("slice")
    page.locator(".md-search-result__link[href*='poker/dealcard']").first.click()
    page.wait_for_selector(".output svg")
    hint = page.locator("article details").first
    assert not hint.locator("p").first.is_visible()
    hint.locator("summary").click()
    assert hint.locator("p").first.is_visible()

    page.get_by_role("link", name="download the notebooks").click()
    with page.expect_download() as download:
        page.locator(".md-button").click()
    assert "poker/dealcard.ipynb" in zipfile.ZipFile(download.value.path()).namelist()
    assert faults == []


@pytest.mark.journey
def test_search_finds_what_a_new_student_types(page, address):
    wanted = {"validation": "input", "input()": "input", "infinite": "loops", "never ends": "loops"}
    wanted |= {"submit": "handing-in", "NameError": "errors"}
    paths = {words: f"students/{name}" for words, name in wanted.items()} | {"while": "assignments/lab2/lab2"}
    for words, path in paths.items():
        page.goto(address + "index.html")
        page.get_by_role("textbox", name="Search").press_sequentially(words)
        page.wait_for_selector(f".md-search-result__item:first-child > a[href*='{path}.html']", timeout=20_000)


@pytest.mark.journey
def test_on_a_phone_the_menu_has_the_sections_and_a_manual_fits(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address + "index.html")
    page.locator(".md-header [for=__drawer]").click()
    page.locator(".md-nav--primary > ul > li > label", has_text="Students").click()
    page.locator(".md-nav--primary").get_by_role("link", name="Setting up").click()
    page.wait_for_url("**/setup.html")

    page.goto(address + "manuals/blackjack-technical.html")
    scales = page.locator(".charts svg").evaluate_all("all => all.map(e => e.clientWidth / e.viewBox.baseVal.width)")
    assert scales == [1, 1]
    edges = page.locator(".stacked td").evaluate_all("all => all.map(e => e.getBoundingClientRect().right)")
    assert 200 < max(edges) <= 375


@pytest.mark.journey
def test_students_are_told_to_run_nothing_that_they_lack_and_cannot_copy_the_endless_loop(site, page, address):
    for path in (path for folder in ("students", "manuals", "assignments") for path in (site / folder).rglob("*.html")):
        assert b"highcardplay" not in readable(path.name, path.read_bytes()), path
    page.goto(address + "students/loops.html")
    endless, mended = page.locator("article .highlight").all()[:2]
    mended.get_by_title("Copy to clipboard").wait_for()
    assert "WRONG" in endless.locator("code").inner_text()
    assert not endless.get_by_title("Copy to clipboard").count()
