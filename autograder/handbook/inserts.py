"""Finds what makes the text for a line such as `<!-- insert: NAME WORDS -->`."""

import runpy
from collections.abc import Callable
from functools import partial

from autograder.errors import UsageError
from autograder.handbook import course_facts, lite, recordings, reference
from autograder.handbook.edition import KIT, Edition

Insert = Callable[..., str]


def find_insert(name: str, edition: Edition) -> Insert:
    """One for any course, or else `GAME-FUNCTION`, which is that function of the kit's `docs/inserts/GAME.py`.

    Such a file is run only when a page asks for it, as it imports a game that the course may lack or have changed.
    """
    general = _general_inserts(edition)
    if name in general:
        return general[name]
    game, _, function = name.partition("-")
    path = KIT / "docs" / "inserts" / f"{game}.py"
    if game.isidentifier() and path.is_file() and function in (functions := runpy.run_path(str(path))):
        insert: Insert = functions[function]
        return insert
    raise UsageError(f"there is no insert {name!r}; use one of {', '.join(general)}, or a built-in game's")


def _general_inserts(edition: Edition) -> dict[str, Insert]:
    course = edition.assignments
    return {
        "assignments": partial(course_facts.schedule, course),
        "browser": lambda: lite.setup_text(course) if edition.browser else "",
        "course-name": partial(course_facts.heading, course),
        "game": recordings.record,
        "helper-names": partial(reference.helper_names, course),
        "lint-rules": reference.lint_rules,
        "loop-costs": partial(course_facts.loop_costs, course),
        "solution-names": partial(reference.solution_names, [*edition.described.values()]),
        "verbs": reference.verbs,
        "while-true": partial(course_facts.while_true, course),
    }
