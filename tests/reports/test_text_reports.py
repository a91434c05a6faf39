import csv
import io
import subprocess
import sys
from dataclasses import replace

import pytest
from rich.console import Console

from autograder.gradescope.report import report
from autograder.reports.grades import write_grades
from autograder.reports.overview import overviews
from autograder.reports.terminal import print_summary
from tests.reports.records import DICE, LOOP, PROJECT, STYLE, result, row


def summary(results, width=100):
    console = Console(file=io.StringIO(), width=width)
    print_summary(console, results, {"dice": DICE, "project": PROJECT}, {})
    return console.file.getvalue()


def grades(tmp_path, results):
    write_grades(tmp_path / "grades.csv", results)
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_grades_sheet(tmp_path):
    ada = result("ada", "refuses", name="Zoë", deductions=[STYLE], rows=[row("points", "-2")])
    ada, bo, cy = grades(tmp_path, [ada, result("bo", files=()), result("cy", assignment=PROJECT)])
    assert ",".join(ada.values()) == "ada,Zoë,,dice,graded,77.5,100,0,30,50,,0.5,-2,no,feedback/ada-dice.html"
    assert (bo["status"], bo["total"], bo["roll"]) == ("unreadable", "", "")
    assert (cy["status"], cy["open"], cy["manual"]) == ("pending", "6", "0")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@A1", " \t=1", "\r=1", "a;=1"])
def test_no_name_becomes_a_formula(tmp_path, name):
    (cells,) = grades(tmp_path, [result(name, name=name, lms_id=name)])
    assert not any(piece.strip().startswith(tuple("=+-@")) for cell in cells.values() for piece in cell.split(";"))


def test_summary_shows_marks_and_keeps_names_as_text():
    text = summary([result("[bold]a[/x] :smile:\x1b]0;t\x07", "range"), result("bo", files=(), problems=("Empty.",))])
    assert "[bold]a[/x] :smile:\\x1b]0;t" in text
    assert "\x1b" not in text and "\x07" not in text
    assert "bo: Empty." in text
    assert text.splitlines()[4].split()[-3:] == ["20", "50", "70"]


@pytest.mark.parametrize("width", [24, 40, 60])
def test_narrow_terminal_drops_columns_and_keeps_the_total(width):
    table = summary([result("a rather long name for a student", deductions=[STYLE])], width).splitlines()[2:5]
    assert max(map(len, table)) <= width
    assert table[-1].startswith("a rather") and table[-1].rstrip().endswith("99.5")


def test_summary_survives_output_that_is_not_unicode():
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    print_summary(Console(file=file), [result("Zoë 李" * 9, files=())], {"dice": DICE}, {})
    assert rb"Zo\xeb" in file.buffer.getvalue()


def test_summary_of_a_large_class_fits_a_screen():
    text = summary([result(f"s{n}", files=(), problems=(f"{n} is empty.",)) if n % 2 else result() for n in range(200)])
    assert len(text.splitlines()) < 30
    assert "100 graded, 100 unreadable" in text and "and 95 more" in text


def test_class_figures():
    results = [result("a"), result("b", "range", "refuses"), result("c", "range", "plays"), result("d", files=())]
    (overview,) = overviews(results, {"dice": DICE})
    assert {name: float(value) for name, value in overview.figures().items()} == {
        "mean": 56.7,
        "median": 50,
        "lowest": 20,
        "highest": 100,
    }
    assert [bar for bar in overview.distribution() if bar.students] == [("20+", 1), ("50+", 1), ("90+", 1)]
    assert overview.pass_rates()["roll"] == [("stays in range", 1, 3), ("refuses bad sides", 2, 3)]
    assert [(each.item, len(each.results)) for each in overview.causes()] == [("roll", 2), ("game", 1)]


def test_plain_feedback():
    settled = result("ada", "range", deductions=[LOOP])
    dialogue = replace(settled.checks[2], state="failed", lines=(("The game", "Sides? 6\n\x1b[31mYou rolled 7"),))
    checks = (settled.checks[0], dialogue)
    found = report(replace(settled, checks=checks, review=("Private.",)), DICE, rehearsal=checks)
    failed, game, loop = found["tests"]
    assert "score: 60 / 100\n\nStart here\n1. roll" in found["output"]
    assert (failed["name"], failed["score"], failed["max_score"]) == ("roll: stays in range", 0, 30)
    assert failed["output"].startswith(
        "  You called   roll(6)\n  It returned  7; expected 1 to 6\n  Hint         Does randint include its end?\n"
    )
    assert game["output"] == "  The game     Sides? 6\n               You rolled 7"
    assert LOOP.reason in loop["output"] and "Private" not in str(found)


def test_importing_the_reports_loads_no_slow_library():
    modules = ", ".join(f"autograder.reports.{name}" for name in ("feedback", "class_page", "terminal"))
    code = f"import sys, {modules}; print(sorted({{'jinja2', 'rich'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
