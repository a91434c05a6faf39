"""An invented poker class in which no two submissions have the same code."""

import json
import random
import re
from collections.abc import Iterator

from autograder.course.load import BUILT_IN, load_assignment

# A notebook, its right text, and a beginner's mistake.
MISTAKES = [
    ("initdeck", "num_decks < 1", "num_decks < 0"),
    ("shuffledeck", "random.shuffle(shuffled)", "shuffled.reverse()"),
    ("dealcard", "or not deck", "or len(deck) < 52"),
    ("printcard", "print(f", "return (f"),
    ("calchand", ">= LOWEST_PAIR", "> LOWEST_PAIR"),
    ("calchand", "len(counts) == 5 and ", ""),
    ("poker", "PAYS[rank] * bet", "rank * bet"),
    ("poker", "<= cash:", "< cash:"),
    ("poker", "len(set(words)) < len(words)", "False"),
]
ITEMS = ("initdeck", "shuffledeck", "dealcard", "printcard", "calchand", "poker")
SPINS = {
    "counting": "    turns = 0\n    while turns != -1:\n        turns += 1\n",
    "printing": "    done = False\n    while not done:\n        print('Working...')\n",
    "retrying": "    while True:\n        try:\n            int('')\n        except:\n            pass\n",
}
POKER = load_assignment(BUILT_IN, "poker")


def submission(student: str, mistakes: int = 0, loops: tuple[str, ...] = (), kind: str = "counting") -> dict[str, str]:
    """The six released notebooks, filled in. Each item in `loops` spins as soon as it is called."""
    made = random.Random(student).sample(MISTAKES, mistakes)
    files = {}
    for released in POKER.notebooks:
        notebook = json.loads((POKER.folder / f"{released.name}.ipynb").read_bytes())
        for cell, as_released in zip(notebook["cells"], released.cells, strict=True):
            text = "".join(cell["source"])
            if cell["metadata"].get("nbgrader", {}).get("solution"):
                spin = SPINS[kind] if released.name in loops else ""
                text = re.sub(r" *### END SOLUTION", "", text.replace("    ### BEGIN SOLUTION\n", spin))
                for _, right, wrong in (mistake for mistake in made if mistake[0] == released.name):
                    assert right in text, right
                    text = text.replace(right, wrong)
                cell["source"] = f"{text}\nAUTHOR = {student!r}"
            else:
                cell["source"] = text.replace("Reference solution", student) if "\nEmail:" in text else as_released.text
        files[f"{released.name}.ipynb"] = json.dumps(notebook, indent=1)
    return files


def loopers() -> dict[str, dict[str, str]]:
    """Submissions with an endless loop in every item."""
    late = submission("loops", loops=ITEMS[:-1], kind="printing")
    dealt, spin = "    rank = calchand(hand)", json.dumps(SPINS["printing"])[1:-1]
    late["poker.ipynb"] = late["poker.ipynb"].replace(dealt, spin + dealt, 1)
    return {"printing, the game's in mid-round": late} | {kind: submission("loops", 0, ITEMS, kind) for kind in SPINS}


def whole_class(size: int) -> Iterator[tuple[str, dict[str, str]]]:
    """Half are right, 48% have one or two mistakes, and 2% have an endless loop."""
    for number in range(size):
        student = f"student{number:04}"
        if number % 50 == 49:
            yield student, submission(student, loops=(ITEMS[number // 50 % 6],))
        else:
            yield student, submission(student, mistakes=(0, 1, 0, 2)[number % 4])
