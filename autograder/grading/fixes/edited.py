"""A submission with edits made, and the record of what they change."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.kit.records.source import Place, SourceFile
from autograder.model import Fix, Item, Submission
from autograder.sandbox.edits.candidates import Rewrite

MOST_LINES = 3  # to look at


def edited(submission: Submission, edits: Sequence[Rewrite]) -> Submission:
    texts = {edit.top[:2]: edit.text for edit in edits}

    def with_edits(file: SourceFile) -> SourceFile:
        cells = (cell._replace(text=texts.get((file.name, cell.number), cell.text)) for cell in file.cells)
        return file._replace(cells=tuple(cells))

    return replace(submission, files=tuple(map(with_edits, submission.files)))


def without(submission: Submission, edits: Sequence[Rewrite], dropped: int) -> list[Rewrite] | None:
    """The edits after one, as if that had not been made. None if they touch its lines."""
    edit = edits[dropped]
    old, new = cell_lines(edited(submission, edits[:dropped]), edit.top), edit.text.split("\n")
    made = [change for change in _changes(old, new) if change[0] != "equal"]
    later = []
    for other in edits[dropped + 1 :]:
        lines = other.text.split("\n")
        kept = [change for change in _changes(new, lines) if change[0] == "equal"]
        for _, start, stop, new_start, new_stop in reversed(made) if other.top[:2] == edit.top[:2] else ():
            shifts = [to - first for _, first, last, to, _ in kept if first <= new_start and new_stop <= last]
            if not shifts:
                return None
            lines[new_start + shifts[0] : new_stop + shifts[0]] = old[start:stop]
        later.append(other._replace(text="\n".join(lines)))
    return later


def cell_lines(submission: Submission, place: Place) -> list[str]:
    """Of the cell, or the file, that holds this place."""
    file = next(file for file in submission.files if file.name == place.file)
    return next(cell.text for cell in file.cells if cell.number == place.cell).split("\n")


def as_fix(item: Item, submission: Submission, edits: Sequence[Rewrite], mended: Sequence[str], whole: bool) -> Fix:
    # Each edit's own line comes first, and then its other lines while there is room.
    places = [[*_places(submission, edits[:made], edit)] for made, edit in enumerate(edits)]
    lines = [*dict.fromkeys([*(own[0] for own in places if own), *(place for own in places for place in own)])]
    diff = "".join(f"{line}\n" for line in _diff(submission, edits))
    kinds = tuple(edit.kind for edit in edits)
    return Fix(item.name, whole, tuple(sorted(lines[:MOST_LINES])), diff, tuple(mended), kinds)


def _places(submission: Submission, earlier: Sequence[Rewrite], edit: Rewrite) -> Iterator[Place]:
    """The lines that the edit changes, as the student numbers them. For a new line, the one above it."""
    original, before = cell_lines(submission, edit.top), cell_lines(edited(submission, earlier), edit.top)
    indexes = [edit.definition - 1] if edit.definition else []
    for tag, start, stop, _, _ in _changes(before, edit.text.split("\n")):
        if tag != "equal":
            indexes += range(start, stop) or [max(start - 1, 0)]
    for index in indexes:
        for _, start, stop, new_start, new_stop in _changes(original, before):
            if new_start <= index < new_stop:
                yield edit.top._replace(line=max(1, min(start + index - new_start + 1, stop)))


def _changes(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _diff(submission: Submission, edits: Sequence[Rewrite]) -> Iterator[str]:
    for edit in {edit.top[:2]: edit for edit in edits}.values():
        name = f"{edit.top.file}, cell {edit.top.cell}" if edit.top.cell else edit.top.file
        old, new = cell_lines(submission, edit.top), edit.text.split("\n")
        yield from difflib.unified_diff(old, new, name, name, n=1, lineterm="")
