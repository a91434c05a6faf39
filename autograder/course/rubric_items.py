"""Applies the rubric's `[items]` to an assignment.

Settings alone adjust the items that the notebooks show. A rubric that gives points lists every item itself.
"""

import re
from dataclasses import replace
from pathlib import Path

from autograder.course.items import SECONDS
from autograder.course.notebooks import SourceCell
from autograder.course.points import with_checks
from autograder.course.settings import Rubric, RubricItem, forbidden_names, refuse
from autograder.course.sources import Cells
from autograder.errors import UsageError
from autograder.kit.records.source import own_id
from autograder.model import Check, Part


def with_rubric(path: Path, rubric: Rubric, found: list[Part], cells: Cells) -> list[Part]:
    """`found` are the items that the notebooks show."""
    if not cells and not rubric.lists_items:
        raise UsageError(f"{path.parent} has no notebook")
    parts = _listed(path, rubric, found, cells) if rubric.lists_items else found
    names = [part.name for part in parts]
    if unknown := rubric.items.keys() - names:
        refuse(path, f"items.{min(unknown)}", f"the notebooks have no such item; they have {', '.join(names)}")
    return [
        _adjusted(path, part, rubric.items[part.name], names[:number]) if part.name in rubric.items else part
        for number, part in enumerate(parts)
    ]


def notebook_order(rubric: Rubric, parts: list[Part], cells: Cells) -> list[str]:
    return list(dict.fromkeys(part.notebook for part in parts) if rubric.lists_items else cells)


def _listed(path: Path, rubric: Rubric, found: list[Part], cells: Cells) -> list[Part]:
    shown = {part.name: part for part in found if part.kind != "notebook"}
    parts = [_part(path, name, item, shown.get(name), cells) for name, item in rubric.items.items()]
    if strays := cells.keys() - {part.notebook for part in parts}:
        refuse(path, "items", f"no item has the notebook {min(strays)}.ipynb")
    titled = {check.id: check for part in shown.values() for check in part.checks}
    checks = [
        _check(cell, titled.get(cell.id), notebook, [part.name for part in parts if part.notebook == notebook])
        for notebook, book in cells.items()
        for cell in book
        if cell.points is not None
    ]
    return [with_checks(path, p, [c for c in checks if c.part == p.name], cells[p.notebook]) for p in parts]


def _part(path: Path, name: str, item: RubricItem, shown: Part | None, cells: Cells) -> Part:
    """It asks for the function of its own name, unless the rubric or the notebook shows something else."""
    if item.points is None:
        refuse(path, f"items.{name}.points", "this setting is required, since another item has it")
    lone = next(iter(cells)) if len(cells) == 1 else name
    notebook = item.notebook or (name if name in cells else shown.notebook if shown else lone)
    if notebook not in cells:
        refuse(path, f"items.{name}", f"there is no {notebook}.ipynb in {path.parent}")
    if shown and shown.answers and not item.kind and item.functions is None and shown.functions != (name,):
        return replace(shown, points=item.points, uses=())
    if not name.isidentifier():
        refuse(path, f"items.{name}", "an item's name may hold only letters, digits and underscores")
    kind = item.kind or "function"
    functions = {"function": (name,), "script": (), "game": ("main",), "text": ()}[kind]
    return Part(name, notebook, kind, functions, (), item.points, SECONDS, ())


def _check(cell: SourceCell, shown: Check | None, notebook: str, items: list[str]) -> Check:
    if cell.title:
        title = cell.title if ":" in cell.title or not shown else shown.title
        item = title.partition(":")[0]
    else:  # a plain nbgrader cell, or one that a person marks
        grade_id = own_id(notebook, cell.id)
        owners = items if len(items) == 1 else [name for name in items if grade_id.startswith(name)]
        item = max(owners, key=len, default="")
        title = f"{item}: {re.sub('[-_]+', ' ', grade_id.removeprefix(item)).strip() or 'test'}"
    if item not in items:
        raise UsageError(f"{cell.where}: its title or grade_id must start with an item: {', '.join(items)}")
    return cell.as_check(title, item)


def _adjusted(path: Path, part: Part, item: RubricItem, earlier: list[str]) -> Part:
    key = f"items.{part.name}"
    _refuse_misfits(path, part, item)
    if not all(word.isidentifier() for each in item.functions or () for word in each.split(".", 1)):
        refuse(path, key, "the names of its functions may hold only letters, digits and underscores")
    for other in item.uses or ():
        if other not in earlier:
            refuse(path, f"{key}.uses", f"{other!r} is not an earlier item")
    if item.kind not in (None, part.kind):
        part = replace(part, kind=item.kind, functions=("main",) if item.kind == "game" else (), methods=())
    if item.functions is not None:
        functions = tuple(dict.fromkeys(each.partition(".")[0] for each in item.functions))
        part = replace(part, functions=functions, methods=tuple(each for each in item.functions if "." in each))
    return replace(
        part,
        uses=part.uses if item.uses is None else item.uses,
        seconds=float(item.seconds or part.seconds),
        one_slip=item.one_slip,
        forbid=forbidden_names(path, part.name, item.forbid),
    )


def _refuse_misfits(path: Path, part: Part, item: RubricItem) -> None:
    """Settings that would do nothing for an item of its kind."""
    if part.kind == "notebook":
        keys, reason = ["kind", "functions", "uses"], "is for an item of `with check` cells, or one with points"
    elif "text" in (part.kind, item.kind):
        keys, reason = ["one_slip", "forbid"], "is for code, and this item is text"
    else:
        return
    for key in keys:
        if getattr(item, key):
            refuse(path, f"items.{part.name}.{key}", reason)
