"""The deductions and limits in words, written from the settings so that the notebooks cannot misstate them."""

from collections.abc import Iterator
from decimal import Decimal

from autograder.kit.analysis.lint import LINT_RULES
from autograder.kit.records.plan import is_header
from autograder.model import Assignment, Item

PLACEHOLDER = "{{deductions}}"
LOOP_RULES = {
    "intentional": "With a `break` or `return` it is free. Any other loop that gets stuck fails its tests, "
    "and costs nothing more.",
    "caught": "So does any other loop that a test finds stuck. `while True` with a `break` or `return` "
    "that works is free.",
    "strict": "So does any other loop that a test finds stuck. This course also charges for every "
    "`while True`, even one with a `break`.",
}

SPELLING_SHARE = Decimal("0.1")  # of the points that a name or key spelt otherwise blocks


def plain_number(number: Decimal) -> str:
    return f"{number.normalize():f}"


def counted(number: Decimal | int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{plain_number(Decimal(number))} {noun}s"


def loop_points(assignment: Assignment) -> Decimal:
    return assignment.points * assignment.deductions.loop_percent / 100


def fix_cap(item: Item) -> Decimal:
    """The most that the checks which one small edit would mend may lose."""
    return item.points * (item.one_slip or 100) / 100


def rules_text(assignment: Assignment) -> str:
    """It mentions only what this assignment has."""
    lines = [*charged_lines(assignment), *_how_it_is_read(assignment)]
    if caps := [f"{plain_number(fix_cap(item))} in `{item.name}`" for item in assignment.items if item.one_slip]:
        lines.append(
            "- **One slip costs once.** If up to three small edits would mend your code, such as a colon or an "
            f"operator, the tests that they mend lose at most {' and '.join(caps)} for each edit. A function's "
            "name or a key that you spell otherwise throughout costs a tenth of the points that it blocks."
        )
    lines += [forbid_text(item) for item in assignment.items if item.forbid]
    if has_robot(assignment):
        fate = "fails" if assignment.unreached == "zero" else "is marked by a person"
        lines.append(f"- **A test that the robot cannot reach**, in a game that otherwise runs, {fate}.")
    return "\n".join([*lines, *due_lines(assignment)])


def charged_lines(assignment: Assignment) -> list[str]:
    rules, lines = assignment.deductions, []
    if rules.style:
        lines.append(
            f"- **Style** costs {plain_number(rules.style / 2)} for each kind of fault, and at most "
            f"{plain_number(rules.style)} a file. The kinds: {'; '.join(_style_faults(assignment))}."
        )
    if rules.zip:
        lines.append(
            f"- **Handing in** anything but one ZIP file (`{assignment.zip_name}`) costs {plain_number(rules.zip)}."
        )
    if rules.loop_percent:
        lines.append(
            f"- **An endless loop** costs {plain_number(loop_points(assignment))} if it is a `while True` (or the "
            f"like) that has no way out. {LOOP_RULES[rules.loops]} A loop in a trial cell is free."
        )
    return lines


def due_lines(assignment: Assignment) -> list[str]:
    return [f"- **Due** {assignment.due:%Y-%m-%d %H:%M %Z}.{late_text(assignment)}"] if assignment.due else []


def _style_faults(assignment: Assignment) -> Iterator[str]:
    if has_header(assignment):
        yield "no header filled in, in any file (which costs once)"
    if any(item.functions for item in assignment.items):
        yield "a required function with no docstring"
    games = {item.notebook for item in assignment.items if item.kind in ("game", "script")}
    if any(item.kind == "function" and not (item.answers and item.notebook in games) for item in assignment.items):
        yield "asking for typing as it loads" + (", in any file but the game's" if games else "")
    yield from LINT_RULES


def _how_it_is_read(assignment: Assignment) -> Iterator[str]:
    limits = assignment.limits
    seconds = sorted({item.seconds for item in assignment.items if item.kind not in ("text", "notebook")})
    if has_ready_made(assignment):
        yield (
            "- **The helper file is no answer.** An answer that takes its result from what the helper file has "
            "ready-made fails its tests. Your trial cells may use that freely."
        )
    if not seconds:
        yield f"- **Limits:** {limits.check_seconds} seconds of work for a cell, and {limits.memory_mb} MB of memory."
        return
    yield (
        "- **Trial cells and old drafts** cost no test points. A notebook is read as it stands, and also as just its "
        "answer cells and what they need. For each item, the better reading counts."
    )
    yield (
        f"- **Limits:** {' or '.join(f'{s:g}' for s in seconds)} seconds of work for one call or between two questions "
        f"(pauses are skipped), {limits.check_seconds} seconds for a whole test, and {limits.memory_mb} MB of memory."
    )


def has_header(assignment: Assignment) -> bool:
    return any(is_header(cell.text) for book in assignment.notebooks for cell in book.cells)


def has_robot(assignment: Assignment) -> bool:
    return any(item.kind in ("game", "script") for item in assignment.items) and "Game(" in _shared_code(assignment)


def has_ready_made(assignment: Assignment) -> bool:
    return "READY_MADE" in _shared_code(assignment)


def _shared_code(assignment: Assignment) -> str:
    """That of the helper file and of the released cells."""
    helper = assignment.folder / f"{assignment.helper}.py"
    cells = [cell.text for book in assignment.notebooks for cell in book.cells if cell.kind == "code"]
    return "\n".join([*cells, helper.read_text(encoding="utf-8-sig") if helper.exists() else ""])


def forbid_text(item: Item) -> str:
    names = ", ".join(f"`{name}`" for name in item.forbid)
    return f"- **Not allowed** in `{item.name}`: {names}. An answer that uses one fails all of that item's tests."


def late_text(assignment: Assignment) -> str:
    """What follows the due time."""
    cost, free = assignment.deductions.late_per_day, assignment.slip_days
    slip_days = f" You have {counted(free, 'free late day')} for the whole term." if free else ""
    return f" Each day begun after that costs {plain_number(cost)}.{slip_days}" if cost else ""
