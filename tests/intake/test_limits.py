"""Oversized, misleading and damaged input costs only its own submission."""

import os
import stat
import struct
import tracemalloc
import zipfile
from dataclasses import replace

import pytest

from autograder.model import Limits
from tests.files import tarred, write_files, zipped
from tests.intake.hand_ins import BLACKJACK, POKER, function, has_all_of_poker, poker_scripts, read_all, read_one

MB = 1024 * 1024
WORK = poker_scripts()
SMALL = [replace(POKER, limits=Limits(file_mb=1, submission_mb=3))]
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def patched(archive, offset, format, value):
    """Change one field of the last entry in a ZIP's index."""
    data = bytearray(archive)
    struct.pack_into(format, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_of_packing_is_read(tmp_path, method):
    assert has_all_of_poker(read_one(tmp_path, zipped(WORK, method)))


def test_a_file_past_the_limit_is_named(tmp_path):
    found = read_one(tmp_path, WORK | {"calchand.py": "#" * (MB + 1)}, [*SMALL, BLACKJACK])
    assert found.problems == ("ada.zip/calchand.py is larger than the limit of 1 MB.",)
    assert len(found.items) == 5


def test_files_that_are_not_needed_do_not_count(tmp_path):
    found = read_one(tmp_path, WORK | {"film.mp4": bytes(4 * MB), ".venv/big.py": bytes(4 * MB)}, SMALL)
    assert has_all_of_poker(found) and not found.problems


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped(WORK | {f"{n}.py": "#" * MB for n in range(4)}), "more than the limit of 3 MB"),
        (lambda: zipped({"poker.py": "x" + "\n" * 200_001}), "more than 200,000 lines"),
        (lambda: zipped({f"{n}.py": "x" + "\n" * 170_000 for n in range(6)}), "more than 1,000,000 lines"),
        (lambda: tarred(WORK | {"zeros": bytes(4 * MB)}), "unpacks to more than the limit of 3 MB"),
        (lambda: zipped({f"{n}.py": "" for n in range(1001)}), "more than 1,000 files"),
        (lambda: zipped({f"{n}{'x' * 9000}": "" for n in range(200)}), "too many files"),
        (lambda: zipped({f"{n}.zip": zipped({}) for n in range(60)}), "more than 50 archives"),
        (lambda: zipped({"a/" * 5000 + "poker.py": "x"}), "folders deep"),
        (lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped(WORK)})})}), "nested only 3 deep"),
        (lambda: patched(zipped({"poker.py": "x"}), 8, "<H", 1), "password"),
        (lambda: patched(zipped({"poker.py": "x"}), 10, "<H", 9), "method"),
        (lambda: patched(zipped({"poker.py": "x"}), 16, "<I", 0), "damaged"),
        (lambda: zipped(WORK)[:-30], "damaged or cut short"),
        (lambda: tarred(WORK)[:-30], "damaged or cut short"),
        (lambda: b"7z\xbc\xaf\x27\x1c", ".7z archive"),
        (lambda: b"hello", "not a ZIP"),
        (lambda: b"", "is empty"),
        (lambda: zipped({}), "no files"),
    ],
)
def test_a_refusal_names_its_cause_and_spares_the_class(tmp_path, make, cause):
    ada, bo = read_all(write_files(tmp_path, {"ada.zip": make(), "bo.zip": zipped(WORK)}), SMALL)
    assert ada.files == ()
    assert cause in ada.problems[0] and "ada.zip" in ada.problems[0]
    assert has_all_of_poker(bo)


def test_archives_may_be_nested_three_deep_even_in_a_download(tmp_path):
    nested = zipped({"b.zip": zipped({"c.zip": zipped(WORK)})})
    [found] = read_all(write_files(tmp_path, {"all.zip": zipped({"kimada_1_2_a.zip": nested})}) / "all.zip")
    assert has_all_of_poker(found)


@pytest.mark.parametrize("method", METHODS[1:])
def test_an_entry_that_understates_its_size_is_never_unpacked_in_full(tmp_path, method):
    archive = patched(zipped({"poker.py": bytes(16 * MB)}, method), 24, "<I", 100)
    tracemalloc.start()
    try:
        found = read_one(tmp_path, archive)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found.files == () and found.problems
    assert peak < 12 * MB  # LZMA's own dictionary takes 8


def zip_link(name, target):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return {info: target}


@pytest.mark.parametrize(
    "archive",
    [
        zipped(WORK | {"../out.py": "x"}),
        zipped(WORK | {"a/../../out.py": "x"}),
        zipped(WORK | {"..\\out.py": "x"}),
        zipped(WORK | {"/out.py": "x"}),
        zipped(WORK | {"C:\\out.py": "x"}),
        zipped(WORK | zip_link("out.py", "../bo/calchand.py")),
        tarred(WORK | {"../out.py": "x"}),
        tarred(WORK, links={"out.py": "/somewhere/else"}),
    ],
    ids=range(8),
)
def test_an_archive_that_leads_outside_is_refused(tmp_path, archive):
    found = read_one(tmp_path / "class", archive)
    assert found.files == ()
    assert "out.py" in found.problems[0] and "leads outside" in found.problems[0]
    assert [path.name for path in tmp_path.rglob("*")] == ["class", "ada.zip"]


def test_a_link_that_stays_inside_is_harmless(tmp_path):
    found = read_one(tmp_path, WORK | zip_link("old/latest.py", "../poker.py"))
    assert has_all_of_poker(found) and not found.problems


def test_a_path_in_a_download_cannot_reach_another_student(tmp_path):
    files = {"ada/../bo/calchand.py": function("calchand", 9)} | {f"bo/{name}": text for name, text in WORK.items()}
    ada, bo = read_all(write_files(tmp_path, {"submissions.zip": zipped(files)}))
    assert "leads outside" in ada.problems[0]
    assert has_all_of_poker(bo) and not bo.problems


@posix_only
def test_links_and_pipes_in_a_folder_are_never_opened(tmp_path):
    secret = write_files(tmp_path / "private", WORK)
    folder = write_files(tmp_path / "class", {"ada/poker.py": WORK["poker.py"]})
    (folder / "ada/calchand.py").symlink_to(secret / "calchand.py")
    (folder / "ada/more").symlink_to("../../private")
    (folder / "ada/loop").symlink_to(".")
    (folder / "bo").symlink_to(secret)
    for pipe in ("ada/initdeck.py", "ada/timestamp.txt", "cy.zip"):
        os.mkfifo(folder / pipe)
    ada, bo, cy = read_all(folder)
    assert ([file.name for file in ada.files], bo.files, cy.files) == (["poker.py"], (), ())
    for found, words in [(ada, "ada/calchand.py"), (ada, "ada/more"), (ada, "initdeck.py is not a regular file")]:
        assert any(words in problem for problem in found.problems)
    assert "link" in bo.problems[0]
    assert cy.problems == ("cy.zip is not a regular file.",)


def test_control_characters_in_names_are_replaced(tmp_path):
    found = read_one(tmp_path, tarred({"\x1b[2J\udcff.py": function("calchand")}))
    assert found.items["calchand"] == "\ufffd[2J\ufffd.py"


@pytest.mark.parametrize(
    "piece", ["(", '"', "'''\\", " ", "\n", "\r", "\n ", "import ", "import (", "a", "a ", "def f", "%run -a ", "```\n"]
)
def test_code_made_to_stall_a_reader_is_read(tmp_path, piece):
    assert "poker" in read_one(tmp_path, {"poker.py": "import x\nx = input()\n" + piece * 30_000}).items
