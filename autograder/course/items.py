"""Finds an assignment's items in its notebooks.

The `with check` cells whose titles start with one name are an item, and the answer cells that they test say what it
asks for. A notebook's other graded cells are one more item, which is graded as nbgrader would grade it.
"""

import ast
import functools
import re
from dataclasses import dataclass, field
from decimal import Decimal

from autograder.course.notebooks import SourceCell
from autograder.course.sources import Cells
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_bound, names_set, needed, variables
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.kit.records.source import own_id
from autograder.model import Check, Item, ItemKind

SECONDS = 2.0  # for one call, unless the rubric says otherwise
PREFIX = re.compile(r"([\w.-]+): ")
ANOTHER_CHECK = re.compile(r"(?m)^(?:def check\(|(?:from|import) (?!highcard_|autograder)\S+ .*\bcheck\b)")


@dataclass(eq=False)
class _Sketch:
    name: str
    notebook: str
    tests: list[SourceCell] = field(default_factory=list)
    answers: list[SourceCell] = field(default_factory=list)
    kind: ItemKind = "script"
    functions: list[str] = field(default_factory=list)
    methods: list[str] = field(default_factory=list)

    @property
    def calls(self) -> set[str]:
        return {name for test in self.tests for name in _calls(test)}

    @property
    def statements(self) -> list[ast.stmt]:
        return [node for cell in self.answers for node in _statements(cell)]


def items_in(cells: Cells, cell_seconds: float) -> list[Item]:
    """The notebooks' own items come first, so that nothing which a `with check` cell does can reach them."""
    sketches = [sketch for notebook, found in cells.items() for sketch in _titled_items(notebook, found)]
    taken = {test.id for sketch in sketches for test in sketch.tests}
    rest = {name: [c for c in found if c.points is not None and c.id not in taken] for name, found in cells.items()}
    # A plain test may read what any notebook before it has written.
    run_in_turn = any(cell.is_test and not cell.task for found in rest.values() for cell in found)
    items = [
        _notebook_item(name, found, cell_seconds)
        for name, found in rest.items()
        if found or run_in_turn or all(sketch.notebook != name for sketch in sketches)
    ]
    for sketch in sketches:
        _find_what_it_asks(sketch, {other.name for other in sketches})
    _share_out_methods(sketches)
    _name_apart(sketches, {item.name for item in items})
    return items + [_item(sketch, sketches[:number]) for number, sketch in enumerate(sketches)]


def _notebook_item(notebook: str, graded: list[SourceCell], seconds: float) -> Item:
    checks = tuple(cell.as_check(f"{notebook}: {cell.id}", notebook) for cell in graded)
    return Item(notebook, notebook, "notebook", (), (), _total(checks), seconds, checks)


def _titled_items(notebook: str, cells: list[SourceCell]) -> list[_Sketch]:
    if any(cell.kind == "code" and ANOTHER_CHECK.search(cell.source) for cell in cells):
        return []  # such as pytest-check's
    above: list[SourceCell] = []  # the answers
    sketches: dict[str, _Sketch] = {}
    for cell in cells:
        if cell.answer and cell.kind == "code":
            above.append(cell)
        if not (cell.is_test and cell.kind == "code" and cell.title):
            continue
        prefix = PREFIX.match(cell.title)
        named = [each for each in above if prefix and prefix[1] in _names_of(each, notebook)]
        tested = named[-1:] or _tested_by(cell, above)  # several classes may have such a method
        name = prefix[1] if prefix else _name_for(cell, tested, notebook)
        sketch = sketches.setdefault(name, _Sketch(name, notebook))
        sketch.tests.append(cell)
        sketch.answers += [each for each in tested if each not in sketch.answers]
    return list(sketches.values())


@functools.lru_cache(512)
def _names_of(answer: SourceCell, notebook: str) -> set[str]:
    """Those by which a check's title may point to it."""
    methods = _methods(_statements(answer))
    return {own_id(notebook, answer.id), *_defined(answer), *methods, *(each.partition(".")[2] for each in methods)}


def _tested_by(test: SourceCell, above: list[SourceCell]) -> list[SourceCell]:
    """The nearest answer, unless that only defines functions and the test calls those of an earlier one."""
    for cell in reversed(above):
        is_program = "main" in _defined(cell) or _acting(_statements(cell)) and not _defined(cell)
        if is_program or _asks(cell) or _calls(test).intersection(_defined(cell)):
            return [cell]
    return above[-1:]


def _name_for(test: SourceCell, tested: list[SourceCell], notebook: str) -> str:
    """For a check whose title names no item."""
    functions = [name for cell in tested for name in _defined(cell) if name in _calls(test)]
    return [*functions, *(own_id(notebook, cell.id) for cell in tested), notebook][0]


def _find_what_it_asks(sketch: _Sketch, names: set[str]) -> None:
    """`names` are those of all the items. It is a script unless its name or its checks show otherwise."""
    defined = [name for cell in sketch.answers for name in _defined(cell)]
    called = [name for name in defined if name in sketch.calls and name != "main"]
    methods = [each for each in _methods(sketch.statements) if sketch.name in (each, each.partition(".")[2])]
    if sketch.name in defined and sketch.name != "main":
        sketch.functions = [sketch.name, *(name for name in called if name not in names)]
    elif methods:
        sketch.functions, sketch.methods = [methods[-1].partition(".")[0]], methods[-1:]
    elif "main" in defined and not (called and "main" in names - {sketch.name}):
        sketch.kind, sketch.functions = "game", ["main"]
        return
    elif not _asks(*sketch.answers):
        sketch.functions = called or ([] if _acting(sketch.statements) else defined)
    if sketch.functions or not sketch.answers:
        sketch.kind = "function"


def _share_out_methods(sketches: list[_Sketch]) -> None:
    """Where some methods are items, the first item on their whole class is about the rest, such as `__init__`."""
    taken = {method for sketch in sketches for method in sketch.methods}
    for name in {method.partition(".")[0] for method in taken}:
        if whole := next((sketch for sketch in sketches if name in sketch.functions and not sketch.methods), None):
            own = (each for each in _methods(whole.statements) if each.startswith(f"{name}."))
            whole.methods = [each for each in own if each not in taken]


def _name_apart(sketches: list[_Sketch], taken: set[str]) -> None:
    for sketch in sketches:
        if sketch.name in taken:
            sketch.name = (
                f"{sketch.name}_checks" if sketch.name == sketch.notebook else f"{sketch.notebook}_{sketch.name}"
            )
        taken.add(sketch.name)


def _item(sketch: _Sketch, earlier: list[_Sketch]) -> Item:
    checks = tuple(cell.as_check(_full_title(cell.title, sketch.name), sketch.name) for cell in sketch.tests)
    return Item(
        sketch.name,
        sketch.notebook,
        sketch.kind,
        functions=tuple(sketch.functions),
        uses=tuple(other.name for other in earlier if _builds_on(sketch, other)),
        points=_total(checks),
        seconds=SECONDS,
        checks=checks,
        methods=tuple(sketch.methods),
        answers=tuple(own_id(sketch.notebook, cell.id) for cell in sketch.answers),
    )


def _builds_on(sketch: _Sketch, other: _Sketch) -> bool:
    """May the reference stand in for the other? Never where it would do this item's own work."""
    if set(sketch.functions) & set(other.functions):
        return bool(sketch.methods and other.methods)
    shares_a_cell = any(cell in other.answers for cell in sketch.answers)
    if other.kind == "game" or not sketch.answers or (shares_a_cell and not (sketch.kind == other.kind == "function")):
        return False
    own = [node for node in sketch.statements if not shares_a_cell or getattr(node, "name", "") in sketch.functions]
    read = {name for node in own for name in _variables(node)} - {name for node in own for name in names_bound(node)}
    if other.kind == "function":
        return not (read | sketch.calls).isdisjoint(other.functions)
    sets = {name for node in _acting(other.statements) for name in names_set(node)}
    return sketch.notebook == other.notebook and not _asks(*other.answers) and not read.isdisjoint(sets)


def _full_title(title: str, sketch: str) -> str:
    return title if PREFIX.match(title) else f"{sketch}: {title}"


def _total(checks: tuple[Check, ...]) -> Decimal:
    return sum((check.points for check in checks), Decimal(0))


@functools.lru_cache(512)
def _calls(test: SourceCell) -> set[str]:
    """What it calls in its code or in its calls' texts, apart from its title, hints and comments."""
    code = re.sub(r"""(?m)^\s*#.*|hint=(["']).*?\1""", "", test.source.replace(test.title, "", 1))
    return set(re.findall(r"(?<![\w.])(\w+)\(", code.replace("\\n", " ")))


def _methods(statements: list[ast.stmt]) -> list[str]:
    classes = (node for node in statements if isinstance(node, ast.ClassDef))
    return [f"{each.name}.{node.name}" for each in classes for node in each.body if isinstance(node, ast.FunctionDef)]


def _defined(cell: SourceCell) -> list[str]:
    return [node.name for node in _statements(cell) if isinstance(node, DEFINITIONS)]


def _acting(statements: list[ast.stmt]) -> list[ast.stmt]:
    return [node for node in statements if not isinstance(node, DEFINITIONS + IMPORTS)]


@functools.lru_cache(512)
def _asks(*cells: SourceCell) -> bool:
    """Do they ask for typing as they run?"""
    if not any("input" in cell.source for cell in cells):
        return False
    statements = [node for cell in cells for node in _statements(cell)]
    acting = _acting(statements)
    called = needed(statements, {name for node in acting for name in variables(node)})
    return any("input" in variables(node) for node in [*acting, *(each for nodes in called.values() for each in nodes)])


@functools.lru_cache(512)  # each item asks about every item before it
def _variables(statement: ast.stmt) -> set[str]:
    return variables(statement)


@functools.lru_cache(512)  # each test asks about every answer above it
def _statements(cell: SourceCell) -> list[ast.stmt]:
    try:
        return parse_cell(cell.source)[0].body
    except UNREADABLE:
        return []
