"""Marks go into the gradebook through nbgrader's own API, and must come out in every later run."""

import json
import shutil
import socket
from contextlib import contextmanager
from decimal import Decimal

import nbformat
import pytest
from nbgrader.api import Gradebook

from autograder.batch.run import Call, grade_batch
from autograder.errors import UsageError
from autograder.gradebook.folder import GRADEBOOK
from autograder.marking.gradebook import folder_name
from autograder.marking.server import free_port
from autograder.marking.session import fill_gradebook, mark
from tests.files import write_files
from tests.small_course import DOUBLE, DOUBLE_CELLS, ESSAY_CELLS, RUBRIC, cell, notebook, small_course

WRONG = DOUBLE.replace("2 * n", "abs(2 * n)")  # 3 of 5


class Term:
    def __init__(self, folder):
        self.call = Call(folder / "class", folder / "grades", course=small_course(folder / "course"), jobs=1)
        self.hand_in("ada", WRONG, "It adds twice.")
        self.hand_in("bo", DOUBLE, "No idea.")

    def hand_in(self, student, code, essay):
        write_files(self.call.path / student, {"double.py": code, "essay.md": essay})

    def grade(self):
        return {result.student: result for result in grade_batch(self.call).results}

    @contextmanager
    def gradebook(self):
        fill_gradebook(self.call, print)
        with Gradebook(f"sqlite:///{self.call.out / GRADEBOOK}") as gradebook:
            yield gradebook
            gradebook.db.commit()

    def give(self, student, score, comment=None, check="essay-why", book="essay", extra=None):
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(check, book, "twice", folder_name(student))
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = score, extra, False
            if comment:
                answer = check if book == "essay" else "code"
                gradebook.find_comment(answer, book, "twice", folder_name(student)).manual_comment = comment

    def copy(self, student, book):
        path = (self.call.out / GRADEBOOK).parent / "autograded" / student / "twice" / f"{book}.ipynb"
        return json.loads(path.read_bytes())


@pytest.fixture
def term(tmp_path):
    made = Term(tmp_path)
    made.call.out.mkdir()
    return made


def is_stale(result):
    return any("before the answer changed" in note for note in result.review)


def test_the_gradebook_holds_our_scores_and_a_valid_unexecuted_copy(term):
    with term.gradebook() as gradebook:
        work = gradebook.find_submission("twice", "ada")
        assert (work.score, work.max_score, work.needs_manual_grade) == (3, 10, True)
        assert not gradebook.find_submission_notebook("double", "twice", "ada").needs_manual_grade
    copy = term.copy("ada", "double")
    nbformat.validate(copy)
    assert copy["cells"][1]["source"] == WRONG.strip()
    assert not any(each.get("execution_count") for each in copy["cells"])


def test_marks_overrides_extra_credit_and_comments_reach_totals_and_feedback(term):
    term.give("ada", 4.1, "Clear enough.")
    term.give("ada", 1, "Mind the sign.", "signs", "double", extra=0.2)
    graded = term.grade()
    assert (graded["ada"].status, graded["ada"].total) == ("graded", Decimal("8.3"))
    assert (graded["bo"].status, graded["bo"].total) == ("pending", 5)
    page = (term.call.out / graded["ada"].feedback).read_text(encoding="utf-8")
    assert "Clear enough." in page
    assert "Mind the sign." in page
    assert not is_stale(graded["ada"])


def test_a_mark_of_zero_is_a_mark_and_a_cleared_mark_is_not(term):
    term.give("ada", 0)
    assert term.grade()["ada"].status == "graded"
    term.give("ada", None)
    assert term.grade()["ada"].status == "pending"


def test_a_changed_answer_keeps_its_mark_under_review_until_it_is_resolved(term):
    term.give("ada", 4)
    term.hand_in("ada", DOUBLE, "It adds twice.  \n")
    assert not is_stale(term.grade()["ada"])
    term.hand_in("ada", DOUBLE, "It multiplies.")
    assert is_stale(term.grade()["ada"])
    for _ in range(2):  # opening the formgrader resolves nothing
        with term.gradebook() as gradebook:
            assert gradebook.find_submission("twice", "ada").needs_manual_grade
    ada = term.grade()["ada"]
    assert (ada.total, is_stale(ada)) == (9, True)
    term.give("ada", 4)
    assert not is_stale(term.grade()["ada"])
    term.hand_in("ada", DOUBLE, "It adds twice.")
    assert is_stale(term.grade()["ada"])


def test_an_override_goes_stale_when_the_code_changes(term):
    term.give("ada", 1, check="signs", book="double")
    term.hand_in("ada", DOUBLE, "It adds twice.")
    ada = term.grade()["ada"]
    assert (ada.total, is_stale(ada)) == (4, True)


def test_marks_outlast_added_and_removed_tests_and_an_edited_lesson(term):
    shutil.rmtree(term.call.path / "ada")
    essay = notebook(cell("Why does it work?\n", "markdown"), cell("It adds twice.", "markdown"))
    write_files(term.call.path / "ada", {"double.py": WRONG, "essay.ipynb": essay})
    term.give("ada", 4)
    term.give("ada", 1, check="signs", book="double")
    changed = [*DOUBLE_CELLS[:3], cell("assert double(5) == 10", id="five", points=2)]
    small_course(term.call.course, double=changed, essay=[cell("Say why.", "markdown"), ESSAY_CELLS[1]])
    with term.gradebook() as gradebook:
        assert gradebook.find_submission("twice", "ada").score == 9
    ada = term.grade()["ada"]
    assert (ada.total, is_stale(ada)) == (9, False)
    assert any("signs is no longer in the assignment" in note for note in ada.review)
    small_course(term.call.course)
    assert term.grade()["ada"].total == 8


def test_marks_outlast_a_run_without_the_student(term, tmp_path):
    term.give("ada", 4, "Good.")
    (term.call.path / "ada").rename(tmp_path / "away")
    term.hand_in("cy", DOUBLE, "Magic.")
    term.give("bo", 1)
    (tmp_path / "away").rename(term.call.path / "ada")
    assert {name: result.total for name, result in term.grade().items()} == {"ada": 7, "bo": 6, "cy": 5}
    with term.gradebook() as gradebook:
        assert gradebook.find_comment("essay-why", "essay", "twice", "ada").comment == "Good."


def test_a_teammate_gets_the_authors_marks(term):
    term.give("ada", 4)
    write_files(term.call.out, {"adjustments.csv": "student,action,value,reason\nada,teammate,bo,One team\n"})
    assert term.grade()["bo"].total == 7


def test_students_with_awkward_ids_keep_their_own_marks(term):
    ids = ["Zoë O'Neil", "Zoe O'Neil", "李雷", "a[1] & {b}"]
    for student in ids:
        term.hand_in(student, DOUBLE, "Because.")
    with term.gradebook() as gradebook:
        for score, student in enumerate(ids):
            gradebook.find_grade("essay-why", "essay", "twice", folder_name(student)).manual_score = score
    graded = term.grade()
    assert [graded[student].total for student in ids] == [5, 6, 7, 8]


def test_two_answers_in_one_notebook_are_told_apart_without_metadata(term):
    more = [cell("And how fast?", "markdown"), cell("Very.", "markdown", id="essay-speed", points=1, answer=True)]
    small_course(term.call.course, RUBRIC.replace('"text"\npoints = 5', '"text"\npoints = 6'), essay=ESSAY_CELLS + more)

    def hand_in(*texts):
        shutil.rmtree(term.call.path / "ada")
        essay = notebook(*(cell(text, "markdown") for text in ("Why does it work?", *texts)))
        write_files(term.call.path / "ada", {"double.py": DOUBLE, "essay.ipynb": essay})

    hand_in("One.", "Two.", "And how fast?", "Three.")
    term.give("ada", 4)
    why, speed = (each["source"] for each in term.copy("ada", "essay")["cells"] if each["metadata"])
    assert [word in why for word in ("One.", "Two.", "Three.")] == [True, True, False]
    assert "Three." in speed
    hand_in("One.", "Two.", "And how fast?", "Four.")
    assert not is_stale(term.grade()["ada"])


@pytest.mark.parametrize("damage", [b"", b"not a database" * 100])
def test_a_damaged_gradebook_stops_both_commands_and_is_left_alone(term, damage):
    write_files(term.call.out, {GRADEBOOK: damage})
    for step in (term.grade, lambda: fill_gradebook(term.call, print)):
        with pytest.raises(UsageError, match=r"gradebook\.db.*cannot be read"):
            step()
    assert (term.call.out / GRADEBOOK).read_bytes() == damage


def test_mark_needs_an_earlier_run_but_not_its_download(term):
    with pytest.raises(UsageError, match="Run autograde first"):
        mark(Call(out=term.call.out), None, False, print)
    term.grade()
    shutil.rmtree(term.call.path)
    fill_gradebook(Call(out=term.call.out), print)
    assert term.copy("ada", "double")["cells"][1]["source"] == WRONG.strip()


def test_someone_elses_folder_is_not_emptied(term):
    write_files(term.call.out, {"marking/submitted/notes.txt": "mine"})
    with pytest.raises(UsageError, match="something else is there"):
        fill_gradebook(term.call, print)
    assert (term.call.out / "marking/submitted/notes.txt").exists()


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UsageError, match="Choose another --port"):
        free_port(taken.getsockname()[1])


def test_a_markers_sheet_shows_in_the_formgrader_and_is_not_overruled_in_silence(term):
    write_files(term.call.out, {"marks/ann.csv": "assignment,student,check,score\ntwice,ada,essay-why,4\n"})
    with term.gradebook() as gradebook:
        work = gradebook.find_submission("twice", "ada")
        assert (work.score, work.needs_manual_grade) == (7, False)
    term.give("ada", 2)
    ada = term.grade()["ada"]
    assert ada.status == "pending" and "2 in the formgrader and 4 in marks/ann.csv" in str(ada.review)
