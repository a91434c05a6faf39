import pytest

from autograder.upgrade.merge import merge
from autograder.upgrade.pieces import join, split

F = "def f():\n    a = 1\n    b = 2\n    return a + b\n"


@pytest.mark.parametrize(
    ("original", "edited", "new", "expected", "conflicts"),
    [
        (F, F.replace("1", "5"), F.replace("2", "6"), F.replace("1", "5").replace("2", "6"), 0),
        (F, F.replace("1", "5"), F.replace("1", "5"), F.replace("1", "5"), 0),
        (F, F.replace("1", "5"), F.replace("1", "7").replace("+", "-"), F.replace("1", "5"), 1),
        ("a = 1\nb = 2\n", "b = 2\n", "a = 3\nb = 4\n", "b = 4\n", 0),
        ("a = 1\nb = 2\n", "a = 5\nb = 2\n", "b = 2\n", "a = 5\nb = 2\n", 1),
        ("a = 1\nb = 2\n", "b = 2\na = 1\n", "a = 3\nc = 0\nb = 2\n", "b = 2\na = 3\nc = 0\n", 0),
        ("a = 1\n", "a = 1\nc = 5\n", "a = 1\nc = 6\n", "a = 1\nc = 5\n", 1),
        ("a = 1\n", "a = 1\nc = 5\n", "z = 0\na = 2\n", "z = 0\na = 2\nc = 5\n", 0),
    ],
)
def test_merge(original, edited, new, expected, conflicts):
    pieces, found = merge(*(split("x.py", text.encode()) for text in (original, edited, new)))
    assert (join("x.py", pieces, like=b"").decode(), len(found)) == (expected, conflicts)
