"""What students may know of an assignment, as the plain data that their helper file carries."""

import json
import re
from dataclasses import replace

from autograder.course.game_rules import set_constants
from autograder.course.policy_text import loop_points, plain_number
from autograder.kit.records.plan import ItemPlan, Plan
from autograder.kit.testing.phrases import phrases, prose_words
from autograder.model import Assignment, Item

PLAIN_HELPER = "from autograder.helper import *\n\nstart(__name__)\n"


def public_plan(assignment: Assignment) -> Plan:
    data = {
        "name": assignment.name,
        "zip_name": assignment.zip_name,
        "items": [tuple(_item_plan(assignment, item)) for item in assignment.items],
        "tests": [(check.item, check.title, check.visible) for check in assignment.checks if not check.manual],
        "notebooks": [
            (book.name, [*map(tuple, book.cells)], sorted(book.answer_ids), sorted(book.test_ids))
            for book in assignment.notebooks
        ],
        "files": list(assignment.files),
        "hides_tests": any(check.source != check.visible for check in assignment.checks),
        "loops": assignment.deductions.loops,
        "loop_points": plain_number(loop_points(assignment)),
        "style_points": plain_number(assignment.deductions.style),
        "check_seconds": assignment.limits.check_seconds,
        "memory_mb": assignment.limits.memory_mb,
        "output_mb": assignment.limits.output_mb,
    }
    return Plan(data)


def _item_plan(assignment: Assignment, item: Item) -> ItemPlan:
    plan = ItemPlan(
        item.name, item.notebook, item.kind, item.functions, item.seconds, item.forbid, (), (), item.answers
    )
    if item.kind != "text":
        return plan
    return plan._replace(examples=_example_manuals(assignment), headings=_template_headings(assignment, item))


def _template_headings(assignment: Assignment, item: Item) -> tuple[str, ...]:
    """Those in the Markdown answer cells that students are given."""
    (notebook,) = (book for book in assignment.notebooks if book.name == item.notebook)
    template = "\n".join(cell.text for cell in notebook.cells if cell.answer and cell.kind == "markdown")
    return tuple(dict.fromkeys(re.findall(r"(?m)^#+ +(.*\S)", template)))


def _example_manuals(assignment: Assignment) -> tuple[str, ...]:
    """The fingerprints of each of the handbook's, less the phrases that the notebooks put into every student's head."""
    path = assignment.folder / "handbook.json"
    if not path.exists():
        return ()
    released = "\n".join(cell.text for book in assignment.notebooks for cell in book.cells)
    taught = set(phrases(prose_words(released)))
    manuals = json.loads(path.read_bytes()).values()
    return tuple(" ".join(str(each) for each in prints if each not in taught) for prints in manuals)


def without_hidden_tests(assignment: Assignment) -> Assignment:
    """Nothing that comes of grading this can give a hidden case away, whatever the student's code says or keeps."""
    items = tuple(
        replace(item, checks=tuple(replace(check, source=check.visible) for check in item.checks), one_slip=None)
        for item in assignment.items
    )
    return replace(assignment, items=items, race="", hidden_files=(), has_hidden_tests=False)


def helper_source(assignment: Assignment) -> str:
    """The assignment's own part of the helper file. An assignment without one gets just the verbs."""
    path = assignment.folder / f"{assignment.helper}.py"
    if path.exists():
        return set_constants(path.read_text(encoding="utf-8-sig"), dict(assignment.rules), path)
    return PLAIN_HELPER
