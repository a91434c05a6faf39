"""The mark that a released notebook carries: which course it is from, and under which rules."""

import json
from collections.abc import Mapping

from autograder.model import Assignment


def release_mark(assignment: Assignment) -> str:
    """Lessons, tests and due times are left out, as instructors mend those after the release."""
    return json.dumps({"course": assignment.course_name, "assignment": assignment.name, "rules": _rules(assignment)})


def difference(mark: str, course: Mapping[str, Assignment]) -> str:
    """How the marked release differs from this course's. Empty if it does not, or if there is no mark to read."""
    try:
        released = json.loads(mark)
        name, assignment, rules = released["course"], course.get(released["assignment"]), dict(released["rules"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""
    ours = _rules(assignment) if assignment else {}
    changed = [key for key in ours if key in rules and rules[key] != ours[key]]
    found = [f"{key} is {rules[key]!s:.60} there and {ours[key]} here" for key in changed[:3]]
    if name != (course_name := next(iter(course.values())).course_name):
        found.insert(0, f'its course is "{name!s:.60}", not "{course_name}"')
    return "; ".join(found)


def _rules(assignment: Assignment) -> dict[str, str]:
    return {key: str(value) for key, value in assignment.rules}
