"""A whole term through the two commands, in the order of the handbook's "A term"."""

import random
import shutil
import zipfile

import pytest

from benchmarks.copies import disguised, independent_programs
from tests.commands import run
from tests.files import table, write_files
from tests.gradebook.follow import follow_term
from tests.gradebook.term_folder import term_course, work

IDS = {"ada": 11, "bo": 12, "cy": 13, "di": 14, "ed": 15}
SHEET = (
    "Student,ID,SIS Login ID,Twice (1),Thrice (2),Fivefold (3),Tenfold (4)\nPoints Possible,,,10,10,16,16\n"
    + "".join(f"{name},{number},{name},,,,\n" for name, number in IDS.items())
)
# The keys that a marker presses for each student's essays: points for each of the three criteria.
KEYS = {"ada": "222", "bo": "210", "cy": "111", "di": "002", "ed": "221"}
# From the rubric: 10 for right code and 6 for wrong, 2 off for each late day after a student's two slip days.
TOTALS = {
    "ada": [10, 10 + 1, 10 + 6, 10 + 6],
    "bo": [10, 6 + 1, 10 + 3 - 2, 10 + 3],  # resubmits a day late; is later two days late, with one slip day left
    "cy": [10, 10 + 1 - 2, 10 + 3 - 2, 10 + 3],  # one, two and one days late
    "di": [10, 10 + 1, 10 + 2, 10 + 5],  # copies, which changes no mark; writes her last essay again
    "ed": [10 - 2, 10 + 1 - 2, 10 + 5, 10 + 5],  # three days late, and then one
}


@pytest.mark.journey
def test_the_handbooks_term_goes_as_it_says(tmp_path):
    *_, (_, course) = follow_term(tmp_path)
    marks = [row["Poker (101)"] for row in table(course / "grades/gradebook-filled.csv")[1:]]
    assert marks == ["100", "90.5", "99", "95", "99", "", "91"]


def test_a_term(page, tmp_path):
    out, file_ids = tmp_path / "grades", iter(range(9000, 10000, 100))
    term_course(tmp_path / "course", slip_days=2)

    def grade(name, students, late=(), flags=()):
        """Each download takes the place of the one before, as in a browser's folder."""
        number = next(file_ids)
        shutil.rmtree(tmp_path / "submissions", ignore_errors=True)
        files = {f"{who}{'_LATE' * (who in late)}_{IDS[who]}_{number}_{name}.zip": students[who] for who in students}
        write_files(tmp_path / "submissions", files)
        if late:
            rows = (f"{IDS[who]},2026-{late.get(who, '09-01 12:00')}\n" for who in students)
            write_files(tmp_path, {"times.csv": "student,time\n" + "".join(rows)})
            flags += ("--times", "times.csv")
        return run("autograde", "submissions", "--jobs", 1, *flags, cwd=tmp_path)

    def everyone(name, **own):
        return {who: work(name, essay=f"It multiplies by {number}.") for who, number in IDS.items()} | own

    def mark(marker, keys):
        page.goto((out / "markers" / f"{marker}.html").as_uri())
        seen = []
        for _ in range(page.locator("#jump option").count()):
            seen.append((page.inner_text("#title").partition(",")[0], who := page.inner_text("#student")))
            page.keyboard.type(f"{keys[who.partition('-')[0]]}cRead by {marker}.")
            page.keyboard.press("Control+Enter")
        with page.expect_download() as download:
            page.keyboard.press("Control+s")
        download.value.save_as(out / "marks" / download.value.suggested_filename)
        return seen

    first = {"ada": work("twice"), "bo": work("twice", right=False), "cy": work("twice"), "di": work("twice")}
    said = grade("twice", first, {"cy": "09-11 09:00"}, flags=("--course", "course"))
    assert "Canvas may apply its own late policy" in said and "no hand-in time" not in said
    rows = ["student,assignment,action,value,reason", "cy-13,twice,waive,zip,Never charged."]
    write_files(out, {"adjustments.csv": "\n".join(rows)})
    grade("twice", {"bo": work("twice"), "ed": work("twice")}, {"bo": "09-11 17:00", "ed": "09-12 17:01"})

    # This is graded before the one that was due earlier, which must still get the slip days first.
    grade("fivefold", everyone("fivefold"), {"bo": "10-03 08:00", "cy": "10-01 18:00"})
    authors = independent_programs("poker")
    own = {who: authors[name]["calchand.py"][0] for who, name in {"ada": "maya", "bo": "noor", "cy": "tobias"}.items()}
    own["di"] = disguised({"a.py": [own["ada"]]}, random.Random(1))["a.py"][0]
    said = grade("thrice", everyone("thrice", **{who: work("thrice", who != "bo", more=own[who]) for who in own}))
    assert "no hand-in time" not in said  # Canvas labels none of them late
    rows += [
        "13,thrice,late,2,Canvas has the time.",
        "15,thrice,late,1,So it has.",
        "*,thrice,points,1,A typo of mine.",
    ]
    write_files(out, {"adjustments.csv": "\n".join(rows)})
    grade("tenfold", everyone("tenfold"))

    run("highcard", "mark", "--split", "ann,bo,cy", cwd=tmp_path)
    shares = [mark(marker, KEYS) for marker in ("ann", "bo", "cy")]
    assert sorted(map(len, shares)) == [3, 3, 4] and len({each for share in shares for each in share}) == 10
    said = grade("tenfold", {"di": work("tenfold", essay="It adds n to itself ten times.")})
    assert "before the answer changed" in said
    run("highcard", "mark", "--split", "ann,bo,cy", cwd=tmp_path)
    assert mark("ann", {"di": "221"}) == [("tenfold", "di-14")]

    shutil.rmtree(tmp_path / "submissions")
    write_files(tmp_path, {"gradebook.csv": SHEET})
    said = run("highcard", "export", "gradebook.csv", cwd=tmp_path)
    assert said.count("Filled 5 marks") == 4 and "answer changed" not in said
    filled = {row["Student"]: list(map(int, list(row.values())[3:])) for row in table(out / "gradebook-filled.csv")[1:]}
    assert filled == TOTALS
    term = table(out / "term.csv")
    assert list(term[0]) == ["student", "name", "twice", "thrice", "fivefold", "tenfold", "slip_days_left"]
    left = {"ada": 2, "bo": 0, "cy": 0, "di": 2, "ed": 0}
    assert [list(row.values()) for row in term] == [
        [f"{who}-{IDS[who]}", "", *map(str, TOTALS[who]), str(left[who])] for who in IDS
    ]
    with zipfile.ZipFile(out / "gradebook-filled-feedback.zip") as pages:
        assert len(pages.namelist()) == 20
        assert "Slip days: 1 used here, and 0 of your 2 left" in pages.read("thrice/13.html").decode()
        assert "Read by ann." in pages.read("tenfold/14.html").decode()
        assert not any(b"imilar" in pages.read(name) or b"ada-11" in pages.read(name) for name in ["thrice/14.html"])
    with zipfile.ZipFile(out / "gradebook-filled-upload-twice.zip") as pages:
        assert {"ada_11_9000_feedback.zip", "bo_12_9100_feedback.zip"} < set(pages.namelist())

    assert [list(row.values()) for row in table(out / "similar.csv")] == [["thrice", "ada-11", "di-14", "1.00"]]
    page.goto((out / "index.html").as_uri())
    page.locator(".similar a").click()
    assert all(side.locator("mark").count() > 15 for side in page.locator(".side").all())
