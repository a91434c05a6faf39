"""What the player knows of how one program asks its questions."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple


class Extra(NamedTuple):
    """A question that the rules do not have. With no answer it gets the last one again; a `{}` gets a new name."""

    answer: str | None


@dataclass
class Dialogue:
    """An empty one knows nothing. So a change to what is known is a Dialogue too, and `known | change` makes it.

    A question is known by its site: the stack of student lines that asked it.
    """

    sites: dict[str, str | Extra] = field(default_factory=dict)  # the question that is asked at each
    missing: frozenset[str] = frozenset()  # questions that are never asked
    words: dict[tuple[str, str], str] = field(default_factory=dict)  # for a question and an answer, what to type
    forms: dict[str, int] = field(default_factory=dict)  # for a question, which of its other forms to type
    deal: int | None = None  # which of the game's deals suits the program
    by_prompt: bool = False  # one site asks several questions, so that the prompt has to tell them apart

    def __or__(self, change: "Dialogue") -> "Dialogue":
        return Dialogue(
            sites=self.sites | change.sites,
            missing=self.missing | change.missing,
            words=self.words | change.words,
            forms=self.forms | change.forms,
            deal=self.deal if change.deal is None else change.deal,
            by_prompt=self.by_prompt or change.by_prompt,
        )

    def includes(self, change: "Dialogue") -> bool:
        known = Dialogue(deal=0) | self  # the first deal is used until another is known
        return known | change == known

    @property
    def size(self) -> int:
        """How many things it knows."""
        listed = len(self.sites) + len(self.missing) + len(self.words) + len(self.forms)
        return listed + (self.deal is not None) + self.by_prompt


def prompt_of(screen: str) -> str:
    """The screen's last line, without its numbers."""
    return re.sub(r"\d+", "", screen[-300:].strip().rpartition("\n")[2])
