"""A loop is stopped early only on a proof that it never ends, and then just as it would have been in the end."""

import sys
import threading
from textwrap import indent
from types import ModuleType

import pytest

from autograder.kit.execute import limiter, repeats
from autograder.kit.execute.driver import Driver
from autograder.kit.execute.program import Program
from autograder.kit.records.messages import Request
from autograder.kit.records.source import Cell, SourceFile
from tests.grader import worker

ENDLESS = [
    "while True:\n pass",
    "done = False\nwhile not done:\n print('Working...')",
    "i = total = 0\nwhile i < 5:\n total += i + 0.5",
    "i = 0\nwhile i < 5:\n i -= 1\n print('Try ' + str(i), f'{i}')",
    "n, last = 0, -1\nwhile True:\n n = n + 1\n if n == last:\n  break",
    "pile, n = [1], 0\nwhile len(pile) > 0:\n pile.append(n)\n n += 1",
    "n = 0\nwhile n < 52:\n if n < 10:\n  n += 1",
    "hand, i, n = [{'suit': 'x'}], 0, 0\nwhile i < len(hand):\n if hand[i]['suit'] == 'x':\n  n += 1",
    "answer = 'x'\nwhile True:\n try:\n  return int(answer)\n except ValueError:\n  print('A number, please')",
    "bet = 0\nwhile bet < 1:\n if bet < 0:\n  bet = int(input())",
    "column = 0\nwhile column < 7:\n column = (column + 1) % 7",
    "def full(row):\n return all(c for c in row)\nrow = [0]\nwhile not full(row):\n for c in row:\n  c = 1",
    "for i in range(2):\n while i < 5:\n  i = max(i, 0)",
    "deck = [1, 2, 3]\nwhile deck:\n deck.append(deck.pop(0))",
]
# Each ends after thousands of turns that look alike in some way.
FINITE = [
    "n = 0\nwhile n != 5000:\n n += 1",
    "n = 0\nwhile True:\n n += 1\n if n % 5000 == 0:\n  break",
    "n = 1\nwhile n > 0:\n n += 1\n n -= 1.0002",
    "n, step = 5000, -1\nwhile n > 0:\n n += step",
    "n, last = 5000, 0\nwhile n > last:\n n += 1\n last += 2",
    "pile = []\nwhile len(pile) < 5000:\n pile.append(0)",
    "pile = same = []\nwhile len(same) < 5000:\n pile.append(0)",
    "pile = same = []\nn = 0\nwhile True:\n n += 1\n pile.append(n)\n if same.pop() == 5000:\n  break",
    "pile, n = [], 0\nwhile True:\n n += 1\n pile.append(n)\n if pile.pop() == 5000:\n  break",
    "n = 0\ntry:\n while True:\n  n += 1\n  print(1 / (5000 - n))\nexcept ZeroDivisionError:\n pass",
    "n = 0x110000 - 5000\ntry:\n while True:\n  n += 1\n  print(f'{n:c}')\nexcept OverflowError:\n pass",
    "def print(n):\n assert n < 5000\nn = 0\ntry:\n while True:\n  n += 1\n  print(n)\nexcept AssertionError:\n pass",
    "n = 0\ndef done():\n return n > 5000\nwhile not done():\n n += 1",
    "global n\nn = 0\ndef done():\n return n > 5000\nwhile not done():\n n += 1",
    "def done(seen=[0]):\n seen[0] += 1\n return seen[0] > 5000\nwhile not done():\n pass",
    "def done():\n done.n += 1\n return done.n > 5000\ndone.n = 0\nwhile not done():\n pass",
    "def done():\n import random\n return random.random() < 0.0002\nwhile not done():\n pass",
    "from random import random\nwhile random() > 0.0002:\n pass",
    "from time import thread_time as spent\nend = spent() + 0.05\nwhile max(spent(), 0) < end:\n [].clear()",
    "rest = map(int, range(5000, -1, -1))\nwhile all(zip(rest, [0])) and next(rest, 0):\n pass",
    "class Box:\n n = 0\nwhile Box.n < 5000:\n Box.n += 1",
    "for _ in range(50):\n i = 0\n while i < 128:\n  i += 1",
    "def count():\n i = 0\n while i < 128:\n  i += 1\nfor _ in range(50):\n count()",
    "def ones():\n while True:\n  yield 1\nfor _ in zip(ones(), range(5000)):\n pass",
    "from threading import Timer\nwait = [1]\nTimer(0.05, wait.clear).start()\nwhile wait:\n pass",
    "import io, sys\nsys.stdout = io.TextIOWrapper(io.BytesIO())\nn = 0\nwhile n < 5000:\n n += 1\n print(n)",
    "while input() != 'stop':\n pass",
]


def outcome(body, seconds):
    """The problem, if there is one, and how often the loops turned."""
    text = f"def printcard():\n{indent(body, ' ')}"
    files = [SourceFile("printcard.py", "printcard", (Cell("code", text),))]
    limits = limiter.LoopLimiter(Program(worker("poker").grader("poker").plan, files, {"printcard": "printcard.py"}))
    answers = [("", 0)] * 1000 + [("stop", 0)]
    request = Request("call", "printcard()", item="printcard", seconds=seconds, answers=answers)
    (reply,) = Driver(limits, ModuleType("helper"))([request], lambda question: None)
    return reply.problem, max(limits.turns)


@pytest.fixture(autouse=True)
def _threads_of_other_tests_are_the_hosts(monkeypatch):
    monkeypatch.setattr(repeats, "HOST_THREADS", frozenset(sys._current_frames()) - {threading.get_ident()})


@pytest.mark.parametrize("body", ENDLESS)
def test_an_endless_loop_is_stopped_at_once_and_blamed_as_at_the_limit(body, monkeypatch):
    proved, turns = outcome(body, 20)
    monkeypatch.setattr(limiter, "COMPARED_LOOKS", ())
    timed_out, _ = outcome(body, 0.1)
    assert turns < 5000
    assert (proved.kind, proved.place) == (timed_out.kind, timed_out.place)


@pytest.mark.parametrize("body", FINITE)
def test_a_loop_that_ends_is_left_to_end(body):
    problem, turns = outcome(body, 20)
    assert (problem, turns > 600) == (None, True)


def test_a_file_that_is_let_go_of_after_a_long_loop_is_closed(tmp_path):
    path = str(tmp_path / "log")
    body = f"f = open({path!r}, 'w')\nn = 0\nwhile n < 999:\n n += f.write('x')\nf = open({path!r})\nassert f.read()"
    with pytest.warns(ResourceWarning):
        assert outcome(body, 20)[0] is None
