"""Right answers in other words and ways keep their points, and beginners' mistakes lose those of their own task."""

import pytest

from tests.built_in import LABS, as_files, assignment, released, solved_notebooks
from tests.grader import mark, told

GUESSING = """import random
secret = random.randint(1, 100)
tries = 0
while True:
    tries = tries + 1
    guess = int(input("Guess, and I say higher or lower: "))
    if guess == secret:
        break
    print(["Ha!", "Ho!"][random.randint(0, 1)])
    print("Too low! HIGHER!" if guess < secret else "Too high! LOWER!")
print(f"{secret} it is, in {tries} goes.")"""
FINDING = """def find_the_word(word):
    letters, lives = [], 5
    while True:
        letters += [input(f"{hide_letters(word, letters)} ({lives} lives): ")]
        lives -= letters[-1] not in word
        if "_" not in hide_letters(word, letters):
            print(f"Yes, {word.upper()}!")
            return True
        if not lives:
            print(f"No: '{word}'")
            return False"""
SCRAMBLING = """def scramble_game(filename):
    me = Contestant(lives=2)
    words = read_words(filename)
    while words and not me.is_out():
        word = words.pop(0)
        print(scramble(word).upper())
        me.record(input() == word)
        print("It was", word)
    return me.points"""
CONTESTANT = """class Contestant:
    points = 0
    def __init__(self, lives):
        self.lives = lives
    def record(self, was_right):
        self.points += was_right
        self.lives -= not was_right
    def is_out(self):
        if self.lives < 1:
            return True"""
RIGHT = {
    "lab1": {
        "hello": 'word = "hello"\nprint(word + "!")',
        "week": "day = 24 * 60\nminutes_in_week = day * 7.0\nminutes_in_week",
        "score": "points = 40\npoints = (points + 15) * 2",
        "sweets": "each = int(47 / 5)\nleft_over = 47 - each * 5",
        "greeting": 'print("Hej", input().upper())',
        "adding": 'a = input("a? ")\nb = input("b? ")\nsum = float(a) + float(b)\nprint(a, "+", b, "=", sum)',
        "story": 'a, p, n = input(), input(), input()\nprint(f"{int(n) * 2} {a}s live in {p.lower()}.")',
    },
    "lab2": {
        "door": 'if input("Open? Say: ") != "sesame":\n    print("LOCKED")\nelse:\n    print("Unlocked: it opens")',
        "table": "n = int(input())\nx = n\nwhile x <= 10 * n:\n    print(x, end=',')\n    x += n",
        "pyramid": "rows = int(input())\ncans = rows * (rows + 1) / 2",
        "throw": "throw = 0\nwhile throw not in range(1, 7):\n    throw = int(input())",
        "guessing": GUESSING,
    },
    "lab3": {
        "podium": "def podium(names):\n    return [names[0:3], names[3 : len(names)]]",
        "next-turn": "def next_turn(players):\n    players[:] = players[1:] + players[:1]\n    return players",
        "find-the-word": FINDING,
    },
    "lab4": {
        "word-counts": "from collections import Counter\ndef word_counts(text):\n"
        "    return Counter(text.lower().split(' '))",
        "is-riddle": "def is_riddle(x):\n    if type(x) == dict:\n        return {'question', 'answer'} <= set(x)",
        "ask-whole-number": "def ask_whole_number():\n    try:\n        return int(input())\n"
        "    except:\n        return ask_whole_number()",
    },
    "lab5": {
        "read-words": "def read_words(filename):\n    return open(filename).read().split()",
        "save-score": "def save_score(f, n, s):\n    with open(f, 'a') as out:\n        print(n, s, sep=',', file=out)",
        "contestant": CONTESTANT,
        "scramble-game": SCRAMBLING,
    },
}
# The item, a piece of its solution, what takes that piece's place, and what the student is told.
WRONG = {
    "lab1": [
        ("week", "minutes_in_week", "minutes_in_a_week", "minutes_in_week"),
        ("sweets", "//", "/", "drops the remainder"),
        ("badge", 'f"', '"', "{player} is on level {level}"),
        ("greeting", "{name}", "Grace", "not a name that you chose"),
        ("adding", "= int(", "= str(", "2022"),
    ],
    "lab2": [
        ("door", '== "sesame"', '== "sesame" or "Sesame"', "'locked'"),
        ("ticket", "elif", "if", "Children under 5"),
        ("table", "11", "10", "range stops before"),
        ("throw", "while", "if", "Use while, not if"),
        ("guessing", "int(input", "str(input", "TypeError"),
    ],
    "lab3": [
        ("to_seconds", "return minutes * 60 + seconds", "print(minutes * 60 + seconds)", "return"),
        ("next_turn", "players.append(players.pop(0))", "players = players[1:] + players[:1]", "the list itself"),
        ("hide_letters", "if letter in", "if letter not in", "'b_n_n_'"),
    ],
    "lab4": [
        ("is_riddle", '"question" in thing and', '"question" and', "its own `in`"),
        ("riddle_contest", '["answer"].lower()', '["answer"]', "small too"),
    ],
    "lab5": [
        ("read_words", "line.strip()", "line", "Strip each line"),
        ("total_for", "open(filename)", 'open("scores.txt")', "the argument names"),
        ("save_score", '"a"', '"w"', '"a"'),
        ("Contestant", "__init__", "_init_", "two underscores"),
    ],
}


def graded(lab, change):
    """`change` gives each answer cell's text, from its name and its solution."""
    notebooks = solved_notebooks(lab)
    for cell in notebooks[f"{lab}.ipynb"]["cells"]:
        if (role := cell["metadata"].get("nbgrader", {})).get("solution"):
            cell["source"] = change(role["grade_id"].removesuffix("-answer"), cell["source"])
    return mark(lab, as_files(notebooks))


@pytest.mark.parametrize("lab", LABS)
def test_unusual_right_answers_lose_nothing(lab):
    unused = dict(RIGHT[lab])
    result = graded(lab, unused.pop)
    assert not unused
    assert [(check.id, check.lines) for check in result.checks if check.state != "passed"] == []
    assert not result.deductions and not result.review


@pytest.mark.parametrize("lab", LABS)
def test_each_mistake_costs_only_its_own_task_and_is_explained(lab):
    edits = {item.lower().replace("_", "-"): (old, new) for item, old, new, _ in WRONG[lab]}
    result = graded(lab, lambda name, solution: solution.replace(*edits.get(name, ("", ""))))
    lost = [check for check in result.checks if check.state != "passed"]
    assert {check.item for check in lost} == {item for item, *_ in WRONG[lab]}
    for item, _, _, said in WRONG[lab]:
        assert said in "\n".join(text for check in lost if check.item == item for _, text in check.lines), item


def test_a_lesson_that_was_changed_is_not_taken_for_the_answer_below_it():
    text = (released(assignment("lab1")) / "lab1.ipynb").read_text().replace("Good morning!", "Hello")
    assert (
        "hello is not written yet"
        in told(mark("lab1", {"lab1.ipynb": text}, only="hello"), "hello-prints-hello")["Problem"]
    )
