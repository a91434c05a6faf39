import errno
import json
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UsageError
from autograder.kit.records.source import Place
from autograder.model import Findings, ItemScore, Result
from autograder.reports.results import Line, read_results, write_results
from autograder.storage import from_plain, to_json, write_atomically
from tests.reports.records import LOOP, STYLE, findings, result, row


def to_plain(record):
    return json.loads(to_json(record))


def through_json(record):
    return from_plain(type(record), to_plain(record))


def test_same_content_is_not_written_again(tmp_path):
    path = tmp_path / "new" / "file.txt"
    write_atomically(path, "é\n")
    first = path.stat().st_ino
    write_atomically(path, "é\n".encode())
    assert path.stat().st_ino == first
    write_atomically(path, "è\n")
    assert path.read_bytes() == "è\n".encode()


def test_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def fill_up(path, data):
        path.write_text("half", encoding="utf-8")
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "grades.csv"
    write_atomically(path, "old")
    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match=r"No space.*grades\.csv"):
        write_atomically(path, "new")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


def test_records_come_back_equal():
    found = findings("range", deductions=[LOOP, STYLE], review=["lone surrogate \udc80"])
    assert through_json(found) == found
    assert type(through_json(found).checks[0].place) is Place
    timed = replace(result(rows=[row("points", "1.5")]), time=datetime(2026, 10, 5, tzinfo=UTC), speed=2.5)
    assert through_json(timed) == timed
    placed = replace(LOOP, places=(Place("roll.py", 0, 3),))
    assert to_plain(placed)["places"] == [{"file": "roll.py", "cell": 0, "line": 3}]


@settings(derandomize=True, max_examples=60)
@given(st.decimals(-1000, 1000))
def test_points_are_exact(points):
    assert through_json(ItemScore(points, Decimal(1) / 3)) == ItemScore(points, Decimal(1) / 3)


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        {"review": "text"},
        {"review": [1]},
        {"checks": [{}]},
        {"deductions": [to_plain(LOOP) | {"points": True}]},
        {"deductions": [to_plain(LOOP) | {"points": "NaN"}]},
        {"deductions": [to_plain(LOOP) | {"places": [{"file": "a"}]}]},
        {"checks": [to_plain(findings().checks[0]) | {"state": "great"}]},
        {"checks": [to_plain(findings().checks[0]) | {"lines": [["only one"]]}]},
    ],
)
def test_wrong_shape_is_a_value_error(data):
    with pytest.raises(ValueError):
        from_plain(Findings, data)


def test_results_file_keeps_its_contract(tmp_path):
    path = tmp_path / "results.json"
    results = [result("ada", "refuses", deductions=[LOOP, STYLE]), result("bo", files=())]
    write_results(path, [*map(Line.of, results)], {"course": "built in"})
    data = json.loads(path.read_bytes())
    ada, bo = data["results"]
    assert (data["format"], data["run"]) == (1, {"course": "built in"})
    assert [ada[key] for key in ("student", "assignment", "status", "total")] == ["ada", "dice", "graded", 69.5]
    assert json.dumps(ada["items"]["roll"]) == '{"earned": 30, "max": 50}'
    assert ada["deductions"][0].items() >= {"kind": "loop", "points": 10, "where": LOOP.where}.items()
    assert (bo["status"], bo["total"]) == ("unreadable", None)
    assert read_results(path) == results
    assert from_plain(Result, ada | {"a later key": 1}) == results[0]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (None, "Run autograde first"),
        (b'{"format": 1, "results": [', "Restore it"),
        (b"\xff\x00\xfe", "Restore it"),
        (b"[]", "Restore it"),
        (b'{"format": 1, "results": [{"student": "ada"}]}', "Restore it"),
        (b'{"format": 2}', "Upgrade"),
    ],
)
def test_bad_results_file_says_what_to_do(tmp_path, content, advice):
    path = tmp_path / "results.json"
    if content:
        path.write_bytes(content)
    with pytest.raises(UsageError, match=rf"results\.json.*{advice}"):
        read_results(path)
