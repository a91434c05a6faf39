"""Downloads, rosters, times and adjustments, used together over a term."""

import pytest

from autograder.errors import UsageError
from tests.files import write_files
from tests.gradebook.term_folder import Folder, work
from tests.gradebook.test_late_work import TITLES

RIGHT, WRONG = work("twice"), work("twice", right=False)
ADA = ("ada", "twice")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.mark.parametrize("name", ["{}.zip", "Twice_{}_attempt_2026-09-10-12-00-00_hw.zip"])
def test_a_second_full_download_does_not_undo_newer_work(folder, name):
    everyone = {name.format("ada"): WRONG, name.format("bo"): RIGHT}
    folder.grade(everyone, at="first")
    assert folder.grade({"ada.zip": RIGHT}, at="email")[ADA] == 10
    assert folder.grade(everyone, at="again")[ADA] == 10
    folder.adjust("ada,twice,attempt,1,The first counts.")
    assert folder.grade(at="again")[ADA] == 6


def test_an_old_file_that_canvas_got_again_is_the_latest(folder):
    for number, content in enumerate([WRONG, RIGHT, WRONG]):
        totals = folder.grade({f"kimada_5120_88{number}431_a.zip": content}, at=str(number))
    assert [*totals.values()] == [6]


def test_points_for_one_member_of_a_team_are_refused(folder):
    rows = (f"Participant {n},{who},{who}@x.edu,Red,,10,2026-09-01 10:00,-\n" for n, who in enumerate(["ada", "bo"], 1))
    folder.grade({"Red_12_assignsubmission_file/a.zip": RIGHT}, at="first", times=TITLES + "".join(rows))
    folder.adjust("bo@x.edu,twice,points,-5,Bo did not take part.")
    with pytest.raises(UsageError, match="row 2.*whole team.*red-12"):
        folder.grade(at="first")
    folder.adjust("red-12,twice,points,-5,All of you.")
    assert [*folder.grade(at="first").values()] == [5]


def test_a_time_that_is_not_used_is_named(folder):
    sheet = "student,time\nada,2026-09-{} 10:00\ncy,2026-09-10 10:00\n"
    folder.grade({"ada.zip": RIGHT}, at="first", times="student,time\nada,2026-09-12 10:00\n")
    folder.grade({"cy.zip": RIGHT}, at="late", times=sheet.format(12))
    assert "not used" not in folder.told()
    assert folder.grade(at="late", times=sheet.format(10))[ADA] == 6
    assert "the time for ada was not used" in folder.told()
    assert folder.grade(at="first", times=sheet.format(10))[ADA] == 10


def test_a_corrected_time_counts_although_a_later_download_has_a_copy(folder):
    sheet = "student,time\nada,2026-09-{} 10:00\n"
    for at in ("first", "again"):
        assert folder.grade({"ada.zip": RIGHT}, at=at, times=sheet.format(12))[ADA] == 6
    assert folder.grade(at="first", times=sheet.format(10))[ADA] == 10


@pytest.mark.parametrize("roster", ["student\n", "student\nada\nbo\n", "student,login\nada,a1\nbo,b2\n"])
def test_a_row_for_every_assignment_reaches_credited_work(folder, roster):
    folder.grade({"ada.zip": RIGHT, "bo.zip": RIGHT}, at="first")
    write_files(folder.out, {"roster.csv": roster})
    folder.adjust("ada,thrice,teammate,bo,A pair.", f"{'b2' if 'b2' in roster else 'bo'},,extend,2,Agreed.")
    totals = folder.grade({"ada.zip": work("thrice")}, times="student,time\nada,2026-09-22 10:00\n")
    assert (totals["ada", "thrice"], totals["bo", "thrice"]) == (6, 10)


def test_two_hand_ins_of_one_assignment_spend_slip_days_once(tmp_path):
    folder = Folder(tmp_path, slip_days=2)
    folder.grade({"kimada_5120_880431_a.zip": WRONG}, at="first", times="student,time\n5120,2026-09-11 10:00\n")
    write_files(folder.out, {"roster.csv": "student,lms_id\nada,5120\n"})
    folder.grade({"ada.zip": RIGHT}, at="email", times="student,time\nada,2026-09-11 12:00\n")
    totals = folder.grade({"kimada_5120_890431_a.zip": work("thrice")}, times="student,time\n5120,2026-09-21 10:00\n")
    assert totals["kimada-5120", "thrice"] == 10


def test_a_download_that_is_read_again_for_a_new_rubric_keeps_its_place_and_times(folder):
    source = folder.call.course / "assignments/fivefold"
    whole = {name: (source / name).read_text() for name in ("rubric.toml", "essay.ipynb")}
    (source / "rubric.toml").write_text(whole["rubric.toml"].partition("[items.essay]")[0])
    (source / "essay.ipynb").unlink()
    first = {"ada.zip": work("fivefold", right=False), "bo.zip": work("fivefold")}
    folder.grade(first, at="first", times="student,time\nada,2026-10-01 10:00\nbo,2026-10-03 10:00\n")
    before = folder.grade({"ada.zip": work("fivefold")}, at="late", times="student,time\nada,2026-10-01 12:00\n")
    write_files(source, whole)
    assert folder.grade(at="first") == before == {("ada", "fivefold"): 10, ("bo", "fivefold"): 6}


def test_a_moodle_number_that_another_person_has_now_takes_no_rows_with_it(folder):
    name = "{}_{}_assignsubmission_file/a.zip"
    folder.grade({name.format("Ada Kim", 1): RIGHT, name.format("Bo Ruiz", 2): RIGHT}, at="first")
    folder.adjust("ada-kim-1,,points,-5,Copied.")
    totals = folder.grade(
        {name.format("Bo Ruiz", 1): work("thrice"), name.format("Ada Kim", 2): work("thrice")}, replace=True
    )
    assert totals["bo-ruiz-1", "thrice"] == 10
