"""What keeps every test quick, a real browser for those that open a page, and the order of the files."""

import compileall
import gc
import shutil
import sys

import pytest

from autograder.course.load import BUILT_IN
from autograder.grading.fixes import mending
from tests.spare_sandbox import close_spares, sandbox_for

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def pytest_configure():
    # The tests start many Pythons, which may be set not to cache this.
    compileall.compile_dir(BUILT_IN / "autograder", quiet=2)
    sys.modules["rfc3987_syntax"] = None  # optional for jsonschema, unused by notebooks, and two seconds to import


@pytest.fixture(scope="session", autouse=True)
def quick_runs():
    """A run in this process has one worker, unless it asks for more, and a sandbox that is already warm."""
    gc.freeze()  # or each collection would walk all that the test files imported
    gc.set_threshold(20_000)  # as in a worker
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("autograder.batch.run.usable_cores", lambda: 1)
        patch.setattr("autograder.batch.workers.usable_cores", lambda: 1)
        patch.setattr("autograder.batch.workers.Sandbox", sandbox_for)
        yield
    close_spares()


@pytest.fixture
def marks_only(monkeypatch):
    """For a test of marks: it skips the searches that could only add a fix to the feedback."""
    find = mending.Mending.find

    def if_points_hang_on_it(self):
        is_capped = not mending._is_within_cap(self.item, self.first.results)
        has_open = any(self.first.results[test].state == "open" for test in self.tests)
        return find(self) if self.item.one_slip and (has_open or is_capped) else []

    monkeypatch.setattr(mending.Mending, "find", if_points_hang_on_it)


@pytest.fixture(scope="module")  # not "session": Playwright keeps an event loop running, which stops `asyncio.run`
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.skip("no Chromium on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    yield context.new_page()
    context.close()


def pytest_collection_modifyitems(items):
    """Files that use the browser are the slowest, so they go first."""
    browsing = {item.path for item in items if "browser" in getattr(item, "fixturenames", ())}
    items.sort(key=lambda item: item.path not in browsing)
