"""Plays a reference game, and shows the screen."""

import contextlib
import html
import importlib
import io
import random
import re
from unittest import mock

from autograder.errors import UsageError


def record(name: str, seed: str, *answers: str) -> str:
    """The game that `highcard play NAME --seed SEED` gives for these answers, which must just finish it."""
    screen, waiting = io.StringIO(), list(answers)

    def typed(prompt: str = "") -> str:
        if not waiting:
            raise UsageError(f"the answers ran out at {prompt!r}")
        print(f"{prompt}«{waiting[0]}»")
        return waiting.pop(0)

    random.seed(int(seed))
    with mock.patch("builtins.input", typed), contextlib.redirect_stdout(screen):
        importlib.import_module(f"solutions.{name}").main()
    if waiting:
        raise UsageError(f"the game ended before {waiting[0]!r} was typed")
    text = re.sub("«(.*)»", r"<mark>\1</mark>", html.escape(screen.getvalue().strip()))
    return f'<pre class="game"><code>{text}</code></pre>'
