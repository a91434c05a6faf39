"""One roster says who is who, for every sheet and for export."""

from datetime import date, datetime

import openpyxl
import pytest

from autograder.errors import UsageError
from tests.files import table, write_files
from tests.gradebook.term_folder import Folder, work

RIGHT, WRONG = work("twice"), work("twice", right=False)
ROSTER = (
    "student,name,lms_id,email,section,group\nakim,Ada Kim,11,ak@x.edu,A,Team Red\nbruiz,Bo Ruiz,12,,A,Team Red\n"
    "coh,Cy Oh,13,,B,Team Red\ndwu,Di Wu,14,,B,Blue\neli,Eli Fox,15,,B,Blue\n"
)
SHEET = "Student,ID,SIS Login ID,Twice (1),Thrice (2)\n" + "".join(f"S{n},{n},u{n},,\n" for n in range(11, 16))


@pytest.fixture
def folder(tmp_path):
    made = Folder(tmp_path)
    write_files(made.out, {"roster.csv": ROSTER})
    return made


def exported(folder, column="Twice (1)", sheet=SHEET):
    return [row[column] for row in table(folder.export(sheet).sheet)]


def workbook(path, *rows):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    tab = book.create_sheet("Rows")
    for row in rows:
        tab.append(row)
    book.save(path)


def test_every_sheet_and_export_take_any_of_a_persons_ids(folder):
    folder.adjust("AK@x.edu,fivefold,points,1,Appeal")
    write_files(folder.out, {"marks/a.csv": "assignment,student,check,score\nfivefold,11,essay-why,5"})
    folder.grade({"akim.zip": work("fivefold")}, times="student,time\nAda Kim,2026-10-02 9:00")
    assert exported(folder, "Fivefold (1)", SHEET.replace("Twice", "Fivefold")) == ["14", "", "", "", ""]


def test_work_by_email_is_another_attempt_of_the_same_person(folder):
    folder.grade({"kimada_11_900_a.zip": WRONG})
    assert folder.grade({"akim.zip": RIGHT}) == {("kimada-11", "twice"): 10}
    assert exported(folder)[0] == "10"


def test_a_canvas_group_needs_no_rows_and_shares_only_what_bears_its_name(folder):
    folder.grade({"kimada_11_800_a.zip": work("thrice")})
    folder.grade({"teamred_11_900_a.zip": WRONG, "blue_15_901_a.zip": RIGHT})
    assert exported(folder) == ["6", "6", "6", "10", "10"]
    folder.adjust("coh,twice,points,-3,Did not take part.", "akim,twice,points,1,Led it.")
    folder.grade({"teamred_12_950_a.zip": RIGHT})  # under another member's id
    assert exported(folder) == ["11", "10", "7", "10", "10"]
    assert exported(folder, "Thrice (2)") == ["10", "", "", "", ""] and ("kimada-11", "thrice") in folder.results
    assert folder.term()[1] == ["bruiz", "Bo Ruiz", "10", "", "A"]


def test_new_groups_do_not_move_an_assignment_that_is_over(folder):
    folder.grade({"teamred_11_900_a.zip": WRONG, "blue_15_901_a.zip": RIGHT})
    write_files(folder.out, {"roster.csv": (corrected := ROSTER.replace("13,,B,Team Red", "13,,B,Blue"))})
    assert folder.update()["coh", "twice"] == 10
    write_files(folder.out, {"roster.csv": corrected.replace("12,,A,Team Red", "12,,A,Blue")})
    totals = folder.grade({"teamred_11_950_a.zip": work("thrice", False), "blue_15_951_a.zip": work("thrice")})
    assert (totals["bruiz", "twice"], totals["bruiz", "thrice"]) == (6, 10)
    assert "for bruiz, but twice keeps" in folder.batch.notices[-1]
    assert folder.undo()["bruiz", "twice"] == 6


def test_a_lost_roster_stops_the_run(folder):
    folder.grade({"teamred_11_900_a.zip": WRONG})
    (folder.out / "roster.csv").unlink()
    with pytest.raises(UsageError, match=r"roster\.csv is missing.*last good copy"):
        folder.update()


def test_a_column_for_one_assignment_shares_any_members_upload(folder):
    folder.grade({"akim.zip": WRONG, "dwu.zip": RIGHT})
    assert exported(folder) == ["6", "", "", "10", ""] and '"twice group"' in folder.batch.notices[-1]
    write_files(folder.out, {"roster.csv": ROSTER.replace(",group", ",twice group")})
    assert exported(folder) == ["6", "6", "6", "10", "10"]


def test_a_moodle_teams_members_come_from_the_roster_too(folder):
    folder.grade({"Team Red_14_assignsubmission_file/a.zip": WRONG})
    assert [row[2] for row in folder.term()] == ["6", "6", "6", "", ""]


def test_a_row_can_be_for_a_section(folder):
    folder.adjust("section B,twice,extend,1,Snow.", "*,,late,1,Everyone was.")
    assert [*folder.grade({"akim.zip": RIGHT, "coh.zip": RIGHT}).values()] == [8, 10]
    assert folder.results["coh", "twice"].section == "B"


def test_a_moodle_number_is_not_taken_for_someone_elses_id(folder):
    folder.grade({"Di Wu_11_assignsubmission_file/a.zip": WRONG, "akim.zip": RIGHT})
    assert len(folder.results) == 2 and folder.term()[0][:3] == ["akim", "Ada Kim", "10"]


def test_namesakes_in_the_roster_are_not_merged(folder):
    write_files(folder.out, {"roster.csv": 'Student,ID\n"Kim, Ada",11\n"Kim, Ada",12\n'})
    with pytest.raises(UsageError, match="row 3.*also given in an earlier row"):
        folder.grade({"ada.zip": RIGHT})


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (
            ["kim_ada48213_question_771200_9917345_hw.zip", "de_la_ruiz_bo48377_question_771200_9917346_hw.zip"],
            ["delaruizbo-48377", "kimada-48213"],
        ),
        (["lab_1_2_ada.zip", "lab_1_2_bo.zip"], ["lab_1_2_ada", "lab_1_2_bo"]),
        (["ada_101_7_hw.zip", "bo_101_8_hw.zip"], ["ada_101_7_hw", "bo_101_8_hw"]),
        ([f"cs_101_{n}_hw.zip" for n in (481, 482, 483)], [f"cs_101_{n}_hw" for n in (481, 482, 483)]),
        (["ada.zip", "bo.zip", "cy_2_3_final.zip"], ["ada", "bo", "cy_2_3_final"]),
        (["ada.zip", "ruizbo_48377_9917346_hw.zip"], ["ada", "ruizbo-48377"]),
    ],
)
def test_a_name_is_canvass_only_if_the_download_as_a_whole_is(tmp_path, names, students):
    assert [student for student, _ in Folder(tmp_path).grade(dict.fromkeys(names, RIGHT))] == students


def test_each_sheet_may_be_a_workbook(tmp_path):
    folder = Folder(tmp_path)
    folder.grade({"x_7_900_a.zip": work("fivefold")})
    workbook(folder.out / "roster.xlsx", ["Student", "LMS ID"], ["ada", 7.0])
    titles = ["student", "assignment", "action", "value", "reason"]
    rows = [[7, None, "points", 0.1 + 0.2, "Appeal"], ["ada", "fivefold", "extend", date(2026, 10, 2), "Ill"]]
    workbook(folder.out / "Adjustments.xlsx", titles, *rows)
    (folder.out / "marks").mkdir()
    workbook(
        folder.out / "marks/ann.xlsx", ["assignment", "student", "check", "score"], ["fivefold", 7, "essay-why", 4]
    )
    workbook(tmp_path / "times.xlsx", ["student", "time"], ["ada", datetime(2026, 10, 3)])
    folder.call = type(folder.call)(**vars(folder.call) | {"times": (tmp_path / "times.xlsx",)})
    assert str(folder.update()["x-7", "fivefold"]) == "12.3"
    folder.adjust("ada,,points,5,Another file.")
    with pytest.raises(UsageError, match="hold different rows"):
        folder.update()
    folder.adjust()
    (folder.out / "Adjustments.xlsx").rename(folder.out / "adjustments.ods")
    (folder.out / "adjustments.ods").write_bytes(b"PK\x03\x04")
    with pytest.raises(UsageError, match=r"adjustments\.ods.*Save the sheet as CSV or \.xlsx"):
        folder.update()
    (folder.out / "adjustments.ods").unlink()
    with pytest.raises(UsageError, match=r"Adjustments\.xlsx is missing"):
        folder.update()
