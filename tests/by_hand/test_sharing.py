"""What `highcard mark --split` puts on each marker's page."""

import base64
import json
import shutil
import socket
from decimal import Decimal

import pytest

from autograder.batch.run import Call
from autograder.errors import UsageError
from autograder.gradebook.criteria import split_criteria
from autograder.marking.session import mark
from autograder.marking.sharing import Sharing
from tests.by_hand.small_term import Term, dealt
from tests.files import write_files
from tests.small_course import DOUBLE, ESSAY_CELLS, RUBRIC, cell, notebook

PICTURE = base64.b64encode(b"\x89PNG, or as good as").decode()


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def pane(data, name, number=0):
    return data["panes"][data["questions"][number]["panes"][name]]


def test_splitting_again_deals_only_what_is_open(term):
    assert dealt(term.split("ann, bo,cy")) == {"ann": ["ada"], "bo": ["bo"], "cy": []}
    assert "adds twice" not in (term.out / "markers/bo.html").read_text()
    term.send("a.csv", "bo,essay-why,0")
    write_files(term.out / "marks", {".~lock.a.csv#": "x"})
    assert dealt(term.split("di")) == {"di": ["ada"]}
    term.give("ada", "5")
    assert term.split("di") == {} and term.said[-1] == "Nothing to deal out."


def test_shares_are_even_in_what_there_is_to_read_and_identical_answers_are_marked_once(term):
    term.hand_in("cy", DOUBLE, "A long essay. " * 100)
    term.hand_in("di", DOUBLE, "No idea.  \n\n")
    term.hand_in("ed", DOUBLE, "No clue.")
    assert dealt(term.split("ann,bo")) == {"ann": ["cy"], "bo": ["ada", "bo+di", "ed"]}


def test_sharing_by_section_or_by_question(tmp_path):
    more = [cell("How fast?", "markdown"), cell("Very.", "markdown", id="essay-speed", points=1, answer=True)]
    term = Term(tmp_path, rubric=RUBRIC.replace('"text"\npoints = 5', '"text"\npoints = 6'), essay=ESSAY_CELLS + more)
    for student in ("ada", "bo", "cy"):
        shutil.rmtree(term.call.path / student, ignore_errors=True)
        texts = ("Why does it work?", f"So says {student}.", "How fast?", f"As fast as {student}.")
        write_files(term.call.path / student, {"essay.ipynb": notebook(*(cell(text, "markdown") for text in texts))})
    pages = term.split("ann,bo=essay-why", Sharing.QUESTION)
    titles = {marker: [each["title"] for each in data["questions"]] for marker, data in pages.items()}
    assert titles == {"ann": ["essay: speed"] * 3, "bo": ["essay: why"] * 3}
    with pytest.raises(UsageError, match="column titled section"):
        term.split("ann,bo", Sharing.SECTION)
    write_files(term.out, {"roster.csv": "student,section\nada,A\nbo,B\ncy,A\n"})
    assert dealt(term.split("ann=b,bo", Sharing.SECTION)) == {"ann": ["bo", "bo"], "bo": ["ada", "ada", "cy", "cy"]}
    with pytest.raises(UsageError, match='No section "C" has open work. These do: A, B'):
        term.split("ann=C", Sharing.SECTION)


@pytest.mark.parametrize(
    ("names", "cause"), [("", "takes names"), ("../ann", "cannot name"), ("ann,Ann", "twice"), ("ann=A", "add --by")]
)
def test_bad_names_are_refused(term, names, cause):
    with pytest.raises(UsageError, match=cause):
        term.split(names)


def test_hidden_names_are_nowhere_on_the_page_and_the_marks_still_find_their_students(term):
    shutil.rmtree(term.call.path)
    code = f"# Name: Zuleika Quist\n# Email: zq@example.org\n{DOUBLE}AUTHOR = 'Zuleika Quist'\n"
    essay = "By ZULEIKA QUIST (48213). It adds 4 and 4."
    write_files(term.call.path / "zquist", {"zquist_double.py": code, "essay.md": essay})
    write_files(term.out, {"roster.csv": "student,name,lms_id\nzquist,Zuleika Quist,48213\n"})
    data = term.split("ann", hide_names=True)["ann"]
    page = (term.out / "markers/ann.html").read_text().lower()
    assert [word for word in ("zuleika", "quist", "zq@") if word in page] == []
    assert "It adds 4 and 4." in pane(data, "answer") and "48213" not in pane(data, "answer")
    term.send("ann.csv", f"{data['questions'][0]['students'][0]['targets'][0]['student']},essay-why,4")
    assert term.grade()["zquist"].total == 9


def test_a_task_shows_its_question_scheme_and_saved_outputs_and_the_scheme_stays_secret(term):
    task = cell("Plot it.\nBEGIN MARK SCHEME\n- Axes\n- Title\nEND MARK SCHEME", "markdown", id="plot", points=4)
    task["metadata"]["nbgrader"] |= {"task": True, "grade": False}
    for folder in (term.call.course, term.call.path):
        shutil.rmtree(folder)
    write_files(term.call.course, {"source/twice/lab.ipynb": notebook(cell("x = 0", id="x", answer=True), task)})

    def hand_in(*outputs):
        cells = cell("x = 1", id="x", answer=True), task | {"source": "Plot it."}, cell("y = 2") | {"outputs": outputs}
        write_files(term.call.path, {"ada/lab.ipynb": notebook(*cells)})
        return term.split("ann")["ann"]

    assert "<img" not in pane(hand_in(), "answer")
    data = hand_in(  # the same cells, now run
        {"output_type": "display_data", "data": {"image/png": f"{PICTURE}\n", "text/plain": "<Figure>"}},
        {"output_type": "execute_result", "data": {"text/html": "<table>", "text/plain": ["a <b>\n", "c"]}},
        {"output_type": "display_data", "data": {"image/png": '" onerror="x', "application/javascript": "x()"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'y'"},
        "not an output",
    )
    for shown in (pane(data, "answer"), pane(data, "code")):
        assert f'src="data:image/png;base64,{PICTURE}"' in shown and "a &lt;b&gt;\nc" in shown and "KeyError" in shown
        assert [text for text in ("<table>", "onerror", "x()") if text in shown] == []
    assert "Plot it." in pane(data, "task") and "Axes" in json.dumps(data["scales"])
    term.send("ann.csv", "ada,plot,2,,ann,,,2 + 0")
    feedback = (term.out / term.grade()["ada"].feedback).read_text()
    assert "Criterion 2" in feedback and "Axes" not in feedback


@pytest.mark.parametrize(
    ("text", "points", "shares"),
    [
        ("By a person:\n\n- True\n- Clear,\n  and short", 6, [3, 3]),
        ("1. Plot (4 points)\n2. Labels (1 point)", 5, [4, 1]),
        ("- Plot (4 points)\n- Labels (4 points)", 5, [2.5, 2.5]),
        ("Say why.", 10, []),
    ],
)
def test_criteria_share_the_points(text, points, shares):
    assert [each.points for each in split_criteria(text, Decimal(points))[1]] == shares


def test_serving_needs_an_earlier_run_and_a_free_port(term):
    with pytest.raises(UsageError, match="Run autograde first"):
        mark(Call(out=term.out), None, False, print)
    term.grade()
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UsageError, match="Choose another --port"):
        mark(Call(out=term.out), taken.getsockname()[1], False, print)
