"""The right course, with no flag."""

import json
import shutil
import zipfile

import pytest

from tests.commands import results_in, run
from tests.files import edited, write_files
from tests.gradebook.term_folder import code, term_course, work


@pytest.fixture(scope="module")
def generous(tmp_path_factory):
    """A course whose poker starts with $250, and a student's ZIP of its release."""
    folder = tmp_path_factory.mktemp("term") / "cs101"
    run("highcard", "init", folder, cwd=folder.parent)
    rubric = folder / "assignments/poker/rubric.toml"
    rubric.write_text(edited(rubric.read_text(), "cash = 100", "cash = 250"))
    assert run("highcard", "release", "poker", cwd=folder).startswith("Course: cs101, in ")
    shutil.make_archive(folder.parent / "download/ada", "zip", folder / "release/poker")
    return folder


def test_a_release_is_of_the_course_in_the_current_folder(generous):
    text = (generous / "release/poker/poker.ipynb").read_text()
    assert "$250" in text and "$100" not in text


def test_work_from_another_release_stops_the_run_until_that_is_meant(generous, tmp_path):
    download = generous.parent / "download"
    said = run("autograde", download, cwd=tmp_path, status=2)
    assert 'its course is "cs101", not "highcard"; cash is 250 there and 100 here' in said
    assert not (tmp_path / "grades/results.json").exists()
    run("autograde", download, "--any-release", cwd=tmp_path)
    assert results_in(tmp_path / "grades")["ada"]["review"][-1].startswith("Another release: ")
    shutil.copy(download / "ada.zip", tmp_path / "bo.zip")
    run("autograde", "bo.zip", cwd=tmp_path)


def test_a_mended_lesson_or_due_time_is_the_same_release_and_one_stray_stops_nothing(generous, tmp_path):
    course = shutil.copytree(generous, tmp_path / "course")
    rubric = course / "assignments/poker/rubric.toml"
    rubric.write_text(edited(rubric.read_text(), "# due", "due"))
    for student in ("ada", "bo"):
        shutil.copy(
            generous.parent / "download/ada.zip", write_files(tmp_path / "work", {".keep": ""}) / f"{student}.zip"
        )
    book = json.loads(zipfile.ZipFile(tmp_path / "work/bo.zip").read("initdeck.ipynb"))
    book["metadata"]["highcard"] = edited(book["metadata"]["highcard"], '"250"', '"100"')
    write_files(tmp_path / "work", {"cy/initdeck.ipynb": json.dumps(book)})
    run("autograde", "../work", cwd=course)
    noted = [who for who, result in results_in(course / "grades").items() if "Another release" in str(result["review"])]
    assert noted == ["cy"]


def test_the_output_folder_remembers_its_course_and_a_copy_uses_its_own(tmp_path):
    term = write_files(tmp_path / "term", {"download/ada.zip": work("twice")})
    term_course(term / "course")
    run("autograde", "download", "--course", "course", cwd=term)
    copy = shutil.copytree(term, tmp_path / "copy")
    source = copy / "course/assignments/twice/twice.ipynb"
    source.write_text(edited(source.read_text(), "== -2", "== 2"))
    assert "was 10, now pending with 6 (the tests or the grader changed)" in run(
        "autograde", "--out", "copy/grades", cwd=tmp_path
    )
    assert run("highcard", "verify", "thrice", "--quick", cwd=copy).startswith("Course: Night class, in course")
    (term / "course").rename(term / "moved")
    assert "no longer at" in run("autograde", cwd=term, status=2)
    run("autograde", "--course", "moved", cwd=term)
    assert "No total moved." in run("autograde", "download", cwd=term)


@pytest.mark.parametrize("path", [".", "..", "source", "twice.py"])
def test_the_work_being_graded_is_never_the_course(tmp_path, path):
    config = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = {"nbgrader_config.py": config, "source/hw/hw.ipynb": "{}", "twice.py": code("twice")}
    said = run("autograde", path, "--out", tmp_path / "out", cwd=write_files(tmp_path / "class/ada", files))
    assert said.startswith("Course: the built-in one") and not (tmp_path / "ran").exists()
