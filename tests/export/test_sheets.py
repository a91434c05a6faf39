import codecs
import csv
import io
import shutil
import zipfile
from dataclasses import replace
from decimal import Decimal

import pytest
from rich.console import Console

from autograder.errors import UsageError
from autograder.export.report import print_export
from autograder.export.run import export
from autograder.gradebook.settle import settle
from autograder.model import Findings, Mark
from autograder.reports.results import Line, write_results
from autograder.storage import write_atomically
from tests.reports.records import PROJECT, STYLE, result, row, submission

BLACKBOARD = (
    '"Last Name","First Name","Username","Total [Total Pts: up to 9 Score] |1","HW 7 [Total Pts: 100 Score] |482913"\n'
    '"Kim","Zoë ""Z""","akim7","3","{}"\n"Ruiz","Bo","bruiz","","7"\n'
)
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW 6 (77119),HW 7 (77120),Final Score\n"
    ",,,,,Manual Posting,Manual Posting,\n"
    "    Points Possible,,,,,10.00,100.00,(read only)\n"
    '"Kim, Zoë",48213,007,akim7,A,9.00,{},\n"Ruiz, Bo",48377,008,bruiz,A,,,\n'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Feedback comments"\n'
    '"Participant 70412","Zoë Kim",akim7@example.edu,Submitted,{},100.00,{}\n'
    '"Participant 70413","Bo Ruiz",bruiz@example.edu,"No submission",,100.00,"Two\nlines"\n'
)
GERMAN = (
    "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Feedback als Kommentar\n"
    "Teilnehmer/in70412;Zoë Kim;akim7@example.edu;Abgegeben;{};100,00;{}\n"
)
COMMENT = "Total 79.5/100: roll 30/50, game 50/50, deductions -0.5. See your feedback page."


def ada(**changes):
    return result("akim7", "refuses", deductions=[STYLE], **changes)


@pytest.fixture
def run(tmp_path):
    def run(sheet, *results, column=None, assignment=None, **options):
        """Exports stored results, as of a folder that has nothing else."""
        for state in (".highcard", "backups"):
            shutil.rmtree(tmp_path / "grades" / state, ignore_errors=True)
        options |= {"columns": [column] if column else [], "assignments": [assignment] if assignment else []}
        write_atomically(tmp_path / "grades/adjustments.csv", "student,action,value,reason")
        write_results(tmp_path / "grades" / "results.json", [*map(Line.of, results)], {})
        for each in results:
            write_atomically(tmp_path / "grades" / each.feedback, f"page of {each.student}")
        write_atomically(tmp_path / "sheet.csv", sheet)
        return export(tmp_path / "sheet.csv", tmp_path / "grades", **options)

    return run


@pytest.mark.parametrize(
    ("sheet", "lms_id", "column", "cells"),
    [
        (BLACKBOARD, "akim7", None, ["79.5"]),
        (BLACKBOARD.replace('","', '"\t"'), "akim7", "482913", ["79.5"]),
        (CANVAS, "48213", "hw 7", ["79.5"]),
        (CANVAS.replace(",", ";").replace(".00", ",00"), "48213", "HW 7 (77120)", ["79,5"]),
        (CANVAS.replace("48213", "48213.0").replace("100.00", "1.00E+02"), "48213", "77120", ["79.5"]),
        (MOODLE, "70412", None, ["79.5", f'"{COMMENT}"']),
        (GERMAN, "70412", None, ["79,5", COMMENT]),
    ],
    ids=["blackboard", "tabs", "canvas", "semicolons", "reformatted", "moodle", "translated"],
)
@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_only_the_grade_and_comment_bytes_change(run, tmp_path, sheet, lms_id, column, cells, encoding, end):
    before, after = (sheet.format(*values).replace("\n", end).encode(encoding) for values in (["", ""], cells))
    report = run(before, ada(lms_id=lms_id), column=column)
    assert report.sheet.read_bytes() == after
    assert (tmp_path / "sheet.csv").read_bytes() == before
    with zipfile.ZipFile(report.feedback) as pages:
        assert {name: pages.read(name) for name in pages.namelist()} == {f"{lms_id}.html": b"page of akim7"}


@pytest.mark.parametrize(("sheet", "column"), [(BLACKBOARD, None), (CANVAS, "77120"), (MOODLE, None)])
def test_a_plain_folder_matches_by_login(run, sheet, column):
    report = run(sheet.format("", ""), ada(), column=column)
    assert (report.filled, len(report.missing), report.unmatched) == (1, 1, [])


def test_everyone_left_out_is_listed_and_their_cells_stay(run):
    sheet = "Last Name,First Name,Username,Project [Total Pts: 106 Score] |5\n" + "".join(
        f"Oh,{name.title()},{name},1\n" for name in ("pending", "broken", "unknown", "absent", "twin", "twin", "two")
    )
    results = [result(name, assignment=PROJECT) for name in ("pending", "twin", "two", "Two", "[red]../x\x1b")]
    broken = result("broken", assignment=PROJECT, files=())
    unknown = result("unknown", files=())
    report = run(sheet, *results, broken, replace(unknown, assignment=""))
    assert report.sheet.read_text(encoding="utf-8") == sheet
    assert (report.pending, report.missing) == (["Pending Oh (pending)"], ["Absent Oh (absent)"])
    assert report.unreadable == ["Broken Oh (broken)", "Unknown Oh (unknown)"]
    assert report.unmatched[2:] == [
        "twin, pending: rows 6 and 7 both match",
        "two, pending: other work also matches row 8, Two Oh (two)",
    ]
    with zipfile.ZipFile(report.feedback) as pages:
        assert pages.namelist() == []
    console = Console(file=io.StringIO())
    print_export(console, report)
    assert "[red]../x\\x1b, pending" in console.file.getvalue()


def test_another_maximum_is_scaled_and_a_replaced_mark_is_listed(run):
    report = run(CANVAS.format(""), ada(lms_id="48213"), column="HW 6", overwrite=True)
    assert ",A,7.95,," in report.sheet.read_text(encoding="utf-8")
    assert "out of 10" in report.notes[0] and "7.95 replaces the sheet's 9.00" in report.notes[1]


def test_moodle_gets_no_more_than_its_maximum_and_keeps_the_instructor_s_comment(run):
    report = run(MOODLE.format("", "Well done"), ada(rows=[row("points", "30")]))
    assert report.sheet.read_text(encoding="utf-8") == MOODLE.format("100", "Well done")
    assert "109.5 is capped" in report.notes[1] and "kept" in report.notes[2]


def test_our_own_earlier_comment_is_brought_up_to_date(run):
    report = run(MOODLE.format("79.5", f'"{COMMENT}"'), result("akim7"), overwrite=True)
    assert "Total 100/100" in report.sheet.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        (CANVAS, {}, r"several grade columns.*--column.*HW 6 \(77119\)"),
        (CANVAS, {"column": "Final Score"}, 'no grade column "Final Score"'),
        (CANVAS.replace("100.00", "0.00"), {"column": "HW 7"}, "not marked out of one number"),
        (CANVAS.replace("100.00", "#REF!"), {"column": "HW 7"}, "not marked out of one number"),
        (BLACKBOARD.replace("100 Score", "100 Letter"), {}, "not marked out of one number"),
        (MOODLE.replace("Maximum Grade", "Scale").replace("100.00", "Pass"), {}, "not marked out of one number"),
        (BLACKBOARD.replace("akim7", "other"), {}, "No row"),
        (BLACKBOARD, {"assignment": "project"}, "are for dice"),
        ("Student,ID,Section\nKim,1,A\n", {}, "Create the assignment in Canvas"),
        (CANVAS.replace('"Kim, Zoë"', "Kim, Zoë").replace("{},", "{},4"), {}, "row 4: it has more cells"),
        ("name,mark\nAda,1\n", {}, "as Blackboard, Canvas or Moodle exports it"),
        ("", {}, "no row of column titles"),
        (codecs.BOM_UTF16_LE + CANVAS.encode("utf-16-le")[:-1], {}, "damaged"),
        (CANVAS.encode("utf-16-le"), {}, "not plain text"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(run, tmp_path, sheet, options, cause):
    with pytest.raises(UsageError, match=cause):
        run(sheet, ada(), **options)
    assert not list(tmp_path.rglob("*-filled*"))


def test_a_mixed_batch_needs_the_assignment_named(run):
    both = ada(), result("akim7", assignment=PROJECT)
    with pytest.raises(UsageError, match="--assignment"):
        run(BLACKBOARD, *both)
    assert run(BLACKBOARD.format(""), *both, assignment="dice").filled == 1


@pytest.mark.parametrize("name", ["sheet.csv", "grades/../sheet.csv", "grades/results.json"])
def test_an_input_is_never_overwritten(run, tmp_path, name):
    with pytest.raises(UsageError, match="would overwrite"):
        run(BLACKBOARD, ada(), out=tmp_path / name)


def names_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def grades_in(report, column="Grade"):
    return [each[column] for each in csv.DictReader(io.StringIO(report.sheet.read_text(encoding="utf-8")))]


def worksheet(*people, titles="Identifier,Full name,Username,Group,Grade,Maximum Grade"):
    return titles + "".join(f'\nParticipant {id},{name},u{id},"{group}",,100.00' for id, name, group in people)


def from_moodle(name, id, *failed):
    folder = f"{name}{id and '_'}{id}_assignsubmission_file"
    return result(f"{name}-{id}", *failed, name=name, lms_id=id, lms="Moodle", lms_file=folder)


TEAMS = [
    (11, "Ada Kim", "Team_Red"),
    (12, "Bo Ruiz", "R&D: 2"),
    (13, "Cy Oh", "Team_Red"),
    (14, "Di Wu", "Default group"),
]


@pytest.mark.parametrize("titles", [{}, {"titles": "ID,Name,Username,Gruppe,Bewertung,Bestwertung"}])
def test_a_teams_mark_and_page_go_to_its_members_and_nobody_else(run, titles):
    teams = from_moodle("Team Red", "12", "range"), from_moodle("RD 2", "13"), from_moodle("Default group", "", "plays")
    report = run(worksheet(*TEAMS, (15, "Ed Blue", "Other"), **titles), *teams, from_moodle("Team Blue", "15"))
    assert grades_in(report, report.column) == ["70", "100", "70", "50", ""]
    assert report.unmatched == ["Team Blue (15), 100 out of 100: no group has that name, and participant 15 is Ed Blue"]
    assert "in no group, or in several" in report.notes[-1]
    assert names_in(report.upload) == {
        "Team Red_12_assignsubmission_file/feedback.html": "page of Team Red-12",
        "RD 2_13_assignsubmission_file/feedback.html": "page of RD 2-13",
    }
    assert report.not_uploaded == ["Di Wu (14)"]  # the default group has no id
    assert "15.html" not in names_in(report.feedback)


def test_someone_in_two_teams_gets_neither_mark(run):
    report = run(worksheet(*TEAMS, (13, "Cy Oh", "R&D: 2")), from_moodle("Team Red", "1"), from_moodle("RD 2", "2"))
    assert grades_in(report) == ["100", "100", "", "", ""]
    assert ["Cy Oh (13)" in line for line in report.unmatched] == [True, True]


def test_a_teammate_row_wins_over_the_group_column(run):
    credited = result("13", lms_id="13", rows=[row("teammate", "13"), row("points", "-5")])
    assert grades_in(run(worksheet(*TEAMS), from_moodle("Team Red", "12"), credited)) == ["100", "", "95", ""]


@pytest.mark.parametrize("lms", ["Moodle", ""])
def test_a_teams_number_is_not_a_participants_even_with_no_group_column(run, lms):
    with pytest.raises(UsageError, match="participant 70413 is Bo Ruiz"):
        run(MOODLE.format("", ""), replace(from_moodle("Team Red", "70413"), lms=lms))
    assert run(MOODLE.format("", ""), replace(from_moodle("Zoe Park", "70412"), lms=lms)).filled == 1


def test_a_moodle_sheet_may_have_usernames_or_no_names(run):
    report = run(worksheet(*TEAMS), result("u12"))
    assert (report.lms, grades_in(report)) == ("Moodle", ["", "100", "", ""])
    anonymous = "Identifier,Status,Grade,Maximum Grade\nParticipant 12,Submitted,,100\n"
    assert grades_in(run(anonymous, from_moodle("Participant", "12"))) == ["100"]


def test_one_lms_s_number_is_not_taken_for_anothers(run):
    results = [result("48213", lms_id="48213", lms="Gradescope"), from_moodle("Bo Ruiz", "48377")]
    report = run(CANVAS.format(""), *results, result("008", "range", lms_id="008", lms="Gradescope"), column="HW 7")
    assert grades_in(report, "HW 7 (77120)")[2:] == ["", "70"]


@pytest.mark.parametrize("title", ["Poker", "HW 3: poker game", "Connect 4", "Project"])
def test_a_column_named_for_another_assignment_needs_to_be_chosen(run, title):
    sheet, both = f"Student,ID,SIS Login ID,{title} (101)\nKim,1,akim7,\n", (ada(), result(assignment=PROJECT))
    with pytest.raises(UsageError, match="is named for .*--column"):
        run(sheet, *both, assignment="dice")
    assert run(sheet, *both, assignment="dice", column="101").filled == 1


def test_doubtful_marks_are_listed_to_check(run):
    doubtful = result("akim7", marks={"range": Mark(Decimal(30), doubts=("has a doubt.",))}, rows=[row("points", "6")])
    assert run(BLACKBOARD.format(""), doubtful).notes == [
        'akim7: "roll: stays in range" has a doubt.',
        "akim7: the total, 106/100, is above the maximum.",
    ]


def test_unmatched_work_has_its_name_and_scaled_mark(run):
    report = run(CANVAS.format(""), ada(), result("ohcy-9", "range", lms_id="9"), column="HW 6")
    assert report.unmatched == ["ohcy-9, 7 out of 10: no row matches"]


def test_the_zip_for_canvas_names_the_user_and_their_file(run):
    theirs = ada(lms_id="48213", lms="Canvas", lms_file="team_1_LATE_48213_9917345_2_a.zip")
    report = run(CANVAS.format(""), theirs, result("bruiz"), column="HW 7")
    with zipfile.ZipFile(report.upload) as upload:
        assert upload.namelist() == ["team1_48213_9917345_feedback.zip"]
        assert names_in(upload.open(upload.namelist()[0])) == {"feedback.html": "page of akim7"}
    assert report.not_uploaded == ["Ruiz, Bo (48377)"]


def test_an_export_replaces_only_its_own_unedited_earlier_version(run, tmp_path):
    sheet = "Student,ID,SIS Login ID,Dice (1),Project (2)\nKim,1,akim7,,\n"
    project = result("akim7", assignment=PROJECT, marks={"clear": Mark(Decimal(6))})
    run(sheet, result("akim7"))
    first = run(sheet, ada())
    assert (first.sheet.name, first.kept) == ("sheet-filled.csv", [])
    before = first.sheet.read_bytes(), first.feedback.read_bytes()
    for _ in range(2):
        assert run(sheet, project).sheet.name == "sheet-project-filled.csv"
    assert run(sheet.replace("Kim,1", "Kim,2"), ada()).sheet.name == "sheet-dice-filled.csv"  # another section
    write_atomically(tmp_path / "pm" / "sheet.csv", sheet)
    assert export(tmp_path / "pm" / "sheet.csv", tmp_path / "grades").sheet.name == "sheet-dice-2-filled.csv"
    assert (first.sheet.read_bytes(), first.feedback.read_bytes()) == before

    first.sheet.write_bytes(edited := before[0].replace(b"79.5", b"81"))
    assert run(sheet, ada()).sheet.read_bytes() == before[0]
    assert (tmp_path / "grades" / "sheet-filled.earlier-1.csv").read_bytes() == edited
    assert run(sheet, project, out=first.sheet).sheet == first.sheet
    assert (tmp_path / "grades" / "sheet-filled.earlier-2-feedback.zip").read_bytes() == before[1]


def test_a_group_that_the_first_release_misread_stays_out_of_a_strangers_row(run):
    sheet = 'Student,ID,Dice (1)\n"Oh, Cy",1,\n"Kim, Ada",2,\n'
    report = run(sheet, result("team-1", lms_id="1"), result("kimada-2", lms_id="2"))
    assert grades_in(report, "Dice (1)") == ["", "100"]


def test_points_for_work_of_no_known_assignment_go_in_no_column(run):
    unknown = settle(None, submission("bruiz", assignment="", files=()), Findings(), {}, [row("points", "80")])
    report = run(CANVAS.format(""), ada(), unknown, column="HW 6", overwrite=True)
    assert grades_in(report, "HW 6 (77119)")[2:] == ["7.95", ""]
    assert report.unmatched == ["bruiz, 80 points: nothing tells which assignment this work is for"]
    assert report.missing == [] and list(names_in(report.feedback)) == ["48213.html"]


def test_a_team_named_by_a_number_stays_out_of_a_strangers_row(run):
    report = run(worksheet(*TEAMS), from_moodle("Team Red", "1"), from_moodle("7", "12", "range"))
    assert grades_in(report) == ["100", "", "100", ""]
    assert "participant 12 is Bo Ruiz" in report.unmatched[0]


@pytest.mark.parametrize(("written", "filled"), [("48,000", ["", ""]), ("48.000", ["", ""]), ("48.00", ["100", ""])])
def test_an_id_with_a_thousands_separator_is_not_a_smaller_one(run, written, filled):
    sheet = f'Student,ID,Dice (1)\n"Oh, Cy","{written}",\n"Ruiz, Bo",8,\n"Kim, Ada",7,\n'
    results = [result(f"x-{id}", lms_id=id, lms="Canvas") for id in ("48", "7")]
    assert grades_in(run(sheet, *results), "Dice (1)") == [*filled, "100"]
