"""Marks an essay in the real formgrader, in a real browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.instructor.kit import ENVIRONMENT, command, results, run, small_course
from tests.marking import write_files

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
def marking(folder):
    words = command("highcard", "mark", "--no-browser")
    with subprocess.Popen(words, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def open_work(page, url, notebook):
    page.goto(url)
    for link in ("twice", notebook):
        page.get_by_role("link", name=link, exact=True).click()
    page.get_by_role("link", name="Submission #1").click()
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
    result = results(tmp_path / "grades")[STUDENT]
    assert (result["status"], result["total"]) == ("graded", 6.5)
    assert "Say &lt;more&gt;." in (tmp_path / "grades" / result["feedback"]).read_text(encoding="utf-8")

    write_files(work, {"essay.md": "A new answer."})
    with marking(tmp_path) as (process, url):  # this one is killed
        assert "before the answer changed" in str(results(tmp_path / "grades")[STUDENT]["review"])
        open_work(page, url, "essay")
        with saving(page):
            page.get_by_role("button", name="Resolve").click()
    run(*regrade, cwd=tmp_path)
    result = results(tmp_path / "grades")[STUDENT]
    assert result["total"] == 6.5
    assert "before the answer changed" not in str(result["review"])
