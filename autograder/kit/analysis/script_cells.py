"""Which of a student's cells answers an item that is a script."""

from collections import Counter

from autograder.kit.records.plan import Plan
from autograder.kit.records.source import Cell, SourceFile


def script_cell(plan: Plan, part: str, file: SourceFile) -> Cell | None:
    """The item's answer cell; or, if that is lost or untouched, the first of the student's own in its place."""
    code = [cell for cell in file.cells if cell.kind == "code"]
    if (released := plan.answer_cell(part)) is None or (code and not code[0].number):
        return code[0] if code else None  # a plain .py file
    for cell in code:
        if cell.id and cell.id == released.id and cell.text.strip() not in ("", released.text.strip()):
            return cell
    book = plan.notebook_of(part).cells
    texts = Counter(cell.text.strip() for cell in book)
    lessons = {cell.text.strip(): cell.number for cell in book if texts[cell.text.strip()] == 1 and not cell.answer}
    place = 0  # of the last lesson, in the released notebook
    candidates: dict[int, Cell] = {}  # the first below each lesson since the answer before
    for cell in file.cells:
        place = lessons.get(cell.text.strip(), place)
        is_own = cell.kind == "code" and cell.text.strip() not in (*plan.given, "") and not cell.id
        if is_own and place < released.number and not any(each.answer for each in book[place : released.number - 1]):
            candidates[place] = candidates.get(place, cell)
    return candidates[max(candidates)] if candidates else None
