"""Deals the open work out among markers, so that each has about as much to read."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from autograder.errors import UsageError
from autograder.spreadsheet import fold


class Sharing(StrEnum):
    """What goes to one marker whole."""

    STUDENT = "student"
    SECTION = "section"
    QUESTION = "question"


def read_markers(text: str) -> dict[str, list[str]]:
    """Each marker in `ann=A+B,bo`, with the sections or questions that they are given."""
    markers: dict[str, list[str]] = {}
    for entry in [entry for entry in text.split(",") if entry.strip()] or [""]:
        name, _, given = (piece.strip() for piece in entry.partition("="))
        if not re.fullmatch(r"\w[\w .'-]{0,59}", name):
            raise UsageError(f'--split takes names such as ann,bo,cy. "{name}" cannot name a marker\'s page.')
        if fold(name) in map(fold, markers):
            raise UsageError(f'--split names "{name}" twice.')
        markers[name] = [each.strip() for each in given.split("+") if each.strip()]
    return markers


def deal(loads: Mapping[str, int], markers: Mapping[str, Sequence[str]], by: Sharing) -> dict[str, str]:
    """The marker of each pile in `loads`. The largest go first, which evens the shares."""
    dealt = _as_asked(loads, markers, by)
    totals = {marker: sum(loads[pile] for pile in dealt if dealt[pile] == marker) for marker in markers}
    free = [marker for marker, given in markers.items() if not given] or list(markers)
    for pile in sorted(loads.keys() - dealt.keys(), key=lambda pile: (-loads[pile], pile)):
        dealt[pile] = min(free, key=totals.__getitem__)
        totals[dealt[pile]] += loads[pile]
    return dealt


def _as_asked(loads: Mapping[str, int], markers: Mapping[str, Sequence[str]], by: Sharing) -> dict[str, str]:
    piles, dealt = {fold(pile): pile for pile in loads}, {}
    for marker, name in ((marker, name) for marker, given in markers.items() for name in given):
        if by == Sharing.STUDENT:
            raise UsageError(f'To give {marker} "{name}", add --by section or --by question.')
        if fold(name) not in piles:
            raise UsageError(f'No {by} "{name}" has open work. These do: {", ".join(sorted(filter(None, loads)))}.')
        if piles[fold(name)] in dealt:
            raise UsageError(f'--split gives "{name}" to two markers.')
        dealt[piles[fold(name)]] = marker
    return dealt
