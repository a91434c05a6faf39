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
from autograder.model import Check, Item


def with_rubric(path: Path, rubric: Rubric, found: list[Item], cells: Cells) -> list[Item]:
    """`found` are the items that the notebooks show."""
    if not cells and not rubric.lists_items:
        raise UsageError(f"{path.parent} has no notebook")
    items = _listed(path, rubric, found, cells) if rubric.lists_items else found
    names = [item.name for item in items]
    if unknown := rubric.items.keys() - names:
        refuse(path, f"items.{min(unknown)}", f"the notebooks have no such item; they have {', '.join(names)}")
    return [
        _adjusted(path, item, rubric.items[item.name], names[:number]) if item.name in rubric.items else item
        for number, item in enumerate(items)
    ]


def notebook_order(rubric: Rubric, items: list[Item], cells: Cells) -> list[str]:
    return list(dict.fromkeys(item.notebook for item in items) if rubric.lists_items else cells)


def _listed(path: Path, rubric: Rubric, found: list[Item], cells: Cells) -> list[Item]:
    shown = {item.name: item for item in found if item.kind != "notebook"}
    items = [_item(path, name, settings, shown.get(name), cells) for name, settings in rubric.items.items()]
    if strays := cells.keys() - {item.notebook for item in items}:
        refuse(path, "items", f"no item has the notebook {min(strays)}.ipynb")
    titled = {check.id: check for item in shown.values() for check in item.checks}
    checks = [
        _check(cell, titled.get(cell.id), notebook, [item.name for item in items if item.notebook == notebook])
        for notebook, book in cells.items()
        for cell in book
        if cell.points is not None
    ]
    return [with_checks(path, p, [c for c in checks if c.item == p.name], cells[p.notebook]) for p in items]


def _item(path: Path, name: str, settings: RubricItem, shown: Item | None, cells: Cells) -> Item:
    """It asks for the function of its own name, unless the rubric or the notebook shows something else."""
    if settings.points is None:
        refuse(path, f"items.{name}.points", "this setting is required, since another item has it")
    lone = next(iter(cells)) if len(cells) == 1 else name
    notebook = settings.notebook or (name if name in cells else shown.notebook if shown else lone)
    if notebook not in cells:
        refuse(path, f"items.{name}", f"there is no {notebook}.ipynb in {path.parent}")
    if shown and shown.answers and not settings.kind and settings.functions is None and shown.functions != (name,):
        return replace(shown, points=settings.points, uses=())
    if not name.isidentifier():
        refuse(path, f"items.{name}", "an item's name may hold only letters, digits and underscores")
    kind = settings.kind or "function"
    functions = {"function": (name,), "script": (), "game": ("main",), "text": ()}[kind]
    return Item(name, notebook, kind, functions, (), settings.points, SECONDS, ())


def _check(cell: SourceCell, shown: Check | None, notebook: str, items: list[str]) -> Check:
    if cell.title:
        title = cell.title if ":" in cell.title or not shown else shown.title
        settings = title.partition(":")[0]
    else:  # a plain nbgrader cell, or one that a person marks
        grade_id = own_id(notebook, cell.id)
        owners = items if len(items) == 1 else [name for name in items if grade_id.startswith(name)]
        settings = max(owners, key=len, default="")
        title = f"{settings}: {re.sub('[-_]+', ' ', grade_id.removeprefix(settings)).strip() or 'test'}"
    if settings not in items:
        raise UsageError(f"{cell.where}: its title or grade_id must start with an item: {', '.join(items)}")
    return cell.as_check(title, settings)


def _adjusted(path: Path, item: Item, settings: RubricItem, earlier: list[str]) -> Item:
    key = f"items.{item.name}"
    _refuse_misfits(path, item, settings)
    if not all(word.isidentifier() for each in settings.functions or () for word in each.split(".", 1)):
        refuse(path, key, "the names of its functions may hold only letters, digits and underscores")
    for other in settings.uses or ():
        if other not in earlier:
            refuse(path, f"{key}.uses", f"{other!r} is not an earlier item")
    if settings.kind not in (None, item.kind):
        item = replace(item, kind=settings.kind, functions=("main",) if settings.kind == "game" else (), methods=())
    if settings.functions is not None:
        functions = tuple(dict.fromkeys(each.partition(".")[0] for each in settings.functions))
        item = replace(item, functions=functions, methods=tuple(each for each in settings.functions if "." in each))
    return replace(
        item,
        uses=item.uses if settings.uses is None else settings.uses,
        seconds=float(settings.seconds or item.seconds),
        one_slip=settings.one_slip,
        forbid=forbidden_names(path, item.name, settings.forbid),
    )


def _refuse_misfits(path: Path, item: Item, settings: RubricItem) -> None:
    """Settings that would do nothing for an item of its kind."""
    if item.kind == "notebook":
        keys, reason = ["kind", "functions", "uses"], "is for an item of `with check` cells, or one with points"
    elif "text" in (item.kind, settings.kind):
        keys, reason = ["one_slip", "forbid"], "is for code, and this item is text"
    else:
        return
    for key in keys:
        if getattr(settings, key):
            refuse(path, f"items.{item.name}.{key}", reason)
