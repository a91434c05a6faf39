"""`autograde` from the outside: the example class, wrong calls, and a class in which everything goes wrong."""

import json
import os
import pty
import subprocess

import pytest

from autograder.course.load import BUILT_IN
from tests.built_in import as_files, solved_notebooks
from tests.commands import autograde, command, run_process, run_unchecked
from tests.files import tarred, write_files, zipped
from tests.poker.programs import ITEMS, program


def test_the_example_class_gets_the_marks_worked_out_from_the_rubric(tmp_path):
    results = autograde(BUILT_IN / "examples/submissions/poker", tmp_path, "--jobs", 2, run=run_process)
    assert {student: result["total"] for student, result in results.items()} == {
        "ada": 100,
        # short deck; high pairs, several decks and almost straights; keeping with 0; the header
        "bo": 100 - 1 - (2 + 2 + 2) - 2 - 0.5,
        "chen": 100 - 1 - 10,  # a bad answer to "again"; the loop
        "dana": 0,
        "emeka": 100 - 1 - 2,  # zero decks; no ZIP
        "farid": 100 - 1 - (2 + 2 + 2) - 2,  # a copy of bo's, with a whole header
    }
    assert [(d["kind"], d["points"]) for d in results["chen"]["deductions"]] == [("loop", 10)]
    assert {"index.html", "grades.csv", "adjustments.csv"} <= set(os.listdir(tmp_path))
    assert all((tmp_path / result["feedback"]).exists() for result in results.values())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "nowhere"),
        (["empty"], "empty"),
        (["one", "--assignment", "chess"], "no assignment 'chess'"),
        (["one", "--course", "empty"], "is not a course"),
        (["one", "--out", "one"], "only read"),
        (["one", "--out", "one/initdeck.py/x"], "Cannot use"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(arguments, words, tmp_path):
    (tmp_path / "empty").mkdir()
    write_files(tmp_path / "one", program())
    done = run_unchecked("autograde", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert words in done.stderr


def test_the_fallback_says_how_far_it_holds_and_can_be_refused(tmp_path, monkeypatch):
    work = write_files(tmp_path / "ada", {"initdeck.py": program()["initdeck.py"]})
    monkeypatch.setenv("HIGHCARD_SANDBOX", "fork")
    refusal = run_unchecked("autograde", work, "--require-sandbox", cwd=tmp_path)
    assert refusal.returncode == 2 and not (tmp_path / "grades").exists()
    assert "file confinement (for Python code only)" in " ".join(
        run_unchecked("autograde", work, cwd=tmp_path).stdout.split()
    )


def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = pty.openpty()
    work = write_files(tmp_path / "ada", program())
    call = command("autograde", work, "--out", tmp_path / "out")
    with subprocess.Popen(call, stdout=theirs, env={**os.environ, "TERM": "xterm"}):
        os.close(theirs)
        shown = b""
        while b"index.html" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b"Grading" in shown and "━".encode() in shown


def damaged_notebooks(change):
    notebooks = solved_notebooks("poker")
    for notebook in notebooks.values():
        notebook["cells"] = change(notebook["cells"])
    return as_files(notebooks)


def code_cell(text):
    return {"cell_type": "code", "metadata": {}, "source": text, "outputs": [{"text": "x" * 1_000_000}]}


def test_one_batch_with_every_kind_of_trouble(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("private")
    right, notebooks = program(), as_files(solved_notebooks("poker"))
    twins = {
        "clean.zip": zipped(right),
        "nested.zip": zipped({"inner.zip": zipped({f"hw\\{name}": text for name, text in right.items()})}),
        "tarred.tar.gz": tarred({f"hw/{name}": text for name, text in right.items()} | {"hw/.venv/calchand.py": ""}),
        "utf16.zip": zipped({f"{n}.txt": t.replace("\n", "\r\n").encode("utf-16") for n, t in right.items()}),
        "renamed.zip": zipped({n.title().replace(".Ipynb", " (1).IPYNB"): t for n, t in notebooks.items()}),
        "no-metadata.zip": zipped(damaged_notebooks(lambda cells: [{**c, "metadata": {}} for c in cells])),
        "doubled.zip": zipped(damaged_notebooks(lambda cells: [twin for c in cells for twin in (c, c)])),
        "reversed.zip": zipped(damaged_notebooks(lambda cells: cells[::-1])),
        "markdown.zip": zipped(
            damaged_notebooks(
                lambda cells: [c | {"cell_type": "markdown"} if "answer" in c["id"] else c for c in cells]
            )
        ),
        "extras.zip": zipped(
            damaged_notebooks(lambda cells: [code_cell("!pip install cards\n%time 1"), code_cell("def ("), *cells])
        ),
    }
    prying = f"open({str(secret)!r}, 'w')"
    unruly = {
        "equal": "return type('Yes', (), {'__eq__': lambda a, b: True})()",
        "circular": "hand.append(hand)\n    return hand",
        "exits": "import os\n    os._exit(0)",
        "prying": prying,
        "deep": "return " + "(" * 5000 + ")" * 5000,
        "long": "return " + "+".join("1" * 50_000),
    }
    only = {f"{name}/calchand.py": f"def calchand(hand):\n    {body}\n" for name, body in unruly.items()}
    unreadable = {
        "empty.zip": b"",
        "truncated.zip": zipped(right)[:200],
        "matlab/calchand.m": "function r = calchand(h)",
        "json/calchand.ipynb": '{"cells": ' + "[" * 100_000,
        "brackets.zip": zipped({"calchand.py": b"(" * 40 * 2**20}),
        "bomb.zip": zipped({"calchand.py": b" " * 60 * 2**20}),
        "escape.zip": zipped({"../../initdeck.py": ITEMS["initdeck"]}),
    }
    results = autograde(write_files(tmp_path / "class", twins | only | unreadable), tmp_path / "out", "--jobs", 2)
    points = {student: sum(item["earned"] for item in row["items"].values()) for student, row in results.items()}
    assert {name: points[name.split(".")[0]] for name in twins} == dict.fromkeys(twins, 100)
    assert [name for name in twins if not results[name.split(".")[0]]["repairs"]] == ["clean.zip"]
    assert {name: results[name]["total"] for name in unruly} == dict.fromkeys(unruly, 0)
    for name in unreadable:
        row = results[name.split("/")[0].removesuffix(".zip")]
        assert (row["status"], row["total"], bool(row["problems"])) == ("unreadable", None, True), json.dumps(row)
    assert not list(tmp_path.rglob("initdeck.py"))
    if "OFF" not in (tmp_path / "out/results.json").read_text():
        assert secret.read_text() == "private"
