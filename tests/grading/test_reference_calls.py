"""What the reference gave is remembered for the whole class. That must not change what it gives."""

import pytest

from autograder.batch.workers import WorkerState
from autograder.grading.reference_calls import ReferenceChild
from tests.grader import failed, mark
from tests.grading.test_shortcuts import own_course
from tests.small_course import cell

RUBRIC = """[deductions]
style = 0
[items.draw]
functions = ["draw"]
notebook = "deal"
points = 1
[items.deal]
functions = ["deal"]
notebook = "deal"
points = 1
uses = ["draw"]
"""
DEAL = "def deal(count):\n    return [draw() for _ in range(count)]\n"
WORK = {"deal.py": f"def draw():\n    return 1 / 0\n{DEAL}"}
BY_CHANCE = "import random\ndef draw():\n    return random.randint(1, 10**9)\n"
FIVE_DIFFER = 'assert len(set(call("deal(5)").value)) == 5'
CASES = {  # the reference's `draw`, and a test of `deal`
    "it takes from one list": ("PILE = [1, 2, 3, 4, 5]\ndef draw():\n    return PILE.pop()\n", FIVE_DIFFER),
    "it takes from a long list": ("PILE = [*range(10**6)]\ndef draw():\n    return PILE.pop()\n", FIVE_DIFFER),
    "it marks a long list": (
        "SEEN = [0] * 10**6\ndef draw():\n    SEEN[-1] += 1\n    return SEEN[-1]\n",
        FIVE_DIFFER,
    ),
    "it only reads a long list": (
        "PILE = [*range(10**6)]\ndef draw():\n    return PILE[7]\n",
        'expect("deal(2)", [7, 7])',
    ),
    "it only reads a list": (
        "PILE = [*range(10**4)]\ndef draw():\n    return PILE[7]\n",
        'expect("deal(2)", [7, 7])',
    ),
    "it has its own source of chance": (
        "import random\nchance = random.Random(1)\ndef draw():\n    return chance.random()\n",
        FIVE_DIFFER,
    ),
    "it counts": ("drawn = 0\ndef draw():\n    global drawn\n    drawn += 1\n    return drawn\n", FIVE_DIFFER),
    "it counts in a class": (
        "class Pile:\n    drawn = 0\ndef draw():\n    Pile.drawn += 1\n    return Pile.drawn\n",
        FIVE_DIFFER,
    ),
    "it counts in a closure": (
        "def counter():\n    drawn = 0\n    def count():\n        nonlocal drawn\n        drawn += 1\n"
        "        return drawn\n    return count\ncount = counter()\ndef draw():\n    return count()\n",
        FIVE_DIFFER,
    ),
    "it counts in its own attribute": (
        "def draw():\n    draw.drawn += 1\n    return draw.drawn\ndraw.drawn = 0\n",
        FIVE_DIFFER,
    ),
    "it counts in an object that is called": (
        "class Count:\n    drawn = 0\n    def __call__(self):\n        self.drawn += 1\n        return self.drawn\n"
        "count = Count()\ndef draw():\n    return count()\n",
        FIVE_DIFFER,
    ),
    "it takes from a default argument": ("def draw(pile=[1, 2, 3, 4, 5]):\n    return pile.pop()\n", FIVE_DIFFER),
    "it takes through a bound method": (
        "take = iter(range(9)).__next__\ndef draw():\n    return take()\n",
        FIVE_DIFFER,
    ),
    "it takes from a cached list": (
        "import functools\n@functools.cache\ndef pile():\n    return [1, 2, 3, 4, 5]\n"
        "pile()\ndef draw():\n    return pile().pop()\n",
        FIVE_DIFFER,
    ),
    "it runs a generator": ("PILE = (n for n in range(9))\ndef draw():\n    return next(PILE)\n", FIVE_DIFFER),
    "its list is full again when the student's code is loaded again": (
        "PILE = [1, 2, 3]\ndef draw():\n    return PILE.pop()\n",
        'expect("deal(2)", [3, 2])\n    expect("deal(2)", [3, 2], feed={"random.random": []})',
    ),
    "it draws by chance": (BY_CHANCE, FIVE_DIFFER),
    "it uses libraries and classes": (
        "from random import randint\nfrom collections import Counter\nfrom dataclasses import dataclass\n"
        "from enum import Enum\nclass Suit(Enum):\n    CLUBS = 1\n@dataclass\nclass Card:\n    face: int\n"
        "    @property\n    def score(self):\n        return self.face\nTOP = Card(10**9)\n"
        "def draw():\n    return randint(Suit.CLUBS.value, TOP.score)\n",
        FIVE_DIFFER,
    ),
    "its chance is fed": (
        BY_CHANCE,
        'call("deal(2)")\n    for cards in [4, 5], [4, 6]:\n'
        '        expect("deal(2)", cards, feed={"random.randint": cards})',
    ),
    "it asks": (
        "def draw():\n    return input() + input()\n",
        'expect("deal(2)", ["ab", "ac"], answers=list("abac"))\n    expect("deal(1)", ["ad"], answers=list("ad"))',
    ),
}


@pytest.fixture
def start(tmp_path):
    workers = []

    def start(draw, test):
        cells = [
            cell("from highcard_deal import call, check, expect", id="setup"),
            cell("", id="draw", answer=True),
            cell('with check("draw: one"):\n    call("draw()", answers=["a", "b"])', id="draw-one", points=1),
            cell("", id="deal", answer=True),
            cell(f'with check("deal: some"):\n    {test}', id="deal-some", points=1),
        ]
        workers.append(WorkerState([own_course(tmp_path, "deal", cells, RUBRIC, draw + DEAL)], []))
        return workers[-1]

    yield start
    for worker in workers:
        worker.sandbox.close()


@pytest.mark.parametrize("name", CASES)
def test_a_faulty_function_costs_each_student_only_its_own_check(name, start):
    worker = start(*CASES[name])
    assert [failed(mark("deal", WORK, worker)) for _ in range(2)] == [{"draw-one"}] * 2


@pytest.mark.parametrize(
    "name",
    ["it only reads a list", "it draws by chance", "it uses libraries and classes", "its chance is fed", "it asks"],
)
def test_the_reference_is_not_run_again_for_the_next_student(name, start, monkeypatch):
    worker = start(*CASES[name])
    mark("deal", WORK, worker)
    monkeypatch.delattr(ReferenceChild, "_run")
    assert failed(mark("deal", WORK, worker)) == {"draw-one"}
