"""How an instructor describes a game to the player: its questions, its rounds, and where its cards come from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Answers = str | Sequence[str]


class Ask(NamedTuple):
    """One question of the rules."""

    name: str
    answer: str | None = None  # a good one, typed when a test gives no other
    last: str | None = None  # takes its place in the last round
    once: bool = False  # it is asked before the first round, and never again
    varies: bool = False  # how often it is asked depends on the play, so that is for the tests to judge
    words: Mapping[str, Sequence[str]] = {}  # for an answer, other words that a program may want in its place
    forms: Sequence[Callable[[str], str]] = ()  # other ways in which a program may want every answer written


class Round:
    """A round's cards, and its answers by question. Where their order matters, give them as (question, answer)."""

    def __init__(self, cards: Any = (), *in_order: tuple[str, str], **answers: Answers) -> None:
        self.cards, self.in_order, self.answers = cards, in_order, answers


class Fed(NamedTuple):
    """The function returns a round's cards one at a time, in the order that `arrange` gives them."""

    function: str
    arrange: Callable[[Any], Iterable[Any]] = list


class Stacked(NamedTuple):
    """Each function runs, and its list becomes `arrange(the cards of this round and the later ones, its length)`."""

    functions: Sequence[str]
    arrange: Callable[[list[Any], int], list[Any]]
    size: int = 0  # the list's usual length, if it has one; such lists are sent in advance, which is quicker


class Step(NamedTuple):
    round: int
    question: str
    answer: str
