"""`highcard handbook`, for a course that has been changed."""

import re
import shutil
import signal
import subprocess
import urllib.request
from urllib.parse import unquote

import pytest

from autograder.course.scaffold import make_course
from autograder.handbook.leaks import readable
from tests.commands import command, run
from tests.files import edited, write_files
from tests.small_course import DOUBLE_CELLS, RUBRIC, cell, notebook, small_course

LINKED = ["files/week 1.pdf", "pictures/café.png"]
UNLINKED = ["syllabus.md~", "#syllabus.md#", "syllabus.md.orig", "files/week 1.pdf.bak", "files/old/week 1.pdf"]
UNLINKED += ["files/answers.pdf", "pictures/plan.png"]


def text_of(site, page):
    return re.sub(r"\s+", " ", re.sub(r"<[^>]*>", "", (site / page).read_text(encoding="utf-8").split("<article")[1]))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A lab, Connect 4 with strict loops, an assignment and pages of the course's own, and no other game."""
    course = tmp_path_factory.mktemp("own") / "course"
    make_course(course)
    for path in [
        *course.glob("*/poker"),
        *course.glob("*/blackjack"),
        *course.glob("*/showdown"),
        *course.glob("*/lab[2-5]"),
    ]:
        shutil.rmtree(path)
    small_course(course, f"due = 2031-10-05T23:59:00\n{RUBRIC}")
    rubric = (course / "assignments/connect4/rubric.toml").read_text(encoding="utf-8")
    changes = "# due = 2027", "due = 2031", '= "intentional"', '= "strict"', "percent = 10", "percent = 25"
    files = {
        "course.toml": 'name = "R&D <b>101</b>"\ntimezone = "Europe/Berlin"\n',
        "assignments/connect4/rubric.toml": edited(rubric, *changes),
        "docs/syllabus.md": "# Café hours\r\n\r\nSee [Twice](assignments/twice.md).".encode("cp1252"),
        "docs/assignments/twice.md": "# Twice\n\nDoubling earns {{points.double}} points.",
        "docs/instructors/seating.md": "# Seating\n\n![Plan](../pictures/plan.png)",
        "docs/students/week1.md": '# Week 1\n\n[Notes](<../files/week 1.pdf>) <a href="../demo.html">Demo</a>\n'
        "<!-- [Answers](../files/answers.pdf) -->",
        "docs/demo.html": '<img src="pictures/caf%C3%A9.png">',
        **{f"docs/{name}": "linked" for name in LINKED},
        **{f"docs/{name}": "Not for students" for name in UNLINKED},
    }
    said = run("highcard", "handbook", "--course", write_files(course, files), cwd=course.parent)
    assert "syllabus.md~" in said.partition("no page links to them")[2]
    return course.parent / "site"


def test_it_has_their_name_dates_assignments_and_pages(site):
    home = text_of(site, "index.html")
    assert home.index("R&amp;D &lt;b&gt;101") < home.index("Twice Sunday 5 October 2031, 23:59 CEST")
    assert home.index("Twice") < home.index("Connect 4")
    assert "<b>101" not in (site / "index.html").read_text(encoding="utf-8")
    twice = text_of(site, "assignments/twice.html")
    assert twice.index("Due Sunday 5 October") < twice.index("Download") < twice.index("Doubling earns 5 points")
    assert "Café hours" in text_of(site, "syllabus.html")
    downloads = {path.name for path in (site / "downloads").iterdir()}
    assert downloads == {f"{name}-starter.zip" for name in ("lab1", "twice", "connect4")}


def test_the_page_on_loops_has_their_deductions(site):
    loops = text_of(site, "students/loops.html")
    assert "Do not write while True in Connect 4" in loops and "is fine too" not in loops
    assert re.findall(r"that works (Nothing|\d+ points)", loops) == ["Nothing", "25 points"]


def test_it_has_nothing_that_they_deleted_and_no_page_for_staff(site):
    for path in [*site.rglob("*.html"), site / "search/search_index.json"]:
        found = re.findall(
            rb"(?i)poker|blackjack|showdown|initdeck|calchand|homework7|seating", readable(path.name, path.read_bytes())
        )
        assert not found, path
    assert not [*site.glob("instructors"), *site.glob("maintainers"), *site.glob("not-tried*")]


def test_it_holds_only_the_files_that_its_pages_link_to(site):
    assert [name for name in (*LINKED, *UNLINKED) if (site / name).exists()] == LINKED


def test_every_link_works_under_a_sub_path(site):
    for path in site.rglob("*.html"):
        for target in re.findall(r'(?:href|src)="(?!https?:)([^"#?]+)', path.read_text(encoding="utf-8")):
            linked = (path.parent / unquote(target)).resolve()
            assert linked.is_relative_to(site) and linked.exists(), path


def test_a_leak_or_a_dead_link_stops_the_build_and_keeps_the_last_site(site, tmp_path):
    hidden = cell(
        "### BEGIN HIDDEN TESTS\nassert double(-1234567) == -2469134, 'signs'\n### END HIDDEN TESTS", id="x", points=0
    )
    course, out = (
        small_course(tmp_path / "course", double=[*DOUBLE_CELLS, hidden]),
        shutil.copytree(site, tmp_path / "site"),
    )
    for page, told in [
        ("```python\nassert double(-1234567)==-2469134, 'signs'\n```", "help.html would show .*double.ipynb, cell 5"),
        ("[Week 2](week2.md)", "help.md.*week2.md"),
    ]:
        write_files(course, {"docs/help.md": page})
        assert re.search(told, run("highcard", "handbook", "--course", course, cwd=tmp_path, status=2))
        assert (out / "syllabus.html").exists() and not (out / "help.html").exists()


def test_a_new_build_replaces_the_last_and_is_served(site, tmp_path):
    out = write_files(shutil.copytree(site, tmp_path / "site"), {".git/HEAD": "kept"})
    words = command("highcard", "handbook", "--course", small_course(tmp_path / "c"), "--staff", "--serve", "--port", 0)
    default = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True, **default) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"Night class" in direct.open(f"{address}instructors/week.html").read()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert (out / ".git/HEAD").exists() and not (out / "syllabus.html").exists()


@pytest.mark.parametrize(("out", "told"), [(".", "not a handbook"), ("docs/site", "inside the course's sources")])
def test_another_folder_is_left_alone(tmp_path, out, told):
    assert told in run("highcard", "handbook", "--course", ".", "--out", out, cwd=small_course(tmp_path), status=2)
    assert (tmp_path / "course.toml").exists()


def test_an_nbgrader_course_has_a_site_without_its_solutions(tmp_path):
    write_files(tmp_path, {"source/ps1/double.ipynb": notebook(*DOUBLE_CELLS)})
    run("highcard", "handbook", cwd=tmp_path)
    page = (tmp_path / "site/assignments/ps1/double.html").read_text()
    assert "YOUR CODE HERE" in page and "double(-7)" not in page
