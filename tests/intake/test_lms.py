from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from autograder.errors import UsageError
from autograder.intake import find_hand_ins
from tests.files import tarred, write_files, zipped
from tests.intake.hand_ins import (
    COURSE,
    POKER,
    TWENTY_ONE,
    has_all_of_poker,
    poker_notebooks,
    poker_release,
    project_notebooks,
    read_all,
    read_chosen,
    under,
)
from tests.intake.test_listing import ONE_FILE

WORK = poker_notebooks()
ZIP, OLD_ZIP = zipped(WORK), zipped(poker_notebooks(2))
NIGHT = datetime(2026, 10, 5, 23, 41)
NEW_YORK = ZoneInfo("America/New_York")
DUE = replace(POKER, due=datetime(2026, 10, 5, 23, 0, tzinfo=NEW_YORK), timezone=NEW_YORK)


def blackboard(username, time, files, receipt="Name: Ada Kim ({})\nAssignment: Home_work 7\n"):
    stem = f"Home_work 7_{username}_attempt_2026-10-{time}"
    return {f"{stem}.txt": receipt.format(username)} | {f"{stem}_{name}": data for name, data in files.items()}


TWO_ATTEMPTS = blackboard("a_kim", "05-09-00-00", {"Homework7.zip": OLD_ZIP}) | blackboard(
    "a_kim", "05-23-41-00", {"Homework7.zip": ZIP}
)
# In each, two students share a name. The rows: student, name, LMS id, time, late, attempts, whether it was one ZIP.
LAYOUTS = {
    "blackboard": (
        TWO_ATTEMPTS | blackboard("akim2", "05-23-41-00", WORK, "\ufeffNom : Ada Kim ({})\r\n"),
        [("a_kim", "Ada Kim", "a_kim", NIGHT, False, 2, True), ("akim2", "Ada Kim", "akim2", NIGHT, False, 1, False)],
    ),
    "canvas": (
        {"kimada_48213_9917345_Homework7.zip": ZIP, "kimada_late_9_9917346_my_1_2_work.zip": ZIP}
        | {f"kimada_LATE_50_99{n}_{name.replace('.', '-1.')}": data for n, (name, data) in enumerate(WORK.items())},
        [
            ("kimada-48213", "", "48213", None, False, 1, True),
            ("kimada-50", "", "50", None, True, 1, False),
            ("kimada-9", "", "9", None, True, 1, True),
        ],
    ),
    "moodle": (
        {"Zoë Kim_1_assignsubmission_file/Homework7.zip": ZIP, "Zoë Kim_3_assignsubmission_file_Homework7.zip": ZIP}
        | {"Zoë Kim_1_assignsubmission_onlinetext/onlinetext.html": "<p>Sorry!</p>"}
        | under("Zoe\u0308 Kim_2_assignsubmission_file_", WORK),
        [(f"zoë-kim-{n}", "Zoë Kim", str(n), None, False, 1, n != 2) for n in (1, 2, 3)],
    ),
    "brightspace": (
        {
            "31-88120 - Ada Kim - Oct 5, 2026 1141 PM - Homework7 - final - 2026.zip": ZIP,
            "31-88120 - Ada Kim - Sep 30, 2026 1205 AM - Homework7.zip": OLD_ZIP,
            "32-88120 - Ada Kim - 5 October 2026 310 PM/Homework7.tar.gz": tarred(WORK),
            "index.html": "<html>",
        },
        [
            ("ada-kim-31", "Ada Kim", "31", NIGHT, False, 2, True),
            ("ada-kim-32", "Ada Kim", "32", datetime(2026, 10, 5, 15, 10), False, 1, False),
        ],
    ),
    "nbgrader": (
        under("submitted/akim7/poker", WORK | {"timestamp.txt": "2026-10-05 18:41:00.000000 -0500\n"})
        | under("submitted/main/poker", WORK)
        | under("source/poker", poker_release()),
        [("akim7", "", "", NIGHT.replace(tzinfo=UTC), False, 1, True), ("main", "", "", None, False, 1, True)],
    ),
}


@pytest.mark.parametrize("packing", ["unpacked", "zipped", "zipped with its folder", "zipped in a folder"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout(tmp_path, layout, packing):
    files, expected = LAYOUTS[layout]
    if packing != "unpacked":
        files = {"week7.zip": zipped(under("week7", files) if "its folder" in packing else files)}
    write_files(tmp_path, files)
    found = read_all(tmp_path if packing in ("unpacked", "zipped in a folder") else tmp_path / "week7.zip")
    assert [(s.student, s.name, s.lms_id, s.time, s.late, s.attempts, not s.not_zipped) for s in found] == expected
    assert all(has_all_of_poker(each) and not each.problems for each in found)


def test_downloads_of_two_sections_and_a_mailed_zip(tmp_path):
    write_files(
        tmp_path, {"am.zip": zipped(LAYOUTS["canvas"][0]), "pm.zip": zipped(LAYOUTS["moodle"][0]), "di.zip": ZIP}
    )
    assert len(read_all(tmp_path)) == 7


def test_a_student_keeps_her_key_when_a_namesake_arrives(tmp_path):
    [alone] = read_all(write_files(tmp_path, {"Ada Kim_1_assignsubmission_file/a.zip": ZIP}))
    first, second = read_all(write_files(tmp_path, {"Ada Kim_2_assignsubmission_file/a.zip": ZIP}))
    assert alone.student == first.student != second.student


def test_a_date_in_a_name_is_not_a_canvas_id(tmp_path):
    [found] = read_all(write_files(tmp_path, {"ada_2026_10_05_hw.zip": ZIP}))
    assert (found.student, found.lms_id) == ("ada_2026_10_05_hw", "")


def test_blackboard_without_receipts(tmp_path):
    stem = "HW_7_{}_attempt_2026-10-05-23-41-00"
    write_files(tmp_path, {stem.format(name) + "_a.zip": ZIP for name in ("a_kim", "bo")})
    assert [(each.student, "no receipt" in each.problems[0]) for each in read_all(tmp_path)] == [
        ("a_kim", True),
        ("bo", True),
    ]
    write_files(tmp_path, {stem.format("bo") + ".txt": "Name: Bo Ruiz (bo)"})
    assert [(each.student, each.problems) for each in read_all(tmp_path)] == [("a_kim", ()), ("bo", ())]


def test_a_receipt_or_typed_text_alone_is_unreadable(tmp_path):
    found = read_all(
        write_files(tmp_path, blackboard("akim", "05-09-00-00", {}) | {"ruizbo_77_text.html": "<p>hi</p>"})
    )
    assert [(each.student, each.files) for each in found] == [("akim", ()), ("ruizbo-77", ())]
    assert "no files" in found[0].problems[0]
    assert "web page" in found[1].problems[0]


def test_the_latest_attempt_counts_whole(tmp_path):
    later = blackboard("a_kim", "06-08-00-00", {"calchand.ipynb": WORK["calchand.ipynb"]})
    [found] = read_all(write_files(tmp_path, TWO_ATTEMPTS | later))
    assert (found.attempt, found.attempts, list(found.items)) == (3, 3, ["calchand"])
    assert "never mixed" in found.problems[0]


def test_an_unreadable_attempt_is_not_replaced_unseen(tmp_path):
    [found] = read_all(write_files(tmp_path, TWO_ATTEMPTS | blackboard("a_kim", "06-08-00-00", {"a.zip": ZIP[:99]})))
    assert (found.assignment, found.attempt, found.files) == ("poker", 3, ())
    assert "attempt 2 holds 6" in found.problems[1]


def test_the_instructor_may_choose_an_attempt(tmp_path):
    write_files(tmp_path, TWO_ATTEMPTS)
    found = read_chosen(tmp_path, 1)
    assert has_all_of_poker(found, 2)
    assert (found.attempt, found.attempts, found.time.hour) == (1, 2, 9)
    for number in (0, 3):
        with pytest.raises(UsageError, match="a_kim has 2 attempts at poker"):
            read_chosen(tmp_path, number)


def test_a_late_attempt_that_displaces_one_on_time_is_listed(tmp_path):
    write_files(tmp_path, TWO_ATTEMPTS)
    assert read_all(tmp_path, [DUE])[0].problems == (
        "Attempt 2 is late, and was graded in place of attempt 1, which was on time.",
    )
    assert read_all(tmp_path, [replace(DUE, timezone=UTC)])[0].problems == ()


def test_times_in_another_language_are_flagged(tmp_path):
    files = {"31-8 - Ada - 5 août 2026 1410 - a.zip": ZIP, "31-8 - Ada - 6 août 2026 0910 - a.zip": OLD_ZIP}
    [found] = read_all(write_files(tmp_path, files))
    assert (found.attempts, found.time) == (2, None)
    assert "could not be read" in found.problems[0]
    assert "nothing tells which is the latest" in found.problems[1]


@pytest.mark.parametrize(
    ("stamp", "time", "problem"),
    [
        ("2026-10-06 03:41:07.000000 UTC", "2026-10-06T03:41:07+00:00", ""),
        ("2026-10-06 03:41:07", "2026-10-06T03:41:07+00:00", ""),
        ("2026-10-06 03:41:07.5 -0500", "2026-10-06T03:41:07.500000-05:00", ""),
        ("2026-10-06T03:41:07+05:30", "2026-10-06T03:41:07+05:30", ""),
        ("2026-10-06 03:41:07 EDT", "2026-10-06T03:41:07-04:00", ""),
        ("2026-10-06 03:41:07 Europe/Paris", "2026-10-06T03:41:07+02:00", ""),
        ("2026-10-06 03:41:07 IST", "2026-10-06T03:41:07", '"IST", which can\'t be resolved'),
        ("2026-10-06 03:41:07 ../x", "2026-10-06T03:41:07", "can't be resolved"),
        ("2026-13-06 03:41:07", None, "holds no time"),
        ("", None, "holds no time"),
    ],
)
def test_nbgrader_timestamps(tmp_path, stamp, time, problem):
    [found] = read_all(write_files(tmp_path, under("submitted/ada/poker", WORK | {"timestamp.txt": stamp})), [DUE])
    assert (found.time and found.time.isoformat()) == time
    assert problem in found.problems[0] if problem else not found.problems


def test_nbgrader_keeps_assignments_and_their_times_apart(tmp_path):
    project = project_notebooks("blackjack", TWENTY_ONE)
    files = under("ada/hw7", WORK | {"timestamp.txt": "2026-10-05 10:00:00 UTC"})
    files |= under("ada/blackjack", project | {"timestamp.txt": "2026-11-05 10:00:00 UTC"})
    files |= {"ada/ps1/problem1.py": "print(1)"}
    folder = write_files(tmp_path / "submitted", files)
    found = [(each.assignment, each.time.month, each.attempts, each.problems) for each in read_all(folder)]
    assert found == [("poker", 10, 1, ()), ("blackjack", 11, 1, ())]
    [only] = read_all(folder, [POKER])
    assert has_all_of_poker(only) and not only.problems


def test_other_assignments_folders_are_passed_over_when_one_is_chosen(tmp_path):
    course = write_files(
        tmp_path / "course", {"assignments/poker/rubric.toml": "", "assignments/blackjack/rubric.toml": ""}
    )
    project = zipped(project_notebooks("blackjack", TWENTY_ONE))
    folder = write_files(
        tmp_path / "s", {"poker/ada.zip": ZIP, "blackjack/ada.zip": project, "blackjack/bo.zip": project}
    )
    assert [each.student for each in read_all(folder, [replace(POKER, course=course)])] == ["ada"]


def test_a_timestamp_in_a_students_zip_is_not_believed(tmp_path):
    [found] = read_all(write_files(tmp_path, {"ada.zip": zipped(WORK | {"timestamp.txt": "2020-01-01 00:00:00 UTC"})}))
    assert found.time is None


def test_a_large_download_is_listed_without_its_contents(tmp_path):
    write_files(tmp_path, {"all.zip": zipped({f"student_{n}_9{n}_a.zip": b"not read" for n in range(3000)})})
    with find_hand_ins(tmp_path / "all.zip", COURSE) as hand_ins:
        assert len({each.author.student for each in hand_ins}) == 3000


@pytest.mark.parametrize(
    ("old", "new"), [("submissions.zip", "submissions (1).zip"), ("submissions (1).zip", "submissions.zip")]
)
def test_of_two_canvas_downloads_the_higher_file_id_counts_whatever_the_name(tmp_path, old, new):
    write_files(
        tmp_path, {old: zipped({"kimada_48213_900_a.zip": OLD_ZIP}), new: zipped({"kimada_48213_1000_a.zip": ZIP})}
    )
    [found] = read_all(tmp_path)
    assert (found.student, found.attempt, found.problems) == ("kimada-48213", 2, ())
    assert has_all_of_poker(found) and found.lms_file == "kimada_48213_1000_a.zip"


@pytest.mark.parametrize("name", ["Ada Kim_1_assignsubmission_file/a.zip", "ada.zip"])
def test_of_two_downloads_without_ids_the_later_copy_counts_and_both_are_named(tmp_path, name):
    other = {"Bo_2_assignsubmission_file/a.zip": ZIP}
    downloads = {"submissions.zip": OLD_ZIP, "submissions (2).zip": OLD_ZIP, "submissions (10).zip": ZIP}
    found = read_all(write_files(tmp_path, {file: zipped({name: work} | other) for file, work in downloads.items()}))[0]
    assert has_all_of_poker(found)
    assert "in submissions (2).zip (attempt 1)" in found.problems[0]
    assert found.problems[0].endswith("in submissions (10).zip was graded.")


def uploads(first_id, files, who="kimada"):
    return {f"{who}_48213_{first_id + number}_{name}": data for number, (name, data) in enumerate(files.items())}


HALVES = {"code.zip": zipped(dict(list(WORK.items())[:3])), "rest.zip": zipped(dict(list(WORK.items())[3:]))}


@pytest.mark.parametrize(
    ("files", "attempts", "charged"),
    [
        (uploads(999, {"Homework7.zip": OLD_ZIP}) | uploads(1000, {"Homework7-1.zip": ZIP}), 2, False),
        (uploads(999, {"a.zip": OLD_ZIP}) | uploads(1000, {"final.zip": ZIP}), 2, False),
        (uploads(999, {"a.zip": ZIP[:99]}) | uploads(1000, {"final.zip": ZIP}), 2, False),
        (uploads(100, poker_notebooks(2)) | uploads(500, {"a.zip": ZIP}, "kimada_LATE"), 2, False),
        (uploads(100, poker_notebooks(2)) | uploads(106, {"a.zip": ZIP}), 2, False),
        (uploads(100, poker_notebooks(2)) | uploads(106, dict(reversed(WORK.items()))), 2, True),
        (uploads(100, {"a.zip": OLD_ZIP}) | uploads(500, WORK), 2, True),
        (uploads(100, HALVES), 1, True),
        (uploads(100, {"a.zip": ZIP, "poker.ipynb": WORK["poker.ipynb"]}), 1, True),
        (uploads(100, {"a.zip": ZIP}) | uploads(900, {"poker.pdf": "%PDF"}), 1, True),
    ],
)
def test_a_canvas_download_unpacked_over_an_older_one(tmp_path, files, attempts, charged):
    [found] = read_all(write_files(tmp_path, files))
    assert (found.attempts, bool(found.not_zipped), has_all_of_poker(found)) == (attempts, charged, True)


@pytest.mark.parametrize("peers", [{}, {"zed_50000_9917000_a.zip": ZIP}])
@pytest.mark.parametrize(
    ("name", "student", "lms_id", "late"),
    [
        ("anon_aB3xZ_9917345_Homework7.zip", "anon-aB3xZ", "", False),
        ("LATE_anon_12345_9917345_2_a.zip", "anon-12345", "", True),
        ("team_1_48213_9917345_a.zip", "team-1-48213", "48213", False),
        ("team_1_LATE_48213_9917345_a.zip", "team-1-48213", "48213", True),
        ("4aces_48213_9917345_a.zip", "4aces-48213", "48213", False),
        ("3_48213_9917345_a.zip", "3-48213", "48213", False),
        ("lab_2b_48213_9917345_a.zip", "lab-2b-48213", "48213", False),
        ("kimada_48213_9917345_20261005_a.zip", "kimada-48213", "48213", False),
        ("kimada_12_9917345_7_a.zip", "kimada-12", "12", False),
        ("10_15_2026_ada.zip", "10_15_2026_ada", "", False),
        ("Default group_assignsubmission_file/a.zip", "default-group", "", False),
    ],
)
def test_anonymous_and_group_names(tmp_path, peers, name, student, lms_id, late):
    found = read_all(write_files(tmp_path, {name: ZIP} | peers))[0]
    assert (found.student, found.lms_id, found.late, found.not_zipped) == (student, lms_id, late, "")


GRADESCOPE = """---
submission_1:
  :submitters:
  - :name: Zoë Kim
    :sid: 007
    :email: zoe@example.edu
  - :name: Bo Ruiz
    :sid:
    :email: bo@example.edu
  :created_at: 2026-10-05 23:41:00.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: 1.0
submission_2:
  :submitters:
  - {":name": Cy Oh, ":sid": '12'}
"""


@pytest.mark.parametrize("packing", ["unpacked", "submissions.zip", "export.zip"])
def test_gradescopes_export_has_a_result_for_each_submitter(tmp_path, packing):
    files = under("submission_1", WORK | {"timestamp.txt": "2020-01-01 00:00:00"}) | under("submission_2", WORK)
    files = under("assignment_9_export", files | under("submission_3", WORK) | {"submission_metadata.yml": GRADESCOPE})
    found = read_all(write_files(tmp_path, files if packing == "unpacked" else {packing: zipped(files), "di.zip": ZIP}))
    assert [(each.student, each.name, each.time, bool(each.problems)) for each in found if each.lms] == [
        ("007", "Zoë Kim", NIGHT.replace(tzinfo=UTC), False),
        ("12", "Cy Oh", None, False),
        ("bo@example.edu", "Bo Ruiz", NIGHT.replace(tzinfo=UTC), False),
        ("submission_3", "", None, True),
    ]
    assert all(has_all_of_poker(each) and not each.not_zipped for each in found)


@pytest.mark.parametrize("metadata", ["", "a: [", "- 1", "submission_1: 3"])
def test_damaged_gradescope_metadata_is_named(tmp_path, metadata):
    with pytest.raises(UsageError, match=r"submission_metadata\.yml is damaged"):
        read_all(write_files(tmp_path, under("submission_1", WORK) | {"submission_metadata.yml": metadata}))


@pytest.mark.parametrize(
    ("first", "second"), [("poker.py", "poker.md"), ("poker.py", "poker.ipynb"), ("part 1.py", "part 2.py")]
)
def test_canvas_files_with_like_names_that_came_together_are_one_attempt(tmp_path, first, second):
    notes = poker_release()["poker.ipynb"] if second.endswith("ipynb") else "# Notes"
    [found] = read_all(write_files(tmp_path, uploads(100, {first: ONE_FILE, second: notes})))
    assert found.attempts == 1 and has_all_of_poker(found)


def test_a_latest_attempt_that_lacks_an_item_is_listed_though_it_has_as_many(tmp_path):
    halves = [{name: WORK[name]} for name in ("initdeck.ipynb", "calchand.ipynb")]
    files = blackboard("bo", "05-08-00-00", halves[0]) | blackboard("bo", "06-08-00-00", halves[1])
    [found] = read_all(write_files(tmp_path, files))
    assert "attempt 1 holds 1, including initdeck" in found.problems[0]


def test_a_file_whose_name_starts_with_zeros_is_not_a_groups(tmp_path):
    [found] = read_all(write_files(tmp_path, {"kimada_48213_9917345_000_work.zip": ZIP}))
    assert found.student == "kimada-48213"
