"""Refreshes each project's fingerprints of the handbook's manuals: python -m tests.manuals.fingerprints"""

import json
import re

from autograder.course.load import BUILT_IN, load_assignment
from autograder.course.placeholders import fill
from autograder.kit.testing.phrases import phrases, prose_words

MANUALS = BUILT_IN / "docs" / "manuals"


def projects():
    return sorted(path.name.removesuffix("-user.md") for path in MANUALS.glob("*-user.md"))


def stored(project):
    return BUILT_IN / "assignments" / project / "handbook.json"


def fingerprints(project):
    """Of the prose alone: a student's own recorded game may well look like ours."""
    assignment, paths = load_assignment(BUILT_IN, project), sorted(MANUALS.glob(f"{project}-*.md"))
    texts = {path.name: fill(path.read_text(encoding="utf-8"), assignment, path.name) for path in paths}
    prose = {
        name: re.sub(r"(?s)```.*?```|<svg.*?</svg>|<!--.*?-->|</?div.*?>", "", text) for name, text in texts.items()
    }
    return {name: sorted(set(phrases(prose_words(text)))) for name, text in prose.items()}


if __name__ == "__main__":
    for project in projects():
        stored(project).write_text(json.dumps(fingerprints(project)) + "\n", encoding="utf-8")
