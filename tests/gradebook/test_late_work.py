"""Times from sheets, `late` rows, slip days, rows for the whole class, and Moodle's changing ids."""

import pytest

from autograder.errors import UsageError
from autograder.export.run import export
from tests.files import write_files
from tests.gradebook.term_folder import Folder, work

CLASS = {"ada.zip": work("twice"), "bo.zip": work("twice")}
TITLES = (
    "Identifier,Full name,Email address,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
)
# Two people share a name, and in the second assignment each has the number that the other had in the first.
PEOPLE = {"twice": {1: "kim1", 2: "kim2"}, "thrice": {1: "kim2", 2: "kim1"}}
KIM1_LATE = {"twice": "Saturday, 12 September 2026, 4:59 PM", "thrice": "Monday, September 21, 2026, 9:00\u202fAM"}


def moodle(name):
    files = {n: work(name, right=login == "kim1") for n, login in PEOPLE[name].items()}
    return {f"Ada Kim_{n}_assignsubmission_file/a.zip": content for n, content in files.items()}


def worksheet(name):
    times = {"kim1": KIM1_LATE[name], "kim2": "Tuesday, 1 September 2026, 10:00"}
    rows = (f'Participant {n},Ada Kim,{who}@example.edu,,,10,"{times[who]}",-\n' for n, who in PEOPLE[name].items())
    return TITLES + "".join(rows) + "Participant 9,Cy Oh,cy@example.edu,,,10,-,-\n"


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


@pytest.fixture
def slipping(tmp_path):
    return Folder(tmp_path, slip_days=2)


def test_times_as_people_write_them(folder):
    for sheet in [
        "student,time\nada,2026-09-11 17:01\nbo,2026-09-10 17:00\n",
        "ada;11.09.2026 17:01\r\nBO;10.09.2026 17:00\r\n",
        "Week 2\nSubmitted at\tUsername\n2026-09-11T15:01:00Z\tada\n\n2026-09-10T08:00:00-07:00\tbo\n",
        "student,time\nada,9/11/2026 5:01 PM\nbo,8/31/2026 9:00\nada,9/1/2026 9:00\n",
        "student,assignment,time\nada,twice,11 Sep 2026 17:01\nada,thrice,1 Dec 2026 9:00\nbo,twice,1 Sep 2026 9:00\n",
    ]:
        folder.out = folder.root / f"grades{len(sheet)}"
        assert list(folder.grade(CLASS, times=sheet, out=folder.out).values()) == [6, 10], sheet
        assert folder.batch.notices == []


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("student,time\nada,9/11/2026 17:01\n", "row 2.*2026-09-11 or 2026-11-09"),
        ("student,time\nada,2026-09-11\n", "row 2.*not a date and a time"),
        ("student,time\nada,Sep 11, 2026 17:01\n", "row 2.*too many cells"),
        ("student,time\nada,9/30/2026 1:00\nbo,30/9/2026 1:00\n", "row 3.*other way round"),
        ("student,time\nzed,2026-09-11 17:01\n", "for nobody in this download"),
        ("a,b,c\n", "two columns titled student and time"),
    ],
)
def test_a_sheet_of_times_is_never_guessed_at(folder, sheet, cause):
    with pytest.raises(UsageError, match=cause):
        folder.grade(CLASS, times=sheet)


def test_a_time_is_remembered_for_its_own_attempt_alone(folder):
    folder.grade(CLASS, times="student,time\nada,2026-09-11 9:00\nbo,2026-09-11 9:00\nzed,2026-09-11 9:00")
    assert 'match no work: "zed" (row 4)' in folder.told()
    totals = folder.grade({"ada.zip": work("twice"), "bo.zip": work("twice", right=False)}, at="again")
    assert list(totals.values()) == [8, 6]
    assert "no hand-in time is known for 1 of 2" in folder.batch.notices[0]
    assert "no hand-in time is known" in (folder.out / "index.html").read_text()


def test_late_rows_and_rows_for_everyone(folder):
    folder.grade(CLASS | {"cy.zip": b"cut short"}, times="ada,2026-09-13 9:00\nbo,2026-09-13 9:00")
    for rows, totals in [
        ([], [4, 4, None]),
        (["ada,,late,0,x", "bo,,late,1.5 days,x"], [10, 6, None]),
        (["*,twice,extend,1,x", "ada,,late,2,x"], [8, 6, None]),
        (["*,,late,1,x", "bo,,late,2,x"], [8, 6, None]),
        (["*,*,waive,late,x", "*,twice,points,1,x"], [11, 11, None]),
        (["*,,points,1,x", "cy,,points,5,x"], [5, 5, 6]),
        (["ada,,teammate,bo,x", "ada,,late,1,x", "*,,points,1,x"], [9, 9, None]),
    ]:
        folder.adjust(*rows)
        assert list(folder.grade().values()) == totals, rows
        assert "Unused" not in folder.review()
    folder.adjust("*,twice,waive,zip,x", "*,twise,points,1,x")
    folder.grade()
    assert folder.review().count("it applies to nobody's work") == 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("*,,attempt,1,x", "whole class"),
        ("ada,,teammate,*,x", "whole class"),
        ("bo,,late,yes,x", "not a number of days"),
        ("bo,,late,-1,x", "between 0 and 366"),
        ("ada,twice,late,2,x", "given twice"),
    ],
)
def test_a_wrong_row_is_named(folder, row, cause):
    folder.adjust("ada,,late,1,x", row)
    with pytest.raises(UsageError, match=f"row 3: .*{cause}"):
        folder.grade(CLASS)


def test_slip_days_go_to_what_was_due_first_and_not_to_what_is_excused(slipping):
    slipping.adjust("ada,,late,2,x")
    assert slipping.grade({"ada.zip": work("thrice")}) == {("ada", "thrice"): 10}
    assert "which lacks twice" in slipping.batch.notices[0]
    assert list(slipping.grade({"ada.zip": work("twice")}).values()) == [6, 10]
    for excuse, thrice in [("waive,late", 10), ("extend,1", 8)]:
        slipping.adjust("ada,,late,2,x", f"ada,twice,{excuse},Ill.")
        assert list(slipping.grade().values()) == [thrice, 10]
        assert slipping.review() == ""
    assert "Slip days cover 1, which leaves 1." in (slipping.out / "feedback/ada-thrice.html").read_text()


def test_worksheets_give_times_and_join_people_who_share_a_name(slipping):
    for name in PEOPLE:
        slipping.grade(moodle(name), times=worksheet(name))
    assert slipping.term() == [
        ["kim1@example.edu", "Ada Kim", "10", "8", "0"],
        ["kim2@example.edu", "Ada Kim", "6", "6", "2"],
    ]
    assert slipping.batch.notices == []
    slipping.adjust("kim2@example.edu,,points,1,x")
    slipping.grade()
    assert [row[2:4] for row in slipping.term()] == [["10", "8"], ["7", "7"]]


def test_nobody_is_joined_by_name_until_a_roster_or_an_export_tells(slipping):
    for name, number in (("twice", 101), ("thrice", 207)):
        slipping.grade({f"Ada Kim_{number}_assignsubmission_file/a.zip": work(name)})
    slipping.adjust("Ada Kim,twice,late,2,x", "Ada Kim,thrice,late,1,x")
    slipping.grade()
    assert slipping.term() == [["ada-kim-101", "Ada Kim", "10", "", "0"], ["ada-kim-207", "Ada Kim", "", "10", "1"]]
    assert "slip days are counted for each row" in slipping.batch.notices[0]

    write_files(slipping.out, {"roster.csv": "student,name,twice,thrice\nakim,A. Kim,101.0,2.07E+02\nbo,Bo,207,101\n"})
    slipping.grade()
    assert slipping.term() == [["akim", "A. Kim", "10", "8", "0"], ["bo", "Bo", "", "", "2"]]
    write_files(slipping.out, {"roster.csv": "student,twice\nakim,101\nbo,101\n"})
    with pytest.raises(UsageError, match='row 3: the twice "101" is also given for akim'):
        slipping.grade()

    write_files(slipping.out, {"roster.csv": "student"})
    for number, mark in ((101, "10"), (207, "8")):
        write_files(slipping.root, {"sheet.csv": f"{TITLES}Participant {number},Ada Kim,ak@example.edu,,,10,-,-\n"})
        assert f",{mark},10," in export(slipping.root / "sheet.csv", slipping.out).sheet.read_text()
    assert slipping.term() == [["ak@example.edu", "Ada Kim", "10", "8", "0"]]


def test_each_member_of_a_moodle_team_gets_its_total_and_spends_its_days(slipping):
    rows = (f'Participant {n},P{n},p{n}@example.edu,Red,,10,"11 Sep 2026 9:00",-\n' for n in (1, 2))
    slipping.grade({"Red_1_assignsubmission_file/a.zip": work("twice")}, times=TITLES + "".join(rows))
    assert slipping.term() == [[f"p{n}@example.edu", f"P{n}", "10", "1"] for n in (1, 2)]
