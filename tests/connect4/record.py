"""Records the user manual's game from the reference: python -m tests.connect4.record"""

import contextlib
import io
import re
from unittest import mock

from autograder.course.load import BUILT_IN
from solutions.connect4 import main

MANUAL = BUILT_IN / "docs" / "manuals" / "connect4-user.md"
ANSWERS = ["y", "Y", "4", "8", "four", "4", "3", "3", "5", "6", "2"]


def transcript(answers):
    """The screen after a game with exactly these answers."""
    left, screen = list(answers), io.StringIO()

    def typed(prompt):
        print(prompt + left[0])
        return left.pop(0)

    with mock.patch("builtins.input", typed), contextlib.redirect_stdout(screen):
        main()
    assert not left, "the game ended early"
    return screen.getvalue()


def refreshed():
    text = MANUAL.read_text(encoding="utf-8")
    return re.sub(r"(?s)(?<=-->\n```text\n).*?(?=```)", lambda _: transcript(ANSWERS), text)


if __name__ == "__main__":
    MANUAL.write_text(refreshed(), encoding="utf-8")
