"""One upload answers one assignment, although students zip their whole course folder."""

import pytest

from autograder.errors import UsageError
from tests.files import zipped
from tests.gradebook.term_folder import Folder, code, template, work

NAMES = {
    "plain": lambda who, week: f"{who}.zip",
    "unpacked": lambda who, week: who,
    "Canvas": lambda who, week: f"{who}_{len(who)}1_9{week}0{len(who)}_hw.zip",
    "Blackboard": lambda who, week: f"HW_{who}_attempt_2026-09-0{week}-10-00-00_hw.zip",
    "Moodle": lambda who, week: f"{who}_{week}{len(who)}_assignsubmission_file/hw.zip",
}
FAULTY, MENDED = ({"twice/twice.py": code("twice", right)} for right in (False, True))
OWN = {"twice/twice.py": code("twice") + "# My own"}
THRICE = {"thrice/thrice.py": code("thrice")}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def week(folder, lms, number, **students):
    """The totals by first name and assignment. Each name has another length, which gives its id."""
    files = {}
    for who, own in students.items():
        name = NAMES[lms](who, number)
        files |= {f"{name}/{path}": text for path, text in own.items()} if lms == "unpacked" else {name: zipped(own)}
    totals = folder.grade(files)
    found = {f"{student.partition('-')[0]} {name}": total for (student, name), total in totals.items()}
    assert len(found) == len(totals)
    return found


@pytest.mark.parametrize("lms", NAMES)
def test_last_weeks_files_and_next_weeks_template_change_nothing(folder, lms):
    before = week(folder, lms, 1, ada=FAULTY, bo=OWN, cyril=OWN)
    students = {
        "ada": MENDED | THRICE,
        "bo": template("twice") | THRICE,
        "cyril": OWN | THRICE | template("tenfold"),
    }
    for _ in range(2):
        assert week(folder, lms, 2, **students) == before | {f"{who} thrice": 10 for who in students}
        assert folder.review().count("the upload for thrice also holds") == 1  # only ada has changed hers
    assert "Nothing is new" in folder.told()


@pytest.mark.parametrize("lms", ["plain", "Canvas", "Blackboard", "Moodle"])
def test_so_it_is_for_one_late_student_who_then_hands_in_again(folder, lms):
    before = week(folder, lms, 1, ada=FAULTY, bo=MENDED)
    faulty = {"thrice/thrice.py": code("thrice", right=False)}
    assert week(folder, lms, 2, ada=MENDED | faulty) == before | {"ada thrice": 6}
    assert week(folder, lms, 2 if lms == "Moodle" else 3, ada=MENDED | THRICE) == before | {"ada thrice": 10}


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Moodle"])
def test_only_the_wrong_assignment_is_listed_and_displaces_nothing(folder, lms):
    before = week(folder, lms, 1, ada=FAULTY, bo=MENDED)
    after = week(folder, lms, 2, ada=MENDED, bo=THRICE, cyril=MENDED | THRICE)
    assert after == before | {"ada thrice": None, "bo thrice": 10, "cyril thrice": 10}
    assert "Unreadable: What was handed in is for twice, and holds nothing for thrice." in folder.review()


def test_a_plain_folder_may_mix_assignments_but_the_odd_one_out_displaces_nothing(folder):
    week(folder, "plain", 1, ada=FAULTY)
    totals = week(folder, "plain", 2, ada=MENDED, bo=THRICE, cy=THRICE, di=THRICE, ed=MENDED)
    assert (totals["ada twice"], totals["ed twice"], len(totals)) == (6, 10, 5)
    assert "import that one upload with --assignment twice" in folder.review()
    assert folder.grade(at="download/ada.zip", assignment="twice")["ada", "twice"] == 10
    assert "Not counted" not in folder.review()


def test_a_folder_that_the_instructor_keeps_for_each_student_follows_an_edit(folder):
    assert week(folder, "unpacked", 1, ada=FAULTY | THRICE, bo=THRICE | FAULTY)["ada twice"] == 6
    assert week(folder, "unpacked", 1, ada=MENDED | THRICE, bo=THRICE | FAULTY)["ada twice"] == 10


@pytest.mark.parametrize(
    "blank", [zipped(template("twice", "    pass\n# Soon!\nprint(1)")), zipped({}), zipped({"twice.py": ""}), b""]
)
def test_a_blank_never_displaces_work_but_can_be_chosen(folder, blank):
    folder.grade({"ada_11_900_a.zip": work("twice")})
    assert folder.grade({"ada_11_950_a.zip": blank}, assignment="twice") == {("ada-11", "twice"): 10}
    assert "Attempt 2 is blank, so attempt 1 was graded." in folder.review()
    folder.adjust("11,twice,attempt,2,As you asked.")
    assert not folder.update()["ada-11", "twice"]


def test_a_file_that_holds_two_assignments_functions_is_for_the_one_that_is_named(folder):
    both = zipped({"twice.py": code("twice") + code("thrice")})
    assert folder.grade({"ada.zip": both}, assignment="thrice") == {("ada", "thrice"): 10}


def test_uploads_that_contradict_the_likeliest_guess_stop_the_import(folder):
    with pytest.raises(UsageError, match="--assignment"):  # most have begun next week's
        week(folder, "Canvas", 1, ada=MENDED | THRICE, bo=MENDED | THRICE, cyril=MENDED)
    week(folder, "Moodle", 1, ada=FAULTY, bo=FAULTY, cyril=OWN)
    with pytest.raises(UsageError, match="--assignment"):  # and here most have handed in again
        week(folder, "Moodle", 1, ada=MENDED | THRICE, bo=MENDED | THRICE, cyril=OWN)
    assert week(folder, "Moodle", 1, ada=MENDED | THRICE, cyril=OWN) == {
        "ada twice": 10,
        "bo twice": 6,
        "cyril twice": 10,
    }


def test_with_no_due_times_and_no_earlier_work_nothing_is_guessed(folder):
    for rubric in folder.call.course.glob("assignments/*/rubric.toml"):
        rubric.write_text(rubric.read_text().partition("\n")[2].replace("late_per_day = 2", ""))
    with pytest.raises(UsageError, match="thrice and twice.*--assignment"):
        week(folder, "Canvas", 1, ada=MENDED | THRICE)
    week(folder, "Canvas", 1, ada=FAULTY)
    assert week(folder, "Canvas", 2, ada=MENDED | THRICE) == {"ada twice": 6, "ada thrice": 10}
