"""An assignment that is one notebook and its data files, with no rubric and no solutions/."""

import json
import shutil
import subprocess
import zipfile

import pytest

from autograder.course.files import packed
from autograder.course.load import load_assignment
from autograder.errors import UsageError
from autograder.grading.hidden_data import WITHHELD
from autograder.release.make import release
from tests.commands import command, results_in, run, run_process
from tests.files import write_files
from tests.small_course import cell, notebook
from tests.student import first_course

SECRET = "1000 from the lottery of the forty thieves\n234 from a very generous aunt in Aberdeen\n"
ANSWERS = {
    "amount": "def amount(line):\n    return int(line.split()[0])",
    "total": "def total(path):\n    return sum(amount(line) for line in open(path))",
    "echo": 'def main():\n    while input("Word? ") != "stop":\n        print("more")',
}
GAME = """GAME = Game(
    questions=[Ask("word", "go", last="stop")],
    samples=[Sample([Round([]), Round([])], lambda game: ["more" in game.after("word", 0)])],
)"""
TOTAL = """with check("total: adds up a file"):
    expect('total("ledger.txt")', sum(int(line.split()[0]) for line in open("ledger.txt")))
    ### BEGIN HIDDEN TESTS
    expect('total("long.txt")', 1234, hint="Read every line.")
    ### END HIDDEN TESTS"""
ECHO = """with check("echo: goes on until stop"):
    game = GAME.play(Round([]), Round([]), Round([]))
    assert game.ended and game.printed.count("more") == 2"""


def cells(**answers):
    def answer(name):
        heading, _, body = ANSWERS[name].partition("\n")
        solution = f"{heading}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        return cell(answers.get(name, ANSWERS[name]) if answers else solution, id=f"{name}-answer", answer=True)

    return [
        cell("# Ledgers", "markdown"),
        cell("from highcard_hw_3 import *"),
        answer("amount"),
        cell('with check("reads the number"):\n    expect(\'amount("7 pies")\', 7)', id="amount", points=2),
        answer("total"),
        cell(TOTAL, id="total", points=3),
        answer("echo"),
        cell('game = GAME = input("A lesson, which no check needs: ")'),
        cell(GAME),
        cell(ECHO, id="echo", points=5),
    ]


def course(folder, home="assignments", first=(), **files):
    data = {"hw.ipynb": notebook(*first, *cells()), "ledger.txt": "3 tea\n4 cake\n", "hidden/long.txt": SECRET}
    write_files(folder / home / "hw-3", data | {name.replace("_", "."): text for name, text in files.items()})
    return folder


def work(**answers):
    return notebook(*cells(**ANSWERS | answers)).replace("long.txt", "ledger.txt")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    here = course(tmp_path_factory.mktemp("course"))
    students = {
        "right/hw.ipynb": work(),
        "renamed/Untitled.ipynb": work(),
        "python/hw.py": "\n".join(ANSWERS.values()),
        "own_copy/hw.ipynb": work(total='def total(path):\n    return int(open("ledger.txt").read())'),
        "own_copy/ledger.txt": "7",
        "one_mistake/hw.ipynb": work(amount="def amount(line):\n    return line.split()[0]"),
        "shows/hw.ipynb": work(total='def total(path):\n    return 7 if "ledger" in path else open(path).read()'),
    }
    write_files(here / "class", students)
    run("autograde", "class", "--jobs", 1, cwd=here)
    return here, results_in(here / "grades")


def test_the_cells_give_the_items(tmp_path):
    assignment = load_assignment(course(tmp_path), "hw-3")
    assert [(p.name, p.kind, p.functions, p.uses, p.points) for p in assignment.items] == [
        ("amount", "function", ("amount",), (), 2),
        ("total", "function", ("total",), ("amount",), 3),
        ("echo", "game", ("main",), (), 5),
    ]
    assert (assignment.title, assignment.files) == ("Ledgers", ("ledger.txt",))


def test_scripts_and_methods_are_found_as_a_rubric_would_list_them(tmp_path):
    def items():
        found = load_assignment(tmp_path, "bank").items
        return [(item.name, item.kind, item.functions, item.methods, item.uses) for item in found]

    first_course.course(tmp_path)
    listed = items()
    (tmp_path / "assignments/bank/rubric.toml").unlink()
    shutil.rmtree(tmp_path / "solutions")
    assert items() == listed
    assert "hand_in() passes" in run("highcard", "verify", "--quick", "--course", ".", cwd=tmp_path)


def test_marks_rest_on_the_instructors_data_and_nothing_unstated_is_charged(graded):
    totals = {student: row["total"] for student, row in graded[1].items()}
    assert totals == {"right": 10, "renamed": 10, "python": 10, "own_copy": 7, "one_mistake": 8, "shows": 7}


def test_feedback_shows_values_but_none_from_a_hidden_file(graded):
    here, results = graded
    pages = {student: (here / "grades" / row["feedback"]).read_text() for student, row in results.items()}
    assert "lottery" not in pages["shows"] and WITHHELD in pages["shows"]
    assert "3 tea" in pages["own_copy"]


@pytest.mark.parametrize("home", ["assignments", "source"])
def test_it_verifies_and_its_packed_copy_has_the_data(tmp_path, home):
    said = run("highcard", "verify", "--jobs", 1, *["--quick"] * (home == "source"), cwd=course(tmp_path, home))
    assert "hand_in() passes" in said and (home == "source" or " 0 survive" in said)
    write_files(tmp_path / "copy", packed(load_assignment(tmp_path, "hw-3")))
    assert "FAIL" not in run("highcard", "verify", "--quick", cwd=tmp_path / "copy")


def test_verify_says_why_a_right_student_would_fail(tmp_path):
    shown = (
        notebook(*cells()).replace('open(\\"ledger.txt\\")', 'open(\\"long.txt\\")').replace("ledger.txt", "long.txt")
    )
    said = run("highcard", "verify", "--quick", cwd=course(tmp_path, hw_ipynb=shown), status=1)
    assert "full marks" in said and "No such file or directory: 'long.txt'" in said
    course(tmp_path, hw_ipynb=notebook(*cells()).replace("import *", "import Ask, Game, Round, Sample"))
    assert "Put `from highcard_hw_3 import check`" in run("highcard", "verify", "--quick", cwd=tmp_path, status=1)
    course(tmp_path, hw_ipynb=notebook(*cells()).replace("hw_3", "hw_2"))
    assert "is highcard_hw_3, not highcard_hw_2" in run("highcard", "verify", "--quick", cwd=tmp_path, status=1)


def test_the_release_hands_in_without_its_data_and_holds_nothing_private(tmp_path):
    assignment = load_assignment(course(tmp_path, **{"hw-3_zip": "a solution", "equivalent_toml": ""}), "hw-3")
    folder = release(assignment, tmp_path / "release")
    files = {path.name: path.read_text() for path in folder.iterdir()}
    assert files.keys() == {"hw.ipynb", "ledger.txt", "highcard_hw_3.py", "test_hw_3.py", "README.md"}
    assert not [word for word in ("lottery", "long.txt", "line in open(path)") if word in "".join(files.values())]
    write_files(folder, {"hw.ipynb": work(), "ledger.txt": "spoilt"})
    assert run_process("python", "highcard_hw_3.py", cwd=folder).stdout.count("1 of 1 visible tests pass") == 3
    assert zipfile.ZipFile(folder / "hw-3.zip").namelist() == ["hw.ipynb"]


def test_gradescope_gets_the_data_and_keeps_it_hidden(graded, tmp_path):
    run("highcard", "gradescope", "hw-3", "--course", graded[0], cwd=tmp_path)
    zipfile.ZipFile(tmp_path / "hw-3-gradescope.zip").extractall(tmp_path / "source")
    shutil.copytree(graded[0] / "class/shows", tmp_path / "submission")
    run("python", "-m", "autograder.gradescope.run", tmp_path, "hw-3", cwd=tmp_path / "source")
    results = (tmp_path / "results/results.json").read_text()
    assert json.loads(results)["score"] == 7 and WITHHELD in results and "lottery" not in results


def test_its_game_can_be_played(tmp_path):
    words = command("highcard", "play", "hw-3")
    done = subprocess.run(words, cwd=course(tmp_path), input="go\nstop\n", capture_output=True, text=True, timeout=60)
    assert done.stdout.endswith("Word? more\nWord? ")


def test_a_backup_of_the_notebook_is_not_released(tmp_path):
    assignment = load_assignment(course(tmp_path, hw_bak=notebook(*cells())), "hw-3")
    with pytest.raises(UsageError, match=r"hw\.bak would be released, and it has BEGIN SOLUTION"):
        release(assignment, tmp_path / "release")


def test_deductions_are_those_that_the_release_states(tmp_path):
    def stated(**options):
        shutil.rmtree(tmp_path / "assignments", ignore_errors=True)
        assignment = load_assignment(course(tmp_path, **options), "hw-3")
        text = " ".join(each.text for each in assignment.notebooks[0].cells if each.kind == "markdown")
        amounts = assignment.deductions.style, assignment.deductions.zip, assignment.deductions.loop_percent
        return amounts, [word for word in ("Style", "header", "ZIP", "endless", "ready-made") if word in text]

    assert stated() == ((0, 0, 0), [])
    assert stated(rubric_toml="[deductions]\nzip = 1") == ((0, 1, 0), ["ZIP"])
    assert stated(first=[cell("{{deductions}}", "markdown")]) == ((1, 2, 10), ["Style", "ZIP", "endless"])


def test_a_rubric_adds_to_the_items_that_the_notebook_shows(tmp_path):
    assignment = load_assignment(course(tmp_path, rubric_toml="[items.echo]\none_slip = 25"), "hw-3")
    assert ([item.one_slip for item in assignment.items], assignment.files) == ([None, None, 25], ("ledger.txt",))
    with pytest.raises(UsageError, match=r"items\.eco: the notebooks have no such item; they have amount, total, echo"):
        load_assignment(course(tmp_path, rubric_toml="[items.eco]\none_slip = 25"), "hw-3")


def test_a_new_assignment_verifies_and_waits_for_its_release_and_its_date(tmp_path):
    def site():
        said = run("highcard", "handbook", cwd=tmp_path)
        texts = (path.read_text() for path in (tmp_path / "site").rglob("*") if path.suffix in (".html", ".json"))
        return said, "".join(texts)

    write_files(
        course(tmp_path), {"docs/assignments/hw4.md": "# Shouting\n", "docs/a.md": "[Next](assignments/hw4.md)"}
    )
    run("highcard", "new", "hw4", cwd=tmp_path)
    assert "already has hw4" in run("highcard", "new", "HW4", cwd=tmp_path, status=2)
    assert " 0 survive" in run("highcard", "verify", "hw4", "--jobs", 1, cwd=tmp_path)
    said, text = site()
    assert "Held back: hw4, until you run `highcard release hw4`" in said
    assert "Ledgers" in text and "shout" not in text.lower() and "lottery" not in text
    run("highcard", "release", "hw4", cwd=tmp_path)
    assert json.loads((tmp_path / "release/hw4/hw4.ipynb").read_bytes())["cells"]
    write_files(tmp_path, {"assignments/hw-3/rubric.toml": "opens = 2999-01-31", "assignments/hw-3/hw.ipynb": "{"})
    said, text = site()
    assert "Held back: hw-3, until a build on or after 2999-01-31 00:00" in said
    assert "shout" in text and "Ledgers" not in text


def test_a_check_can_be_hidden_whole_and_feedback_points_at_the_method(tmp_path):
    code = "class Card:\n    def room(self):\n        ### BEGIN SOLUTION\n        return 3\n        ### END SOLUTION"
    start, end = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"
    opening, body = 'with check("room: is three"):', '    expect("Card().room()", 3)'

    def cells(code, *test):
        answer, test = cell(code, id="card", answer=True), cell("\n".join(test), id="three", points=2)
        return notebook(cell("from highcard_desk import check, expect"), answer, test)

    write_files(tmp_path, {"assignments/desk/desk.ipynb": cells(code, opening, start, body, end)})
    assert "put its `with` line among" in run("highcard", "verify", "--quick", cwd=tmp_path, status=2)
    write_files(tmp_path, {"assignments/desk/desk.ipynb": cells(code, start, opening, body, end)})
    run("highcard", "verify", "--quick", cwd=tmp_path)
    write_files(tmp_path, {"work/ada/desk.ipynb": cells(code.replace("return 3", "return [3][0] * 700"), "")})
    run("autograde", "work", "--jobs", "1", cwd=tmp_path)
    (ada,) = results_in(tmp_path / "grades").values()
    page = (tmp_path / "grades" / ada["feedback"]).read_text(encoding="utf-8")
    assert ada["total"] == 0 and "class Card" not in page[: page.index("<h2>Points")].partition("Look at")[2]
