"""Marks an essay in the real formgrader, in a real browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.commands import command, results_in, run
from tests.files import write_files
from tests.instructor.test_marks import Term
from tests.small_course import DOUBLE, DOUBLE_CELLS, cell, small_course

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a POSIX signal")

ESSAY = """## Why

It **adds**, for $5 or $10.

<script>window.ran = 1</script><img src=x onerror="window.ran = 2">

[link](javascript:window.ran=3) ![picture](/picture.png)

```
</div>

<img src=x onerror="window.ran = 4">
```
"""
CODE = """def double(n):
    return 2 * n if n else "</pre><img src=x onerror=window.ran=6>"
"""
STUDENT = "Zoë <img src=x onerror=window.ran=5>"


@contextmanager
def marking(folder, *flags):
    words = command("highcard", "mark", "--no-browser", *flags)
    with subprocess.Popen(words, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def open_work(page, url, notebook, student=None):
    page.goto(url)
    for link in ("twice", notebook):
        page.get_by_role("link", name=link, exact=True).click()
    page.locator("tbody tr", has_text=student).get_by_role("link", name="Submission #").click()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments.loaded")


def saving(page):
    return page.expect_response(lambda response: response.request.method == "PUT" and response.ok)


def test_marking_in_the_browser(page, tmp_path):
    small_course(tmp_path / "course")
    work = tmp_path / "class" / STUDENT
    write_files(work, {"double.py": CODE, "essay.md": ESSAY})
    write_files(tmp_path, {"nbgrader_config.py": "c.CourseDirectory.db_url = 'sqlite:///another.db'\n"})
    regrade = ("autograde", "class", "--course", "course")
    run(*regrade, cwd=tmp_path)
    requested, errors = [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    with marking(tmp_path) as (process, url):
        address = url.partition("/formgrader")[0]
        assert address.startswith("http://127.0.0.1:")
        assert page.request.get(f"{address}/formgrader/api/students", max_redirects=0).status in (302, 403)
        assert "already running" in run("highcard", "mark", "--no-browser", cwd=tmp_path, status=2)
        open_work(page, url, "double")
        assert page.inner_text("body").count("onerror=window.ran=6") == 2  # in the code, and in the failed test
        assert page.evaluate("window.ran") is None
        open_work(page, url, "essay")
        answer = page.locator(".nbgrader_cell .panel-body")
        assert answer.locator("strong").inner_text() == "adds"
        assert "<script>window.ran = 1</script>" in answer.inner_text()
        assert answer.locator("a, img, script").count() == 0
        with saving(page):
            page.fill("#essay-why", "3.5")
            page.press("#essay-why", "Tab")
        with saving(page):
            page.fill("#essay-why-comment", "Say <more>.")
            page.press("#essay-why-comment", "Tab")
        assert page.evaluate("window.ran") is None
        assert not errors
        assert all(each.startswith(address) for each in requested)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    result = results_in(tmp_path / "grades")[STUDENT]
    assert (result["status"], result["total"]) == ("graded", 6.5)
    assert "Say &lt;more&gt;." in (tmp_path / "grades" / result["feedback"]).read_text(encoding="utf-8")

    write_files(work, {"essay.md": "A new answer."})
    run(*regrade, cwd=tmp_path)
    with marking(tmp_path) as (process, url):  # this one is killed
        assert "before the answer changed" in str(results_in(tmp_path / "grades")[STUDENT]["review"])
        open_work(page, url, "essay")
        with saving(page):
            page.get_by_role("button", name="Resolve").click()
    run(*regrade, cwd=tmp_path)
    result = results_in(tmp_path / "grades")[STUDENT]
    assert result["total"] == 6.5
    assert "before the answer changed" not in str(result["review"])


@pytest.mark.journey
def test_nothing_is_lost_or_changed_in_silence(page, tmp_path):
    term = Term(tmp_path)
    term.grade()
    term.give("ada", None, "On an old answer.")
    term.give("ada", 1, "On old code.", "signs", "double")
    term.hand_in("ada", DOUBLE, "A new answer.")
    small_course(term.call.course, double=[*DOUBLE_CELLS[:3], cell("assert double(5) == 10", id="five", points=2)])
    assert str(term.grade()["ada"].review).count("Mark to check") == 3

    def type_in(tab, box, text):
        tab.fill(box, "")
        tab.locator(box).press_sequentially(text)
        tab.press(box, "Tab")

    with marking(tmp_path) as (process, url):
        address = url.partition("/formgrader")[0]
        for book, buttons in (("double", ["Resolve", "Discard"]), ("essay", ["Resolve"])):
            open_work(page, url, book, "ada")
            for name in buttons:
                with saving(page):
                    page.get_by_role("button", name=name).click()
        type_in(page, "#essay-why", "45")
        assert "Not saved. Give a score from 0 to 5." in page.inner_text(".highcard-refused")
        for box, text in (("#essay-why", "4,5"), ("#essay-why-comment", "Better.")):
            with saving(page):
                type_in(page, box, text)
        with page.expect_navigation():
            page.get_by_role("link", name="Next").click()
        page.go_back()
        page.wait_for_selector("textarea:enabled")
        assert [page.input_value(box) for box in ("#essay-why", "textarea")] == ["4.5", "Better."]
        lists = page.context.new_page()
        for listing in ("manage_students", "manage_submissions/twice"):
            lists.goto(f"{address}/formgrader/{listing}")
            assert lists.locator("tbody td.name, tbody td.student-name").first.inner_text() == "ada"
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    page.wait_for_selector("#highcard-alarm")

    with marking(tmp_path, "--port", address.rpartition(":")[2]) as (process, url):
        lists.goto(url)  # so that the old tab has a cookie that works
        type_in(page, "#essay-why", "1")
        page.wait_for_selector("#highcard-alarm:has-text('Not saved')")
    ada = term.grade()["ada"]
    assert (ada.total, ada.review) == (9.5, ())
