"""Reads off a game's screens whose turn it says it is."""

import re
from collections.abc import Sequence

from autograder.kit.testing.player.dialogue import prompt_of

PLAYER = re.compile(r"(?i)\bplayer[ #]{0,3}(\d{1,2})\b")


def wrongly_named(screens: Sequence[str], players: Sequence[int]) -> int | None:
    """The first screen that leads up to a question for another player than its own, if any does.

    A line about the last move names the other player, and is right to. It cannot come before the first move, so only
    the lines that come on every screen count.
    """
    if len(screens) < 2:
        return None
    prompts = [_named(screen.strip().rpartition("\n")[2]) for screen in screens]
    is_one_prompt = all(prompts) and prompt_of(screens[0]) in map(prompt_of, screens[1:])
    lines = [prompts] if is_one_prompt else _lines_about_the_turn(screens)
    wrong = [[number for number, named in enumerate(line) if players[number] not in named] for line in lines]
    return wrong[0][0] if wrong and all(wrong) else None


def _lines_about_the_turn(screens: Sequence[str]) -> list[list[set[int]]]:
    """For each line that may say whose turn it is, the player whom it names on each screen."""
    found = [_named_by_wording(screen) for screen in screens]
    everywhere = [[named[wording] for named in found] for wording in found[0] if all(wording in n for n in found)]
    single = [line for line in everywhere if all(len(named) == 1 for named in line)]  # or it is a table of players
    # One that never changes may be a banner, unless it stands by the question and nothing else names a player.
    by_the_question = all(_named("\n".join(screen.strip().splitlines()[-2:])) for screen in screens)
    if by_the_question and all(len(named) == 1 for named in found[1:]):
        return single
    return [line for line in single if line != line[:1] * len(line)]


def _named(line: str) -> set[int]:
    return {int(number) for number in PLAYER.findall(line)}


def _named_by_wording(screen: str) -> dict[str, set[int]]:
    found: dict[str, set[int]] = {}
    for line in screen[-8000:].splitlines():
        if named := _named(line):
            found.setdefault(re.sub(r"\d+", "#", line.strip()), set()).update(named)
    return found
