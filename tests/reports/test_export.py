import codecs
import io
import zipfile
from dataclasses import replace

import pytest
from rich.console import Console

from autograder.errors import UsageError
from autograder.reports.export import export, print_export
from autograder.reports.results import write_results
from autograder.storage import write_atomically
from tests.reports.records import PROJECT, STYLE, result, row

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
    def run(sheet, *results, **options):
        write_results(tmp_path / "grades" / "results.json", results, {})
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
    assert report.unmatched[:2] == [
        "twin, pending: rows 6 and 7 both match",
        "two, pending: other work also matches row 8",
    ]
    with zipfile.ZipFile(report.feedback) as pages:
        assert len({name.lower() for name in pages.namelist() if "/" not in name}) == 7
    console = Console(file=io.StringIO())
    print_export(console, report)
    assert "[red]../x\\x1b, pending" in console.file.getvalue()


def test_another_maximum_is_scaled_and_a_replaced_mark_is_listed(run):
    report = run(CANVAS.format(""), ada(lms_id="48213"), column="HW 6")
    assert ",A,7.95,," in report.sheet.read_text(encoding="utf-8")
    assert "out of 10" in report.notes[0] and "7.95 replaces the sheet's 9.00" in report.notes[1]


def test_moodle_gets_no_more_than_its_maximum_and_keeps_the_instructor_s_comment(run):
    report = run(MOODLE.format("", "Well done"), ada(rows=[row("points", "30")]))
    assert report.sheet.read_text(encoding="utf-8") == MOODLE.format("100", "Well done")
    assert "109.5 is capped" in report.notes[0] and "kept" in report.notes[1]


def test_our_own_earlier_comment_is_brought_up_to_date(run):
    report = run(MOODLE.format("79.5", f'"{COMMENT}"'), result("akim7"))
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
    assert run(BLACKBOARD, *both, assignment="dice").filled == 1


@pytest.mark.parametrize("name", ["sheet.csv", "grades/../sheet.csv", "grades/results.json"])
def test_an_input_is_never_overwritten(run, tmp_path, name):
    with pytest.raises(UsageError, match="would overwrite"):
        run(BLACKBOARD, ada(), out=tmp_path / name)
