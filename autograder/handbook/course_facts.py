"""What the general pages say of a course's settings: its name, its due times and what a loop costs."""

from collections.abc import Iterable

from autograder.course.policy_text import counted, has_header, has_ready_made, has_robot, loop_points, plain_number
from autograder.handbook.markup import plain, table
from autograder.model import Assignment

WHILE_TRUE = """`while True` is fine too, if it has a way out that works:

```python
while True:
    reply = input("Tea or coffee? ")
    if reply in ["tea", "coffee"]:
        break
```"""


def features(course: list[Assignment]) -> dict[str, bool]:
    """What some assignment has. The pages for students leave out the rest."""
    return {
        "header": any(each.deductions.style and has_header(each) for each in course),
        "ready_made": any(map(has_ready_made, course)),
        "robot": any(map(has_robot, course)),
        "writing": any(item.kind == "text" for each in course for item in each.items),
        "zip": any(each.deductions.zip for each in course),
    }


def heading(course: list[Assignment]) -> str:
    return f"# {plain(course[0].course_name)}"


def due_text(assignment: Assignment) -> str:
    due = assignment.due
    return f"{due:%A} {due.day} {due:%B %Y, %H:%M %Z}" if due else ""


def schedule(course: list[Assignment], root: str = "") -> str:
    """`root` leads from the page to the top of the site."""

    def link(assignment: Assignment) -> str:
        return f"[{plain(assignment.title)}]({root}assignments/{assignment.name}.md)"

    if any(each.due for each in course):
        rows = [(link(each), due_text(each), plain_number(each.points)) for each in course]
        return table(["Assignment", "Due", "Points"], rows, numbers=[2])
    return table(["Assignment", "Points"], [(link(each), plain_number(each.points)) for each in course], numbers=[1])


def while_true(course: list[Assignment]) -> str:
    strict = [each for each in course if each.deductions.loops == "strict" and loop_points(each)]
    if not strict:
        return WHILE_TRUE
    where = "this course" if strict == course else _titles(strict)
    return f"**Do not write `while True` in {where}.** It [costs points](#what-it-costs), even with a `break`."


def loop_costs(course: list[Assignment]) -> str:
    """A table for each different setting."""
    groups: dict[str, list[Assignment]] = {}
    for assignment in course:
        groups.setdefault(_loop_table(assignment), []).append(assignment)
    if len(groups) == 1:
        return next(iter(groups))
    return "\n\n".join(f"In {_titles(each)}:\n\n{costs}" for costs, each in groups.items())


def _loop_table(assignment: Assignment) -> str:
    points, setting = loop_points(assignment), assignment.deductions.loops
    amount = counted(points, "point") if points else ""
    tests = "The tests that it fails"
    both = f"{tests}, and {amount}" if amount else tests
    rows = [
        ("`while True` with a `break` or `return` that works", amount if amount and setting == "strict" else "Nothing"),
        ("Any loop with a way out that a test finds stuck", tests if setting == "intentional" else both),
        ("`while True` with no way out, even if it never runs", amount or "Nothing"),
        ("Any loop in a trial cell", "Nothing"),
    ]
    return table(["Loop", "Costs"], rows)


def _titles(assignments: Iterable[Assignment]) -> str:
    *others, last = (plain(each.title) for each in assignments)
    return f"{', '.join(others)} and {last}" if others else last
