"""The automatic points for manuals, with Connect 4's as the example."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from autograder.kit.testing.sections import read_manual
from tests.built_in import HEADER, assignment
from tests.files import edited, write_files
from tests.grader import hand_in_says, mark, told
from tests.manuals.fingerprints import MANUALS

PROGRAM = (
    HEADER
    + '''
def c4_draw_game(board):
    """Full?"""
    return 1

def show_grid(board):
    pass

def main():
    """Play."""
'''
)
USER = {
    "Goal": "Connect four discs horizontally, vertically or diagonally before your friend.",
    "Starting": "Launch Jupyter, execute everything, and respond with an uppercase Y when prompted.",
    "Taking a turn": "Enter a number between 1 and 7 and your piece goes in that column.",
    "Bad input": "Letters and full columns give an error, and you get another try.",
    "Ending": "It prints who won, or says draw if there is no room left.",
}
TECHNICAL = {
    "Flow": "First it prints the rules, then it loops over the turns until somebody wins.",
    "Functions": "- c4_draw_game: checks for a full board\n- show_grid: prints six rows\n- main: runs the game loop",
    "Variables": "| name | use |\n|--|--|\n| board | 6x7 list of ints |\n| player | whose turn, 1 or 2 |",
    "References": "<https://docs.python.org/3/>",
}
EVERYTHING = {"goal", "starting", "turn", "bad-input", "ending", "flow", "functions", "variables", "references"}


def laid_out(sections, form="## {heading}\n\n{text}\n", headings=None):
    pairs = zip(headings or sections, sections.values(), strict=True)
    return "\n".join(form.format(n=n, heading=h, caps=h.upper(), text=t) for n, (h, t) in enumerate(pairs, 1))


def marked(user, technical):
    files = {"connect4.py": PROGRAM, "user_manual.md": user, "technical_manual.md": technical}
    return mark("connect4", files, only="user_manual technical_manual")


def lost(user, technical):
    checks = marked(user, technical).checks
    return {c.id.partition("-")[2] for c in checks if "_manual" in c.id and c.state == "failed"} - {"quality"}


def released(item):
    (notebook,) = (book for book in assignment("connect4").notebooks if book.name == item)
    return "\n\n".join(c.text if c.kind == "markdown" else f"```python\n{c.text}\n```" for c in notebook.cells)


def handbook():
    return [(MANUALS / f"connect4-{name}.md").read_text(encoding="utf-8") for name in ("user", "technical")]


@pytest.mark.parametrize(
    "form",
    [
        "## {heading}\n\n{text}\n",
        "#{caps}\r\n{text}\r\n",
        "{heading}\n-------\n{text}\n",
        "**{n}. {heading}**\n{text}\n",
        "{n}) {caps}\n{text}\n",
        "{heading}: {text}\n",
        "<h3>{heading}</h3>\n{text}\n",
        "## {heading}\nYOUR ANSWER HERE\n### Details\n{text}\n",
    ],
)
def test_headings_may_be_marked_in_any_way(form):
    assert lost("# My game\n\n" + laid_out(USER, form), "# Notes\n\n" + laid_out(TECHNICAL, form)) == set()


def test_headings_may_be_reworded():
    user = laid_out(
        USER, headings=["Objective", "Getting started", "How to play", "If you make a mistake", "Game over"]
    )
    technical = laid_out(TECHNICAL, headings=["How it works", "Function list", "Main variables", "Sources"])
    result = marked(user, technical)
    assert result.status == "pending" and lost(user, technical) == set()
    assert not [note for note in result.review if "guess" in note.text]


@pytest.mark.parametrize("form", ["## Part {n}\n{text}\n", "{text}\n"])
def test_headings_that_say_nothing_get_the_points_and_a_review(form):
    result = marked(laid_out(USER, form), laid_out(TECHNICAL))
    assert sum(check.earned for check in result.checks if "_manual" in check.id) == 8
    assert any("guess" in note.text for note in result.review)


def test_headings_in_another_language_count_by_their_place():
    user = laid_out(USER, headings=["Objetivo", "Cómo empezar", "Jugadas", "Errores", "Final"])
    technical = laid_out(TECHNICAL, "**{heading}**\n{text}\n", ["Ablauf", "Funktionen", "Daten", "Quellen"])
    assert lost("# Mi juego\n" + user, technical) == set()


def test_sections_may_be_moved_and_joined():
    user = {"The end": USER["Ending"], "Oops": USER["Bad input"], "Goal and start": USER["Goal"]}
    technical = dict(reversed(TECHNICAL.items()))
    assert lost(laid_out(user | {"Your turn": USER["Taking a turn"]}), laid_out(technical)) == set()


def test_a_short_source_under_a_heading_of_its_own_counts_wherever_it_stands():
    technical = {"Credits": TECHNICAL["References"], "Structure": TECHNICAL["Flow"], "Helpers": TECHNICAL["Functions"]}
    assert lost(laid_out(USER), laid_out(technical)) == {"variables"}


def test_any_template_gives_the_headings():
    text = "# Lab 3\n## What we did\nWe dropped a ball.\n## Result\nIt fell.\n## So what?\nThings fall."
    sections = read_manual(text, ("Method", "Results", "Discussion"), (), lambda name, body: True).sections
    assert {name: body.strip() for name, body in sections.items()} == {
        "Method": "We dropped a ball.",
        "Results": "It fell.",
        "Discussion": "Things fall.",
    }


def test_an_empty_or_missing_section_costs_only_itself():
    user = laid_out({**USER, "Bad input": "YOUR ANSWER HERE", "Goal": "Win the game.", "Tips": USER["Goal"]})
    technical = laid_out({name: text for name, text in TECHNICAL.items() if name != "Variables"})
    assert lost("# My game\nThis manual tells you how to play my game with a friend.\n" + user, technical) == {
        "bad-input",
        "goal",
        "variables",
    }


@pytest.mark.parametrize("form", ["## {heading}\n{text}\n", "# {heading}\n{text}\n"])
def test_a_title_and_an_introduction_do_not_stand_for_a_missing_section(form):
    user = laid_out({name: text for name, text in USER.items() if name != "Ending"}, form)
    technical = laid_out({name: text for name, text in TECHNICAL.items() if name != "References"}, form)
    title = "# Connect 4 manual\nI made this game for the second project of our Python class.\n\n"
    assert lost(title + user, title + technical) == {"ending", "references"}


@pytest.mark.parametrize(
    "functions",
    [
        "### `c4_draw_game(board)`\nSays if it is full.\n## show_grid\nPrints the rows.\n### Main\nRuns the game.",
        "| `c4\\_draw\\_game` | true when full |\n| **show_grid** | prints the board |\n| _main_ | the game loop |",
        "To spot a tie I wrote c4_draw_game, and show_grid prints the board. It all starts in main().",
        "```python\ndef c4_draw_game(board):\n```\nTrue when full.\n\n"
        "show_grid\n: prints the board\n\nmain() - the loop of turns",
    ],
)
def test_functions_may_be_described_in_any_form(functions):
    assert lost(laid_out(USER), laid_out({**TECHNICAL, "Functions": functions})) == set()


@pytest.mark.parametrize(
    "functions",
    [
        "- c4_draw_game: checks for a full board\n- main: runs the game loop and calls show_grid after each move",
        "- c4_draw_game: checks for a full board\n- show_grid(board)\n- main: runs the game loop",
        "- c4_draw_game: checks for a full board\n- main: runs the game loop\n- show_grid",
        "My functions are c4_draw_game(board), show_grid(board), main()",
    ],
)
def test_a_function_that_is_only_named_is_not_described(functions):
    result = marked(laid_out(USER), laid_out({**TECHNICAL, "Functions": functions}))
    assert "show_grid" in told(result, "technical_manual-functions")["Problem"]


@pytest.mark.parametrize("text", ["game " * 40, "The player plays the game on the board with a coin."])
def test_the_same_words_over_and_over_earn_nothing(text):
    form = "## {heading}\n" + text
    assert lost(laid_out(USER, form), laid_out(TECHNICAL, form)) == EVERYTHING


@pytest.mark.parametrize(
    "text",
    [
        "Nothing dreadful happens: my referee politely grumbles until you behave sensibly.",
        "Si escribes algo que no es una columna, el juego vuelve a preguntar.",
        "Type asdf, todo or blah and see the question return.",
    ],
)
def test_no_list_of_words_decides_whether_a_section_is_apt(text):
    assert lost(laid_out(USER | {"Bad input": text}), laid_out(TECHNICAL)) == set()


@pytest.mark.parametrize("project", ["blackjack", "connect4"])
def test_a_sections_visible_test_is_the_whole_of_its_test(project):
    checks = [check for check in assignment(project).checks if "_manual" in check.id and not check.manual]
    assert len(checks) == 9 and all(check.source == check.visible for check in checks)


def test_hand_in_refuses_the_handbooks_text_too(tmp_path):
    folder = write_files(tmp_path, {"user_manual.md": handbook()[0]})
    assert "largely the handbook's text" in hand_in_says(assignment("connect4"), folder)


def test_the_template_earns_nothing_even_when_exported_with_its_instructions():
    assert lost(released("user_manual"), released("technical_manual")) == EVERYTHING


def test_instructions_that_were_reworded_after_the_release_earn_nothing():
    user, technical = (
        re.sub("(?m)^(Repeated|\\| References)", r"\1 old", released(item))
        for item in ("user_manual", "technical_manual")
    )
    assert lost(*(re.sub("## .*\n\nYOUR ANSWER HERE", "", text) for text in (user, technical))) == EVERYTHING


def test_an_exported_notebook_earns_what_the_notebook_would():
    def written(item, sections):
        return re.sub(r"## (.*)\n\nYOUR ANSWER HERE", lambda m: f"## {m[1]}\n\n{sections[m[1]]}", released(item))

    user, technical = written("user_manual", {**USER, "Ending": ""}), written("technical_manual", TECHNICAL)
    assert lost(user, technical) == {"ending"}


def lightly_edited(text):
    """Every eighth word of a line is changed, and a paragraph is added."""
    lines = [line.split(" ") for line in text.split("\n")]
    changed = [" ".join("really" if n % 8 == 7 else word for n, word in enumerate(line)) for line in lines]
    return "\n".join([*changed, *USER.values()])


def rendered(text):
    page = MarkdownIt("commonmark").enable("table").render(text)
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</h\d>", "¶", page)))


@pytest.mark.parametrize("copy", [str, lightly_edited, rendered, lambda text: edited(text, "## ", "#### ").upper()])
def test_the_handbook_earns_nothing(copy):
    result = marked(*map(copy, handbook()))
    assert sum(check.earned for check in result.checks if "_manual" in check.id) == 0
    assert "handbook" in told(result, "user_manual-goal")["Problem"]


def test_one_section_from_the_handbook_costs_that_section():
    goal = re.search(r"(?s)## Goal\n(.*?)##", handbook()[0])[1]
    user = {name: f"{text} {USER['Goal'].replace('four', name)}" for name, text in USER.items()}
    assert lost(laid_out({**user, "Goal": goal}), laid_out(TECHNICAL)) == {"goal"}


def test_a_sentence_that_does_not_count_is_quoted():
    lines = told(marked(laid_out(USER | {"Ending": f"It stops. {USER['Goal']}"}), ""), "user_manual-ending")
    assert lines["Not counted"] == f'"{USER["Goal"]}" is in another section too.'
