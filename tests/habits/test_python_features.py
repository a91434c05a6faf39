"""Right code works under test as it does in plain Python, and with the reference in a function's place."""

from types import ModuleType

import pytest

from autograder.checks.session import Session, Student
from autograder.checks.verbs import call_many, play
from autograder.runtime.driver import Driver
from autograder.runtime.facts import StaticFacts
from autograder.runtime.limiter import LoopLimiter
from autograder.runtime.program import Program
from autograder.runtime.source import Cell, SourceFile
from tests.marking import edited, mark, reference_files, worker
from tests.poker.programs import PARTS, program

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


def running(part, code):
    plan = worker("poker").grader("poker").plan
    compiled = Program(plan, [SourceFile(f"{part}.py", part, (Cell("code", code),))], {part: f"{part}.py"})
    driver = Driver(LoopLimiter(compiled), ModuleType("helper"))
    return Session(plan.parts[part], driver, Student(StaticFacts(), {}, {})).active()


@pytest.mark.parametrize("cash", ["Purse().cash", "pickle.loads(pickle.dumps(Purse())).cash"])
def test_a_games_own_classes_are_found_in_its_module(cash):
    game = edited(PARTS["poker"], "cash = 100", f"cash = {cash}")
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
    items = mark("connect4", {"connect4.py": by_name}).items
    assert items["c4_row_finder"].earned < 5 and items["connect4"].earned == 27
