"""Export agrees with the LMS, and loses nothing that a person decided there."""

import io
import json
import tarfile
import zipfile

import nbformat
import pytest

from autograder.errors import UsageError
from tests.files import table, tarred
from tests.gradebook.term_folder import Folder, code, work
from tests.small_course import cell, notebook

RIGHT, WRONG = work("twice"), work("twice", right=False)
STUDENTS = ("ada", "bo", "cy", "di")
TITLES = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Last modified (submission)\n"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def canvas(*cells):
    rows = (f"{who},{n},{who},{text}\n" for n, (who, text) in enumerate(zip(STUDENTS, cells, strict=False), 11))
    return "Student,ID,SIS Login ID,Twice (1)\nPoints Possible,,,10\n" + "".join(rows)


def cells(report, column="Twice (1)"):
    return [row[column] for row in table(report.sheet) if row.get("ID", "any")]


def worksheet(first, status="Submitted", group="", time="10 September 2026, 9:00 AM"):
    return TITLES + "".join(
        f'Participant {n},{who},{who}@x.edu,"{status}",{group},,10,"{time}"\n'
        for n, who in enumerate(STUDENTS[:2], first)
    )


def files_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_what_a_person_wrote_stays_and_what_we_wrote_follows_the_mark(folder):
    folder.grade({f"{who}_{n}_90{n}_a.zip": WRONG for n, who in enumerate(STUDENTS, 11)})
    assert cells(folder.export(canvas("", "", "", ""))) == ["6"] * 4
    folder.adjust("*,,points,1,A typo of mine.")
    report = folder.export(sheet := canvas("EX", "0.00", "9", "6.00"))
    assert cells(report) == ["EX", "0.00", "9", "7"]
    assert report.left[0] == "ada (11): the sheet has EX, and the mark here is 7" and len(report.left) == 3
    assert [*files_in(report.upload), *files_in(report.feedback)] == ["di_14_9014_feedback.zip", "14.html"]
    assert cells(folder.export(sheet, overwrite=True)) == ["7"] * 4


def test_a_persons_mark_stays_theirs_although_ours_was_once_the_same(folder):
    folder.grade({"ada.zip": WRONG, "bo.zip": WRONG})
    folder.export(canvas("6", ""))
    folder.adjust("*,,points,-1,Copied.")
    assert cells(folder.export(canvas("6", "6"))) == ["6", "5"]
    assert cells(folder.export(canvas("6", "6.00"))) == ["6", "6.00"]  # uploaded, and then put back on appeal


def test_an_export_that_was_never_uploaded_leaves_the_cells_ours(folder):
    folder.grade({"ada.zip": WRONG, "bo.zip": WRONG})
    folder.export(canvas("", ""))
    for bonus in (1, 2):  # each time from a new download of the sheet, in which something else has changed
        folder.adjust(f"*,,points,{bonus},A typo of mine.")
        assert cells(folder.export(canvas("6", "6", bonus)))[:2] == [str(6 + bonus)] * 2
    for bonus in (1, 2):  # one correction after another
        folder.adjust("*,,points,2,A typo of mine.", f"ada,,points,{bonus},Appeal")
        assert cells(folder.export(canvas("8", "8"))) == [str(8 + bonus), "8"]


def test_our_mark_for_work_that_was_taken_back_is_listed(folder):
    folder.grade({"ada.zip": RIGHT})
    folder.grade({"bo.zip": RIGHT})
    folder.export(canvas("", ""))
    folder.undo()
    assert "bo (12): the sheet still has our earlier 10" in folder.export(canvas("10", "10")).notes[0]


def test_blackboards_own_placeholder_is_no_decision(folder):
    folder.grade({"ada.zip": RIGHT})
    title = "Twice [Total Pts: 10 Score] |1"
    assert cells(folder.export(f"Last Name,First Name,Username,{title}\nKim,Ada,ada,Needs Grading\n"), title) == ["10"]


def test_canvas_gets_feedback_in_the_type_of_the_students_own_file(folder):
    faulty = code("twice", right=False)
    folder.grade(
        {
            "ada_11_900_Homework7.zip": WRONG,
            "ada_11_901_notes.pdf": "%PDF",
            "bo_12_910_twice.ipynb": notebook(cell(faulty, id="code", answer=True)),
            "cy_13_920_twice.py": faulty,
            "di_14_930_work.tar.gz": tarred({"twice.py": faulty}),
        }
    )
    files = files_in(folder.export(canvas("", "", "", "")).upload)
    assert b"<b>4</b>" in files_in(io.BytesIO(files["ada_11_900_feedback.zip"]))["feedback.html"]
    nbformat.validate(book := json.loads(files["bo_12_910_feedback.ipynb"]))
    assert "Total: 4 / 10" in book["cells"][0]["source"] and "Deduction, zip" in book["cells"][0]["source"]
    assert b"twice(-1)" in files["cy_13_920_feedback.py"]
    assert all(line.startswith(b"#") for line in files["cy_13_920_feedback.py"].splitlines())
    with tarfile.open(fileobj=io.BytesIO(files["di_14_930_feedback.tar.gz"]), mode="r:gz") as archive:
        assert archive.getnames() == ["feedback.html"]


def test_in_a_canvas_download_only_late_work_needs_a_time(folder):
    folder.grade({"ada_11_900_a.zip": RIGHT, "bo_12_901_a.zip": RIGHT})
    assert not any("hand-in time" in text for text in [*folder.batch.notices, *folder.export(canvas("", "")).notes])
    folder.grade({"cy_LATE_13_902_a.zip": RIGHT})
    assert "no hand-in time is known for 1 of 3" in folder.batch.notices[0]


def test_moodles_extension_counts_whenever_a_worksheet_shows_it(folder):
    download = {f"{who}_{n}_assignsubmission_file/a.zip": RIGHT for n, who in enumerate(STUDENTS[:2], 1)}
    granted = "Submitted for grading - Extension granted until: Friday, {} September 2026, 11:59 PM"
    late = "Sunday, 13 September 2026, 9:00 AM"
    assert [*folder.grade(download, times=worksheet(1, granted.format(11), time=late)).values()] == [6, 6]
    assert cells(folder.export(worksheet(1, granted.format(18), time=late)), "Grade") == ["10", "10"]
    assert cells(folder.export(worksheet(1, time=late)), "Grade") == ["10", "10"]


def test_a_worksheets_times_are_compared_with_the_work_that_was_graded(folder):
    folder.grade({f"{who}_{n}_assignsubmission_file/a.zip": RIGHT for n, who in enumerate(STUDENTS[:2], 1)})
    late = worksheet(1, time="11 September 2026, 9:00 AM")
    assert "shows ada and bo as late. To count that, run: autograde --times" in folder.export(late).notes[-1]
    assert [*folder.update(times=late).values()] == [8, 8]
    assert "later than what was graded" in folder.export(worksheet(1, time="12 September 2026, 9:00 AM")).notes[-1]


def test_a_moodle_teams_feedback_goes_under_the_groups_id_and_never_a_participants(folder):
    folder.grade({"Red_2_assignsubmission_file/a.zip": RIGHT})
    folder.grade({"cy.zip": WRONG})
    report = folder.export(worksheet(1, group="Red") + "Participant 3,cy,cy@x.edu,Submitted,,,10,-\n")
    assert [*files_in(report.upload)] == ["Red_2_assignsubmission_file/feedback.html"]
    assert (cells(report, "Grade"), report.not_uploaded) == (["10", "10", "6"], ["cy (3)"])


@pytest.mark.parametrize(
    ("sheet", "file", "cause"),
    [
        (worksheet(1, group="Red"), "sheet.csv", "numbers are those of twice"),
        (worksheet(5, group="Red"), "Grades-CS1-Twice-77.csv", "named for twice"),
        (worksheet(5, "No submission", "Red"), "sheet.csv", "shows no submission"),
    ],
)
def test_another_assignments_worksheet_is_refused(folder, sheet, file, cause):
    folder.grade({"Red_9_assignsubmission_file/a.zip": RIGHT}, times=worksheet(1, group="Red"))
    thrice = {"Red_9_assignsubmission_file/a.zip": work("thrice", right=False)}
    folder.grade(thrice)
    with pytest.raises(UsageError, match=f"not the worksheet of thrice.*{cause}"):
        folder.export(sheet, file, assignments=["thrice"])
    assert not list(folder.out.glob("*filled*"))
    assert cells(folder.export(worksheet(5, group="Red")), "Grade") == ["6", "6"]
    with pytest.raises(UsageError, match="not the worksheet of thrice"):
        folder.grade(thrice, times=worksheet(1, group="Red"))
