from datetime import UTC, datetime, time, timedelta

import pytest

from autograder.errors import UsageError
from autograder.gradebook.adjustment_rows import ensure_template, read_adjustments
from autograder.gradebook.adjustments import Adjustments
from autograder.gradebook.deadlines import read_extension
from autograder.gradebook.roster import Roster
from autograder.model import Author
from tests.files import zipped
from tests.gradebook.term_folder import Folder, work
from tests.reports.records import DICE, result

HEADER = "student,assignment,action,value,reason\n"
PEOPLE = [Author("akim7", "Ada Kim", "48213"), Author("bruiz", "Bo Ruiz"), Author("bruiz2", "Bo Ruiz")]
PLAIN = HEADER + 'zoë,,points,-1.5,"Café; late, again"\n'


@pytest.fixture
def roster():
    return Roster([(person, "dice") for person in PEOPLE], [], {})


@pytest.fixture
def load(tmp_path, roster):
    def load(*rows):
        (tmp_path / "adjustments.csv").write_text(HEADER + "\n".join(rows), encoding="utf-8")
        return Adjustments(*read_adjustments(tmp_path), roster)

    return load


def test_template_is_written_once_and_reads_as_empty(tmp_path):
    path = tmp_path / "adjustments.csv"
    assert read_adjustments(tmp_path) == (path, [])
    ensure_template(tmp_path)
    assert path.read_text(encoding="utf-8") == HEADER
    assert read_adjustments(tmp_path) == (path, [])
    path.write_bytes(b"")
    ensure_template(tmp_path)
    assert (path.read_bytes(), read_adjustments(tmp_path)) == (b"", (path, []))


@pytest.mark.parametrize(
    "content",
    [
        *(PLAIN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace("\n", "\r").encode(),
        ("Week 7,,,,\n,,,,\n" + PLAIN + ",,,,\n\n").encode(),
        'sep=;\nstudent;assignment;action;value;reason\nzoë;;points;-1,5;"Café; late, again"'.encode(),
        "Reason\t Student \tACTION\tValue\tMy notes\nCafé; late, again\t zoë\tPoints\t−1.50\tx\n".encode(),
    ],
)
def test_reads_as_spreadsheets_save(tmp_path, content):
    path = tmp_path / "adjustments.csv"
    path.write_bytes(content)
    _, (row,) = read_adjustments(tmp_path)
    assert (row.student, row.action, row.number, row.reason) == ("zoë", "points", -1.5, "Café; late, again")


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\x03\x04", "Save the sheet as CSV"), (b"ada,,points,1,x", "no row of column titles")]
)
def test_a_file_that_is_not_the_sheet_is_refused(tmp_path, content, cause):
    (tmp_path / "adjustments.csv").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_adjustments(tmp_path)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nobody,,points,1,x", '"nobody" matches no student'),
        ("Bo Ruiz,,points,1,x", "several students .bruiz, bruiz2"),
        ("akim7,,bonus,1,x", "not one of waive"),
        ("akim7,,points,1,", "reason is empty"),
        ("akim7,,points,10%,x", "not a number"),
        ('akim7,,points,"1,500",x', "not a number"),
        ("akim7,,points,1,5,x", "more cells"),
        ('akim7,,points,1,"x\nbruiz,,points,2,y', "never closed"),
        ("akim7,,attempt,0,x", "the first is 1"),
        ("akim7,dice,attempt,2,x", "two attempts.*row 2"),
        ("akim7,,waive,everything,x", "one of style"),
        ("akim7,,extend,10/8/2026,x", "could be 2026-08-10 or 2026-10-08"),
        ("akim7,,extend,46303,x", "366 days"),
        ("akim7,,extend,2026-10-08 25:00,x", "time of day"),
        ("akim7,,extend,Friday,x", "not a number of days"),
        ("akim7,,teammate,48213,x", "should be the teammate"),
    ],
)
def test_a_wrong_row_is_named(load, row, cause):
    with pytest.raises(UsageError, match=rf"adjustments\.csv, row 3: .*{cause}"):
        load("akim7,,attempt,1,x", row)


@pytest.mark.parametrize(
    ("text", "extension"),
    [
        ("1,5", timedelta(hours=36)),
        ("2 Days", timedelta(days=2)),
        ("25/10/2026", datetime.combine(datetime(2026, 10, 25), time.max)),
        ("10/25/26 12:30 AM", datetime(2026, 10, 25, 0, 30)),
        ("08.10.2026 17:00", datetime(2026, 10, 8, 17)),
        ("08-Oct-26 17:00:00", datetime(2026, 10, 8, 17)),
        ("October 8, 2026 5:00pm", datetime(2026, 10, 8, 17)),
        ("2026-10-08T17:00:00-0500", datetime(2026, 10, 8, 22, tzinfo=UTC)),
    ],
)
def test_extensions(text, extension):
    assert read_extension(text) == extension


def test_students_are_found_by_id_lms_id_or_name(load, roster):
    adjustments = load("AKim7,,points,1,x", "48213,Dice,points,2,x", "ada  kim,dice,attempt,1,x", "bruiz,,points,4,x")
    ada, bo = roster.works["akim7", "dice"], roster.works["bruiz", "dice"]
    assert [row.row for row in adjustments.rows_for(ada, DICE)] == [2, 3, 4]
    assert (adjustments.attempt(ada), adjustments.attempt(bo)) == (1, None)


def test_teammate_gets_the_work_and_its_waivers_but_nothing_personal(tmp_path):
    folder = Folder(tmp_path)
    folder.adjust(
        "cy7,,points,1,Own bonus.",
        "akim7,twice,teammate,Cy Oh (cy7),Pair project.",
        "akim7,twice,teammate,bruiz,Pair project.",
        "akim7,,waive,zip,Ada was ill.",
        "akim7,,points,-3,Ada's penalty.",
    )
    stem = "T_akim7_attempt_2026-09-01-10-00-00"
    ada = {f"{stem}_a.zip": zipped({"inner.zip": work("twice")}), f"{stem}_akim7_notes.m": "x = 1"}
    totals = folder.grade(ada | {"bruiz.zip": work("twice", right=False)})
    assert totals == {("akim7", "twice"): 7, ("bruiz", "twice"): 10, ("cy7", "twice"): 11}
    cy = folder.results["cy7", "twice"]
    assert (cy.name, cy.lms_id) == ("Cy Oh", "cy7") and folder.results["akim7", "twice"].repairs
    seen = repr((cy.adjustments, cy.deductions, cy.problems, cy.repairs))
    assert "Pair project." in seen and "_notes.m" in seen
    assert not any(word in seen for word in ("Ada", "akim7", "bruiz", "inside an archive"))


@pytest.mark.parametrize(
    ("second", "cause"),
    [("bruiz2,,teammate,bruiz,x", "credited twice"), ("bruiz,,teammate,cy,x", "gives and is given")],
)
def test_teams_that_contradict_each_other_are_refused(load, second, cause):
    with pytest.raises(UsageError, match=cause):
        load("akim7,dice,teammate,bruiz,x", second)


def test_row_for_an_assignment_that_was_not_handed_in_is_listed(load):
    adjustments = load("bruiz,dise,points,1,x", "bruiz,dice,points,1,x")
    (note,) = adjustments.strays([result("akim7"), result("bruiz")])
    assert str(note) == 'Unused adjustment: row 2 (points 1) changed nothing: bruiz has no result for "dise".'
