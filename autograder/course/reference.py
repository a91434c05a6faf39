"""The reference solution as a hand-in, and as the source notebooks' solution regions."""

import ast
import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.course.game_rules import read_code, set_constants
from autograder.course.imports import PACKAGES
from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.errors import UsageError
from autograder.kit.files.text import unix_lines
from autograder.kit.records.plan import HEADER_FIELDS, is_header
from autograder.kit.records.source import Cell, SourceFile, own_id, writes_function
from autograder.model import Assignment, Item, Submission
from autograder.text import decode

REGION = re.compile(r"(?ms)^(def (\w+)\((?:(?!^def ).)*?### BEGIN SOLUTION\n)(.*?^ *)### END SOLUTION")


def reference_submission(assignment: Assignment) -> Submission:
    """The source notebooks. But an item's functions come from `solutions/NAME/`, where that has them."""
    notebooks = as_hand_in("reference", assignment, solved)
    code = [
        SourceFile(path.name, path.stem, (Cell("code", unix_lines(read_code(path))),))
        for path in solution_files(assignment)
    ]
    by_name = {file.name: file for file in notebooks.files}
    chosen = {item.name: by_name[notebooks.items[item.name]] for item in assignment.items}
    for item in (item for item in assignment.items if code and (item.functions or item.kind == "script")):
        if holder := _holder(item, code):
            chosen[item.name] = holder
        elif item.functions and not item.answers:
            folder = assignment.course / "solutions" / assignment.name
            raise UsageError(f"{folder}: no .py file defines what the item {item.name} asks for")
    files = {file.name: file for file in chosen.values()}
    scripts = [file.cells[0].text for file in files.values() if file in code]
    imported = re.findall(r"(?m)^from \.(\w+) import", "\n".join(scripts))
    files |= {file.name: file for file in code if file.module in imported}
    return replace(notebooks, files=tuple(files.values()), items={item: file.name for item, file in chosen.items()})


def solution_files(assignment: Assignment) -> list[Path]:
    """A notebook's own item is always answered by the notebook."""
    if all(item.kind == "notebook" for item in assignment.items):
        return []
    folder = assignment.course / "solutions" / assignment.name
    return sorted(set(folder.glob("*.py")) - {folder / "__init__.py"})


def solved(cell: SourceCell) -> str:
    """Its source, with any empty line of a header filled in."""
    if not is_header(cell.source):
        return cell.source
    return re.sub(rf"\b({'|'.join(HEADER_FIELDS)}):(?=[^\w\n]*(?:\n|$))", r"\1: Reference", cell.source)


def as_hand_in(student: str, assignment: Assignment, text: Callable[[SourceCell], str]) -> Submission:
    """The assignment's own notebooks, with this text in each cell. As from any hand-in, the tests are taken out."""
    files = {}
    for name, found in source_cells(assignment).items():
        cells = list(enumerate((cell for cell in found if not cell.added), 1))
        kept = (c.as_cell(name, text(c), number) for number, c in cells if not (c.is_test and c.kind == "code"))
        ids = tuple((number, own_id(name, cell.id)) for number, cell in cells if cell.id)
        files[name] = SourceFile(f"{name}.ipynb", name, tuple(kept), ids)
    items = {item.name: files[item.notebook].name for item in assignment.items}
    return Submission(student, assignment.name, tuple(files.values()), items)


def _holder(item: Item, files: list[SourceFile]) -> SourceFile | None:
    if item.kind == "script":
        return next((file for file in files if file.module == item.name), None)
    holders = [file for file in files if all(writes_function(file.cells[0].text, name) for name in item.functions)]
    return max(holders, key=lambda file: file.module in (item.name, item.notebook), default=None)


def sync_notebooks(assignment: Assignment, write: bool) -> list[str]:
    """The names of the source notebooks whose solution regions differ from `solutions/`, mended if `write`.

    A constant that comes from the rules is no difference, as its saved value is never used. It is mended too.
    """
    if write:
        _save_constants(assignment)
    modules = _modules_by_function(assignment)
    paths = [assignment.folder / f"{notebook.name}.ipynb" for notebook in assignment.notebooks]
    return [path.name for path in paths if _sync_notebook(path, modules, dict(assignment.rules), write)]


def _save_constants(assignment: Assignment) -> None:
    for package in PACKAGES:
        for path in (assignment.course / package / assignment.name).glob("*.py"):
            saved, code = decode(path.read_bytes()), read_code(path)
            if saved.text != code:
                path.write_bytes(saved.encode(code))


def _modules_by_function(assignment: Assignment) -> dict[str, str]:
    """The text of the reference's file that defines each required function."""
    reference = reference_submission(assignment)
    texts = {file.name: file.cells[0].text for file in reference.files if file.name.endswith(".py")}
    for name, text in texts.items():
        try:
            ast.parse(text)
        except SyntaxError as error:
            path = assignment.course / "solutions" / assignment.name / name
            raise UsageError(f"{path}, line {error.lineno}: {error.msg}") from None
    code_items = (item for item in assignment.items if reference.items[item.name] in texts)
    return {name: texts[reference.items[item.name]] for item in code_items for name in item.functions}


def _sync_notebook(path: Path, modules: dict[str, str], rules: dict[str, object], write: bool) -> bool:
    """Did its solution regions differ?"""
    notebook = json.loads(path.read_bytes())
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    saved = ["".join(cell["source"]) for cell in cells]
    outside = "\n".join(re.sub(r"(?s)### BEGIN SOLUTION.*?### END SOLUTION", "", text) for text in saved)
    placed = {*modules, *re.findall(r"(?m)^(?:def )?(\w+)(?:\(.*:$| = )", outside)}
    refilled = [REGION.sub(lambda match: _refilled(match, modules, placed), text) for text in saved]
    synced = [set_constants(text, rules, path) for text in refilled]
    if write and synced != saved:
        for cell, text in zip(cells, synced, strict=True):
            cell["source"] = text.splitlines(keepends=True)
        path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    return synced != [set_constants(text, rules, path) for text in saved]


def _refilled(match: re.Match[str], modules: dict[str, str], placed: set[str]) -> str:
    region = _region(match[2], modules[match[2]], placed) if match[2] in modules else match[3]
    return f"{match[1]}{region}### END SOLUTION"


def _region(function: str, module: str, placed: set[str]) -> str:
    """The function's body, then each helper and constant that it needs and the notebook does not have yet."""
    lines, tree = module.split("\n"), ast.parse(module)
    named = {name: node for node in tree.body for name in defined_names(node)}
    main = named[function]
    assert isinstance(main, ast.FunctionDef)
    body = main.body if ast.get_docstring(main) is None else main.body[1:]
    first = body[0].lineno - 1
    while lines[first - 1].lstrip().startswith("#"):
        first -= 1
    needed = _needed_by(body, named, placed)
    extras = [_untyped(node, lines) for node in tree.body if node in needed]
    text = "\n\n\n".join(["\n".join(lines[first : main.end_lineno]), *extras])
    # What comes before the end marker, as ruff lays it out.
    if not extras:
        return f"{text}\n    "
    return f"{text}\n\n\n" if extras[-1].startswith("def ") else f"{text}\n"


def _needed_by(body: list[ast.stmt], named: dict[str, ast.stmt], placed: set[str]) -> list[ast.stmt]:
    """The definitions that it leads to and that are not yet placed. Their names are added to `placed`."""
    needed, waiting = [], list(body)
    while waiting:
        for name in _names_used(waiting.pop()):
            if name in named and name not in placed:
                placed.update(defined_names(named[name]))
                needed.append(named[name])
                waiting.append(named[name])
    return needed


def _names_used(node: ast.stmt) -> list[str]:
    """A function's annotations are left behind, so what only they name is not needed."""
    items = [*node.body, *node.args.defaults, *node.decorator_list] if isinstance(node, ast.FunctionDef) else [node]
    return [inner.id for item in items for inner in ast.walk(item) if isinstance(inner, ast.Name)]


def _untyped(node: ast.stmt, lines: list[str]) -> str:
    """The node's text, without the annotations that a beginner's notebook has no imports for."""
    text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
    if not isinstance(node, ast.FunctionDef):
        return text
    for argument in (inner for inner in ast.walk(node.args) if isinstance(inner, ast.arg)):
        argument.annotation = None
    heading = f"def {node.name}({ast.unparse(node.args)}):"
    return re.sub(r"(?ms)\Adef .*?:$", lambda _: heading, text, count=1)


def defined_names(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    return [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
