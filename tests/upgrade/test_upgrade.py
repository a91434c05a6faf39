"""`highcard upgrade`, on the courses that each release's `highcard init` made."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import nbformat
import pytest

from autograder import __version__
from autograder.course.data_files import UNRELEASED
from autograder.course.files import course_files
from autograder.course.load import BUILT_IN, Course, load_assignment
from autograder.course.new_assignment import WHY_HELD
from autograder.course.opening import open_assignments
from autograder.course.originals import RECORD, RELEASES, Originals, read_originals, save_originals
from autograder.course.reference import sync_notebooks
from autograder.course.scaffold import built_in_files, make_course
from autograder.errors import UsageError
from autograder.upgrade import run as upgrading
from autograder.upgrade.run import upgrade_course
from tests.built_in import HEADER, LABS
from tests.commands import results_in, run
from tests.files import edited, write_files
from tests.small_course import DOUBLE, DOUBLE_CELLS, cell, notebook, small_course

FROZEN = {"0.1.0": "first_release", "0.2.0": "second_release"}
either_release = pytest.mark.parametrize("version", FROZEN)


def old_course(folder, version, only=None):
    files = read_originals(RELEASES / f"{version}.zip").files
    readme = files["README.md"].replace(b"{name}", b"CS 1")
    course = write_files(folder / "cs1", files | {"course.toml": 'name = "CS 1"\n', "README.md": readme})
    for path in [*course.glob("*/*/")] if only else []:
        if path.name != only:
            shutil.rmtree(path)
    return course


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def sources(course):
    return {path.relative_to(course): path.read_bytes() for path in course_files(course)}


def edit(path, *changes):
    path.write_text(edited(path.read_text(encoding="utf-8"), *changes), encoding="utf-8")


def edit_cells(path, change):
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook))


def texts(path):
    return ["".join(each["source"]) for each in json.loads(path.read_bytes())["cells"]]


@either_release
def test_what_we_know_of_a_release_is_what_its_init_made(version):
    ours = read_originals(RELEASES / f"{version}.zip").files
    with tarfile.open(BUILT_IN / "tests" / FROZEN[version] / "term.tar.xz") as term:
        files = {each.name.removeprefix("./"): term.extractfile(each).read() for each in term if each.isfile()}
    theirs = {name.removeprefix("course/"): data for name, data in files.items() if name.startswith("course/")}
    assert theirs.keys() - ours.keys() == {"course.toml"}
    assert {Path(name).name for name in ours if ours[name] != theirs[name]} == {"README.md", "rubric.toml"}


@either_release
def test_an_unedited_course_is_told_to_upgrade_and_then_equals_a_new_one(tmp_path, version):
    course = old_course(tmp_path, version)
    before = contents(course)
    said = run("highcard", "verify", cwd=course, status=2)
    assert said.count("\n") == 1 and f"run `highcard upgrade {course}`" in said
    assert "backups/before-upgrade-1" in run("highcard", "upgrade", "cs1", cwd=tmp_path).replace("\\", "/")
    after = contents(course)
    assert contents(course / "backups/before-upgrade-1") == before
    make_course(tmp_path / "new", "CS 1")
    new = contents(tmp_path / "new") | {"course.toml": before["course.toml"]}
    new |= {f"assignments/{lab}/{UNRELEASED}": WHY_HELD.encode() for lab in LABS}
    assert {name: data for name, data in after.items() if not name.startswith("backups/")} == new
    assert "None was changed" in run("highcard", "upgrade", cwd=course)
    assert contents(course) == after


@either_release
def test_saving_a_file_in_another_way_is_no_edit(tmp_path, version):
    def run_in_jupyter(cells):
        for number, each in enumerate(cells):
            each |= {"id": f"x{number}", "source": "".join(each["source"])}
            each["metadata"] |= {"editable": True, "slideshow": {"slide_type": ""}}
            if each["cell_type"] == "code":
                each |= {"execution_count": number, "outputs": [{"output_type": "stream", "text": "ok"}]}
        cells.append(cell(""))

    course = old_course(tmp_path, version)
    for path in course.rglob("*.ipynb"):
        edit_cells(path, run_in_jupyter)
    for path in course_files(course):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    done = upgrade_course(course)
    assert (done.plan.merged, done.plan.kept, done.left_to_change) == ({}, [], [])
    assert done.plan.deleted == ["assignments/manuals.py"]
    poker = "assignments/poker/poker.ipynb"
    assert (course / poker).read_bytes() == (BUILT_IN / poker).read_bytes()


def test_rules_that_were_synced_are_no_edit_and_stay(tmp_path):
    course = old_course(tmp_path, "0.2.0", only="poker")
    rubric = course / "assignments/poker/rubric.toml"
    edit(rubric, "cash = 100", "cash = 250", '"Jack" ', '"10" ')
    settings = rubric.read_bytes()
    sync_notebooks(load_assignment(course, "poker"), write=True)
    done = upgrade_course(course)
    assert (done.plan.merged, done.left_to_change, rubric.read_bytes()) == ({}, [], settings)
    assert "CASH = 250 " in (course / "assignments/poker/highcard_poker.py").read_text(encoding="utf-8")
    assert sync_notebooks(load_assignment(course, "poker"), write=False) == []


def test_an_edited_rubric_is_not_changed_and_new_settings_are_named(tmp_path):
    course = old_course(tmp_path, "0.1.0", only="connect4")
    edit(course / "assignments/connect4/rubric.toml", "zip = 2", "zip = 0")
    before = (course / "assignments/connect4/rubric.toml").read_bytes()
    assert "items.connect4.one_slip = 25" in run("highcard", "upgrade", cwd=course)
    assert (course / "assignments/connect4/rubric.toml").read_bytes() == before


def test_what_was_removed_stays_removed_and_what_was_added_stays(tmp_path):
    course = small_course(old_course(tmp_path, "0.1.0", only="connect4"))
    (course / "README.md").unlink()
    own = {"assignments/poker/rubric.toml": "[items.x]\npoints = 0\n", "assignments/connect4/notes.txt": "mine"}
    write_files(course, own | {"assignments/poker/x.ipynb": '{"cells": []}'})
    twice = contents(course / "assignments/twice")
    assert upgrade_course(course).left_to_change == []
    assert list(Course(course).folders) == ["connect4", *LABS, "poker", "twice"]
    assert contents(course / "assignments/poker").keys() == {"rubric.toml", "x.ipynb"}
    assert contents(course / "assignments/twice") == twice and (course / "assignments/connect4/notes.txt").exists()
    assert not any((course / name).exists() for name in ("README.md", "assignments/blackjack", "solutions/poker"))


def test_a_file_that_was_written_afresh_or_is_broken_is_not_changed(tmp_path):
    course = old_course(tmp_path, "0.1.0", only="showdown")
    duels = "assignments/showdown/duels.txt"
    own = {
        "README.md": b"Our notes\n",
        duels: (course / duels).read_bytes()[::-1],
        "assignments/showdown/race.py": b"def",
    }
    left = upgrade_course(write_files(course, own)).left_to_change
    assert {name: (course / name).read_bytes() for name in own} == own
    assert [re.split("[,:]", each)[0] for each in left] == [duels, "assignments/showdown/race.py"]


@either_release
def test_an_own_assignment_works_before_the_upgrade(tmp_path, version):
    course = small_course(old_course(tmp_path, version))
    write_files(tmp_path, {"class/ada/double.py": HEADER + DOUBLE})
    assert "highcard upgrade" in run("autograde", "class", "--course", course, cwd=tmp_path)
    assert results_in(tmp_path / "grades")["ada"]["total"] == 5
    run("highcard", "release", "twice", cwd=course)


def test_edits_are_merged_into_the_new_files_and_the_course_works(tmp_path):
    def teach(cells):
        cells[0]["source"] = "".join(cells[0]["source"]) + "\n\nAsk Dr Okafor on Fridays."
        cells.insert(3, cell("A lesson of my own.", "markdown") | {"id": "md-1"})

    course = old_course(tmp_path, "0.1.0", only="poker")
    folder = course / "assignments/poker"
    edit_cells(folder / "poker.ipynb", teach)
    edit(folder / "highcard_poker.py", "start(__name__)", 'def greet():\n    return "hi"\n\n\nstart(__name__)')
    said = run("highcard", "upgrade", cwd=course)
    assert "with your edits kept" in said and "Left for you" not in said
    cells, new = texts(folder / "poker.ipynb"), texts(BUILT_IN / "assignments/poker/poker.ipynb")
    assert cells.pop(0) == new[0] + "\n\nAsk Dr Okafor on Fridays."
    assert [text for text in cells if text != "A lesson of my own."] == new[1:] and len(cells) == len(new)
    nbformat.validate(json.loads((folder / "poker.ipynb").read_bytes()))
    helper = (folder / "highcard_poker.py").read_text(encoding="utf-8")
    without_it = edited(helper, 'def greet():\n    return "hi"\n\n\n', "")
    assert without_it == (BUILT_IN / "assignments/poker/highcard_poker.py").read_text(encoding="utf-8")


def test_a_line_that_both_changed_stays_the_instructors_and_is_named(tmp_path):
    course = old_course(tmp_path, "0.2.0", only="showdown")
    helper = course / "assignments/showdown/highcard_showdown.py"
    edit(helper, "active_session().memory", "active_session().memory  # of this check")
    said = run("highcard", "upgrade", cwd=course, status=1)
    line = next(n for n, text in enumerate(helper.read_text("utf-8").split("\n"), 1) if "# of this check" in text)
    assert f"highcard_showdown.py, line {line}: you and the new version both changed" in said
    assert "        last = _last_init()" in said
    assert f"highcard_showdown.py, line {line}: there is no `active_session`" in said
    assert f"line {line}: there is no `active_session`" in run("highcard", "release", cwd=course, status=2)


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("from highcard_twice import check, play_past_extras", "`highcard_twice.play_past_extras`. Use `GAME.play"),
        ("from autograder import helper; helper.asks_extra", "GAME.expect_questions()"),
        ("from autograder.helper import *; expect_asked_again()", "GAME.expect_refused"),
        ("from autograder.helper.replays import once_a_program", "Import `once_a_program` from `autograder.helper`"),
        ("import autograder.helper.robots", "documented names"),
        ("from assignments import manuals", "`expect_section` is now the whole test"),
        ("from assignments.connect4 import games; games.refuses", "Copy it from the same file in backups"),
    ],
)
def test_each_use_of_a_name_that_is_gone_is_named_with_its_replacement(tmp_path, code, advice):
    cells = [*DOUBLE_CELLS, cell(f"x = 1\n{code}")]
    course = small_course(old_course(tmp_path, "0.1.0", only="connect4"), double=cells)
    for _ in range(2):
        (left,) = upgrade_course(course).left_to_change
        assert left.startswith("assignments/twice/double.ipynb, cell 5, line 2: ") and advice in left


def test_an_own_test_that_no_longer_fits_the_helper_is_named(tmp_path):
    test = 'with check("poker: mine"):\n    robot.expect_cash()'
    course = old_course(tmp_path, "0.1.0", only="poker")
    notebook = course / "assignments/poker/poker.ipynb"
    edit_cells(notebook, lambda cells: cells.append(cell(test, id="mine", points=1)))
    said = run("highcard", "upgrade", cwd=course, status=1)
    assert f"poker.ipynb, cell {texts(notebook).index(test) + 1}: the reference does not pass" in said


def test_a_later_release_goes_by_the_courses_own_record(tmp_path, monkeypatch):
    course = tmp_path / "cs1"
    make_course(course)
    assert upgrade_course(course).backup is None
    shutil.rmtree(course / "assignments/blackjack")
    edit(course / "solutions/poker/poker.py", "You are out of money!", "Broke!")
    files = built_in_files().files
    files["solutions/poker/poker.py"] += b"# A later line\n"
    files |= {"assignments/poker/new.py": b"X = 1\n", "assignments/blackjack/new.py": b"X = 1\n"}
    files |= {"assignments/dice/rubric.toml": b"[items.x]\npoints = 0\n", "assignments/dice/x.ipynb": b'{"cells": []}'}
    del files["assignments/poker/equivalent.toml"]
    monkeypatch.setattr(upgrading, "built_in_files", lambda: Originals("9.0", files))
    plan = upgrade_course(course).plan
    assert [*plan.added] == ["assignments/dice/rubric.toml", "assignments/dice/x.ipynb", "assignments/poker/new.py"]
    assert plan.deleted == ["assignments/poker/equivalent.toml"]
    assert re.search("(?s)Broke!.*# A later line", (course / "solutions/poker/poker.py").read_text())
    monkeypatch.undo()
    with pytest.raises(UsageError, match="is from highcard 9.0"):
        upgrade_course(course)


def test_an_upgrade_that_was_stopped_is_finished_by_the_next(tmp_path, monkeypatch):
    def write(path, data):
        if path.name == "poker.py" and "backups" not in path.parts:
            raise KeyboardInterrupt
        write_atomically(path, data)

    course, write_atomically = old_course(tmp_path, "0.1.0"), upgrading.write_atomically
    monkeypatch.setattr(upgrading, "write_atomically", write)
    with pytest.raises(KeyboardInterrupt):
        upgrade_course(course)
    with pytest.raises(UsageError, match="highcard upgrade"):
        load_assignment(course, "poker")
    monkeypatch.undo()
    assert upgrade_course(course).left_to_change == []
    assert sources(course) == sources(BUILT_IN)


def test_a_course_that_is_behind_but_works_is_told_so(tmp_path):
    make_course(tmp_path)
    save_originals(tmp_path, Originals("0.2.9", built_in_files().files))
    assert "highcard upgrade" in run("highcard", "gradescope", "connect4", cwd=tmp_path)


def test_other_folders_and_a_damaged_record_are_refused(tmp_path):
    for folder, cause in ((tmp_path, "not a course that"), (BUILT_IN, "always up to date")):
        with pytest.raises(UsageError, match=cause):
            upgrade_course(folder)
    write_files(small_course(tmp_path), {RECORD: "not a ZIP"})
    with pytest.raises(UsageError, match="is damaged"):
        upgrade_course(tmp_path)


@pytest.mark.parametrize("command", ["autograde", "highcard"])
def test_version(tmp_path, command):
    assert run(command, "--version", cwd=tmp_path) == f"highcard {__version__}\n"


def test_new_labs_are_held_back_and_never_touch_one_of_the_same_name(tmp_path):
    course, own = old_course(tmp_path, "0.2.0", only="connect4"), notebook(*DOUBLE_CELLS)
    write_files(course, {"assignments/lab1/lab1.ipynb": own})
    upgrade_course(course)
    assert list(open_assignments(course).held_back) == ["lab2", "lab3", "lab4", "lab5"]
    originals = read_originals(course / RECORD)
    assert not [path for path in originals.files if "lab1" in path]

    older = (course / "assignments/lab2/lab2.ipynb").read_bytes().replace(b"Gold", b"Tin")
    (course / "assignments/lab2/lab2.ipynb").write_bytes(older)
    save_originals(course, originals._replace(files=originals.files | {"assignments/lab2/lab2.ipynb": older}))
    assert list(upgrade_course(course).plan.written) == ["assignments/lab2/lab2.ipynb"]
    assert (course / "assignments/lab1/lab1.ipynb").read_text() == own
