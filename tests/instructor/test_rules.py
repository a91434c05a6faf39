"""One edit to the rubric changes a rule or an item's points everywhere."""

import json
import random
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from decimal import Decimal

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.course.game_rules import set_constants
from autograder.course.load import BUILT_IN, load_assignment
from autograder.course.placeholders import fill
from autograder.course.scaffold import make_course
from autograder.errors import UsageError
from autograder.verify.mutants import mutants
from tests.blackjack.programs import FLAT
from tests.built_in import assignment, reference_files
from tests.commands import command, results_in, run
from tests.files import edited, read_source, write_files
from tests.small_course import DOUBLE_CELLS, RUBRIC, cell, small_course

GAMES = ("poker", "blackjack")
# What the notebooks and pages say under the default rules, and must not say once those have changed.
OLD = (
    r"\$(100|98|93|110)\b|(?i:\bjacks or|pair of jacks is|below jacks)|only high|\b7x|\| Flush \| 7 \|"
    r"|(below|reached|every|on|from|past|up to|soft) 17\b|3 to 2|1\.5 (×|times)|\b1 to 7\b|(?i:to seven)"
    r"|Homework 7|Homework7\.zip|gives the bet back"
)


def course_with(folder, **edits):
    """Poker and blackjack, with each `key = ...` line of their rubrics replaced."""
    make_course(folder)
    for path in [*folder.glob("*/connect4"), *folder.glob("*/showdown"), *folder.glob("*/lab?")]:
        shutil.rmtree(path)
    for name in GAMES:
        text = (folder / f"assignments/{name}/rubric.toml").read_text(encoding="utf-8")
        for key, value in edits.items():
            text = re.sub(rf"(?m)^{key} = .*", f"{key} = {json.dumps(value)}", text, count=1)
        write_files(folder, {f"assignments/{name}/rubric.toml": re.sub("one_slip = .*", "", text)})
    return folder


def random_rules(seed):
    """Every rule differs from its default."""
    dice = random.Random(seed)
    pays = [0, 2, *sorted(dice.choices([3, 4, 6, 9, 25, 50, 250], k=7)), dice.randrange(1000, 9999), 800]
    return {
        "cash": dice.choice([50, 64, 250, 1000, 12345]),
        "pays": pays,
        "lowest_pair": dice.choice([2, 4, 8, 10, "Queen", "King", "Ace"]),
        "ace_low": True,
        "dealer_limit": dice.choice([15, 16, 18]),
        "hit_soft_17": True,
        "blackjack_pays": dice.choice(["1 to 1", "6 to 5", "7:5", 2, "11 to 4"]),
        "max_players": dice.choice([2, 3, 5, 9, 12]),
    }


@pytest.fixture(scope="module", params=[4, *(pytest.param(seed, marks=pytest.mark.journey) for seed in (2, 7))])
def course(request, tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("rules") / "course", zip="Lab3.zip", **random_rules(request.param))


def test_it_verifies(course):
    said = run("highcard", "verify", "--quick", "--course", course, cwd=course)
    assert said.count("the reference scores full marks") == 2


def test_each_old_rule_loses_points_and_another_right_program_none(course, tmp_path):
    owners = {"cash": "poker-start", "pays": "poker-big-wins", "ace_low": "calchand-straights"}
    owners |= {"lowest_pair": "calchand-(high|low)-pairs", "hit_soft_17": "blackjack-dealer-aces"}
    owners |= {"dealer_limit": "dealer_check-17", "blackjack_gain": "check_card_val-blackjack"}
    owners |= {"max_players": "blackjack-(table|bad-players)"}
    for name in GAMES:
        new, old = dict(load_assignment(course, name).rules), dict(assignment(name).rules)
        for rule in owners.keys() & new.keys():
            files = reference_files(name).items()
            mixed = {file: set_constants(code, new | {rule: old[rule]}, file) for file, code in files}
            write_files(tmp_path / "class" / rule, mixed)
    limit, draws = new["dealer_limit"], "while not dealer_check(dealer_total(dealer))"
    soft = f"{draws} or dealer_total(dealer) == {limit} > sum(1 if v == 11 else v for v in dealer)"
    changes = "total >= 17", f"total >= {limit}", "count <= 7", f"count <= {new['max_players']}", draws, soft
    pays = "wager * " + new["blackjack_pays"].replace("to", "/")
    write_files(tmp_path, {"class/right/blackjack.py": edited(FLAT, "wager * 3 / 2", pays, *changes)})
    run("autograde", "class", "--course", course, "--jobs", 1, cwd=tmp_path)
    lost = {
        student: [each["id"] for each in result["checks"] if each["state"] != "passed" and "manual" not in each["id"]]
        for student, result in results_in(tmp_path / "grades").items()
    }
    assert lost.pop("right") == []
    assert [rule for rule, owner in owners.items() if not re.search(owner, " ".join(lost[rule]))] == []
    assert (lost["cash"], lost["hit_soft_17"]) == (["poker-start"], ["blackjack-dealer-aces"])


def test_no_old_value_is_left_in_the_release_or_the_site(course, tmp_path):
    run("highcard", "handbook", "--course", course, cwd=tmp_path)
    for path in (tmp_path / "site/downloads").iterdir():
        shutil.unpack_archive(path, tmp_path / "site")
    texts = {path: path.read_text(encoding="utf-8") for path in (tmp_path / "site").glob("*/*.[pm][yd]")}
    texts |= {path: re.sub("<.*?>", "", path.read_text(encoding="utf-8")) for path in tmp_path.rglob("*.html")}
    texts |= {path: " ".join(cell.text for cell in read_source(path).cells) for path in tmp_path.rglob("*.ipynb")}
    assert len(texts) > 30
    last_draw = f"draws on {dict(load_assignment(course, 'blackjack').rules)['dealer_limit'] - 1}"  # it may be 17
    for path, text in texts.items():
        assert not re.search(OLD + r"|\{\{(rules|points|rubric)", text.replace(last_draw, "")), path
    rules = dict(load_assignment(course, "poker").rules)
    assert f"You have ${rules['cash']}\n" in texts[tmp_path / "site/assignments/poker.html"]
    assert f"{rules['pays'][9]}x" in texts[tmp_path / "site/students/odds.html"]
    assert "The assignment is Lab 3." in texts[tmp_path / "site/poker/initdeck.ipynb"]


def test_the_search_for_old_values_would_find_them():
    text = " ".join(cell.text for name in GAMES for book in assignment(name).notebooks for cell in book.cells)
    assert len({found[0] for found in re.finditer(OLD, text)}) > 15


def test_play_and_sync_follow(tmp_path):
    course = course_with(tmp_path / "course", cash=250)
    played = subprocess.run(command("highcard", "play", "poker", "--course", course), input=b"1\n", capture_output=True)
    assert b"You have $250" in played.stdout
    run("highcard", "verify", "poker", "--quick", "--sync", "--course", course, cwd=course)
    for file in ("solutions/poker/poker.py", "assignments/poker/poker.ipynb"):
        assert "STARTING_CASH = 250  # from rules.cash" in (course / file).read_text(encoding="utf-8")


@pytest.mark.journey
def test_stock_nbgrader_follows_the_rules_and_the_points(tmp_path):
    course = course_with(tmp_path / "course", cash=250, ace_low=True)
    path = course / "assignments/poker/rubric.toml"
    path.write_text(edited(path.read_text(), "points = 30", "points = 20", "points = 40", "points = 50"))
    run("nbgrader", "generate_assignment", "poker", cwd=course)
    poker = load_assignment(course, "poker")
    work = shutil.copytree(course / "release/poker", course / "submitted/ada/poker")
    for path in work.glob("*.ipynb"):
        book, source = json.loads(path.read_bytes()), read_source(poker.folder / path.name)
        for each, solved in zip(book["cells"], source.cells, strict=True):
            if each["metadata"].get("nbgrader", {}).get("solution"):
                each["source"] = set_constants(solved.text, dict(poker.rules) | {"ace_low": False}, path)
        path.write_text(json.dumps(book))
    assert "`calchand` (20 points)" in (work / "calchand.ipynb").read_text(encoding="utf-8")
    run("nbgrader", "autograde", "poker", cwd=course)
    run("autograde", "submitted", "--course", ".", "--jobs", 1, cwd=course)
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        stock = dict(gradebook.execute("SELECT name, auto_score FROM grade JOIN base_cell c ON c.id = cell_id"))
    assert stock == {check["id"]: check["earned"] for check in results_in(course / "grades")["ada"]["checks"]}
    assert {name for name, score in stock.items() if not score} == {"calchand-straights", "calchand-straight-flushes"}
    assert sum(stock.values()) == pytest.approx(98, abs=1e-5)


def test_a_source_notebook_still_runs(tmp_path):
    course = course_with(tmp_path / "course", dealer_limit=16, hit_soft_17=True, blackjack_pays="6 to 5")
    book = nbformat.read(course / "assignments/blackjack/blackjack.ipynb", 4)
    wanted = ("dealer_check-17", "blackjack-dealer-aces", "blackjack-natural")
    book.cells = [
        each for each in book.cells if not each.source.startswith(("with check", "hand_in")) or each.id in wanted
    ]
    NotebookClient(book, resources={"metadata": {"path": course / "assignments/blackjack"}}).execute()
    passed = re.findall(r"Passed: \w+: ([^\\]*)", json.dumps(book))
    assert len(passed) == 3 and passed[0] == "draws on 15 and sticks on 16"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return course_with(tmp_path_factory.mktemp("plain") / "course")


@pytest.mark.parametrize(
    ("name", "line", "told"),
    [
        ("poker", "cash = 0", "cash: must be a number, 50 or more"),
        ("poker", 'cash = "$250"', "cash: must be a whole number"),
        ("poker", "cash = 99.5", "cash: must be a whole number"),
        ("poker", "cahs = 250", "cahs: no such setting; did you mean cash"),
        ("poker", "pays = [1, 2, 3]", "pays: must have 11 numbers"),
        ("poker", "pays = [1, 1, 2, 3, 5, 7, 8, 10, 15, 20, 35]", "pays: must start with 0"),
        ("poker", "pays = [0, -1, 2, 3, 5, 7, 8, 10, 15, 20, 35]", "pays: must be a number, 0 or more"),
        ("poker", "pays = [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]", "pays: some winning hand"),
        ("poker", "lowest_pair = 1", "lowest_pair: must be a card"),
        ("poker", 'ace_low = "no"', "ace_low: must be true or false"),
        ("blackjack", "dealer_limit = 22", "dealer_limit: must be a number, 18 or less"),
        ("blackjack", 'blackjack_pays = "3 to 0"', "blackjack_pays: must be odds"),
        ("blackjack", 'blackjack_pays = "2 to 3"', "blackjack_pays: must be from"),
        ("blackjack", 'blackjack_pays = "4 to 3"', "blackjack_pays: must pay whole cents"),
        ("blackjack", "max_players = 0", "max_players: must be a number, 2 or more"),
    ],
)
def test_a_value_that_makes_no_sense_is_refused_by_key(plain, name, line, told):
    text = (BUILT_IN / f"assignments/{name}/rubric.toml").read_text(encoding="utf-8")
    write_files(plain, {f"assignments/{name}/rubric.toml": re.sub(r"(?s)(?<=\[rules\]\n).*?\n\n", f"{line}\n", text)})
    with pytest.raises(UsageError, match=rf"rubric\.toml: rules\.{told}"):
        load_assignment(plain, name)


def test_rules_that_nothing_would_follow_are_refused_until_the_assignment_declares_them(tmp_path):
    small_course(
        tmp_path, f"{RUBRIC}[rules]\nhighest = 50\n", [cell("Try {{rules.middle}}.", "markdown"), *DOUBLE_CELLS]
    )
    with pytest.raises(UsageError, match=r"rubric\.toml: rules: .* no rubric_rules\.py"):
        load_assignment(tmp_path, "twice")
    page = (BUILT_IN / "docs/instructors/rules.md").read_text(encoding="utf-8")
    write_files(tmp_path, {"assignments/twice/rubric_rules.py": re.search(r'(?s)_rules.py"\n(.*?)```', page)[1]})
    assert load_assignment(tmp_path, "twice").notebooks[0].cells[0].text == "Try 25."


@pytest.mark.parametrize("name", GAMES)
def test_the_page_has_each_rule_with_its_default(name):
    page = (BUILT_IN / "docs/instructors/rules.md").read_text(encoding="utf-8")
    table = re.search(r"(?s)\[rules\]\n(.*?)\n\n", (assignment(name).folder / "rubric.toml").read_text())[1]
    settings = re.findall(r"(?m)^(\w+) = (.*?)(?: +#.*)?$", table)
    assert len(settings) == 4 and all(f"| `{key}` | `{value}` |" in page for key, value in settings)


@pytest.mark.parametrize(
    ("points", "shares"), [("10", "6 4"), ("1", "0.6 0.4"), ("0", "0 0"), ("0.000004", "0.000002 0.000002")]
)
def test_an_items_points_are_shared_exactly(tmp_path, points, shares):
    small_course(tmp_path, RUBRIC.replace("points = 5", f"points = {points}", 1))
    assert [check.points for check in load_assignment(tmp_path, "twice").items[0].checks] == [
        *map(Decimal, shares.split())
    ]


def test_a_heading_that_would_state_the_old_points_is_refused(tmp_path):
    small_course(
        tmp_path, RUBRIC.replace("points = 5", "points = 8", 1), [cell("# Go (5 points)", "markdown"), *DOUBLE_CELLS]
    )
    with pytest.raises(
        UsageError, match=r"items\.double\.points: is 8, .*cell 1 says 5 points.*\{\{points\.double\}\}"
    ):
        load_assignment(tmp_path, "twice")


def test_no_built_in_notebook_states_what_its_rubric_sets():
    notebooks = [
        path for rubric in BUILT_IN.glob("assignments/*/rubric.toml") for path in rubric.parent.glob("*.ipynb")
    ]
    assert notebooks
    for path in notebooks:
        text = " ".join(cell.text for cell in read_source(path).cells)
        assert not re.findall(r"\d points\b|\w\w\.zip`", text), path


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ('f"{{points}} {{x.y}}" \\frac{{a}}{b}', 'f"{{points}} {{x.y}}" \\frac{{a}}{b}'),
        ("{{a}} ${{ rules.cash - 7 }} {{b}}", "{{a}} $93 {{b}}"),
        ('{{points["poker-start"]}} points of {{points["poker.ipynb"]}} points', "1 point of 40 points"),
        ("a\n    {{'b' * rules.ace_low}}\nc\n{{'d' * rules.ace_low}}", "a\nc"),
    ],
)
def test_placeholders(text, filled):
    assert fill(text, assignment("poker"), "here") == filled


def test_a_misspelt_placeholder_is_named():
    with pytest.raises(UsageError, match=r"cell 3: \{\{rules\.cahs\}\}: there is no rule cahs; did you mean cash"):
        fill("{{rules.cahs}}", assignment("poker"), "cell 3")


@pytest.mark.parametrize("first", [0, 1], ids=["in its text", "in its answer cell"])
def test_a_notebook_with_no_place_for_the_deductions_still_says_what_is_forbidden(tmp_path, first):
    small_course(tmp_path, edited(RUBRIC, "[items.double]", '[items.double]\nforbid = ["sum"]'), DOUBLE_CELLS[first:])
    run("highcard", "release", "--course", ".", cwd=tmp_path)
    cells = read_source(tmp_path / "release/twice/double.ipynb").cells
    assert re.search(r"Not allowed\W+in `double`: `sum`", cells[1 - first].text)
    assert cells == tuple(
        cell._replace(answer=False, id="") for cell in load_assignment(tmp_path, "twice").notebooks[0].cells
    )


def test_code_that_a_rule_switches_off_has_no_mutants():
    code = "SOFT = {}  # from rules.soft\ndef f(n):\n    if SOFT and n == 17:\n        return 1\n"
    off, on = ([mutant.name for mutant in mutants("f.py", code.format(value))] for value in (False, True))
    assert off == ["f.py (top): another `SOFT`"] == on[:1] and len(on) > 5
