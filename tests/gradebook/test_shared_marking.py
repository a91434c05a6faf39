"""Markers' pages in a real browser, and the sheets that come back from them."""

import re
from decimal import Decimal

import pytest

from autograder.batch.run import Call
from autograder.course.load import BUILT_IN, load_assignment
from autograder.errors import UsageError
from autograder.gradebook.answers import Answers
from autograder.gradebook.criteria import split_criteria
from autograder.kit.records.source import Cell, SourceFile
from autograder.marking.split import split_marking
from autograder.model import CheckResult, Submission
from autograder.reports.marker_page import marker_page, open_work
from tests.files import table, write_files
from tests.gradebook.term_folder import Folder, work
from tests.small_course import cell, notebook

MARKUP = "</script></textarea><img src=x onerror=window.ran=1><script>window.ran=2</script>"
HEADER = "assignment,student,check,score,comment,answer\n"
ADA = ("ada", "tenfold")


@pytest.fixture
def folder(tmp_path):
    made = Folder(tmp_path)
    made.grade(
        {f"{who}.zip": work("tenfold", essay=f"By {who}. {MARKUP}", more=f"# {MARKUP}") for who in ("ada", "007")}
    )
    return made


def split(folder, names):
    split_marking(Call(out=folder.out), names, folder.said.append)
    pages = sorted(folder.out.glob("markers/*"))
    return {page.stem: re.findall(r'data-student="(.*?)"', page.read_text()) for page in pages}


def send(folder, **sheets):
    write_files(folder.out / "marks", {f"{name}.csv": HEADER + rows for name, rows in sheets.items()})
    folder.grade()
    return folder.results[ADA].status, folder.results[ADA].total


def test_doubtful_marks_are_listed_and_never_chosen(folder):
    assert send(folder, ann='tenfold,ada,essay-why,"4,5",Good.', bo="Tenfold,ADA,essay-why,4.50,Good.") == (
        "graded",
        14.5,
    )
    assert [check.comment for check in folder.results[ADA].checks] == ["", "", "Good."]
    assert send(folder, bo="tenfold,ada,essay-why,5") == ("pending", 10)
    assert "disagree: 4.5 in marks/ann.csv, row 2 and 5 in marks/bo.csv, row 2" in folder.review()
    assert split(folder, "cy") == {"cy": ["007"]} and "1 check whose marks disagree" in folder.said[-1]
    for score in ("7", "-1", "4/6", "04-May"):
        assert send(folder, ann=f"tenfold,ada,essay-why,{score}", bo="") == ("pending", 10)
        assert f'has the score "{score}" in marks/ann.csv, row 2' in folder.review()
    assert send(folder, ann="tenfold,ada,essay-why,3,,1f 2e") == ("pending", 10)
    assert "before the answer changed" in folder.review()
    send(folder, ann="tenfold,zed,essay-why,3\ntenfold,ada,essay,3\ntwise,ada,essay-why,3")
    assert folder.review().count("does not count") == 3


def test_splitting_again_deals_only_what_is_open(folder):
    assert split(folder, "ann, bo,cy") == {"ann": ["007"], "bo": ["ada"], "cy": []}
    assert "By ada" not in (folder.out / "markers/ann.html").read_text()
    write_files(folder.out / "marks", {"a.csv": f"{HEADER}tenfold,7,essay-why,0", ".~lock.a.csv#": "x"})
    assert split(folder, "di") == {"di": ["ada"]}
    send(folder, b="tenfold,ada,essay-why,6")
    assert split(folder, "di") == {} and folder.said[-1] == "Nothing to deal out."


def test_bad_names_and_files_are_refused(folder):
    for names, cause in (("", "takes names"), ("../ann", "cannot name"), ("ann,Ann", "twice")):
        with pytest.raises(UsageError, match=cause):
            split(folder, names)
    write_files(folder.out / "marks", {"ann.xlsx": b"PK\x03\x04"})
    with pytest.raises(UsageError, match="ann.xlsx is damaged"):
        folder.grade()


@pytest.mark.parametrize(
    ("text", "points", "most"),
    [
        ("By a person:\n\n- True\n- Clear,\n  and short", 6, [3, 3]),
        ("1. Plot (4 points)\n2. Labels (1 point)", 5, [4, 1]),
        ("- Plot (4 points)\n- Labels (4 points)", 5, [2.5, 2.5]),
        ("Say why.", 10, [10]),
    ],
)
def test_criteria_share_the_points(text, points, most):
    assert [each.choices[-1] for each in split_criteria(text, Decimal(points))[1]] == most


def test_the_page_keeps_its_state_reuses_comments_and_saves_text_as_text(folder, page):
    split(folder, "ann")
    address, comment = (folder.out / "markers/ann.html").as_uri(), '=1+1; "Zoë", ;-)'
    page.goto(address)
    assert page.inner_text(".work:visible").count(MARKUP) == 2 and page.evaluate("window.ran") is None
    page.keyboard.type("21")
    assert page.input_value("input:visible") == ""  # half a mark is none
    page.keyboard.type(f"0c{comment}")
    context = page.context
    page.close()
    (page := context.new_page()).goto(address)
    assert page.inner_text("#progress").startswith("1 of 2 marked") and "ada" in page.inner_text("h2:visible")
    page.keyboard.type("s45")
    assert "from 0 to 6" in page.inner_text(".fault:visible") and page.inner_text("#progress").startswith("1 of 2")
    page.fill("input:visible", "4,5")
    page.keyboard.press("Alt+1")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(sheet := folder.out / "marks/ann.csv")
    assert [row["comment"] for row in table(sheet)] == ["'=1+1; \"Zoë\", ;'-)"] * 2
    assert list(folder.grade().values()) == [13, 14.5]
    assert [each.checks[-1].comment for each in folder.batch.results] == [comment] * 2
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_page_says_when_it_cannot_keep_marks_and_still_saves_them(folder, page):
    split(folder, "ann")
    page.add_init_script("Storage.prototype.setItem = () => { throw new DOMException('full') }")
    page.goto((folder.out / "markers/ann.html").as_uri())
    assert page.is_visible("#forgetful")
    page.keyboard.type("222")
    with page.expect_download() as download:
        page.keyboard.press("Control+s")
    assert [row["score"] for row in table(download.value.path())] == ["6", ""]


def test_an_unreached_check_shows_its_dialogue_beside_the_code(page, tmp_path):
    poker = load_assignment(BUILT_IN, "poker")
    check, lines = poker.parts[-1].checks[0], (("The game", "Decks? «1»\nAnte? «7»"),)
    file = SourceFile("poker.py", "poker", (Cell("code", "ante = input('Ante? ')"),))
    result = CheckResult(check.id, check.title, check.part, "open", Decimal(0), check.points, lines)
    share = [open_work(poker, Submission("ada", "poker", (file,), {"poker": "poker.py"}), [result])]
    page.goto((write_files(tmp_path, {"a.html": marker_page("ann", share)}) / "a.html").as_uri())
    assert "Ante? «7»" in page.inner_text(".answer") and "ante = input" in page.inner_text(".code")
    page.locator(".criterion button").last.click()
    assert Decimal(page.input_value("input")) == check.points


def test_a_task_cell_shows_the_cells_written_under_it_and_its_mark_scheme(tmp_path):
    task = cell("Plot it.\nBEGIN MARK SCHEME\n- Axes\n- Title\nEND MARK SCHEME", "markdown", id="plot", points=4)
    task["metadata"]["nbgrader"] |= {"task": True, "grade": False}
    course = write_files(tmp_path, {"source/Lab 1/lab.ipynb": notebook(cell("x = 0", id="x", answer=True), task)})
    lab = load_assignment(course, "Lab 1")

    def submission(text):
        file = SourceFile(
            "lab.ipynb", "lab", (Cell("code", "x = 1", 1), Cell("code", text, 3)), ((1, "x"), (2, "plot"))
        )
        return Submission("ada", lab.name, (file,), {"lab": file.name})

    result = CheckResult("plot", "lab: plot", "lab", "open", Decimal(0), Decimal(4))
    (question,) = open_work(lab, submission("draw(1)"), [result]).questions
    assert question.answer.strip("`\n") == "python\ndraw(1)" and [each.text for each in question.criteria] == [
        "Axes",
        "Title",
    ]
    assert not set(question.digest.split()) & set(Answers(lab, submission("draw(2)")).digest("plot").split())
