"""Right code works under test as it does in plain Python, and with the reference in a function's place."""

from types import ModuleType

import pytest

from autograder.kit.execute.driver import Driver
from autograder.kit.execute.facts import StaticFacts
from autograder.kit.execute.limiter import LoopLimiter
from autograder.kit.execute.program import Program
from autograder.kit.files.exports import exported_cells
from autograder.kit.records.source import Cell, SourceFile
from autograder.kit.testing.deductions import empty_header_fields
from autograder.kit.testing.session import Session, Student
from autograder.kit.testing.verbs import call_many, play
from tests.built_in import reference_files
from tests.connect4.programs import PLAIN
from tests.files import edited
from tests.grader import failed, mark, worker
from tests.poker.programs import IMPORTS, ITEMS, program

CLASSES = """
import pickle
from dataclasses import InitVar, dataclass
from typing import ClassVar


@dataclass
class Purse:
    COINS: ClassVar[list] = [1, 5]
    start: InitVar[int] = 0
    cash: int = 100
"""


def running(item, code):
    plan = worker("poker").grader("poker").plan
    compiled = Program(plan, [SourceFile(f"{item}.py", item, (Cell("code", code),))], {item: f"{item}.py"})
    driver = Driver(LoopLimiter(compiled), ModuleType("helper"))
    return Session(plan.items[item], driver, Student(StaticFacts(), {}, {})).active()


@pytest.mark.parametrize("cash", ["Purse().cash", "pickle.loads(pickle.dumps(Purse())).cash"])
def test_a_games_own_classes_are_found_in_its_module(cash):
    game = edited(ITEMS["poker"], "cash = 100", f"cash = {cash}")
    assert mark("poker", program(poker=f"{CLASSES}{game}\nmain()")).total == 100


@pytest.mark.parametrize("line", ['name = input("Name? ")  # for main()', 'name = input("Name, for main()? ")'])
def test_a_line_that_only_mentions_main_does_not_end_the_game(line):
    with running("poker", f'def main():\n    print(name, input("Bet? "))\n{line}\nmain()'):
        assert play(["Ada", "7"]).screens[-1] == "Ada 7\n"


@pytest.mark.parametrize(
    ("kept", "returned", "second"),
    [("{}", "kept", {2: 2}), ("{}", "[kept]", [{2: 2}]), ("set()", "kept", {2}), ("set()", "kept, 0", ({2}, 0))],
)
def test_each_row_keeps_its_own_value_of_a_container_that_is_used_again(kept, returned, second):
    code = f"kept = {kept}\ndef calchand(n):\n    kept.clear()\n    kept.update({{n: n}})\n    return {returned}"
    with running("calchand", code):
        assert call_many("calchand({})", [(1,), (2,), (3,)])[1] == second


@pytest.mark.parametrize("column", ["column", "slot"], ids=["the reference's name", "their own name"])
def test_the_reference_takes_keywords_in_any_order(column):
    text = reference_files("connect4")["connect4.py"]
    body = text[text.index("def c4_row_finder") : text.index("def c4_update_board")]
    wrong = edited(text, body, f'def c4_row_finder(board, {column}):\n    """Wrong."""\n    return 5\n\n\n')
    by_name = edited(wrong, "c4_row_finder(board, column),", f"c4_row_finder({column}=column, board=board),")
    items = mark("connect4", {"connect4.py": by_name}, only="c4_row_finder connect4").items
    assert items["c4_row_finder"].earned < 5 and items["connect4"].earned == 27


TABLE = (
    "'<style>td {width: 20px}</style><table>' + ''.join("
    "'<tr>' + ''.join(f'\\n  <td class=c12>{coin}</td>' for coin in row) + '</tr>' for row in board)"
)


@pytest.mark.parametrize(
    ("top", "shows"),
    [
        ("", "display(board)"),
        ("from IPython.display import display", "display(*board)"),
        ("import IPython", "IPython.display.clear_output()\n    IPython.display.display(board)"),
        ("from IPython.display import *", "display(Markdown('\\n'.join(map(str, board))))"),
        ("from IPython.display import HTML", f"display(HTML({TABLE}))"),
        ("from IPython.display import *", "display(HTML('<br>'.join('&#160;'.join(map(str, row)) for row in board)))"),
    ],
)
def test_what_display_shows_is_seen(top, shows):
    text = edited(PLAIN, "for row in board:\n        print(row)", shows, "ROW = 6", f"{top}\nROW = 6")
    assert mark("connect4", {"connect4.py": text}, only="connect4").items["connect4"].earned == 27


def test_a_file_is_found_beside_the_program():
    reads = 'import os\n    open(os.path.dirname(__file__) + "/rules.txt").close()\n    print("Welcome'
    files = {"connect4.py": edited(PLAIN, 'print("Welcome', reads), "rules.txt": "Four in a row."}
    assert mark("connect4", files, only="connect4").items["connect4"].earned == 27


def test_run_may_have_a_comment():
    runs = "".join(f"%run {name}.py  # my {name}\n" for name in ITEMS if name != "poker")
    assert not failed(mark("poker", program(poker=(IMPORTS, runs))))


def test_a_colon_and_dash_is_no_minus_sign():
    assert not failed(mark("poker", program(poker=("Cash: $", "Cash:-$", "with $", "with:-$"))))


@pytest.mark.parametrize(
    ("header", "missing"),
    [
        ("# Name: Ada\n# Course/Section: CS 1\n# Assignment #7: poker\n# Email: a@b.c", []),
        ("# Name: Ada Kim   Course: CS 1\n# Assignment: 7\tEmail: a@b.c", []),
        ("# Name:    Course: CS 1\n# Assignment #7:\n# Email: a@b.c", ["Name", "Assignment"]),
    ],
)
def test_a_header_may_be_laid_out_in_other_ways(header, missing):
    file = SourceFile("poker.py", "poker", (Cell("code", header),))
    assert empty_header_fields(file, worker("poker").grader("poker").plan) == missing


def test_a_colab_export_is_not_cut_inside_a_string():
    code = 'RULES = """Four in a row.\n\n"""\n\ndef main():\n    """\n    Play.\n    """'
    text = f'"""Automatically generated by Colab."""\n\n{code}\n\n"""It is Ada\'s."""\n\nmain()'
    assert exported_cells(text)[1:] == [("code", code), ("markdown", "It is Ada's."), ("code", "main()")]
