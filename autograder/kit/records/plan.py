"""The public facts of an assignment. Students hold all of them, so nothing here is secret."""

import re
from typing import Any, NamedTuple

from autograder.kit.records.source import Cell, Notebook, SourceFile, writes_function

HEADER_FIELDS = ("Name", "Course", "Assignment", "Email")


def helper_name(assignment: str) -> str:
    return "highcard_" + re.sub(r"\W", "_", assignment)


def is_header(text: str) -> bool:
    return all(f"{field}:" in text for field in HEADER_FIELDS)


class ItemPlan(NamedTuple):
    name: str
    notebook: str
    kind: str
    functions: tuple[str, ...]
    seconds: float
    forbid: tuple[str, ...]
    examples: tuple[str, ...]  # for a manual, the fingerprints of each of the handbook's
    headings: tuple[str, ...]  # for a manual, its template's
    answers: tuple[str, ...]  # the grade_ids of its answer cells, where the notebook shows which those are


class VisibleTest(NamedTuple):
    item: str
    title: str
    source: str


class Plan:
    """Made from plain data, which a helper file and a message to the sandbox can both carry."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.name: str = data["name"]
        self.helper = helper_name(self.name)
        self.zip_name: str = data["zip_name"]
        self.items = {item.name: item for item in map(ItemPlan._make, data["items"])}
        self.tests = [*map(VisibleTest._make, data["tests"])]
        self.notebooks = [
            Notebook(name, (*map(Cell._make, cells),), frozenset(answer_ids), frozenset(test_ids))
            for name, cells, answer_ids, test_ids in data["notebooks"]
        ]
        self.files: list[str] = data["files"]  # the data files that are released
        self.hides_tests: bool = data["hides_tests"]
        self.loops: str = data["loops"]
        self.loop_points: str = data["loop_points"]
        self.style_points: str = data["style_points"]
        self.check_seconds: int = data["check_seconds"]
        self.usual_seconds = min(self.check_seconds, max((item.seconds for item in self.items.values()), default=0))
        self.memory_mb: int = data["memory_mb"]
        self.output_mb: int = data["output_mb"]
        # The text of each released cell, with its kind.
        self.given = {cell.text.strip(): cell.kind for notebook in self.notebooks for cell in notebook.cells}
        # Each required function, with the first item that asks for it.
        items = [item for item in reversed(self.items.values()) if item.kind == "function"]
        self.functions = {name: item.name for item in items for name in item.functions}
        self.scripts = [item.name for item in self.items.values() if item.kind == "script"]

    def notebook_of(self, item: str) -> Notebook:
        return next(book for book in self.notebooks if book.name == self.items[item].notebook)

    def answer_cell(self, item: str) -> Cell | None:
        """As released: the item's own, or else the last one for code above its first test."""
        if own := [cell for cell in self.notebook_of(item).cells if cell.id in self.items[item].answers]:
            return own[0]
        tests, found = {test.source for test in self.tests if test.item == item}, None
        for cell in self.notebook_of(item).cells:
            if cell.answer and cell.kind == "code":
                found = cell
            elif cell.text in tests:
                break
        return found

    def item_for(self, title: str) -> ItemPlan | None:
        """The item that a `with check` of this title is about, whether it is graded or for practice."""
        graded = (test.item for test in self.tests if title in (test.title, test.title.partition(": ")[2]))
        return self.items.get(next(graded, title.partition(":")[0]))

    def extra_seconds(self, seconds: float) -> float:
        """A call that is given longer than usual brings that time with it, on top of its check's."""
        return 0 if seconds <= self.usual_seconds else seconds

    def own_text(self, file: SourceFile, kind: str) -> str:
        """The file's code or Markdown, without the cells that are as they were released."""
        return "\n\n".join(
            cell.text for cell in file.cells if cell.kind == kind and cell.text.strip() not in self.given
        )

    def own_writing(self, item: str, file: SourceFile) -> str:
        """Also without the lines of the notebook's instructions, which an export to Markdown brings along."""
        book = self.notebook_of(item)
        given = {line.strip() for cell in book.cells if not cell.answer for line in cell.text.splitlines()} - {""}
        return "\n".join(line for line in self.own_text(file, "markdown").split("\n") if line.strip() not in given)

    def given_functions(self) -> set[str]:
        code = "\n".join(text for text, kind in self.given.items() if kind == "code")
        return {name for name in re.findall(r"(?m)^def (\w+)", code) if writes_function(code, name)}
