"""One mistake costs once: the other ways in which a failed check is tried."""

import dataclasses
from collections.abc import Mapping
from typing import Any, NamedTuple

from autograder.course.model import Assignment, Part
from autograder.grading.model import CheckResult


class Try(NamedTuple):
    stand_ins: tuple[str, ...] = ()  # functions taken from the reference
    lists: str = ""  # for one that returns a list: "in place" changes its argument too; "own" keeps the student's
    main_only: bool = False  # the game file's other top-level code is taken for trials
    explains: bool = False  # if every try fails, this is the failure to show


def tries(assignment: Assignment, part: Part, failed_parts: set[str], survey: Mapping[str, Any]) -> list[Try]:
    used = [other for other in assignment.parts if other.name in part.uses]
    every = tuple(name for other in used for name in other.functions)
    faulty = tuple(name for other in used if other.name in failed_parts for name in other.functions)
    found = [Try()]
    if faulty:  # the student's sound functions stay, since the program may count on their habits
        found += [Try(faulty, explains=True), Try(faulty, "in place")]
    if every != faulty:
        # With every part sound, a reference that copies a list could only hide a mistake of this part's own.
        found.append(Try(every, "" if faulty else "own"))
    if part.kind == "game" and survey["has_main"] and survey["has_trials"]:
        found += [attempt._replace(main_only=True, explains=False) for attempt in found[:2]]
    return found


def note_for(result: CheckResult, attempt: Try) -> CheckResult:
    names = ", ".join(attempt.stand_ins)
    notes = []
    if names and result.state == "passed":
        notes.append(f"Some tests passed only with our {names} in place of yours. That costs you nothing more.")
    elif names:
        notes.append(f"This was tried with our {names} in place of yours, and it still fails.")
    if attempt.main_only:
        notes.append("We called main() ourselves, and left out the trial code around it.")
    return dataclasses.replace(result, note=" ".join(notes))
