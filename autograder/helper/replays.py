"""Names that courses copied from the first release import. A check plays each game once, and may play it early."""

from collections.abc import Callable, Iterable, Sequence

from autograder.kit.testing.runs import Run
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import active_session, once_a_program, recall
from autograder.kit.testing.verbs import play_script

__all__ = ["once_a_program", "play_ahead", "play_once"]

Prepare = Callable[..., Script]  # from lists that settle the whole game, such as its deals and its answers


def play_once(prepare: Prepare, *lists: Sequence[object]) -> Run:
    return recall(active_session().memory, _game_key(prepare, lists), lambda: play_script(prepare(*lists)))


def play_ahead(prepare: Prepare, games: Iterable[Sequence[Sequence[object]]]) -> None:
    """Names the games that `play_once` is about to get, as they are quicker in one batch."""
    session = active_session()
    if session.send_ahead:
        new = {key: prepare(*lists) for lists in games if (key := _game_key(prepare, lists)) not in session.memory}
        runs = session.run_batch([*new.values()])
        session.memory.update({key: run for key, run in zip(new, runs, strict=False) if run.answers})


def _game_key(prepare: Prepare, lists: Iterable[Sequence[object]]) -> tuple[object, ...]:
    """The types count, since a BadAnswer equals its text."""
    return prepare, *((*items, *map(type, items)) for items in lists)
