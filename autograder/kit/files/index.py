"""The names, ids and texts by which an assignment's files are known."""

import re

from autograder.kit.files.names import key, kind, squeezed
from autograder.kit.records.plan import ItemPlan, Plan
from autograder.kit.records.source import own_id


class AssignmentIndex:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.name = plan, plan.name
        self.has_notebook_items = any(item.kind == "notebook" for item in plan.items.values())
        code = [item for item in plan.items.values() if item.kind != "text"]
        test_ids = {id for book in plan.notebooks for id in book.test_ids}
        answer_ids = {id for book in plan.notebooks for id in book.answer_ids}
        self.functions = frozenset(plan.functions)  # without the games' entry points, which any program may have
        self.entry_points = frozenset(name for item in code if item.kind == "game" for name in item.functions)
        self.tests = frozenset(test_ids | {test.source.strip() for test in plan.tests}) - {""}  # their ids and texts
        self.marks = frozenset(test_ids | answer_ids | plan.given.keys()) - {""}  # what a copy of the release carries
        # The ids of the answer cells in notebooks of code.
        notebooks = {item.notebook for item in code}
        books = [book for book in plan.notebooks if book.name in notebooks]
        self.answers = frozenset(own_id(book.name, id) for book in books for id in book.answer_ids)
        # The rest are name keys, as `names.key` gives them.
        self.titles = frozenset({squeezed(plan.name), key(plan.zip_name)})
        self.code_names = _file_names(code)
        self.text_names = _file_names([item for item in plan.items.values() if item.kind == "text"])
        self.file_names = self.code_names | self.text_names
        self.telling_names = frozenset(map(squeezed, self.functions | notebooks))  # an item's own name may be any word

    def is_foreign(self, code: str) -> bool:
        """Does this code load the helper file of some other assignment?"""
        helpers = re.findall(r"(?:from|import) (highcard_\w+)", code)
        return bool(helpers) and self.plan.helper not in helpers


def may_hold_an_item(name: str, file_names: frozenset[str]) -> bool:
    """Any code may, and text that is named for one."""
    is_text = kind(name) == "text" or "." not in name
    return kind(name) == "code" or (is_text and any(wanted in key(name) for wanted in file_names))


def item_names(item: ItemPlan) -> set[str]:
    return {squeezed(name) for name in (item.name, *(item.functions if item.kind == "function" else ()))}


def _file_names(items: list[ItemPlan]) -> frozenset[str]:
    return frozenset(name for item in items for name in (*item_names(item), squeezed(item.notebook)))
