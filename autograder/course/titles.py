"""Which assignments a column's title or a file's name speaks of."""

import re
from collections.abc import Iterable, Mapping

from autograder.course.load import BUILT_IN, assignment_names
from autograder.kit.files.names import squeezed
from autograder.model import Assignment
from autograder.spreadsheet import fold


def known_titles(course: Iterable[Assignment], graded: Iterable[str]) -> dict[str, str]:
    """Each assignment that something might be named for, with its title where that is known."""
    return {name: name for name in (*assignment_names(BUILT_IN), *graded)} | {each.name: each.title for each in course}


def assignments_named_in(text: str, titles: Mapping[str, str]) -> set[str]:
    """A longer title may hold another, as "Loops 2" holds "Loops". Then only the longer is named."""
    spans = {
        (name, found.start(), found.end())
        for name, title in titles.items()
        for spelling in (name, title)
        for found in re.finditer(_as_words(spelling), fold(text))
    }

    def is_within_another(start: int, end: int) -> bool:
        return any(first <= start and end <= last and last - first > end - start for _, first, last in spans)

    return {name for name, start, end in spans if not is_within_another(start, end)}


def _as_words(name: str) -> str:
    """A pattern for it as whole words, however they are spaced: "connect4" finds "Connect 4"."""
    spelling = r"[\W_]*".join(squeezed(name))
    return rf"(?<![^\W_])(?:{spelling or '(?!)'})(?![^\W_])"
