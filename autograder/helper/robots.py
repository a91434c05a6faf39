"""The verbs with which the first release played games, by position. New tests use `Game`."""

import functools
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from autograder.kit.testing.amounts import MONEY as MONEY
from autograder.kit.testing.amounts import amounts_on as amounts_on
from autograder.kit.testing.runs import Run
from autograder.kit.testing.script import Answer, BadAnswer
from autograder.kit.testing.session import once_a_check as once_a_check
from autograder.kit.testing.session import once_a_program as once_a_program
from autograder.kit.testing.verbs import play

EXTRA_QUESTION = re.compile(r"(?i)(\bnames?\b)|\b(?:press|hit)\W+(?:enter|return|any key)\b|\benter to\b")


def with_bad_answers(good: list[str], index: int, bad: Sequence[str]) -> list[list[str]]:
    """The good answers with each bad one slipped in alone; and then with all, each twice running."""
    slips = [*([answer] for answer in bad), [answer for answer in bad for _ in range(2)]]
    return [[*good[:index], *map(BadAnswer, slipped), *good[index:]] for slipped in slips]


def expect_asked_again(
    start: Callable[[list[str]], Run],
    clean: Run,
    index: int,
    bad: Sequence[str],
    facts: Callable[[str], Any],
    hint: str = "",
) -> None:
    """Bad answers, slipped in before the clean game's answer `index`, change none of the facts that follow.

    Comparing two games needs no knowledge of the student's wording, and is blind to their other mistakes.
    `start` plays a list of answers.
    """
    clean.screen(index + 1)
    for typed in with_bad_answers(clean.answers, index, bad):
        game, slipped = start(typed), typed[index:][: len(typed) - len(clean.answers)]
        asked = (
            f"It should refuse «{slipped[0]}»" if len(slipped) == 1 else "It should refuse every bad answer in a row"
        )
        expected = ("Expected", f"{asked}, ask again, and then carry on as if that had not been typed.")
        for step in range(index + 1, len(clean.screens)):
            later = step + len(slipped)
            last = step == len(clean.screens) - 1
            if (
                later >= len(game.screens)
                or facts(game.screens[later]) != facts(clean.screens[step])
                or (last and (len(game.screens), _ending(game)) != (later + 1, _ending(clean)))
            ):
                game.fail(expected, hint=hint, upto=later)


def asks_extra(screen: str) -> re.Match[str] | None:
    """Does the screen seem to end by asking for a name, or for Enter to be pressed?"""
    return _extra_question(screen[-500:].strip().rpartition("\n")[2])


_extra_question = functools.lru_cache(EXTRA_QUESTION.search)  # a game has few prompts, and asks them often


class Extra(BadAnswer):
    """The answer to a question that the rules do not have."""


def play_past_extras(answers: Iterable[Answer], **options: Any) -> Run:
    """As `play`, but gives a name or presses Enter when asked to, and returns the game as if it had not been asked."""
    games: list[Run] = []
    script = iter(answers)

    def reply(game: Run) -> str | None:
        games[:] = [game]
        if not (asked := asks_extra(game.screens[-1])):
            typed = next(script, None)
            return typed(game) if callable(typed) else typed
        if sum(isinstance(answer, Extra) for answer in game.answers[-12:]) == 12:
            return None  # it was a real question after all
        return Extra(chr(ord("A") + len(game.answers) % 26) + "na" if asked[1] else "")

    later = iter(lambda: reply(games[0]), None)
    game = play(itertools.chain([lambda game: reply(game) or Extra()], later), **options)
    for index in reversed(range(len(game.answers))):
        if isinstance(game.answers[index], Extra):
            game.screens[index] += f"«{game.answers.pop(index)}»\n{game.screens.pop(index + 1)}"
    return game


def _ending(run: Run) -> str:
    return run.problem.kind if run.problem else ""
