"""One output folder for the term."""

import shutil

import pytest

from autograder.errors import UsageError
from autograder.export.run import export
from tests.commands import results_in, run
from tests.files import table, write_files, zipped
from tests.gradebook.term_folder import Folder, code, work

RIGHT, WRONG = work("twice"), work("twice", right=False)
CLASS = {"ada.zip": RIGHT, "bo.zip": WRONG}
ADA, BO, CY = ("ada", "twice"), ("bo", "twice"), ("cy", "twice")
SHEET = "Student,ID,SIS Login ID,Twice (1),HW 2 (2)\nPoints Possible,,,10,10\nAda,11,ada,,\nBo,12,bo,,\n"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_a_later_attempt_replaces_an_earlier_one_which_can_still_be_chosen(folder):
    folder.grade(CLASS, at="first")
    assert folder.grade({"bo.zip": RIGHT, "cy.zip": WRONG}, at="late") == {ADA: 10, BO: 10, CY: 6}
    assert folder.review() == ""
    assert folder.grade(at="first") == {ADA: 10, BO: 10, CY: 6}  # an old command, run again
    shutil.rmtree(folder.root / "first")
    folder.adjust("bo,twice,attempt,1,The first counts.", "ada,,points,1,Appeal")
    assert folder.grade(at="late") == {ADA: 11, BO: 6, CY: 6}


@pytest.mark.parametrize(
    "names",
    [
        ("bo_12_900_a.zip", "bo_12_950_a.zip"),
        ("T_bo_attempt_2026-09-01-10-00-00_a.zip", "T_bo_attempt_2026-09-02-10-00-00_a.zip"),
    ],
)
def test_an_older_download_that_is_added_later_does_not_win(folder, names):
    folder.grade({names[1]: RIGHT})
    assert list(folder.grade({names[0]: WRONG}).values()) == [10]


OLD, NEW = {"twice.py": code("twice")}, {"thrice.py": code("thrice")}


def test_work_by_email_replaces_work_that_has_a_time_and_keeps_its_identity(folder):
    folder.grade({"T_bo_attempt_2026-09-01-10-00-00_a.zip": WRONG})
    assert folder.grade({"bo.zip": RIGHT}) == {BO: 10}
    assert folder.results[BO].lms == "Blackboard"


def test_a_new_name_in_canvas_is_the_same_student(folder):
    folder.grade({"kim_11_900_a.zip": RIGHT})
    folder.adjust("kim-11,twice,points,1,Appeal")
    assert folder.grade({"park_11_950_a.zip": work("thrice")}) == {("park-11", "thrice"): 10, ("park-11", "twice"): 11}


def test_a_moodle_number_is_one_student_only_within_an_assignment_and_under_a_like_name(folder):
    folder.grade({f"{who}_12_assignsubmission_file/a.zip": WRONG for who in ("Ada Kim", "Team Red")})
    folder.grade({"Ada Park_12_assignsubmission_file/a.zip": RIGHT})
    totals = folder.grade({"Ada Lee_12_assignsubmission_file/a.zip": work("thrice")})
    assert totals == {("ada-park-12", "twice"): 10, ("team-red-12", "twice"): 6, ("ada-lee-12", "thrice"): 10}


def test_unreadable_work_replaces_only_the_assignment_that_it_came_with(folder):
    folder.grade(CLASS)
    totals = folder.grade({"ada.zip": b"cut short", "bo.zip": work("thrice")})
    assert (totals[ADA], totals["ada", "thrice"]) == (10, None)
    assert folder.grade({"bo.zip": b"cut short"})["bo", ""] is None
    totals = folder.grade(assignment="thrice")
    assert (totals[BO], totals["bo", "thrice"], ("bo", "") in totals) == (6, None, False)


@pytest.mark.parametrize("assignment", ["", "thrice"])
def test_a_teammate_keeps_their_own_work_where_the_author_has_none(folder, assignment):
    folder.adjust(f"ada,{assignment},teammate,bo,A pair.")
    files = {"ada/twice.py": code("twice"), "bo/twice.py": code("twice", False), "bo/thrice.py": code("thrice")}
    assert folder.grade(files) == {ADA: 10, BO: 6 if assignment else 10, ("bo", "thrice"): 10}
    assert not folder.results["bo", "thrice"].is_credited


@pytest.mark.parametrize("line", ["from assignments.thrice.shared import N", "from solutions.thrice.shared import N"])
def test_a_change_to_a_module_of_another_assignment_is_followed(folder, line):
    module = folder.call.course / f"{line.split()[1].replace('.', '/')}.py"
    source = folder.call.course / "assignments/twice/twice.ipynb"
    source.write_text(source.read_text().replace("assert twice(1) == 2", f"{line}\\nassert twice(1) == N"))
    for number, total in (("2", 10), ("2 + 1", 4)):
        module.write_text(f"N = {number}\n")
        run("autograde", "download", "--course", "course", cwd=write_files(folder.root, {"download/ada.zip": RIGHT}))
        assert results_in(folder.out)["ada"]["total"] == total


def test_held_work_keeps_its_data_files_and_follows_a_changed_test(folder):
    reads = "def twice(n):\n    return int(open('factor.txt').read()) * n\n"
    folder.grade({"ada.zip": zipped({"twice.py": reads, "factor.txt": "2"})})
    source = folder.call.course / "assignments/twice/twice.ipynb"
    source.write_text(source.read_text().replace("== -2", "== 2"))
    assert folder.grade({"bo.zip": WRONG}) == {ADA: 6, BO: 10}


def test_work_that_was_read_under_other_rubric_items_is_listed(folder):
    folder.grade(CLASS, at="first")
    with (folder.call.course / "assignments/twice/rubric.toml").open("a") as rubric:
        rubric.write('functions = ["twice", "half"]\n')
    folder.grade({"cy.zip": work("thrice")})
    assert folder.review().count("rubric's items have changed") == 2
    folder.grade(at="first")
    assert "rubric's items have changed" not in folder.review()


def test_export_fills_the_columns_that_are_named_or_paired(folder):
    folder.grade(CLASS)
    folder.grade({"ada.zip": work("thrice", right=False)})
    sheet = write_files(folder.root, {"sheet.csv": SHEET}) / "sheet.csv"
    assert "No column is named for thrice" in export(sheet, folder.out).notes[0]
    for _ in range(2):
        report = export(sheet, folder.out, assignments=["twice", "thrice"], columns=["1", "hw 2"])
        assert [list(row.values())[3:] for row in table(report.sheet)[1:]] == [["10", "6"], ["6", ""]]
        assert (report.sheet.name, report.kept, report.parts[1].missing) == ("sheet-term-filled.csv", [], ["Bo (12)"])
    for columns, cause in ((["1"], "one --column for each"), (["1", "1"], "a column of its own")):
        with pytest.raises(UsageError, match=cause):
            export(sheet, folder.out, assignments=["twice", "thrice"], columns=columns)


def test_an_export_of_several_assignments_into_other_columns_loses_nothing(folder):
    folder.grade({"ada.zip": zipped(OLD | NEW)})
    sheet = write_files(folder.root, {"sheet.csv": "Student,ID,SIS Login ID,A (1),B (2),C (3)\nAda,11,ada,,,\n"})
    for columns in ("AB", "AB", "AC"):
        export(sheet / "sheet.csv", folder.out, assignments=["twice", "thrice"], columns=[*columns])
    filled = {path.name: [*table(path)[0].values()][3:] for path in folder.out.glob("sheet*.csv")}
    assert filled == {"sheet-filled.earlier-1.csv": ["10", "10", ""], "sheet-filled.csv": ["10", "", "10"]}


def test_the_term_sheet_has_only_final_totals_and_no_formulas(folder):
    folder.grade({"=1+1/twice.py": code("twice"), "bo.zip": b"cut short"})
    folder.grade({"bo.zip": work("tenfold")})
    assert folder.term() == [["'=1+1", "", "10", ""], ["bo", "", "unreadable", "pending"]]
