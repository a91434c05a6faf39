import pytest

from autograder.errors import UsageError
from autograder.intake import find_hand_ins
from tests.files import tarred, write_files, zipped
from tests.intake.hand_ins import (
    COURSE,
    FOUR,
    FUNCTIONS,
    POKER,
    TWENTY_ONE,
    function,
    game,
    has_all_of_poker,
    poker_notebooks,
    poker_release,
    poker_scripts,
    project_notebooks,
    read_all,
    read_chosen,
    under,
)

WORK = poker_notebooks()
ZIP = zipped(WORK)
ONE_FILE = "".join(map(function, FUNCTIONS)) + game(*FUNCTIONS)
CLASS = {"ada.zip": ZIP, **under("bo", poker_scripts()), "cy.py": ONE_FILE}
STRAYS = {
    "README.md": "# Week 7",
    ".DS_Store": b"\0\0",
    "grades.csv": "a,b",
    "sheet.xlsx": zipped({"a.xml": ""}),
    "index.html": "<html>",
    "syllabus.pdf": "%PDF",
    "highcard_poker.py": "pass",
    "__MACOSX/._ada.zip": b"\0",
    "last week/results.json": "{}",
    "last week/feedback/ada.html": "<html>",
}


@pytest.mark.parametrize(
    ("path", "files", "students"),
    [
        ("s", under("s", CLASS | STRAYS), ["ada", "bo", "cy"]),
        ("s.zip", {"s.zip": zipped(CLASS | STRAYS)}, ["ada", "bo", "cy"]),
        ("s.zip", {"s.zip": zipped(under("week 7", CLASS))}, ["ada", "bo", "cy"]),
        ("s.tar.gz", {"s.tar.gz": tarred(CLASS)}, ["ada", "bo", "cy"]),
        ("s", {"s/all.zip": zipped(CLASS)}, ["ada", "bo", "cy"]),
        ("s", under("s/poker", CLASS), ["ada", "bo", "cy"]),
        ("s", {"s/section 1/ada.zip": ZIP, "s/section 2/bo.zip": ZIP, "s/section 2/cy.zip": ZIP}, ["ada", "bo", "cy"]),
        ("s", {"s/ada.py": ONE_FILE, "s/bo.py": ONE_FILE}, ["ada", "bo"]),
        ("s", {"s/ada.py": ONE_FILE, "s/main.py": ONE_FILE, "s/bo.py": ONE_FILE}, ["ada", "bo", "s"]),
        ("s", {"s/ada.zip": ZIP, "s/old.zip": ZIP, "s/test.zip": ZIP}, ["ada", "old", "test"]),
        ("s", under("s/ada", WORK) | under("s/bo", WORK), ["ada", "bo"]),
        ("s", {"s/ada/Homework7.zip": ZIP, "s/bo/Homework7.zip": ZIP}, ["ada", "bo"]),
        ("s", {"s/Zoë Ó.Neil.ZIP": ZIP, "s/bo.tar.gz": tarred(WORK)}, ["Zoë Ó.Neil", "bo"]),
        ("s", {"s/ada.zip": ZIP}, ["ada"]),
        ("s", {"s/ada.py": ONE_FILE}, ["ada"]),
        ("s", {"s/poker/ada.zip": ZIP}, ["ada"]),
        ("s", under("s/ada", WORK), ["ada"]),
        ("s", under("s/ada/poker", WORK), ["ada"]),
        ("s", under("s/ada/my poker game", WORK) | under("s/bo", WORK), ["ada", "bo"]),
        ("submissions", under("submissions/ada/my poker game", WORK), ["ada"]),
        ("submissions.zip", {"submissions.zip": zipped(under("ada", WORK))}, ["ada"]),
        ("ada.zip", {"ada.zip": ZIP}, ["ada"]),
        ("ada.zip", {"ada.zip": zipped(under("Kim HW", WORK) | {"pictures/a.png": ""})}, ["ada"]),
        ("ada.zip", {"ada.zip": zipped({"inner.zip": ZIP})}, ["ada"]),
        ("ada.zip", {"ada.zip": zipped({"cards.py": ONE_FILE})}, ["ada"]),
        ("ada.zip", {"ada.zip": zipped({"Homework7/cards.py": ONE_FILE})}, ["ada"]),
        ("ada.zip", {"ada.zip": zipped(WORK | {"Kim.zip": ZIP})}, ["ada"]),
        ("ada", {"ada/poker.py": game(*FUNCTIONS)} | {f"ada/kim/{f}.py": function(f) for f in FUNCTIONS}, ["ada"]),
        ("s", {"s/ada/a.py": ONE_FILE, "s/bo/b.py": ONE_FILE, "s/poker.py": ONE_FILE}, ["ada", "bo", "s"]),
        ("ada.py", {"ada.py": ONE_FILE}, ["ada"]),
        ("ada", under("ada", WORK), ["ada"]),
        ("ada", under("ada", WORK) | under("ada/first try", poker_release()), ["ada"]),
        ("ada", under("ada", WORK) | {"ada/Homework7.zip": ZIP}, ["ada"]),
        ("ada", {"ada/Homework7.zip": ZIP}, ["ada"]),
        ("ada", under("ada/Homework7", WORK), ["ada"]),
        ("ada", {"ada/main.py": ONE_FILE}, ["ada"]),
        ("ada", {"ada/poker.py": ONE_FILE, "ada/pays.zip": zipped({"pays.csv": "1,2"})}, ["ada"]),
        ("ada", under("ada", {f"kim_{name}": text for name, text in WORK.items()}), ["ada"]),
        ("ada", {"ada/a.py": "".join(map(function, FUNCTIONS)), "ada/b.py": "import a\n" + game(*FUNCTIONS)}, ["ada"]),
    ],
)
def test_shapes_of_a_path(tmp_path, path, files, students):
    submissions = read_all(write_files(tmp_path, files) / path)
    assert [each.student for each in submissions] == students
    assert all(has_all_of_poker(each) and not each.problems for each in submissions)


def test_a_fresh_release_is_one_student_with_every_item(tmp_path):
    [submission] = read_all(write_files(tmp_path / "poker", poker_release()))
    assert (submission.student, len(submission.items), len(submission.files)) == ("poker", 6, 6)
    assert submission.repairs == submission.problems == ()


def test_a_folder_of_assignment_folders_is_one_student(tmp_path):
    files = under("poker", WORK) | under("blackjack", project_notebooks("blackjack", TWENTY_ONE))
    found = read_all(write_files(tmp_path / "ada", files))
    assert [(each.student, each.assignment) for each in found] == [("ada", "poker"), ("ada", "blackjack")]


def test_a_class_may_mix_assignments(tmp_path):
    files = {
        "poker/ada.zip": ZIP,
        "poker/bo.zip": b"PK\x03\x04 cut short",
        "blackjack/ada.zip": zipped(project_notebooks("blackjack", TWENTY_ONE)),
        "cy.zip": zipped(project_notebooks("connect4", FOUR)),
    }
    found = [(each.student, each.assignment, each.attempts) for each in read_all(write_files(tmp_path, files))]
    assert found == [("ada", "poker", 1), ("ada", "blackjack", 1), ("bo", "poker", 1), ("cy", "connect4", 1)]


def test_only_what_is_known_not_to_be_one_zip_is_marked(tmp_path):
    files = CLASS | {"di.tar.gz": tarred(WORK), "ed.zip": tarred(WORK), "flo.zip": zipped({"a.tgz": tarred(WORK)})}
    assert {each.student: each.not_zipped for each in read_all(write_files(tmp_path, files))} == {
        "ada": "",
        "bo": "",
        "cy": "a lone file (cy.py)",
        "di": "a .tar.gz archive (di.tar.gz)",
        "ed": "a .tar.gz archive (ed.zip)",
        "flo": "",
    }


def test_a_student_with_nothing_to_read_is_still_listed(tmp_path):
    write_files(tmp_path, {"ada.zip": ZIP, "bo.pdf": "%PDF", "cy/photo.png": "x"})
    (tmp_path / "di").mkdir()
    _, bo, cy, di = read_all(tmp_path)
    assert bo.problems == ("bo.pdf is a PDF, which can't be graded.",)
    assert "cy/photo.png" in cy.problems[0]
    assert di.problems == ("There are no files in di/.",)
    assert {(each.assignment, each.files) for each in (bo, cy, di)} == {("", ())}
    assert {each.assignment for each in read_all(tmp_path, [POKER])} == {"poker"}


def test_the_output_folder_is_no_student(tmp_path):
    write_files(tmp_path, CLASS | {"marks/cache/ada.py": ONE_FILE, "di/results.json": "{}", "di/poker.py": ONE_FILE})
    assert [each.student for each in read_all(tmp_path, skip=tmp_path / "marks")] == ["ada", "bo", "cy", "di"]


def test_a_zip_beside_its_unpacked_copy_is_one_attempt(tmp_path):
    [ada] = read_all(write_files(tmp_path, {"ada.zip": ZIP} | under("ada", WORK)))
    assert (ada.student, ada.attempts, ada.problems) == ("ada", 1, ())


def test_a_zip_and_a_folder_that_differ_are_both_kept(tmp_path):
    write_files(tmp_path, {"ada.zip": ZIP} | under("ada", poker_notebooks(2)))
    [ada] = read_all(tmp_path)
    assert has_all_of_poker(ada)
    assert "ada/ (attempt 1) and ada.zip (attempt 2) differ" in ada.problems[0]
    assert has_all_of_poker(read_chosen(tmp_path, 1), 2)


@pytest.mark.parametrize(
    ("path", "files", "message"),
    [
        ("missing", {}, "does not exist"),
        (".", {}, "nothing to grade"),
        (".", STRAYS, "nothing to grade"),
        ("last week", STRAYS, "nothing to grade"),
        ("grades.csv", STRAYS, "nothing to grade"),
        (".", {"photos/a.png": "", "music/b.mp3": ""}, "nothing to grade"),
        ("submissions.zip", {"submissions.zip": zipped(CLASS)[:-40]}, "submissions.zip is damaged or cut short"),
        ("README.md/x", STRAYS, "could not be read"),
    ],
)
def test_a_wrong_path_gets_one_line(tmp_path, path, files, message):
    with pytest.raises(UsageError, match=message) as error, find_hand_ins(write_files(tmp_path, files) / path, COURSE):
        pass
    assert "\n" not in str(error.value)
