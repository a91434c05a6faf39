"""The search for copies, on programs that were written independently."""

import random
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.course.load import BUILT_IN, load_assignment
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Submission
from autograder.reports.similar import write_similar
from autograder.similarity.pairs import similar_pairs
from autograder.similarity.programs import program_of
from benchmarks.copies import disguised, independent_programs
from benchmarks.similarity import programs_of
from tests.gradebook.kit import Folder, table, work
from tests.marking import write_files

POKER, AUTHORS = load_assignment(BUILT_IN, "poker"), independent_programs("poker")
MAYA, NOOR = (AUTHORS[name]["calchand.py"][0] for name in ("maya", "noor"))


def scores(students, assignment=POKER):
    pairs = similar_pairs(programs_of(assignment, students), {assignment.name: assignment})
    return {(pair.first.student, pair.second.student): pair.score for pair in pairs}


@pytest.mark.parametrize("game", ["poker", "blackjack", "connect4"])
def test_a_disguised_copy_of_any_author_is_the_only_pair(game):
    assignment, authors = load_assignment(BUILT_IN, game), independent_programs(game)
    for author, files in authors.items():
        found = scores(authors | {"zed": disguised(files, random.Random(author))}, assignment)
        assert list(found) == [(author, "zed")] and found[author, "zed"] > 0.8


def test_two_alone_a_ring_and_code_that_does_not_parse():
    assert scores({"a": AUTHORS["maya"], "b": AUTHORS["maya"]}) == {("a", "b"): 1}
    assert len(scores(AUTHORS | dict.fromkeys("xyz", AUTHORS["maya"]))) == 6
    broken = {"a.py": [f"{MAYA}\ndef ("]}
    assert scores(AUTHORS | {"x": broken, "y": broken}) == {("x", "y"): 1}


def test_the_release_what_most_share_and_short_answers_are_not_copies():
    cells = [cell.text for book in POKER.notebooks for cell in book.cells if cell.kind == "code"]
    exported = {"poker.py": ["\n\n".join(cells)]}
    assert scores({"a": exported, "b": exported}) == {}
    lecture = independent_programs("blackjack")["jun"]
    assert (
        scores(
            {
                name: lecture | {"own.py": files["dealcard.py"]}
                for name, files in AUTHORS.items()
                if "dealcard.py" in files
            }
            | {name: lecture | {"own.py": [f"# By {name}"]} for name in "xyz"}
        )
        == {}
    )
    short = {
        "dealcard.py": ["def dealcard(deck):\n    if not deck:\n        raise ValueError\n    return deck[0], deck[1:]"]
    }
    assert scores(AUTHORS | {"x": short, "y": short}) == {}


def test_identical_text_stands_out_where_everyone_has_the_same_structure():
    students = {f"s{number}": {"a.py": [f"{MAYA}# By s{number}"]} for number in range(8)}
    assert scores(students | {"twin": students["s3"]}) == {("s3", "twin"): 1}


def test_code_too_deep_to_walk_does_not_stop_the_search():
    deep = {"a.py": ["x = " + "+".join("a" * 900), "y = " + "(" * 5000, "match x:\n    case 1:\n        f(x)", "\0"]}
    assert scores({"a": deep, "b": AUTHORS["maya"], "c": AUTHORS["maya"]}) == {("b", "c"): 1}


def test_a_gradescope_group_is_not_a_pair():
    file = SourceFile("calchand.py", "calchand", (Cell("code", MAYA),))
    ada = Submission("ada", "poker", (file,), lms="Gradescope", time=datetime(2026, 9, 1))
    group = [ada, replace(ada, student="bo")]
    assert similar_pairs([program_of(POKER, each) for each in group], {"poker": POKER}) == []


def test_teammates_are_left_out_and_earlier_years_are_added(tmp_path):
    folder = Folder(tmp_path)

    def pairs():
        assert len(list(folder.out.glob("similar/*"))) == len(rows := table(folder.out / "similar.csv"))
        return [(row["student"], row["other"]) for row in rows]

    students = {
        "ada.zip": work("twice", more=MAYA),
        "bo.zip": work("twice", more=MAYA),
        "cy.zip": work("twice", more=NOOR),
    }
    assert set(folder.grade(students).values()) == {10} and pairs() == [("ada", "bo")]
    folder.adjust("ada,twice,teammate,bo,A pair.")
    last_year = write_files(tmp_path / "2025", {"di.zip": students["cy.zip"], "ed.zip": students["cy.zip"]})
    assert len(folder.grade(against=(last_year,))) == 3
    assert pairs() == [("cy", "2025/di"), ("cy", "2025/ed")]
    folder.grade({"ada.zip": work("thrice")})
    assert len(pairs()) == 2


def test_the_view_marks_only_what_is_shared_and_keeps_text_as_text(page, tmp_path):
    markup = "</div><img src=x onerror=window.ran=1>"
    students = {
        f"={markup}": {"a.py": [f"{MAYA}\n# {markup}"], "own.py": AUTHORS["noor"]["dealcard.py"]},
        "bo": {"b.py": [MAYA]},
    }
    ((_, path),) = write_similar(
        tmp_path, similar_pairs(programs_of(POKER, students), {"poker": POKER}), {"poker": POKER}
    )
    assert table(tmp_path / "similar.csv")[0]["student"].startswith("'=")
    page.goto((tmp_path / path).as_uri())
    assert page.inner_text("main").count(markup) == 2 and page.evaluate("window.ran") is None
    assert [cell.locator("mark").count() > 0 for cell in page.locator(".cell").all()] == [True, False, True]
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
