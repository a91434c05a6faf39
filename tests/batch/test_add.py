"""`--add`: one output folder for the term."""

import json
import shutil

import pytest

from autograder.batch.call import last_run
from autograder.batch.output import STORE
from autograder.errors import UsageError
from autograder.export.run import export
from autograder.formgrader.session import last_call
from tests.batch.kit import Folder, code, table, work
from tests.instructor.kit import results, run
from tests.intake.kit import zipped
from tests.marking import write_files

RIGHT, WRONG = work("twice"), work("twice", right=False)
CLASS = {"ada.zip": RIGHT, "bo.zip": WRONG}
ADA, BO, CY = ("ada", "twice"), ("bo", "twice"), ("cy", "twice")
SHEET = "Student,ID,SIS Login ID,Twice (1),HW 2 (2)\nPoints Possible,,,10,10\nAda,11,ada,,\nBo,12,bo,,\n"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_a_later_attempt_replaces_an_earlier_one_which_can_still_be_chosen(folder):
    folder.grade(CLASS, at="first")
    assert folder.add({"bo.zip": RIGHT, "cy.zip": WRONG}, at="late") == {ADA: 10, BO: 10, CY: 6}
    assert folder.review() == ""
    assert folder.add(at="first") == {ADA: 10, BO: 10, CY: 6}  # an old command, run again
    shutil.rmtree(folder.root / "first")
    folder.adjust("bo,twice,attempt,1,The first counts.", "ada,,points,1,Appeal")
    assert folder.add(at="late") == {ADA: 11, BO: 6, CY: 6}


@pytest.mark.parametrize(
    "names",
    [
        ("bo_12_900_a.zip", "bo_12_950_a.zip"),
        ("T_bo_attempt_2026-09-01-10-00-00_a.zip", "T_bo_attempt_2026-09-02-10-00-00_a.zip"),
    ],
)
def test_an_older_download_that_is_added_later_does_not_win(folder, names):
    folder.add({names[1]: RIGHT})
    assert list(folder.add({names[0]: WRONG}).values()) == [10]


OLD, NEW = {"twice.py": code("twice")}, {"thrice.py": code("thrice")}
ON_TIME_AND_LATE = [
    ("bo_12_900_a.zip", "bo_LATE_12_950_a.zip"),
    ("T_bo_attempt_2026-09-01-10-00-00_a.zip", "T_bo_attempt_2026-09-19-10-00-00_a.zip"),
]


@pytest.mark.parametrize("names", ON_TIME_AND_LATE)
@pytest.mark.parametrize("order", [(0, 1, 1), (1, 0, 0)])
def test_unchanged_files_that_lie_in_the_next_assignments_zip_are_no_new_attempt(folder, names, order):
    zips = zipped(OLD), zipped(OLD | NEW)
    for number in order:
        folder.add({names[number]: zips[number]}, at=f"download{number}")
    (old,) = (each for each in folder.batch.results if each.assignment == "twice")
    assert (old.total, old.review) == (10, ())
    assert len(folder.batch.results) == 2


def test_some_of_the_files_left_over_do_not_replace_the_whole_hand_in(folder):
    whole = {"fivefold.py": code("fivefold"), "essay.md": "It multiplies."}
    folder.add({"bo_12_900_a.zip": zipped(whole)})
    folder.add({"bo_12_950_a.zip": zipped({"fivefold.py": code("fivefold")} | NEW)})
    assert [check.state for check in folder.results["bo-12", "fivefold"].checks] == ["passed", "passed", "open"]


def test_changed_files_beside_another_assignment_are_an_attempt_and_so_is_going_back(folder):
    wrong = {"twice.py": code("twice", right=False)}
    uploads = [wrong | NEW, OLD | NEW, wrong | NEW]
    totals = [folder.add({f"bo_12_9{n}00_a.zip": zipped(files)})["bo-12", "twice"] for n, files in enumerate(uploads)]
    assert totals == [6, 10, 6]


def test_work_by_email_replaces_work_that_has_a_time_and_keeps_its_identity(folder):
    folder.add({"T_bo_attempt_2026-09-01-10-00-00_a.zip": WRONG})
    assert folder.add({"bo.zip": RIGHT}) == {BO: 10}
    assert folder.results[BO].lms == "Blackboard"


def test_a_new_name_in_canvas_is_the_same_student(folder):
    folder.add({"kim_11_900_a.zip": RIGHT})
    folder.adjust("kim-11,twice,points,1,Appeal")
    assert folder.add({"park_11_950_a.zip": work("thrice")}) == {("park-11", "thrice"): 10, ("park-11", "twice"): 11}


def test_a_moodle_number_is_one_student_only_within_an_assignment_and_under_a_like_name(folder):
    folder.add({f"{who}_12_assignsubmission_file/a.zip": WRONG for who in ("Ada Kim", "Team Red")})
    folder.add({"Ada Park_12_assignsubmission_file/a.zip": RIGHT})
    totals = folder.add({"Ada Lee_12_assignsubmission_file/a.zip": work("thrice")})
    assert totals == {("ada-park-12", "twice"): 10, ("team-red-12", "twice"): 6, ("ada-lee-12", "thrice"): 10}


def test_unreadable_work_replaces_only_the_assignment_that_it_came_with(folder):
    folder.add(CLASS)
    totals = folder.add({"ada.zip": b"cut short", "bo.zip": work("thrice")})
    assert (totals[ADA], totals["ada", "thrice"]) == (10, None)
    assert folder.add({"bo.zip": b"cut short"})["bo", ""] is None
    totals = folder.add(assignment="thrice")
    assert (totals[BO], totals["bo", "thrice"], ("bo", "") in totals) == (6, None, False)


def test_without_the_flag_the_results_are_replaced_and_the_offer_holds(folder):
    folder.grade(CLASS, at="first")
    shutil.rmtree(folder.root / "first")
    folder.adjust("ada,twice,points,1,Appeal")
    for _ in range(2):
        assert folder.grade({"cy.zip": RIGHT}) == {CY: 10}
        assert 'ada has no result for "twice"' in folder.review()
    assert "run the same command with --add" in folder.said[0]
    assert folder.add() == {ADA: 11, BO: 6, CY: 10}


def test_the_folders_course_outlasts_a_run_that_forgot_it(folder):
    folder.add(CLASS, at="first")
    assert folder.grade({"cy.zip": RIGHT}, course=None) == {("cy", ""): None}
    assert folder.add(course=None) == {ADA: 10, BO: 6, CY: 10}


def test_a_class_that_was_replaced_does_not_come_back_with_another_download(folder):
    folder.grade(CLASS, at="trial")
    folder.grade({"cy.zip": RIGHT})
    assert folder.add({"di.zip": RIGHT}, at="late") == {CY: 10, ("di", "twice"): 10}


@pytest.mark.parametrize("slip", [{"at": "downlaod"}, {"at": "first", "assignment": "twise"}])
def test_a_mistyped_command_does_not_stop_the_class_coming_back(folder, slip):
    folder.grade(CLASS, at="first")
    folder.grade({"cy.zip": RIGHT})
    with pytest.raises(UsageError):
        folder.add(**slip)
    assert folder.add() == {ADA: 10, BO: 6, CY: 10}


@pytest.mark.parametrize("assignment", ["", "thrice"])
@pytest.mark.parametrize("add", [False, True])
def test_a_teammate_keeps_their_own_work_where_the_author_has_none(folder, assignment, add):
    folder.adjust(f"ada,{assignment},teammate,bo,A pair.")
    files = {"ada/twice.py": code("twice"), "bo/twice.py": code("twice", False), "bo/thrice.py": code("thrice")}
    assert folder.grade(files, add=add) == {ADA: 10, BO: 6 if assignment else 10, ("bo", "thrice"): 10}
    assert not folder.results["bo", "thrice"].is_credited


@pytest.mark.parametrize("line", ["from assignments.thrice.shared import N", "from solutions.thrice.shared import N"])
def test_a_change_to_a_module_of_another_assignment_is_followed(folder, line):
    module = folder.call.course / f"{line.split()[1].replace('.', '/')}.py"
    source = folder.call.course / "assignments/twice/twice.ipynb"
    source.write_text(source.read_text().replace("assert twice(1) == 2", f"{line}\\nassert twice(1) == N"))
    for number, total in (("2", 10), ("2 + 1", 4)):
        module.write_text(f"N = {number}\n")
        run("autograde", "download", "--course", "course", cwd=write_files(folder.root, {"download/ada.zip": RIGHT}))
        assert results(folder.out)["ada"]["total"] == total


def test_a_run_that_fails_loses_nothing_and_must_be_finished(folder):
    folder.add(CLASS, at="first")
    folder.adjust("nobody,,points,1,Typo")
    for grade in (folder.grade, folder.add):
        with pytest.raises(UsageError, match="matches no student"):
            grade({"cy.zip": RIGHT})
    with pytest.raises(UsageError, match="did not finish.*--add"):
        last_call(folder.out)
    folder.adjust()
    assert folder.add() == {ADA: 10, BO: 6, CY: 10}


def test_held_work_keeps_its_data_files_and_follows_a_changed_test(folder):
    reads = "def twice(n):\n    return int(open('factor.txt').read()) * n\n"
    folder.add({"ada.zip": zipped({"twice.py": reads, "factor.txt": "2"})})
    source = folder.call.course / "assignments/twice/twice.ipynb"
    source.write_text(source.read_text().replace("== -2", "== 2"))
    assert folder.add({"bo.zip": WRONG}) == {ADA: 6, BO: 10}


def test_work_that_was_read_under_other_rubric_items_is_listed(folder):
    folder.add(CLASS, at="first")
    with (folder.call.course / "assignments/twice/rubric.toml").open("a") as rubric:
        rubric.write('functions = ["twice", "half"]\n')
    folder.add({"cy.zip": work("thrice")})
    assert folder.review().count("rubric's items have changed") == 2
    folder.add(at="first")
    assert "rubric's items have changed" not in folder.review()


@pytest.mark.parametrize("still_there", [True, False])
def test_a_folder_of_the_first_release(folder, still_there):
    folder.grade(CLASS, at="first")
    (folder.out / STORE).unlink()
    record = folder.out / ".highcard/call.json"
    saved = json.loads(record.read_bytes())
    record.write_text(json.dumps({key: saved[key] for key in ("path", "course", "assignment", "require_sandbox")}))
    if not still_there:
        shutil.rmtree(folder.root / "first")
    folder.adjust("ada,twice,points,1,Appeal")
    for _ in range(2):
        totals = folder.add({"bo.zip": RIGHT}, course=None)
        assert totals == {ADA: 10 + still_there, BO: 10}
        assert folder.review().count("Not up to date") == (not still_there)
        assert (folder.out / "feedback/ada-twice.html").exists()


def test_a_damaged_store_is_named_and_left(folder):
    folder.add(CLASS)
    write_files(folder.out, {STORE: b"not a database" * 100})
    with pytest.raises(UsageError, match=r"work\.db.*move it away"):
        folder.add()


def test_export_does_not_take_the_next_download_for_the_last(folder):
    folder.add(CLASS, assignment="twice")
    write_files(folder.root, {"download/ada.zip": work("thrice"), "sheet.csv": SHEET})
    report = export(folder.root / "sheet.csv", folder.out)
    assert [row["Twice (1)"] for row in table(report.sheet)] == ["10", "10", "6"]
    assert "changed since it was added" in report.notes[0] and last_run(folder.out).call.add


def test_export_fills_the_columns_that_are_named_or_paired(folder):
    folder.add(CLASS)
    folder.add({"ada.zip": work("thrice", right=False)})
    sheet = write_files(folder.root, {"sheet.csv": SHEET}) / "sheet.csv"
    assert "No column is named for thrice" in export(sheet, folder.out).notes[0]
    for _ in range(2):
        report = export(sheet, folder.out, assignment=["twice", "thrice"], column=["1", "hw 2"])
        assert [list(row.values())[3:] for row in table(report.sheet)[1:]] == [["10", "6"], ["6", ""]]
        assert (report.sheet.name, report.kept, report.parts[1].missing) == ("sheet-term-filled.csv", [], ["Bo (12)"])
    for columns, cause in ((["1"], "one --column for each"), (["1", "1"], "a column of its own")):
        with pytest.raises(UsageError, match=cause):
            export(sheet, folder.out, assignment=["twice", "thrice"], column=columns)


def test_an_export_of_several_assignments_into_other_columns_loses_nothing(folder):
    folder.add({"ada.zip": zipped(OLD | NEW)})
    sheet = write_files(folder.root, {"sheet.csv": "Student,ID,SIS Login ID,A (1),B (2),C (3)\nAda,11,ada,,,\n"})
    for columns in ("AB", "AB", "AC"):
        export(sheet / "sheet.csv", folder.out, assignment=["twice", "thrice"], column=[*columns])
    filled = {path.name: [*table(path)[0].values()][3:] for path in folder.out.glob("sheet*.csv")}
    assert filled == {"sheet-filled.earlier-1.csv": ["10", "10", ""], "sheet-filled.csv": ["10", "", "10"]}


def test_the_term_sheet_has_only_final_totals_and_no_formulas(folder):
    folder.add({"=1+1/twice.py": code("twice"), "bo.zip": b"cut short"})
    folder.add({"bo.zip": work("tenfold")})
    assert folder.term() == [["'=1+1", "", "10", ""], ["bo", "", "unreadable", "pending"]]
