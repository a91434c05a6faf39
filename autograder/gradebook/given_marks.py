"""One person's mark on one check, as they gave it. It comes from the marking page, or from a marker's file."""

from dataclasses import dataclass
from typing import NamedTuple

INSTRUCTOR = "instructor"  # the marker at the page that `highcard mark` serves


class Saved(NamedTuple):
    """When a marker's file was saved."""

    second: int = 0
    copy: int = 0  # a browser's count, as in "ann (2).csv"


@dataclass(frozen=True)
class GivenMark:
    assignment: str
    student: str
    check: str
    answer: str = ""  # the digest of what was marked; without one, the mark holds for any version
    marker: str = INSTRUCTOR
    score: str = ""  # as it was typed
    comment: str = ""
    chosen: tuple[str, ...] = ()  # the points for each criterion
    extra: str = ""  # extra credit, as it was typed
    time: float = 0  # of its last change, in seconds since 1970
    overrules: tuple[tuple[str, str], ...] = ()  # the marker and score of each mark that it was given in place of
    is_on_result: bool = False  # a test had decided the check, so a comment needs no score of its own
    where: str = "the marking page"
    saved: Saved = Saved()

    @property
    def age(self) -> tuple[float, Saved]:
        """Greater for a newer mark. A row that was edited in a spreadsheet keeps its time, so its file's counts too."""
        return self.time, self.saved
