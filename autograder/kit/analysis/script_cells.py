"""Which of a student's cells answers an item that is a script."""

from collections import Counter

from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Cell, SourceFile


def script_cell(plan: Plan, item: str, file: SourceFile) -> Cell | None:
    """The item's answer cell; or, if that is lost or untouched, the first of the student's own in its place."""
    code = [cell for cell in file.cells if cell.kind == "code"]
    if (released := plan.answer_cell(item)) is None or (code and not code[0].number):
        return code[0] if code else None  # a plain .py file
    for cell in code:
        if cell.id and cell.id == released.id and cell.text.strip() not in ("", released.text.strip()):
            return cell
    book = plan.notebook_of(item).cells
    texts = Counter(cell.text.strip() for cell in book)
    lessons = {cell.text.strip(): cell.number for cell in book if texts[cell.text.strip()] == 1 and not cell.answer}
    kept = (lessons.get(cell.text.strip(), 0) for cell in file.cells)
    task = max((number for number in kept if number < released.number), default=0)  # the last lesson above it
    if any(cell.answer for cell in book[task : released.number - 1]):
        return None
    place = 0
    for cell in file.cells:
        place = lessons.get(cell.text.strip(), place)
        if place == task and cell.kind == "code" and cell.text.strip() not in (*plan.given, "") and not cell.id:
            return cell
    return None
