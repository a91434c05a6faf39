"""The notebooks in a real browser, from a static host under a sub-path, with every other host blocked."""

import contextlib
import json
import shutil
import zipfile

import pytest

from autograder.course.load import BUILT_IN
from autograder.handbook.lite import address
from tests.built_in import as_files, assignment, solved_notebooks
from tests.commands import autograde, run_unchecked
from tests.poker.notebooks import answer_in, code_cell, solution
from tests.showdown_assignment.test_memory import SIZES
from tests.student.lite import Host, Student

ARCHIVE = BUILT_IN / "pyodide.tar.bz2"
pytestmark = [
    pytest.mark.journey,
    pytest.mark.skipif(
        not ARCHIVE.exists(), reason=f"no archive: python -m autograder.handbook.lite.pyodide {ARCHIVE.name}"
    ),
]
STUCK = "def initdeck(numdecks):\n    left = numdecks\n    while left > 0:\n        deck = []\n"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    site = tmp_path_factory.mktemp("handbook") / "site"
    done = run_unchecked("highcard", "handbook", "--browser", "--pyodide", ARCHIVE, "--out", site)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "will fetch" not in done.stdout + done.stderr
    return site


@pytest.fixture
def site(built, tmp_path):
    return shutil.copytree(built, tmp_path / "www/~ada/cs101")


@pytest.fixture
def visit(browser, site, tmp_path):
    """Opens a page of the site on a new computer, or in a new tab of that student's."""
    with Host(tmp_path / "www") as host, contextlib.ExitStack() as computers:

        def visit(path="", beside=None):
            context = beside.page.context if beside else computers.enter_context(host.computer(browser))
            student = Student(context.new_page())
            student.page.goto(f"{host.address}/~ada/cs101/{path}")
            return student

        yield visit
        host.shutdown()
        assert host.refused == []


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_from_the_home_page_to_a_mark(visit, tmp_path):
    ada = visit()
    ada.page.locator("article").get_by_role("link", name="Video poker").first.click()
    ada.page.get_by_role("link", name="Open in your browser").click()
    ada.at("initdeck.ipynb")
    assert "only in this browser" in ada.page.locator("#highcard-bar").inner_text()

    # Loops that no test runs, before the helper has been imported.
    ada.run(ada.add("%time_limit 2"))
    loop = "def spin():\n    while True:\n        try:\n            max(range(999))\n        except:\n            pass"
    assert "line 2: this cell has run for 2 seconds.\n    while True:" in ada.run(ada.add(f"{loop}\nspin()"))
    assert "line 2: this cell has printed so much" in ada.run(ada.add("while 1:\n    print('again')"))
    ada.remove_added(3)
    ada.run(ada.add("%time_limit 60"))
    ada.remove_added(1)

    ada.run("Run this cell first")
    test = assignment("poker").items[0].checks[0].title
    attempts = {"def initdeck(numdecks):\n    return []": "Not yet", STUCK: "line 3", solution("initdeck"): "Passed"}
    for answer, verdict in attempts.items():
        ada.write("def initdeck", answer)
        ada.run("def initdeck")
        assert verdict in ada.run(test)

    # The other items come from another computer, with a printcard that lacks its checks.
    others = solved_notebooks("poker")
    del others["initdeck.ipynb"]
    answer_in(others["printcard.ipynb"])["source"] = (
        'def printcard(card):\n    """Print a card."""\n    print(card["value"], "of", card["suit"])\n'
    )
    assert "Loaded poker/" in ada.load(zipped(tmp_path / "Homework7.zip", as_files(others)))
    ada.write("Name:", "Name: Ada Kim\n\nCourse: CS 1\n\nAssignment: Homework 7\n\nEmail: ada@example.org")
    ada.page.wait_for_function("!jupyterapp.shell.currentWidget.model.dirty")  # with no word from her
    ada.page.reload()
    ada.at("initdeck.ipynb")
    assert "Ada Kim" in ada.cell("Name:").inner_text()
    assert "YOUR CODE HERE" not in ada.cell("def initdeck").inner_text()

    ada.open("poker.ipynb")
    ada.run("Run this cell first")
    ada.run("def main")
    game = ada.start(ada.add("main()"))
    for typed in ("1", "10", "0"):
        ada.answer(typed)
    ada.question()
    ada.click("Stop Python")
    screen = ada.finish(game)
    assert screen.count(" of ") >= 5 and "You have $100" in screen and "you stopped this cell" in screen
    ada.remove_added(1)

    # Python must notice a file that the page deletes.
    look = ada.add("import os; os.path.exists('README.md')")
    assert "True" in ada.run(look)
    ada.page.evaluate("jupyterapp.serviceManager.contents.delete('poker/README.md')")
    assert "False" in ada.run(look)
    ada.remove_added(1)

    handed_in = ada.download(lambda: ada.run("hand_in()"), tmp_path / "downloads")
    (result,) = autograde(handed_in, tmp_path / "grades", "--jobs", "1").values()
    earned = {name: item["earned"] for name, item in result["items"].items()}
    assert earned == {item.name: item.points for item in assignment("poker").items} | {"printcard": 4}
    assert (handed_in.name, result["total"]) == ("Homework7.zip", assignment("poker").points - 1)

    # One long call never comes back to Python, so only the button ends it.
    ada.start(ada.add("sum(range(10**15))"))
    ada.click("Stop Python")
    ada.page.get_by_text("Python was started again").wait_for()
    assert "42" in ada.run(ada.add("6 * 7"))
    assert "10**15" in ada.stored("poker/poker.ipynb")


def test_the_browser_gives_the_graders_verdicts(visit, tmp_path):
    ada = visit(address(assignment("poker")))
    ada.at("initdeck.ipynb")
    notebooks = solved_notebooks("poker")
    notebooks["initdeck.ipynb"]["cells"][1]["source"] = "No header."
    answer_in(notebooks["dealcard.ipynb"])["source"] += "\n    while True:\n        pass"
    notebooks["calchand.ipynb"]["cells"].append(code_cell("while True:\n    calchand(hand('2C 5D 7H 9S KC'))"))
    ada.load(zipped(tmp_path / "work.zip", as_files(notebooks)))
    ada.run("Run this cell first")
    ada.run("def initdeck")
    ada.write("def initdeck", solution("initdeck").replace("SUITS =", "KINDS ="))
    ada.run("def initdeck")
    assert "SUITS is gone" in ada.run(assignment("poker").items[0].checks[0].title)
    ada.write("def initdeck", solution("initdeck"))

    # Neither the reading of the other notebooks nor an endless trial in one of them is this cell's doing.
    ada.open("poker.ipynb")
    ada.run("Run this cell first")
    ada.run(ada.add("%time_limit 1"))
    assert "ranked 0" in ada.run(ada.add("print('ranked', calchand(robot.hand('2C 5D 7H 9S KC')))"))
    ada.run(ada.add("%time_limit 20"))
    ada.remove_added(3)
    sizes = "import sys; sys.path.append('../showdown'); from highcard_showdown import bytes_kept\n"
    handed_in = ada.download(lambda: ada.run("hand_in()"), tmp_path)
    (result,) = autograde(handed_in, tmp_path / "grades", "--jobs", "1").values()
    assert sorted(each["kind"] for each in result["deductions"]) == ["loop", "style"]
    said = ada.cell("hand_in()").inner_text()
    assert all(f"{each['where']}: {each['reason']}" in said for each in result["deductions"]), said
    assert said.count("That costs") == 2
    assert str([*SIZES.values()]) in ada.run(ada.add(f"{sizes}[bytes_kept(eval(each)) for each in {[*SIZES]}]"))


@pytest.mark.parametrize("name", ["blackjack", "connect4", "showdown"])
def test_each_assignment_can_be_finished(visit, name, tmp_path):
    ada, first = visit(address(assignment(name))), assignment(name).notebooks[0]
    ada.at(f"{first.name}.ipynb")
    notebooks = solved_notebooks(name)
    ada.load(zipped(tmp_path / "work.zip", as_files(notebooks)))
    code = [cell for cell in notebooks[f"{first.name}.ipynb"]["cells"] if cell["cell_type"] == "code"]
    tests = [cell["source"] for cell in code if cell["metadata"].get("nbgrader", {}).get("grade")]
    rest = [cell["source"] for cell in code if cell["source"] not in (*tests, "hand_in()")]
    assert "Error" not in ada.run(ada.add("\n".join(rest)))
    ada.remove_added(1)
    picture = next(text for text in rest if text.splitlines()[-1].startswith(("picture(", "draw(")))
    ada.start(picture).locator(".jp-OutputArea :is(img, svg)").first.wait_for()
    assert ada.run(next(filter(None, reversed(tests)))).startswith("Passed")
    handed_in = ada.download(lambda: ada.run("hand_in()"), tmp_path)
    said = ada.cell("hand_in()").inner_text()
    assert "visible tests pass" in said and not any(word in said for word in ("Not yet", "Not run", "Warning")), said
    assert sorted(zipfile.ZipFile(handed_in).namelist()) == sorted(notebooks)


def test_work_survives_a_new_site_a_new_tab_and_a_new_computer(visit, site, tmp_path):
    def with_answer(name, text):
        notebook = json.loads((site / f"lite/files/poker/{name}.ipynb").read_bytes())
        answer_in(notebook)["source"] = text
        return json.dumps(notebook, ensure_ascii=False)

    ada = visit("lite/lab/index.html").started()
    files = {
        "My stuff/poker/initdeck.ipynb": "\ufeff" + with_answer("initdeck", "# Muñoz ♠"),
        "My stuff/poker/calchand.ipynb": "{ cut short",
        "My stuff/poker/100% sure.png": b"\x89PNG\xff\x00",
        "__MACOSX/My stuff/poker/._initdeck.ipynb": b"\0",
    }
    said = ada.load(zipped(tmp_path / "mine.zip", files))
    assert said == "Loaded poker/initdeck.ipynb, poker/100% sure.png. Left out, as damaged: poker/calchand.ipynb."
    ada.store("poker/highcard_poker.py", "# she typed over the helper")
    old_copy = ada.download(lambda: ada.click("Download my work"), tmp_path / "old")

    for name in ("initdeck", "dealcard"):
        (site / f"lite/files/poker/{name}.ipynb").write_text(with_answer(name, "# second edition"), encoding="utf-8")
    (site / "lite/files/poker/highcard_poker.py").write_text("# mended")
    first_tab, ada = ada, visit("lite/lab/index.html", beside=ada).started()
    first_tab.page.get_by_text("open in another tab").wait_for()
    assert "Muñoz ♠" in ada.stored("poker/initdeck.ipynb")
    assert "second edition" in ada.stored("poker/dealcard.ipynb")
    assert ada.stored("poker/highcard_poker.py") == "# mended"

    library = visit("lite/lab/index.html").started()
    library.store("poker/initdeck.ipynb", with_answer("initdeck", "# typed at the library"))
    library.store("poker/dealcard.ipynb", with_answer("dealcard", "# also typed there"))
    assert "What you had here in poker/initdeck.ipynb is kept in replaced/" in library.load(old_copy)
    assert "no new work" in library.load(old_copy)
    assert "not a whole ZIP" in library.load(site / "index.html")
    assert "none of the course's notebooks" in library.load(zipped(tmp_path / "other.zip", {"essay.txt": "..."}))
    with zipfile.ZipFile(library.download(lambda: library.click("Download my work"), tmp_path / "new")) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    assert "Muñoz ♠".encode() in held["poker/initdeck.ipynb"]
    assert b"also typed there" in held["poker/dealcard.ipynb"]  # her copy's was the first edition, untouched
    assert held["poker/highcard_poker.py"] == b"# mended"
    assert held["poker/100% sure.png"] == b"\x89PNG\xff\x00"
    assert [b"at the library" in data for name, data in held.items() if name.startswith("replaced/")] == [True]


def test_the_labs_run_scripts_and_read_their_files(visit, tmp_path):
    ada = visit(address(assignment("lab1")))
    ada.at("lab1.ipynb")
    ada.run("Run this cell first")
    check = "story: has twice the number"
    assert "story is not written yet" in ada.run(check)
    story = 'a, b, n = input("A? "), input("B? "), input("N? ")\nprint(a, b, {} * 2)'
    for old, number, verdict in (("YOUR CODE HERE", "n", "66"), ('input("A? ")', "int(n)", "Passed")):
        ada.write(old, story.format(number))
        cell = ada.start('input("A? ")')
        for typed in ("cat", "Rome", "4"):
            ada.answer(typed)
        ada.finish(cell)
        assert verdict in ada.run(check)

    ada = visit(address(assignment("lab5")))
    ada.at("lab5.ipynb")
    ada.load(zipped(tmp_path / "work.zip", as_files(solved_notebooks("lab5"))))
    for text in ("Run this cell first", "def read_words", "def save_score"):
        ada.run(text)
    assert ada.run("read_words: returns").startswith("Passed") and ada.run("save_score: adds").startswith("Passed")
    ada.download(lambda: ada.run("hand_in()"), tmp_path)
    said = ada.cell("hand_in()").inner_text()
    assert "3 of 3 visible tests pass" in said and not any(
        word in said for word in ("Not yet", "Not run", "Warning")
    ), said
