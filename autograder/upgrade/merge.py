"""A three-way merge of a file's pieces: as the course was given them, as the instructor has them, and as they are now.

Where both sides changed the same lines, the instructor's piece stays whole, so no function or cell is half of each.
"""

from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from autograder.upgrade.pieces import Piece, is_python

ALIKE = 0.5  # the share of its words that a piece with no name must keep, to be taken for an edit of the original
Key = tuple[str, int]  # where a piece first appears: which version, and its place in that


class Conflict(NamedTuple):
    place: int  # among the merged pieces
    new: Piece | None  # None if the new version has dropped it


class LineEdit(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


def merge(original: list[Piece], edited: list[Piece], new: list[Piece]) -> tuple[list[Piece], list[Conflict]]:
    base = {("original", place): piece for place, piece in enumerate(original)}
    ours = _keyed(new, "new", base)
    theirs = _keyed(edited, "edited", base, added={key: piece for key, piece in ours.items() if key not in base})
    merged: list[Piece] = []
    conflicts = []
    for key in _order(list(theirs), list(ours)):
        piece, is_conflict = _merge_piece(base.get(key), theirs.get(key), ours.get(key))
        if is_conflict:
            conflicts.append(Conflict(len(merged), ours.get(key)))
        if piece:
            merged.append(piece)
    return merged, conflicts


def _merge_piece(original: Piece | None, edited: Piece | None, new: Piece | None) -> tuple[Piece | None, bool]:
    """What to keep, and whether that leaves out a change of the new version's. None is a piece that is not there."""
    if edited == original:
        return new, False
    if edited is None or new in (original, edited):
        return edited, False
    if original is None or new is None:
        return edited, True
    text = _merge_lines(original.text, edited.text, new.text)
    if text is None or (is_python(edited.text) and is_python(new.text) and not is_python(text)):
        return edited, True
    if edited.role == original.role and new.role != original.role:
        return replace(new, text=text), False
    return replace(edited, text=text), False


def _keyed(
    pieces: list[Piece], version: str, base: dict[Key, Piece], added: dict[Key, Piece] | None = None
) -> dict[Key, Piece]:
    """Each piece under the key of the original that it comes from, or of the same piece in `added`, or its own."""
    keys: dict[int, Key] = {}

    def pair(candidates: dict[Key, Piece], likeness: Callable[[Piece, Piece], float]) -> None:
        free = [(key, other) for key, other in candidates.items() if key not in keys.values()]
        left = [(place, piece) for place, piece in enumerate(pieces) if place not in keys]
        pairs = [(likeness(piece, other), place, key) for place, piece in left for key, other in free]
        for score, place, key in sorted(pairs, key=lambda each: -each[0]):
            if score >= ALIKE and place not in keys and key not in keys.values():
                keys[place] = key

    for likeness in (_same_text, _same_name):
        pair(base | (added or {}), likeness)
    pair(base, _shared_words)
    return {keys.get(place, (version, place)): piece for place, piece in enumerate(pieces)}


def _same_text(piece: Piece, other: Piece) -> bool:
    return piece.text == other.text and piece.name == other.name


def _same_name(piece: Piece, other: Piece) -> bool:
    return piece.name != "" and piece.name == other.name


def _shared_words(piece: Piece, other: Piece) -> float:
    if piece.name or other.name or piece.role != other.role:
        return 0
    words, others = piece.text.split(), other.text.split()
    blocks = SequenceMatcher(None, words, others, autojunk=False).get_matching_blocks()
    kept = sum(block.size for block in blocks)
    # An original that is whole within a longer piece was added to, however much was added.
    return ALIKE + kept / (2 * len(words)) if others and kept == len(others) else 2 * kept / len(words + others or [""])


def _order(edited: list[Key], new: list[Key]) -> list[Key]:
    """The new version's order, unless the instructor moved pieces. The rest go after what they followed."""
    places = [place for version, place in edited if version == "original"]
    order, others = (list(new), edited) if places == sorted(places) else (list(edited), new)
    following = 0
    for key in others:
        if key not in order:
            order.insert(following, key)
        following = order.index(key) + 1
    return order


def _merge_lines(original: str, edited: str, new: str) -> str | None:
    """None if they changed the same lines, or added different ones at the same place."""
    lines = original.split("\n")
    merged: list[str] = []
    last = LineEdit(-1, 0, ())
    for edit in sorted(_line_edits(lines, edited) | _line_edits(lines, new)):
        if edit.start < last.end or edit[:2] == last[:2]:
            return None
        merged += [*lines[last.end : edit.start], *edit.lines]
        last = edit
    return "\n".join([*merged, *lines[last.end :]])


def _line_edits(original: list[str], text: str) -> set[LineEdit]:
    lines = text.split("\n")
    steps = SequenceMatcher(None, original, lines, autojunk=False).get_opcodes()
    return {LineEdit(start, end, tuple(lines[a:b])) for step, start, end, a, b in steps if step != "equal"}
