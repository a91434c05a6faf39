"""The hidden half of the manuals' checks: the words must be the student's own, and about the assignment.

A course has no copy of the handbook, so each project keeps fingerprints of its two manuals in
`handbook.json`. After editing one, run `python -m tests.manuals.fingerprints`.
"""

import json
import zlib
from functools import cache, lru_cache
from pathlib import Path

from autograder.course.filled import read_notebooks, with_values
from autograder.course.load import load_assignment
from autograder.course.notebooks import SourceCell
from autograder.helper import CheckFailed, ask_for_review, expect_functions_described, expect_section, fail, writing
from autograder.helper.manuals import prose_words

FOLDER = Path(__file__).parent
PHRASE = 4  # words; short enough to survive light editing
COMMON = """about also and any are because been but can could did does for from had has have her here him his how its
just like more much not now one only our out she should some than that the their them then there these they this too
very was were what when which who why will with would you your manual section text write words"""

# Any manual may lean on these, though no notebook happens to use them.
COMPUTING = """command console display execute invalid jupyter keyboard launch lowercase opponent output prompt retry
screen terminal uppercase victory warning"""


def phrases(words: list[str]) -> list[int]:
    """A fingerprint of each run of words."""
    return [zlib.crc32(" ".join(words[n : n + PHRASE]).encode()) for n in range(len(words) - PHRASE + 1)]


@cache
def _notebooks(assignment: str) -> dict[str, list[SourceCell]]:
    settings = load_assignment(FOLDER.parent, assignment)
    return {name: with_values(cells, settings) for name, cells in sorted(read_notebooks(settings).items())}


@cache
def _released(assignment: str) -> list[str]:
    cells = [cell for found in _notebooks(assignment).values() for cell in found]
    return [cell.released for cell in cells if not cell.answer or cell.kind == "code"]


@cache
def _given_lines(assignment: str, part: str) -> set[str]:
    cells = _notebooks(assignment)[part]
    return {line.strip() for cell in cells if not cell.answer for line in cell.released.splitlines()} - {""}


@cache
def _handbook(assignment: str) -> list[set[int]]:
    """Each manual's phrases, less those that the notebooks put into every student's head."""
    taught = set(phrases(prose_words("\n".join(_released(assignment)))))
    files = [json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("*/handbook.json"))]
    return [set(prints) - taught for file in files for prints in file.values()]


def _stems(text: str) -> set[str]:
    return {word.rstrip("s")[:5] for word in set(prose_words(text)) - set(COMMON.split()) if len(word) > 2}


@cache
def _vocabulary(assignment: str) -> set[str]:
    return _stems("\n".join([COMPUTING, *_released(assignment)]))


@lru_cache(maxsize=16)
def _is_copied(assignment: str, text: str) -> bool:
    """Does it hold much of one of the handbook's manuals, or little else?"""
    words = prose_words(text[:200_000])
    found = phrases(words)
    for manual in _handbook(assignment):
        covered = {n + step for n, phrase in enumerate(found) if phrase in manual for step in range(PHRASE)}
        if len(manual.intersection(found)) > len(manual) / 3 or len(covered) > max(len(words) * 0.6, 15):
            return True
    return False


def _own_text(assignment: str, part: str) -> str:
    """Without the notebook's instructions, which an export to Markdown brings along."""
    given = _given_lines(assignment, part)
    return "\n".join(line for line in writing(part).splitlines() if line.strip() not in given)


def check_section(assignment: str, part: str, heading: str) -> None:
    text = _own_text(assignment, part)
    section = expect_functions_described(part, text) if heading == "Functions" else expect_section(part, heading, text)
    if _is_copied(assignment, text) or _is_copied(assignment, section):
        ask_for_review(f"{part} is largely the handbook's text, which earns no automatic points.")
        fail(("Problem", "This is largely the handbook's text."), hint="Write about your own program, in your words.")
    if heading == "References":  # anything may be a source, so filler is known by its company
        if not any(_passes(assignment, part, other) for other in ("Flow", "Variables", "Functions")):
            fail(("Problem", "References count once another section is written."))
        return
    stems = _stems(section)
    if len(stems & _vocabulary(assignment)) < max(2, len(stems) / 4):
        ask_for_review(f"{part} has text that seems not to be about the program, and earned no automatic points.")
        fail(("Problem", f"The section {heading!r} does not seem to be about your program."))


def _passes(assignment: str, part: str, heading: str) -> bool:
    try:
        check_section(assignment, part, heading)
    except CheckFailed:
        return False
    return True
