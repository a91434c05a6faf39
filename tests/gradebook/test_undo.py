"""Adding is the default, each import can be taken back, and what cannot be made again has a copy."""

import re
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress

import pytest

from autograder.errors import UsageError
from autograder.gradebook.folder import STORE
from tests.commands import command, run
from tests.files import table, write_files
from tests.gradebook.term_folder import Folder, work

RIGHT, WRONG = work("twice"), work("twice", right=False)
CLASS = {"ada.zip": RIGHT, "bo.zip": WRONG}
ADA, BO, CY = ("ada", "twice"), ("bo", "twice"), ("cy", "twice")


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def take_the_offer(error):
    shutil.copyfile(*re.search(r"last good copy is (.+?): copy it to (.+?\.\w{2,4})\.( |$)", str(error)).groups()[:2])


def test_each_undo_takes_back_one_import_with_its_times_and_a_repeat_is_none(folder):
    folder.grade(CLASS)
    folder.grade(times="student,time\nada,2026-09-11 9:00")
    folder.grade({"bo.zip": RIGHT, "cy.zip": RIGHT})
    folder.adjust("cy,twice,points,1,Appeal")
    assert folder.grade() == {ADA: 8, BO: 10, CY: 11}
    assert folder.undo() == {ADA: 8, BO: 6}
    assert "bo, twice: was 10, now 6 (attempt 1 counts now)" in folder.told()
    assert "row 2 (points 1) changed nothing" in folder.review()
    assert [page.name for page in folder.out.glob("feedback.earlier/*")] == ["cy-twice.html"]
    assert folder.undo() == {ADA: 10, BO: 6}
    assert "(lateness costs 0, not 2)" in folder.told()
    assert folder.undo() == {}
    with pytest.raises(UsageError, match="no import to take back"):
        folder.undo()
    shutil.copytree(folder.out / "backups/before-undo-1", folder.out, dirs_exist_ok=True)
    assert folder.update() == {ADA: 8, BO: 10, CY: 11}


def test_replace_starts_afresh_with_a_backup_and_can_be_undone(folder):
    folder.grade(CLASS)
    folder.adjust("ada,twice,points,1,Appeal")
    assert folder.grade({"bo.zip": WRONG, "cy.zip": RIGHT}, replace=True) == {BO: 6, CY: 10}
    assert [row["student"] for row in table(folder.out / "backups/before-replace-1/grades.csv")] == ["ada", "bo"]
    assert folder.undo() == {ADA: 11, BO: 6}


def test_going_back_to_an_earlier_file_says_that_it_does_not_count(folder):
    for content in (WRONG, RIGHT, WRONG):
        totals = folder.grade({"ada.zip": content})
    assert totals == {ADA: 10} and "A later attempt still counts for ada" in folder.told()


def test_a_small_change_prints_little(folder):
    folder.grade({f"s{number}.zip": RIGHT for number in range(30)}, times="student,time\ns0,2026-09-01 9:00")
    folder.adjust("s7,twice,points,-1,Copied.")
    assert run("autograde", cwd=folder.root).splitlines() == [
        "Course: Night class, in course",
        "Changed since the last run:",
        '  s7, twice: was 10, now 9 (added points "Copied.")',
        "Open grades/index.html",
    ]


@pytest.mark.parametrize(("later", "students"), [("export", 200), ("undo", 1)])
def test_an_import_that_is_killed_while_it_reads_is_finished_or_taken_back(folder, later, students):
    folder.grade({"s0.zip": RIGHT}, at="first")
    write_files(folder.root / "download", {f"s{number}.zip": RIGHT for number in range(1, 200)})

    def has_begun():
        with suppress(sqlite3.Error), closing(sqlite3.connect(folder.out / STORE, timeout=0)) as store:
            return store.execute("SELECT 1 FROM import WHERE NOT finished").fetchone()

    with subprocess.Popen(command("autograde", "download"), cwd=folder.root, stdout=subprocess.DEVNULL) as process:
        while not has_begun():
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    folder.undo() if later == "undo" else folder.export("Student,ID,SIS Login ID,Twice (1)\nS,1,s0,")
    assert len(table(folder.out / "grades.csv")) == students


@pytest.mark.parametrize("damage", [None, b"", b"not a database" * 100, "cut short"])
def test_a_damaged_store_stops_every_command_and_its_last_copy_has_the_times(folder, damage):
    folder.grade(CLASS, times="student,time\nada,2026-09-11 9:00")
    store = folder.out / STORE
    if damage is None:
        shutil.rmtree(store.parent)
    else:
        store.write_bytes(store.read_bytes()[:20_000] if damage == "cut short" else damage)
    for step in (folder.grade, folder.undo, folder.update):
        with pytest.raises(UsageError, match="term's record") as error:
            step()
    take_the_offer(error.value)
    assert folder.update() == {ADA: 8, BO: 6}


@pytest.mark.parametrize("content", [None, b"", b"\xef\xbb\xbf\r\n"])
def test_lost_adjustments_stop_the_run_but_rows_can_be_deleted(folder, content):
    folder.adjust("ada,twice,points,-10,Copied.")
    folder.grade(CLASS)
    sheet = folder.out / "adjustments.csv"
    sheet.unlink() if content is None else sheet.write_bytes(content)
    for _ in range(2):
        with pytest.raises(UsageError, match="had rows that counted") as error:
            folder.update()
    take_the_offer(error.value)
    assert folder.update()[ADA] == 0
    folder.adjust()
    assert folder.update()[ADA] == 10


def test_a_mistake_in_a_sheet_loses_no_import(folder):
    folder.adjust("nobody,,points,1,Typo")
    with pytest.raises(UsageError, match="matches no student"):
        folder.grade(CLASS)
    shutil.rmtree(folder.root / "download")
    folder.adjust()
    assert folder.update() == {ADA: 10, BO: 6}


@pytest.mark.parametrize(
    ("files", "times"),
    [
        (CLASS, "student,time\nbo,2026-09-10 9:00\nada,2062-09-10 9:00"),
        (CLASS, "student,time\nada,2025-09-11 9:00"),
        ({"T_ada_attempt_2027-09-09-10-00-00_a.zip": RIGHT}, None),
    ],
)
def test_a_time_that_is_years_off_is_refused_and_nothing_is_imported(folder, files, times):
    folder.grade({"cy.zip": RIGHT})
    with pytest.raises(UsageError, match="a year or more from the due time of twice"):
        folder.grade(files, times=times)
    assert folder.update() == {CY: 10}


def test_a_time_is_corrected_without_the_download(folder):
    folder.grade(CLASS, times="student,time\nada,2026-09-12 9:00")
    assert folder.update(times="student,time\nada,2026-09-10 9:00")[ADA] == 10


def test_an_item_that_the_rubric_gains_stays_open_until_the_download_comes_again(folder):
    source = folder.call.course / "assignments/twice"
    folder.grade(CLASS)
    write_files(
        source, {"thrice.ipynb": (source.parent / "thrice/thrice.ipynb").read_text().replace('_id": "', '_id": "3')}
    )
    write_files(folder.call.course, {"solutions/twice/thrice.py": "def thrice(n):\n    return 3 * n\n"})
    with (source / "rubric.toml").open("a") as rubric:
        rubric.write("[items.thrice]\npoints = 10\n")
    folder.update()
    assert (folder.results[ADA].status, folder.results[ADA].open) == ("pending", 10)
    folder.grade()
    assert (folder.results[ADA].status, folder.results[ADA].total) == ("graded", 10)


def test_results_outlast_their_assignment(folder):
    folder.grade(CLASS)
    (folder.call.course / "assignments/twice").rename(folder.root / "away")
    assert folder.grade({"ada.zip": work("thrice")}) == {ADA: 10, BO: 6, ("ada", "thrice"): 10}
    assert folder.review().count("Not up to date") == 2 and (folder.out / "feedback/bo-twice.html").exists()
