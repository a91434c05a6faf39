"""`highcard init`, and what an instructor is told about a slip in their copy."""

import pytest

from autograder.course.load import load_course
from autograder.course.scaffold import make_course
from autograder.errors import UsageError
from autograder.release.bundle import files_beside
from tests.commands import run
from tests.files import edited, write_files
from tests.small_course import DOUBLE, DOUBLE_CELLS, RUBRIC, cell, small_course


def test_a_copy_loads_with_its_name_and_this_computers_zone(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Asia/Kolkata")
    make_course(tmp_path, 'Café "1" \\ 🂡')
    (poker,) = load_course(tmp_path, "poker")
    assert (poker.course_name, str(poker.timezone)) == ('Café "1" \\ 🂡', "Asia/Kolkata")
    assert not list(tmp_path.rglob("__pycache__"))


def test_an_unknown_zone_is_not_guessed(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "XYZ-3")
    make_course(tmp_path / "cs1")
    (poker,) = load_course(tmp_path / "cs1", "poker")
    assert (poker.course_name, poker.timezone) == ("cs1", None)


@pytest.mark.parametrize("target", [".", "notes.txt"])
def test_init_leaves_what_is_there_alone(tmp_path, target):
    write_files(tmp_path, {"notes.txt": "mine"})
    with pytest.raises(UsageError, match="not an empty folder"):
        make_course(tmp_path / target)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("style = 0", "style = 0,5", "style = 0,5: not valid TOML"),
        ('"Twice"', "“Twice”", "title = “Twice”: .*straight quotes"),
        ("style = 0", "style = -1", "deductions.style: must be a number"),
        ("style = 0", "late_per_day = 1", "due: .*needs a due time"),
        ('title = "Twice"', "due = 2031-10-05", "due: must be a date and time"),
        ('title = "Twice"', "opens = 10/5/2031", "opens = 10/5/2031: not valid TOML.* Write a date as 2031-10-05"),
        ('title = "Twice"', 'opens = "2031-10-05"', "opens: must be a date without quotes"),
        ('title = "Twice"', "opens = 2031-10-06\ndue = 2031-10-05T12:00:00", "opens: 2031-10-06 is after the due time"),
        ("style = 0", "style = true", "deductions.style: must be a number$"),
        ("style = 0", "style = nan", "deductions.style: must be a number$"),
        ("style = 0", "style = 1e7", "deductions.style: must be a number, 1000000 or less"),
        ("style = 0", "stile = 0", "deductions.stile: no such setting; did you mean style"),
        ("points = 5", "point = 5", "items.double.point: no such setting; did you mean points"),
        ("double]\npoints = 5", "double]", "items.double.points: this setting is required"),
        ('title = "Twice"', "title = 2", "title: must be text in quotes"),
        ('title = "Twice"', "limits = 2", "limits: must be a table"),
        ('title = "Twice"', "limits.file_mb = 0.5", "limits.file_mb: must be a number, 1 or more"),
        ('title = "Twice"', 'files = "words.txt"', "files: must be a list"),
        ('title = "Twice"', 'files = [""]', "files: must not hold an empty name"),
        ('kind = "text"', "seconds = 0", "items.essay.seconds: must be a number, 0.1 or more"),
        ('kind = "text"', "seconds = 1e7", "items.essay.seconds: must be a number, 1000000 or less"),
        ('"text"', '"prose"', "items.essay.kind: must be one of"),
        ('kind = "text"', 'uses = ["triple"]', "items.essay.uses: 'triple' is not an earlier item"),
    ],
)
def test_a_slip_in_the_rubric_names_its_key(tmp_path, old, new, told):
    with pytest.raises(UsageError, match=rf"rubric\.toml: {told}"):
        load_course(small_course(tmp_path, edited(RUBRIC, old, new)))


def test_a_limit_with_a_fraction_is_rounded_down(tmp_path):
    (twice,) = load_course(small_course(tmp_path, f"{RUBRIC}[limits]\ncheck_seconds = 2.5"))
    assert repr(twice.limits.check_seconds) == "2"


def test_a_slip_in_the_course_settings_names_its_key(tmp_path):
    write_files(small_course(tmp_path), {"course.toml": 'timezone = "Pacific"'})
    with pytest.raises(UsageError, match=r"course\.toml: timezone: 'Pacific' is not a zone"):
        load_course(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_settings_read_as_windows_and_web_pages_give_them(tmp_path, encoding):
    write_files(small_course(tmp_path), {"course.toml": 'name\xa0=\xa0"Café"\r\n'.encode(encoding)})
    assert load_course(tmp_path)[0].course_name == "Café"


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        (cell("pass", id="two words", points=0), "grade_id: may hold only"),
        (cell("pass", id="code", answer=True), "grade_id: 'code' is also used in .*cell 2"),
        (cell("pass", id="more", points="many"), "points: must be a number"),
        (cell("Words", "markdown", id="more", points=0), "cell_type: a test must be a code cell"),
        (cell("Do it.", "markdown") | {"metadata": {"nbgrader": {"task": True}}}, "grade_id: a graded or answer cell"),
        (cell("### BEGIN SOLUTION\n1\n### END SOLUTION"), "BEGIN SOLUTION is allowed only in an answer"),
        (cell("### begin hidden tests\n1\n### end hidden tests", id="more", points=0), "### begin hidden tests: "),
        (cell("### BEGN HIDDEN TESTS\n1\n### END HIDDEN TESTS", id="more", points=0), ".* do not pair up"),
        (cell("assert (", id="more", points=0), "more is not Python"),
    ],
)
def test_a_slip_in_a_notebook_names_its_cell(tmp_path, wrong, told):
    with pytest.raises(UsageError, match=rf"double\.ipynb, cell 5(, line 1)?: {told}"):
        files_beside(*load_course(small_course(tmp_path, double=[*DOUBLE_CELLS, wrong])))


def test_a_slip_in_the_helper_names_its_line(tmp_path):
    write_files(small_course(tmp_path), {"assignments/twice/highcard_twice.py": "\ndef (\n"})
    with pytest.raises(UsageError, match=r"highcard_twice\.py, line 2: "):
        load_course(tmp_path)


def test_a_helper_that_the_sandbox_cannot_load_is_not_blamed_on_students(tmp_path):
    course = small_course(tmp_path / "course")
    helper = "import autograder.storage\nfrom autograder.helper import start\n\nstart(__name__)\n"
    write_files(tmp_path, {"course/assignments/twice/highcard_twice.py": helper, "class/ada/double.py": DOUBLE})
    said = " ".join(run("autograde", "class", "--course", course, cwd=tmp_path, status=2).split())
    assert "highcard_twice.py does not load in the sandbox" in said and "storage" in said
    assert not (tmp_path / "grades/results.json").exists()
