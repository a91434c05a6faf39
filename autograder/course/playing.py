"""`highcard play`: runs an assignment's reference game in the terminal."""

import ast
import contextlib
import importlib
import sys
from types import ModuleType

from autograder.course.data_files import read_data_files
from autograder.course.imports import use_course
from autograder.course.load import source_cells
from autograder.course.public import helper_source
from autograder.course.reference import solution_files
from autograder.errors import UsageError
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import names_bound, needed, variables
from autograder.kit.records.source import own_id, write_data
from autograder.model import Assignment, Item
from autograder.temporary import temporary_folder


def play_reference(assignment: Assignment) -> None:
    """Its last game, or else its last script."""
    playable = [item for kind in ("script", "game") for item in assignment.items if item.kind == kind]
    if not playable:
        raise UsageError(f"{assignment.name} has no game to play.")
    use_course(assignment.course)
    with temporary_folder() as folder, contextlib.chdir(folder):
        write_data(read_data_files(assignment))
        sys.path.append(str(folder))
        if solution_files(assignment) and hasattr(
            package := importlib.import_module(f"solutions.{assignment.name}"), "main"
        ):
            package.main()
        else:
            _play_from_notebook(assignment, playable[-1])


def _play_from_notebook(assignment: Assignment, item: Item) -> None:
    helper = sys.modules[assignment.helper] = ModuleType(f"trusted.{assignment.helper}")
    sys.modules[helper.__name__] = helper
    exec(helper_source(assignment), vars(helper))
    above: list[ast.stmt] = []
    game = ast.parse("main()").body
    for cell in source_cells(assignment)[item.notebook]:
        if item.kind == "script" and own_id(item.notebook, cell.id) in item.answers:
            game = parse_cell(cell.source)[0].body
            break
        if cell.kind == "code" and not cell.is_test:
            above += parse_cell(cell.source)[0].body
    wanted = {name for node in game for name in variables(node)} - {name for node in game for name in names_bound(node)}
    chosen = {node for nodes in needed(above, {*wanted, "*"}).values() for node in nodes}
    module = ast.Module([*(node for node in above if node in chosen), *game], [])
    exec(compile(module, f"{item.notebook}.ipynb", "exec"), {"__name__": "reference"})
