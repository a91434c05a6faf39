"""What the pages say is what the code does."""

import dataclasses
import json
import re
import runpy
import shlex

import pytest
from typer.main import get_command

from autograder.cli import autograde, highcard
from autograder.course.imports import use_course
from autograder.course.load import BUILT_IN, load_assignment, load_course
from autograder.errors import UsageError
from autograder.handbook.edition import in_order
from autograder.handbook.notebook_pages import notebook_pages
from autograder.handbook.recordings import record
from autograder.model import Deductions, Limits
from tests.built_in import LABS
from tests.small_course import RUBRIC, cell, notebook, small_course

DOCS = BUILT_IN / "docs"


@pytest.fixture(autouse=True)
def built_in_games():
    use_course(BUILT_IN)


def inserts(game):
    return runpy.run_path(str(DOCS / "inserts" / f"{game}.py"))


def test_poker_odds():
    one = [2_063_880, 337_920, 123_552, 54_912, 9_180, 5_112, 3_744, 624, 32, 4, 0]
    two = [70_035_840, 12_587_520, 5_374_512, 3_075_072, 293_760, 261_968, 244_608, 87_360, 1_024, 128, 728]
    rank_counts = inserts("poker")["rank_counts"]
    assert [dict(rank_counts(decks)) for decks in (1, 2)] == [dict(enumerate(one)), dict(enumerate(two))]


def test_blackjack_odds():
    odds = inserts("blackjack")
    busts = [round(float(endings[odds["BUST"]]), 6) for endings in odds["dealer_endings"]((), (1,), (6,))]
    assert busts == [0.281593, 0.115286, 0.423150]


def test_showdown_odds():
    known = [23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 41_584]
    assert inserts("showdown")["class_counts"]() == dict(enumerate(known))


@pytest.mark.parametrize(
    ("answers", "message"), [("1 10", "ran out at 'Swap"), ("1 10 0 n y", "ended before 'y'")], ids=["few", "many"]
)
def test_a_recording_that_no_longer_fits_its_game_is_refused(answers, message):
    with pytest.raises(UsageError, match=message):
        record("poker", "1", *answers.split())


def test_a_lesson_that_fails_is_named(tmp_path):
    (folder := tmp_path / "words").mkdir()
    (folder / "first.ipynb").write_text(notebook(cell("1 + 1"), cell("1 / 0")), encoding="utf-8")
    with pytest.raises(UsageError, match="first.ipynb, cell 2: ZeroDivisionError"):
        notebook_pages(folder)


def test_a_lesson_may_ask_for_typing_need_the_answer_or_show_an_error(tmp_path):
    shown = cell("int('ten')") | {"metadata": {"tags": ["raises-exception"]}}
    cells = [cell("input()"), cell("raise NotImplementedError()"), cell("answer + 1"), shown]
    (folder := tmp_path / "words").mkdir()
    (folder / "first.ipynb").write_text(notebook(*cells), encoding="utf-8")
    assert re.findall(r"<pre>(\w+)", notebook_pages(folder)["first"]) == ["ValueError"]


def test_an_unlisted_assignment_comes_last():
    course = load_course()
    course.insert(0, dataclasses.replace(course[0], name="anagrams"))
    assert [each.name for each in in_order(course)] == [*LABS, "poker", "blackjack", "connect4", "showdown", "anagrams"]


@pytest.mark.parametrize("table", ["", "items.double", "deductions", "limits", "course.toml"])
def test_the_rubric_page_has_every_setting(tmp_path, table):
    """The loader lists a table's settings when it meets an unknown one."""
    rubric = f"{RUBRIC}[limits]\n".replace(f"[{table}]\n", f"[{table}]\nqqq = 1\n") if table else f"qqq = 1\n{RUBRIC}"
    small_course(tmp_path, rubric)
    if table == "course.toml":
        (tmp_path / table).write_text("qqq = 1", encoding="utf-8")
    with pytest.raises(UsageError, match="use one of") as refusal:
        load_assignment(tmp_path, "twice")
    settings = set(str(refusal.value).partition("use one of ")[2].split(", ")) - {
        "items",
        "deductions",
        "limits",
        "rules",
    }
    assert settings <= documented_defaults().keys()


def documented_defaults():
    return dict(
        re.findall(r"(?m)^\| `(\w+)` \| (.*?) \|", (DOCS / "instructors/rubric.md").read_text(encoding="utf-8"))
    )


def test_the_rubric_page_has_the_real_defaults():
    for key, value in (dataclasses.asdict(Deductions()) | dataclasses.asdict(Limits())).items():
        assert documented_defaults()[key] == f"`{json.dumps(value, default=int)}`"


def test_every_command_in_the_handbook_parses():
    text = "\n".join(path.read_text(encoding="utf-8") for path in DOCS.rglob("*.md"))
    blocks = "\n".join(re.findall(r"(?s)```(?:sh|console)\n(.*?)```", text))
    lines = re.findall(r"(?m)^(?:autograde|highcard) .*", blocks)
    assert len(lines) > 10
    for program, *words in (shlex.split(line, comments=True) for line in lines):
        command = get_command(autograde.main if program == "autograde" else highcard.main)
        if program == "highcard":
            command = command.commands[words.pop(0)]
        command.make_context(program, words)  # raises on an unknown option or a missing argument


def test_the_examples_on_validating_input_work():
    typed = iter(["top", "1.5", "-1", "13", "", "12"])
    names = {"input": lambda prompt: next(typed)}
    for code in re.findall(r"(?s)```python\n(.*?)```", (DOCS / "students/input.md").read_text(encoding="utf-8")):
        exec(code, names)
    assert names["ask_floor"]() == 12
    assert names["pizzas_for"](4) == 2
    for bad in (0, "3"):
        with pytest.raises((TypeError, ValueError)):
            names["pizzas_for"](bad)
