"""The marking page in a real browser, both served and as a marker's file."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from decimal import Decimal

import pytest

from autograder.batch.run import Call
from tests.built_in import reference_files
from tests.by_hand.small_term import WRONG, Term, comments, notes
from tests.commands import command, run
from tests.files import edited, table, write_files
from tests.small_course import DOUBLE, ESSAY_CELLS, RUBRIC, cell

pytestmark = pytest.mark.journey

MARKUP = "</script></textarea><img src=x onerror=window.ran=1><script>window.ran=2</script>"
COMMENT = f'=1+1; "Zoë", __name__ {MARKUP}'
HOSTILE = "Zoë <img src=x onerror=window.ran=5>"
CRITERIA = cell("Why?\n\n- True (2 points)\n- Clear (2 points)\n- Short (1 point)", "markdown")


@pytest.fixture
def term(tmp_path):
    made = Term(tmp_path, essay=[CRITERIA, ESSAY_CELLS[1]])
    made.hand_in(HOSTILE, f"{DOUBLE}# {MARKUP}", f"It **adds**. {MARKUP} [link](javascript:window.ran=3) ![a](/a.png)")
    made.grade()
    return made


@pytest.fixture
def page(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    assert not errors


@contextmanager
def serving(term, *flags):
    words = command("highcard", "mark", "--no-browser", "--grades", term.out, *flags)
    with subprocess.Popen(words, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            process.kill()


def shows(page, where, text):
    page.locator(where, has_text=text).first.wait_for()


def boxes(page):
    return page.input_value("#score"), page.input_value("#comment")


def open_page(term, page, marker="ann"):
    page.goto((term.out / f"markers/{marker}.html").as_uri())


def save_csv(term, page, name):
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    download.value.save_as(term.out / "marks" / name)
    return table(term.out / "marks" / name)


def standing(term):
    return {name: (each.status, each.total, comments(each)) for name, each in term.grade().items()}


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a POSIX signal")
def test_a_class_is_marked_both_ways_and_nothing_is_lost(term, page):
    term.split("ann")
    open_page(term, page)
    page.keyboard.type("110cThis looks copied.")
    save_csv(term, page, "z.csv")
    page.reload()
    assert boxes(page) == ("2", "This looks copied.")
    page.fill("#comment", "Good.")
    page.locator(".criterion").nth(2).get_by_role("button", name="1", exact=True).click()
    save_csv(term, page, "a.csv")
    term.send("cy.csv", "ada,essay-why,5,Superb.,cy")
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    with serving(term) as (process, url):
        address = url.partition("/?")[0]
        assert address.startswith("http://127.0.0.1:")
        for path in ("/", "/?token=wrong", "/pane/x", "/paper/x"):
            assert page.request.get(address + path).status == 403
        assert page.request.post(f"{address}/marks", data="[]").status == 403
        assert "already running" in run("highcard", "mark", "--grades", term.out, cwd=term.out, status=2)
        page.goto(url)
        shows(page, "#progress", "0 of 3 marked")
        page.get_by_role("button", name="ann gave 3").click()
        page.keyboard.type("n22hcNo box is left.")
        page.keyboard.press("Control+Enter")
        shows(page, "#student", HOSTILE)
        shows(page, "#answer", MARKUP)
        shows(page, "#code", MARKUP)
        assert page.inner_text("#answer strong") == "adds" and not page.locator("#work :is(a, img, script)").count()
        page.go_back()
        shows(page, "#student", "bo")
        assert boxes(page) == ("4.5", "No box is left.")
        page.keyboard.press("c")
        page.keyboard.press("End")
        page.keyboard.type(" Nor the page.")
        page.goto("about:blank")
        page.go_back()
        shows(page, "#progress", "2 of 3 marked · all saved")
        page.reload()
        shows(page, "#student", "bo")
        assert boxes(page) == ("4.5", "No box is left. Nor the page.")
    page.keyboard.type("n201")  # the server has been killed
    page.fill("#comment", COMMENT)
    shows(page, "#alarm", "1 mark will be saved then")
    assert standing(term) == {
        "ada": ("graded", 6, ["Good."]),
        "bo": ("graded", 9.5, ["No box is left. Nor the page."]),
        HOSTILE: ("pending", 5, []),
    }

    with serving(term) as (process, url):
        (other := page.context.new_page()).goto(url)
        shows(other, "#progress", "3 of 3 marked · all saved")
        other.close()
        shows(page, "#progress", "all saved")  # the old tab goes on
        term.hand_in("bo", WRONG, "A better idea.")
        assert "before the answer changed" in notes(term.grade()["bo"])
        shows(page, "#alarm", "Reload the page")
        page.reload()
        shows(page, "#progress", "2 of 3 marked")
        page.keyboard.press("u")
        shows(page, "#answer", "A better idea.")
        page.get_by_role("button", name="You gave 4.5 before the answer changed").click()
        page.select_option("#papers", label="All checks of bo")
        shows(page, "#title", "signs")
        page.keyboard.type("1")
        page.fill("#extra", "0,25")
        page.select_option("#papers", label="All checks of ada")
        shows(page, "#student", "ada")
        page.keyboard.type("n")
        assert boxes(page) == ("3", "Good.")
        page.keyboard.type("s4")  # over ann's
        shows(page, "#progress", "all saved")
        assert page.evaluate("window.ran") is None
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert all(each.startswith((address, "about:")) for each in requested)
    stored = {each["student"]: each for each in json.loads((term.out / "results.json").read_bytes())["results"]}
    assert {name: (each["total"], each["review"]) for name, each in stored.items()} == {
        "ada": (7, []),
        "bo": (8.75, []),
        HOSTILE: (8, []),
    }
    page.goto((term.out / stored[HOSTILE]["feedback"]).as_uri())
    assert page.inner_text(".comment") == COMMENT and page.evaluate("window.ran") is None
    assert page.locator(".criteria").last.locator(".number").all_inner_texts() == ["2 / 2", "0 / 2", "1 / 1"]


def test_keys_mean_what_they_show(term, page):
    term.split("ann")
    open_page(term, page)
    page.keyboard.type("27")
    assert boxes(page)[0] == "" and "no button for 7" in page.inner_text("#fault")  # half a mark is none
    page.keyboard.type("110")
    assert boxes(page)[0] == "4" and "No criterion is highlighted" in page.inner_text("#fault")
    page.keyboard.press("Backspace")
    page.keyboard.type("h")
    assert boxes(page)[0] == "3.5"
    page.keyboard.type("s45")
    page.keyboard.press("Control+Enter")
    assert page.inner_text("#student") == "ada" and "from 0 to 5" in page.inner_text("#fault")
    assert "0 of 3 marked · 1 score to correct" in page.inner_text("#progress")
    save_csv(term, page, "ann.csv")
    assert 'has the score "45"' in notes(term.grade()["ada"])


def test_a_markers_page_keeps_its_state_reuses_comments_and_saves_text_as_text(term, page):
    term.hand_in("cy", WRONG, "No idea.")
    term.split("ann")
    open_page(term, page)
    page.keyboard.type("210")
    page.fill("#comment", COMMENT)
    context = page.context
    page.close()
    open_page(term, page := context.new_page())
    assert page.inner_text("#progress").startswith("1 of 3 marked") and "bo, cy" in page.inner_text("#alike")
    page.fill("#score", "4,5")
    page.keyboard.press("Alt+1")
    assert [row["comment"] for row in save_csv(term, page, "ann.csv")] == [f"'{COMMENT}"] * 3 + [""]
    assert list(standing(term).values())[1:] == [("graded", total, [COMMENT]) for total in (6, 9.5, 7.5)]
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_marks_that_the_last_releases_page_kept_in_the_browser_are_found(term, page):
    target = term.split("ann")["ann"]["questions"][0]["students"][0]["targets"][0]
    key = ["highcard", "Night class", "ann", "twice", "ada", "essay-why", target["answer"]]
    kept = {"score": "3.5", "comment": "Kept.", "chosen": ["2", "1", "0.5"], "sent": False}
    open_page(term, page)
    page.evaluate("([key, kept]) => localStorage.setItem(JSON.stringify(key), JSON.stringify(kept))", [key, kept])
    page.reload()
    save_csv(term, page, "ann.csv")
    assert standing(term)["ada"] == ("graded", 6.5, ["Kept."])


def test_the_page_says_when_it_cannot_keep_marks_and_still_saves_them(tmp_path, page):
    essay = [ESSAY_CELLS[0], cell("So.", "markdown", id="essay-why", points=10, answer=True)]
    term = Term(tmp_path, rubric=RUBRIC.replace('"text"\npoints = 5', '"text"\npoints = 10'), essay=essay)
    term.split("ann")
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    open_page(term, page)
    assert page.is_visible("#forgetful")
    page.keyboard.type("10n7.5")
    assert [row["score"] for row in save_csv(term, page, "ann.csv")] == ["10", "7.5"]


def test_a_crashed_game_is_one_decision_with_its_rules_and_its_line(tmp_path, page):
    term = Term(tmp_path)
    shutil.rmtree(term.call.path)
    term.call = Call(term.call.path, term.out, jobs=1)
    crash = "play_round(decks, house.limit(table))"
    files = reference_files("poker")
    write_files(
        term.call.path / "ada",
        files | {"poker.py": edited(files["poker.py"], "play_round(decks, STARTING_CASH)", crash)},
    )
    waiting = term.grade()["ada"]
    term.split("ann")
    open_page(term, page)
    shows(page, "#code .focus", crash)
    assert page.inner_text("#progress").startswith("0 of 1") and page.locator("#code .focus").is_visible()
    assert page.locator(".rules tr").count() == sum(check.is_open for check in waiting.checks) > 15
    page.keyboard.type("20.5cOne bad line.")
    save_csv(term, page, "ann.csv")
    assert standing(term)["ada"] == ("graded", waiting.total + Decimal("20.5"), ["One bad line."])
