import html
import re
from dataclasses import replace
from decimal import Decimal

import pytest
from pygments.lexers.python import PythonLexer

from autograder.course.load import BUILT_IN, load_assignment
from autograder.gradebook.criteria import Criteria, criteria_of
from autograder.gradebook.settle import settle
from autograder.kit.records.source import Cell, Place, SourceFile
from autograder.model import Findings, Mark
from autograder.reports.class_page import write_class_page
from autograder.reports.feedback import write_feedback
from autograder.reports.listing import MAX_LINES, Listing, Remark
from autograder.reports.markup import coloured_lines
from tests.reports.records import CODE, DICE, LOOP, PROJECT, STYLE, findings, result, row, submission

MARKUP = "\"'></title></style></script><script>document.title='ran'</script><img src=x>{{ 7*7 }}"
ASSIGNMENTS = {"dice": DICE, "project": PROJECT}


@pytest.fixture
def open_feedback(page, tmp_path):
    def open_feedback(settled, assignment=DICE, work=None):
        write_feedback(tmp_path, settled, assignment, work or submission())
        page.goto((tmp_path / settled.feedback).as_uri())

    return open_feedback


@pytest.fixture
def open_class(page, tmp_path):
    def open_class(results):
        write_class_page(tmp_path, results, ASSIGNMENTS, {"protections": "All were on."})
        page.goto((tmp_path / "index.html").as_uri())

    return open_class


def names(page):
    return page.locator(".students tbody a:visible").all_inner_texts()


def fits_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    return page.evaluate("document.documentElement.scrollWidth") <= 340


def test_feedback_tells_the_student_everything_but_the_review(page, open_feedback):
    marks, rows = {"plays": Mark(comment="Neat game.")}, [row("points", "2", "Found a typo."), row("waive", "style")]
    settled = result("ada", "range", assignment=PROJECT, deductions=[LOOP, STYLE], marks=marks, rows=rows)
    open_feedback(replace(settled, review=("For staff only.",), repairs=("Renamed a file.",)), PROJECT)
    assert page.inner_text(".total") == "62 / 106 so far"
    shown = page.inner_text("main")
    for text in ("6 of the 106", "roll(6)", "Neat game.", "Found a typo.", "Waived: Agreed", "Renamed", "Roll higher"):
        assert text in shown
    assert "refuses bad sides" not in shown
    page.click(".passed summary")
    assert "refuses bad sides" in page.inner_text("main")
    assert "For staff only" not in page.content() and "The lesson" not in page.content()
    assert page.locator(".cell.code > div").all_text_contents() == CODE.split("\n")


def test_marked_lines_link_both_ways(page, open_feedback):
    open_feedback(result("ada", "range", deductions=[LOOP]))
    for source in ("#cause-1 a", "#deduction-1 a"):
        page.click(source)
        assert page.inner_text(":target").strip() == "while True:  # for ever"
    page.click(".remarks a >> nth=0")
    assert "stays in range" in page.inner_text(":target")
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")


def test_neighbours_that_fail_alike_are_explained_once(page, open_feedback):
    open_feedback(result("ada", "range", "refuses"))
    assert (page.locator(".check, .same li").count(), page.locator(".hint").count()) == (2, 1)


def test_a_line_that_starts_with_the_place_is_its_link_and_notes_are_said_once(page, open_feedback):
    found = findings("plays", lines=(("At", f"{LOOP.where}\nwhile True:"), ("Hint", "Use `a < b`."), ("Typed", "«6»")))
    checks = tuple(replace(check, title=f"{check.item}: t", note="Ours stood in.") for check in found.checks)
    open_feedback(settle(DICE, submission(), Findings(checks), {}, []))
    assert page.locator(".cause a").all_inner_texts() == [LOOP.where]
    assert (page.inner_text(".hint code"), page.inner_text("kbd")) == ("a < b", "«6»")
    assert page.inner_text(".passed summary") == "2 checks passed. Ours stood in."
    assert "game: t" not in page.inner_text(".check")


def test_unreadable_work_gets_its_cause_and_no_number(page, open_feedback):
    work = submission(assignment="", files=(), problems=("work.rar cannot be read.",))
    open_feedback(settle(None, work, Findings(), {}, []), None, work)
    assert "work.rar cannot be read." in page.inner_text("main")
    assert page.locator(".total").count() == 0


def test_students_text_stays_text_on_both_pages(page, open_feedback, open_class):
    text, place = MARKUP + "w" * 300, Place(MARKUP, 0, 1)
    file = SourceFile(MARKUP, "dice", (Cell("code", text), Cell("markdown", f"# {text}", 2)))
    work = submission(text, name=text, lms_id=text, files=(file,), repairs=(text,), problems=(text,), not_zipped=text)
    loop = replace(LOOP, where=text, reason=text, places=(place,))
    found = findings("range", deductions=[loop], review=[text], lines=((text, text), ("Hint", text)))
    settled = settle(DICE, work, found, {"range": Mark(Decimal(1), text)}, [row("points", "1", text)])
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    for show, scripts in ((lambda: open_feedback(settled, DICE, work), 0), (lambda: open_class([settled]), 1)):
        show()
        assert (page.locator("script").count(), page.locator("img").count()) == (scripts, 0)
        assert MARKUP in page.inner_text("main")
        assert fits_a_phone(page)
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
        assert page.evaluate("window.ran") is None
    assert len(requests) == 2


def test_a_huge_file_is_cut_but_keeps_its_marked_line():
    file, place = SourceFile("big.py", "big", (Cell("code", "x = 1\n" * 50_000 + "boom"),)), Place("big.py", 0, 50_001)
    listing = Listing([file], [], [(place, Remark("crashed", "check-1"))])
    (block,) = listing.files[0].blocks
    assert block.html.count("<div") == MAX_LINES + 3
    assert f'id="{listing.anchor(place)}">boom<' in block.html


def test_class_table_sorts_searches_and_links(page, open_class, tmp_path):
    results = [result("cy", files=()), result("zoe", "range", "plays", name="Zoë Oh"), result("Bo #1", "refuses")]
    results.append(result("ada", lms_id="48213"))
    write_feedback(tmp_path, results[2], DICE, submission())
    open_class(results)
    assert names(page) == ["ada", "Bo #1", "cy", "Zoë Oh"]
    page.click("button:text('Total')")
    assert names(page) == ["Zoë Oh", "Bo #1", "ada", "cy"]
    page.click("button:text('Total')")
    assert names(page) == ["ada", "Bo #1", "Zoë Oh", "cy"]
    for query, found in [("oh ZOE", ["Zoë Oh"]), ("48213", ["ada"]), ("unreadable", ["cy"]), ("bo", ["Bo #1"])]:
        page.fill("input", query)
        assert names(page) == found
    page.click(".students tbody a")
    assert page.inner_text(".total") == "80 / 100"


def test_large_class_shows_rows_on_demand_and_prints_them_all(page, open_class):
    open_class([result(f"s{number:03}") for number in range(130)])
    assert len(names(page)) == 100
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(names(page)) == 130
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.fill("input", "s129")
    assert names(page) == ["s129"]
    page.fill("input", "")
    page.click(".more")
    assert len(names(page)) == 130


def test_mixed_batch_has_a_section_an_assignment(page, open_class):
    timed = [replace(result(name, assignment=PROJECT), speed=x) for name, x in [("a", 12.0), ("b", 0.8), ("c", 0.8)]]
    unknown = settle(None, submission("lost", assignment="", files=()), Findings(), {}, [])
    open_class([*timed, unknown, result("d", "range", deductions=[LOOP]), result("e", "refuses")])
    assert page.locator("nav a").all_inner_texts() == ["Dice", "Project", "Assignment not recognised"]
    assert page.inner_text(".leaderboard").split() == ["1", "b", "0.80×", "1", "c", "0.80×", "3", "a", "12.00×"]
    assert " ".join(page.inner_text(".causes").split()).startswith("2 roll: stays in range; refuses bad sides Does")
    review = page.locator(".review summary").all_inner_texts()
    assert review == ["Loop deduction 1 student", "To mark 3 students", "Unreadable 1 student"]
    assert "All were on." in page.inner_text("footer")


def test_everyone_behind_a_mistake_can_be_listed(page, open_class):
    open_class([result(f"s{number:02}", "range") for number in range(45)])
    assert page.locator(".causes a:visible").count() == 3
    page.click("text=and 42 more")
    assert page.locator(".causes a:visible").count() == 45


def test_search_ignores_punctuation_and_outlasts_back(page, open_class, tmp_path):
    results = [
        result("a", name="Alex Smith"),
        result("smithalex-7"),
        result("b", name="Pat O’Brien"),
        result("obrienjo-8"),
    ]
    write_feedback(tmp_path, results[2], DICE, submission())
    open_class(results)
    page.fill("input", "Smith, Alex")
    assert names(page) == ["Alex Smith", "smithalex-7"]
    for query in ("obrien", "O'Brien"):
        page.fill("input", query)
        assert names(page) == ["obrienjo-8", "Pat O’Brien"]
    page.click(".students tbody a >> nth=1")
    page.go_back()
    page.wait_for_function("() => document.querySelector('output').value == 'Showing 2 of 2'")
    assert page.input_value("input") == "O'Brien"


def test_markdown_is_rendered_without_html_and_a_marked_manual_shows_its_criteria(page, tmp_path):
    manual = Cell("markdown", "## Goal\n\n- **Win** <b>big</b> ![a](http://localhost/a.png)", 3)
    work = submission(files=(SourceFile("dice.ipynb", "dice", (manual,)),))
    for comment in ("", "*Very* clear <u>work</u>"):
        settled = result(assignment=PROJECT, marks={"clear": Mark(Decimal(6), comment)})
        write_feedback(tmp_path, settled, PROJECT, work, {"clear": Criteria("- *True:* it matches")})
        page.goto((tmp_path / settled.feedback).as_uri())
        assert page.inner_text(".criteria li") == "True: it matches"
    assert page.inner_text(".comment").strip() == "*Very* clear <u>work</u>"
    assert (page.inner_text(".cell h2"), page.inner_text(".cell li strong")) == ("Goal", "Win")
    assert "<b>big</b>" in page.inner_text(".cell") and page.locator("img, .cell a").count() == 0


def test_the_criteria_are_those_that_the_notebook_gave():
    found = criteria_of(load_assignment(BUILT_IN, "blackjack"))["user_manual-quality"].stated
    assert found.startswith("**6 points are given by a person**") and found.endswith("no programming terms.")


def test_colours_keep_every_line_in_its_place():
    code = '\n\nif a < 1: # "no"\n\tb = """x\n<y>"""\n$ ?'
    lines = coloured_lines(code)
    assert [html.unescape(re.sub("<.*?>", "", line)) for line in lines] == code.split("\n")
    assert lines[2].startswith('<i class="k">if</i>') and '<i class="s">&lt;y&gt;</i>' in lines[4]


def test_the_fast_lexer_colours_as_pygments_own_does(monkeypatch):
    code = "match x:\n    case [f'{a if b else c}', rb'x']: print(not_in, 1.5, a.b)  # if\n"
    code += (BUILT_IN / "solutions/showdown/showdown.py").read_text(encoding="utf-8")
    fast = coloured_lines(code)
    monkeypatch.setattr("autograder.reports.markup._lexer", PythonLexer)
    assert fast == coloured_lines(code)
