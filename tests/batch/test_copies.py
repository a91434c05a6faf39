"""The search for copies, on programs that were written independently."""

import random
import re
import subprocess
import sys
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.course.load import BUILT_IN, load_assignment, source_cells
from autograder.intake import find_hand_ins, read_hand_in
from autograder.kit.records.source import Cell, SourceFile
from autograder.model import Submission
from autograder.similarity import independent
from autograder.similarity.passages import passages
from autograder.similarity.programs import program_of
from autograder.similarity.reference import NAME as REFERENCE
from benchmarks.copies import disguised, independent_programs
from benchmarks.similarity import (
    GAMES,
    independent_scores,
    programs_of,
    scores_between_authors,
    scores_with_reference,
    search,
    similar_pairs,
)
from tests.files import table, write_files
from tests.gradebook.term_folder import Folder, work
from tests.nbgrader_course.courses import answer, grade, plain

POKER, AUTHORS = load_assignment(BUILT_IN, "poker"), independent_programs("poker")
MAYA, NOOR = (AUTHORS[name]["calchand.py"][0] for name in ("maya", "noor"))


def scores(students, assignment=POKER):
    pairs = similar_pairs(programs_of(assignment, students), assignment)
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
    assert similar_pairs([program_of(POKER, each) for each in group], POKER) == []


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
        f"={markup}": {
            "a.py": [MAYA.replace("    scores = []", f"    scores = []  # {markup}")],
            "own.py": AUTHORS["noor"]["dealcard.py"],
        },
        "bo": {"b.py": [MAYA]},
    }
    (pair,) = search(students, POKER, tmp_path)
    assert table(tmp_path / "similar.csv")[0]["student"].startswith("'=")
    page.goto((tmp_path / pair.page).as_uri())
    assert page.inner_text("main").count(markup) == 5 and page.evaluate("window.ran") is None
    assert [cell.locator("mark").count() > 0 for cell in page.locator(".side .cell").all()] == [True, False, True]
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_each_passage_is_beside_its_partner_wherever_that_was_moved(page, tmp_path):
    files = disguised(AUTHORS["maya"], random.Random(1))
    students = {"maya": AUTHORS["maya"], "zed": {"all.py": ["\n".join(cells[0] for cells in reversed(files.values()))]}}
    page.goto((tmp_path / search(students, POKER, tmp_path)[0].page).as_uri())
    defined = []
    for number, passage in enumerate(page.locator(".passage").all(), 1):
        left, right = passage.locator(".excerpt").all()
        assert passage.locator(".badge").all_inner_texts() == [str(number)] * 2
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        ours, theirs = (re.findall(r"def (\w+)", side.inner_text()) for side in (left, right))
        assert ours == theirs
        defined += ours
    assert {"calchand", "dealcard", "main"} < set(defined)
    page.locator("#passage-2 a").last.click()
    assert page.locator(".side").last.locator(":target").inner_text() == "2"
    assert f"typically scores {independent.BETWEEN_STUDENTS.median:.2f}" in page.inner_text(".meaning")


def test_code_that_repeats_itself_is_one_passage():
    files = {"a.py": [MAYA + "print(len(x), x)\nx.append(x[0] + 1)\n" * 4000]}
    (pair,) = similar_pairs(programs_of(POKER, {"a": files, "b": files}), POKER)
    assert [passage.first == passage.second for passage in passages(pair)] == [True, True]


def test_the_scores_of_independent_work_are_as_the_page_says():
    assert independent_scores(scores_between_authors) == independent.BETWEEN_STUDENTS
    assert independent_scores(scores_with_reference) == independent.WITH_REFERENCE


def test_the_example_class_has_one_copy():
    course = {game: load_assignment(BUILT_IN, game) for game in (*GAMES, "showdown")}
    with find_hand_ins(BUILT_IN / "examples/submissions", [*course.values()]) as hand_ins:
        class_work = [each for hand_in in hand_ins for each in read_hand_in(hand_in, [*course.values()])]
    pairs = []
    for name, game in course.items():
        pairs += similar_pairs([program_of(game, each) for each in class_work if each.assignment == name], game)
    assert len(class_work) == 13
    assert [(pair.first.student, pair.second.student) for pair in pairs] == [("bo", "farid")]


def solution(game, name="*"):
    return {path.name: [path.read_text("utf-8")] for path in BUILT_IN.glob(f"solutions/{game}/{name}.py")}


@pytest.mark.parametrize("game", [*GAMES, "showdown"])
def test_a_lone_student_with_the_reference_in_disguise(game):
    assignment = load_assignment(BUILT_IN, game)
    cells = [cell.source for cells in source_cells(assignment).values() for cell in cells if cell.kind == "code"]
    for files in (solution(game), {"a.ipynb": cells}):
        found = scores({"ada": disguised(files, random.Random(0))}, assignment)
        assert list(found) == [("ada", REFERENCE)] and found["ada", REFERENCE] > 0.9


def test_the_reference_is_found_when_most_of_the_class_has_it():
    takers = {f"s{number}": disguised(solution("poker"), random.Random(number)) for number in range(12)}
    assert set(scores(AUTHORS | takers)) == {(name, REFERENCE) for name in takers}


@pytest.mark.parametrize(("name", "listed"), [("calchand", True), ("poker", True), ("shuffledeck", False)])
def test_one_file_of_the_reference_is_listed_if_it_is_long(name, listed):
    files = AUTHORS["noor"] | disguised(solution("poker", name), random.Random(0))
    assert list(scores({"noor": files})) == ([("noor", REFERENCE)] if listed else [])


def test_an_nbgrader_course_lists_its_long_answer_and_not_its_short_ones(tmp_path):
    short = [
        f"def f{n}(xs):\n    return [x {op} 2 for x in xs if x {op} 3 > len(xs)]" for n, op in enumerate("+-*/%&|^")
    ]
    regions = [text.replace(":\n", ":\n    ### BEGIN SOLUTION\n", 1) + "\n    ### END SOLUTION" for text in short]

    def notebook(texts, long):
        return [*(answer(text, f"a{n}") for n, text in enumerate([*texts, long])), plain("assert f0([]) == []", "test")]

    source = notebook(regions, f"### BEGIN SOLUTION\n{MAYA}\n### END SOLUTION")
    taken = disguised({"a.py": [MAYA]}, random.Random(0))["a.py"][0]
    grade(tmp_path, source, {"ada": notebook(short, NOOR), "bo": notebook([], taken)})
    assert [(row["student"], row["other"]) for row in table(tmp_path / "grades/similar.csv")] == [("bo", REFERENCE)]
    assert "the reference solution</bdi>" in (tmp_path / "grades/index.html").read_text("utf-8")


def test_one_student_does_not_wait_for_numpy():
    code = """
import sys
from autograder.course.load import BUILT_IN, load_assignment
from autograder.course.reference import reference_submission
from autograder.reports.similar import write_similar
from autograder.similarity.pairs import pairs_in, profile_of
from autograder.similarity.programs import program_of
poker = load_assignment(BUILT_IN, "poker")
profile = profile_of(program_of(poker, reference_submission(poker)), poker)
print(len(pairs_in([profile], poker)), "numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "False"]
