"""An invented nbgrader course that knows nothing of highcard, and students for it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import dedent
from typing import Any

Cell = dict[str, Any]
NAME = "ps-1"
FILES = {
    "data/rain.csv": "town,month,mm\nAyr,1,120\nAyr,2,80\nBath,1,70\nBath,2,\nCork,1,130\nCork,2,100\n",
    "data/poem.txt": "the rain it raineth\nevery day the rain\n",
    "units.py": "MM_AN_INCH = 25.4\n",
}


def cell(text: str, id: str = "", kind: str = "code", points: float | None = None, **flags: bool) -> Cell:
    made: Cell = {"cell_type": kind, "metadata": {}, "source": dedent(text).strip("\n")}
    if id:
        graded = points is not None and not flags.get("task")
        usual = {"grade": graded, "solution": False, "locked": not flags.get("solution"), "task": False}
        made["metadata"]["nbgrader"] = {"schema_version": 3, "grade_id": id, **usual, **flags}
        made["metadata"]["nbgrader"] |= {} if points is None else {"points": points}
    return made | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def answer(id: str, text: str) -> list[Cell]:
    question = cell(f"## {id}\n\nWrite `{id}`.", kind="markdown")
    return [question, cell(f"### BEGIN SOLUTION\n{dedent(text).strip()}\n### END SOLUTION", id, solution=True)]


def test(id: str, points: float, visible: str, hidden: str = "") -> Cell:
    secret = f"\n### BEGIN HIDDEN TESTS\n{dedent(hidden).strip()}\n### END HIDDEN TESTS" if hidden else ""
    return cell(dedent(visible).strip() + secret, id, points=points)


def notebook(cells: list[Cell]) -> str:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return json.dumps({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4})


BASICS = [
    cell("import math\nfrom unittest import mock\n\nPRICES = {'tea': 2, 'cake': 3}", "setup"),
    *answer("total", "total = sum(range(1, 101))"),
    test("first", 1, "assert isinstance(total, int)", "assert total == 5050"),
    cell("total = 'reused'"),
    test("rebound", 1, "assert total == 'reused'"),
    *answer("median", "def median(xs):\n    ys = sorted(xs)\n    return ys[len(ys) // 2]"),
    test("median-value", 2, "assert median([3, 1, 2]) == 2", "assert median([9, 5, 7, 1, 3]) == 5"),
    test("median-keeps", 1, "xs = [3, 1, 2]\nmedian(xs)\nassert xs == [3, 1, 2], 'It must not change its argument.'"),
    test("median-names", 1, "assert median(xs + [8, 9]) == 3"),
    test("median-share", 2, "sum(median(list(range(n))) == n // 2 for n in (1, 3, 5, 7)) / 2"),
    *answer("double", "def double(xs):\n    for n, x in enumerate(xs):\n        xs[n] = 2 * x"),
    test("double-in-place", 1, "ys = [1, 2]\nassert double(ys) is None\nassert ys == [2, 4]"),
    *answer(
        "Stack",
        """
        class Empty(Exception):
            pass

        class Stack:
            def __init__(self):
                self.items = []
            def push(self, item):
                self.items.append(item)
            def pop(self):
                if not self.items:
                    raise Empty("nothing to pop")
                return self.items.pop()
            def __eq__(self, other):
                return self.items == other.items
        """,
    ),
    test("stack-order", 2, "stack = Stack()\nstack.push(1)\nstack.push(2)\nassert stack.pop() == 2"),
    test("stack-carries-on", 1, "assert stack.pop() == 1"),
    test("stack-error", 1, "try:\n    Stack().pop()\nexcept Empty:\n    pass\nelse:\n    raise AssertionError"),
    test("stack-equal", 1, "assert Stack() == Stack()"),
    *answer("evens", "def evens():\n    n = 0\n    while True:\n        yield n\n        n += 2"),
    test("evens-start", 1, "from itertools import islice\nassert list(islice(evens(), 3)) == [0, 2, 4]"),
    test("evens-kind", 0.5, "import inspect\nassert inspect.isgeneratorfunction(evens)"),
    test("evens-source", 0.5, "assert 'yield' in inspect.getsource(evens)"),
    *answer("repeat", "def repeat(action, times):\n    while times > 0:\n        action(times)\n        times -= 1"),
    test("repeat-callback", 1, "seen = []\nrepeat(seen.append, 2)\nassert seen == [2, 1]"),
    test("repeat-mock", 1, "spy = mock.Mock()\nrepeat(spy, 1)\nassert spy.call_args_list == [mock.call(mock.ANY)]"),
    *answer("order", "def order():\n    item = input('What? ')\n    print('That is', PRICES[item])"),
    test(
        "order-patched",
        2,
        """
        with mock.patch("builtins.input", return_value="tea"), mock.patch("builtins.print") as shown:
            order()
        shown.assert_called_once_with("That is", 2)
        """,
    ),
    test(
        "order-main",
        1,
        """
        import contextlib, io
        with mock.patch("__main__.input", create=True, return_value="cake"):
            with contextlib.redirect_stdout(io.StringIO()) as screen:
                order()
        assert screen.getvalue() == "That is 3\\n"
        """,
    ),
    *answer("area", 'def area(r):\n    """Of a circle."""\n    return math.pi * r**2'),
    test("area-close", 1, "assert math.isclose(area(2), 12.566, rel_tol=1e-3)"),
    test("area-doc", 0.5, "assert area.__doc__"),
    test("area-magic", 1, "%time size = area(1)\nassert 3 < size < 4"),
    test("area-cell-magic", 1, "%%capture\nprint(area(3))\nassert area(0) == 0"),
    test("area-unittest", 1, "import unittest\nunittest.TestCase().assertAlmostEqual(area(1), math.pi)"),
    cell("Why is that so?", kind="markdown"),
    cell("Because of the square.", "why", "markdown", 2, solution=True),
    cell(
        "Tidy your code.\n=== BEGIN MARK SCHEME ===\nNames: 1\n=== END MARK SCHEME ===",
        "tidy",
        "markdown",
        1,
        task=True,
    ),
]
TABLES = [
    cell("%matplotlib inline\nimport matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd", "setup"),
    *answer("rain", "rain = pd.read_csv('data/rain.csv').dropna()\ndisplay(rain)"),
    test("first", 1, "assert rain.shape == (5, 3)"),
    *answer("by_town", "by_town = rain.groupby('town')['mm'].sum()"),
    test(
        "by-town",
        2,
        "assert by_town['Ayr'] == 200",
        "assert by_town.to_dict() == {'Ayr': 200, 'Bath': 70, 'Cork': 230}",
    ),
    test(
        "by-town-series",
        1,
        "pd.testing.assert_index_equal(by_town.index, pd.Index(['Ayr', 'Bath', 'Cork'], name='town'))",
    ),
    *answer("inches", "from units import MM_AN_INCH\n\ndef inches(mm):\n    return np.asarray(mm) / MM_AN_INCH"),
    test("inches-array", 1, "np.testing.assert_allclose(inches([25.4, 127]), [1, 5])"),
    test("inches-all", 1, "assert (inches(np.zeros(3)) == 0).all()\ndisplay(inches(1))"),
    *answer("chart", "def chart(values):\n    plt.plot(values)\n    plt.title('Rain')\n    return plt.gca()"),
    test("chart-title", 1, "axes = chart([1, 2, 3])\nassert axes.get_title() == 'Rain'\nplt.show()"),
    test("chart-line", 1, "assert list(axes.lines[0].get_ydata()) == [1, 2, 3]"),
    test("chart-closed", 0.5, "assert plt.get_fignums() == []"),
    *answer(
        "count",
        """
        def count(source, target):
            with open(source) as file:
                words = file.read().split()
            with open(target, "w") as file:
                file.write(str(len(words)))
        """,
    ),
    test("count-writes", 1, "count('data/poem.txt', 'count.txt')\nassert open('count.txt').read() == '8'"),
    test("count-removed", 0.5, "import os\nos.remove('count.txt')\nassert not os.path.exists('count.txt')"),
    test("count-quiet", 1, "count('data/poem.txt', 'again.txt')"),
]
NOTEBOOKS = {"basics": BASICS, "Tables and charts": TABLES}
# The right text, and a student's in its place.
MISTAKES = [
    ("range(1, 101)", "range(1, 100)"),
    ("ys = sorted(xs)", "xs.sort()\n    ys = xs"),
    ("len(ys) // 2]", "min(len(ys) // 2, 1)]"),
    ("xs[n] = 2 * x", "x = 2 * x"),
    ("self.items.pop()", "self.items.pop(0)"),
    ('raise Empty("nothing to pop")', "return None"),
    ("n += 2", "n += 1"),
    ("action(times)", "action"),
    ("print('That is', PRICES[item])", "return PRICES[item]"),
    ("r**2", "r*2"),
    (".dropna()", ""),
    ("/ MM_AN_INCH", "* MM_AN_INCH"),
    ("plt.title('Rain')", "plt.xlabel('Rain')"),
    ("str(len(words))", "len(words)"),
]


def write(folder: Path, files: Mapping[str, str]) -> Path:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def write_course(folder: Path, config: str = "") -> Path:
    write(folder / "source" / NAME, FILES | {f"{name}.ipynb": notebook(cells) for name, cells in NOTEBOOKS.items()})
    return write(folder, {"nbgrader_config.py": f"c = get_config()\nc.CourseDirectory.course_id = 'cs1'\n{config}\n"})


def solved(release: Path, *changes: tuple[str, str]) -> dict[str, str]:
    """nbgrader's release of the assignment, with the model answers typed in and then changed."""
    files, unused = dict(FILES), set(changes)
    for name, cells in NOTEBOOKS.items():
        book = json.loads((release / f"{name}.ipynb").read_bytes())
        for ours, theirs in zip(cells, book["cells"], strict=True):
            if ours["metadata"].get("nbgrader", {}).get("solution"):
                theirs["source"] = re.sub(r"### \w+ SOLUTION\n?", "", ours["source"])
                for old, new in (change for change in changes if change[0] in theirs["source"]):
                    theirs["source"] = theirs["source"].replace(old, new)
                    unused.discard((old, new))
        files[f"{name}.ipynb"] = json.dumps(book, indent=1)
    if unused:
        raise ValueError(f"no answer holds {unused}")
    return files
