"""The same cards and answers give the same game, so a robot need play it only once, and may play it early."""

import functools
from collections.abc import Callable, Hashable, Iterable, Sequence

from autograder.helper.errands import Errand
from autograder.helper.robots import Learnt, recall
from autograder.helper.runs import Run
from autograder.helper.session import active_session
from autograder.helper.verbs import play_errand

Prepare = Callable[..., Errand]  # from lists that settle the whole game, such as its deals and its answers


def once_a_program(learn: Callable[..., Learnt]) -> Callable[..., Learnt]:
    """As `once_a_check`, but later checks may get the same result: so `learn` only plays, and nobody changes that."""

    @functools.wraps(learn)
    def remembered(*arguments: Hashable) -> Learnt:
        return recall(active_session().learnt, (learn, arguments), lambda: learn(*arguments))

    return remembered


def play_once(prepare: Prepare, *lists: Sequence[object]) -> Run:
    return recall(active_session().learnt, _game_key(prepare, lists), lambda: play_errand(prepare(*lists)))


def play_ahead(prepare: Prepare, games: Iterable[Sequence[Sequence[object]]]) -> None:
    """Names the games that `play_once` is about to get, as they are quicker in one message."""
    session = active_session()
    if session.hurried:
        new = {key: prepare(*lists) for lists in games if (key := _game_key(prepare, lists)) not in session.learnt}
        runs = session.run_ahead([*new.values()])
        session.learnt.update({key: run for key, run in zip(new, runs, strict=False) if run.answers})


def _game_key(prepare: Prepare, lists: Iterable[Sequence[object]]) -> tuple[object, ...]:
    """The types count, since a BadAnswer equals its text."""
    return prepare, *((*items, *map(type, items)) for items in lists)
