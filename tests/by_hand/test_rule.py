"""Which marks count, whether they come from the served page or from markers' files."""

import os
import shutil
from decimal import Decimal

import pytest

from autograder.errors import UsageError
from tests.by_hand.small_term import WRONG, Term, comments, notes
from tests.files import write_files
from tests.small_course import DOUBLE, DOUBLE_CELLS, ESSAY_CELLS, RUBRIC, cell, notebook, small_course


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def outcome(result):
    return result.status, result.total, comments(result)


def mark_in_a_file(term, score):
    question = next(each for each in term.split("ann")["ann"]["questions"] if each["students"][0]["label"] == "ada")
    term.send("ann.csv", f"ada,essay-why,{score},,ann,{question['students'][0]['targets'][0]['answer']}")


def test_marks_overrides_extra_credit_and_comments_reach_totals_and_feedback(term):
    term.give("ada", "4,1", "Guard it with __name__, as in *this* <b>.")
    term.give("ada", "1", "Mind the sign.", "signs", extra="0.2")
    term.give("bo", "", "Neat.", "two")
    graded = term.grade()
    assert (graded["ada"].status, graded["ada"].total, graded["ada"].review) == ("graded", Decimal("8.3"), ())
    assert outcome(graded["bo"]) == ("pending", 5, ["Neat."])
    page = (term.out / graded["ada"].feedback).read_text(encoding="utf-8")
    assert "Guard it with __name__, as in *this* &lt;b&gt;." in page and "Mind the sign." in page


def test_zero_is_a_mark_and_a_cleared_mark_leaves_only_a_draft(term):
    term.give("ada", "0", "Off the point.")
    assert outcome(term.grade()["ada"]) == ("graded", 3, ["Off the point."])
    term.give("ada", "", "Off the point?")
    assert outcome(term.grade()["ada"]) == ("pending", 3, [])
    term.send("ann.csv", "ada,essay-why,4,Good.,ann")
    assert outcome(term.grade()["ada"]) == ("graded", 7, ["Good."])


@pytest.mark.parametrize("give", [lambda term: term.give("ada", "4"), lambda term: mark_in_a_file(term, 4)])
def test_a_mark_on_a_changed_answer_does_not_count_wherever_it_was_given(term, give):
    give(term)
    term.hand_in("ada", DOUBLE, "It adds twice.  \n")
    assert term.grade()["ada"].total == 9
    term.hand_in("ada", DOUBLE, "It multiplies.")
    ada = term.grade()["ada"]
    assert outcome(ada) == ("pending", 5, []) and "before the answer changed" in notes(ada)
    term.send("bo.csv", "ada,essay-why,2,,bo")
    assert term.grade()["ada"].review == ()
    (term.out / "marks/bo.csv").unlink()
    write_files(term.out, {"adjustments.csv": "student,action,value,reason\nada,attempt,1,The first counts."})
    assert term.grade()["ada"].total == 7


def test_the_note_on_an_outdated_mark_goes_when_nothing_is_left_to_mark(term):
    term.give("ada", "4")
    term.give("ada", "1", check="signs")
    term.hand_in("ada", WRONG + "# again\n", "It adds twice.")
    ada = term.grade()["ada"]
    assert ada.total == 7 and '"double: signs" was marked in the marking page before' in notes(ada)
    term.hand_in("ada", DOUBLE, "YOUR ANSWER HERE")
    ada = term.grade()["ada"]
    assert (ada.status, ada.total) == ("graded", 5) and "Mark to check" not in notes(ada)


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (("z.csv", "", 60), ("a.csv", "", 0)),
        (("z.csv", "2027-01-01T10:00:00.000Z", 0), ("a.csv", "2027-01-01T10:00:00.001Z", 60)),
        (("z.csv", "2027-01-01T10:00:00Z", 60), ("a.csv", "2027-01-01T10:00:00Z", 0)),
    ],
)
def test_a_markers_newer_mark_replaces_their_older_one_with_its_comment(term, older, newer):
    for (name, time, age), mark in ((older, "1,This looks copied.,Ann"), (newer, "5,,ann")):
        term.send(name, f"ada,essay-why,{mark},,{time}", age=age)
    assert outcome(term.grade()["ada"]) == ("graded", 8, [])
    for seconds, name in enumerate([newer[0], older[0]]):  # as when the folder is copied
        os.utime(term.out / "marks" / name, (2e9 + 10 * seconds,) * 2)
    assert outcome(term.grade()["ada"]) == ("graded", 8, [])


def test_of_two_files_copied_at_once_the_browsers_count_tells_or_else_neither_counts(term):
    for names, total in ((["ann.csv", "ann (1).csv"], 8), (["a.csv", "b.csv"], 3)):
        shutil.rmtree(term.out / "marks", ignore_errors=True)
        for name, score in zip(names, (1, 5), strict=True):
            term.send(name, f"ada,essay-why,{score},,ann,,,{total}")
            os.utime(term.out / "marks" / name, (1e9, 1e9))
        assert term.grade()["ada"].total == total


def test_a_mark_can_be_taken_back_but_an_untouched_row_takes_nothing(term):
    term.send("a.csv", "ada,essay-why,4,Good.,ann", age=60)
    term.send("b.csv", "ada,essay-why,,,ann")
    assert term.grade()["ada"].total == 7
    term.send("b.csv", "ada,essay-why,,,ann,,2099-01-01T00:00:00Z")
    assert outcome(term.grade()["ada"]) == ("pending", 3, [])


def test_a_draft_in_a_file_never_reaches_the_student(term):
    term.send("a.csv", "ada,essay-why,,Copied?,ann", "ada,signs,,Copied?,ann")
    term.send("b.csv", "ada,essay-why,4,Good.,bo")
    assert outcome(term.grade()["ada"]) == ("graded", 7, ["Good."])


def test_markers_who_disagree_are_listed_until_the_instructor_chooses(term):
    term.send("a.csv", 'ada,essay-why,"4,5",Good.,ann', age=60)
    term.send("b.csv", "ADA,essay-why,4.50,Good.,bo")
    assert outcome(term.grade()["ada"]) == ("graded", 7.5, ["Good."])
    term.send("b.csv", "ada,essay-why,5,Fine.,bo")
    ada = term.grade()["ada"]
    assert outcome(ada) == ("pending", 3, [])
    assert "disagree: 4,5 in marks/a.csv, row 2 and 5 in marks/b.csv, row 2" in notes(ada)
    assert len(term.split("cy")["cy"]["questions"]) == 1 and "1 answer whose marks disagree" in term.said[-1]
    term.give("ada", "", overrules=(("bo", "5"),))
    assert outcome(term.grade()["ada"]) == ("graded", 7.5, ["Good."])
    term.give("ada", "2", "Thin.", overrules=(("ann", "4,5"), ("bo", "5")))
    assert outcome(term.grade()["ada"]) == ("graded", 5, ["Thin."])
    term.send("a2.csv", "ada,essay-why,1,,ann")  # which the instructor has not seen
    assert "disagree: 2 in the marking page and 1 in marks/a2.csv" in notes(term.grade()["ada"])


@pytest.mark.parametrize("score", ["7", "-1", "4/6", "04-May"])
def test_a_mistyped_score_is_listed(term, score):
    term.send("ann.csv", f"ada,essay-why,{score}")
    ada = term.grade()["ada"]
    assert ada.status == "pending" and f'has the score "{score}" in marks/ann.csv, row 2' in notes(ada)


def test_a_row_for_nobody_is_told_to_the_instructor_and_filed_under_no_student(term):
    term.send("ann.csv", "zed,essay-why,3", "bo,essay,3")
    graded = term.grade()
    assert "Mark to check" not in notes(graded["ada"]) and '"essay" is no check' in notes(graded["bo"])
    for told in ("\n".join(term.said), (term.out / "index.html").read_text(), (term.out / "results.json").read_text()):
        assert "marks/ann.csv, row 2 does not count" in told


def test_the_student_sees_which_criterion_cost_the_points(tmp_path):
    term = Term(tmp_path, essay=[cell("Why?\n\n- True (4 points)\n- Short (1 point)", "markdown"), ESSAY_CELLS[1]])
    term.send("ann.csv", "ada,essay-why,4,,ann,,,4 + 0", "bo,essay-why,3,,ann,,,4 + 0")
    graded = term.grade()
    assert [(each.text, each.earned, each.max) for each in graded["ada"].checks[-1].criteria] == [
        ("True (4 points)", 4, 4),
        ("Short (1 point)", 0, 1),
    ]
    assert ">0 / 1<" in (term.out / graded["ada"].feedback).read_text()
    assert graded["bo"].checks[-1].criteria == ()  # the score was changed in a spreadsheet


def test_marks_outlast_added_and_removed_tests_and_an_edited_lesson(term):
    shutil.rmtree(term.call.path / "ada")
    essay = notebook(cell("Why does it work?\n", "markdown"), cell("It adds twice.", "markdown"))
    write_files(term.call.path / "ada", {"double.py": WRONG, "essay.ipynb": essay})
    term.give("ada", "4")
    term.give("ada", "1", check="signs")
    changed = [*DOUBLE_CELLS[:3], cell("assert double(5) == 10", id="five", points=2)]
    small_course(term.call.course, double=changed, essay=[cell("Say why.", "markdown"), ESSAY_CELLS[1]])
    ada = term.grade()["ada"]
    assert ada.total == 9 and "Mark to check" not in notes(ada)
    small_course(term.call.course, essay=[ESSAY_CELLS[0], cell("So.", "markdown", id="essay-2", points=5, answer=True)])
    assert '"essay-why" is no check of the assignment' in notes(term.grade()["ada"])
    small_course(term.call.course)
    assert term.grade()["ada"].total == 8


def test_a_teammate_gets_the_authors_marks(term):
    term.give("ada", "4")
    term.send("ann.csv", "bo,essay-why,1")
    write_files(term.out, {"adjustments.csv": "student,action,value,reason\nada,teammate,bo,One team\n"})
    bo = term.grade()["bo"]
    assert bo.total == 7 and "bo gets a teammate's marks" in notes(bo)


def test_students_with_awkward_ids_keep_their_own_marks(term):
    ids = ["Zoë O'Neil", "Zoe O'Neil", "李雷", "a[1] & {b}"]
    for student in ids:
        term.hand_in(student, DOUBLE, "Because.")
    for score, student in enumerate(ids):
        term.give(student, str(score))
    graded = term.grade()
    assert [graded[student].total for student in ids] == [5, 6, 7, 8]


def test_two_answers_in_one_notebook_are_told_apart_without_metadata(tmp_path):
    more = [cell("And how fast?", "markdown"), cell("Very.", "markdown", id="essay-speed", points=1, answer=True)]
    term = Term(tmp_path, rubric=RUBRIC.replace('"text"\npoints = 5', '"text"\npoints = 6'), essay=ESSAY_CELLS + more)

    def hand_in(*texts):
        shutil.rmtree(term.call.path / "ada")
        essay = notebook(*(cell(text, "markdown") for text in ("Why does it work?", *texts)))
        write_files(term.call.path / "ada", {"double.py": DOUBLE, "essay.ipynb": essay})

    hand_in("One.", "Two.", "And how fast?", "Three.")
    data = term.split("ann")["ann"]
    why, speed = (data["panes"][question["panes"]["answer"]] for question in data["questions"][:2])
    assert [word in why for word in ("One.", "Two.", "Three.")] == [True, True, False] and "Three." in speed
    term.give("ada", "4")
    hand_in("One.", "Two.", "And how fast?", "Four.")
    assert term.grade()["ada"].total == 9


def test_a_lost_or_damaged_file_of_marks_stops_the_run(term):
    term.send("ann.csv", "ada,essay-why,4")
    term.grade()
    shutil.rmtree(term.out / "marks")
    with pytest.raises(UsageError, match="marks is missing.*last good copy"):
        term.grade()
    write_files(term.out / "marks", {"ann.xlsx": b"PK\x03\x04"})
    with pytest.raises(UsageError, match="ann.xlsx is damaged"):
        term.grade()
