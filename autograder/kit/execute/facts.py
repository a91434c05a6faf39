"""What can be said of a program without running it: its functions, loops and faults of style."""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autograder.kit.analysis.lint import LINT_RULES, lint
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.execute.cell_orders import AS_IT_STANDS, CellOrder, in_each_order, orders_for
from autograder.kit.execute.program import Definition, Program, Statement
from autograder.kit.records.source import Place

NO_DOCSTRING = "a required function has no docstring"


class StaticFacts(NamedTuple):
    functions: Sequence[str] = ()  # the student's own, at the top level
    worked_on: Sequence[str] = ()  # the items' files that hold code of the student's
    style: Sequence[tuple[str, Place]] = ()  # each fault, in words
    constant_loops: Sequence[tuple[Place, bool]] = ()  # each `while True` or the like, and whether it has a way out
    trial_loops: Sequence[Place] = ()  # those that the answer does not need, which are not among the above
    syntax_errors: Sequence[tuple[Place, str]] = ()
    has_main: bool = False  # the game has a main() that takes no arguments
    has_trials: bool = False  # the game's file does more at the top level than call main()
    patchable: Sequence[str] = ()  # the functions that the student defines, or that the notebooks name
    cell_orders: Mapping[str, Sequence[CellOrder]] = {}  # those to try, by item


def facts_for_tests(program: Program) -> StaticFacts:
    """Only those that a running test asks for. The others take longer to find than most tests take."""
    return StaticFacts(_own_functions(program), patchable=_patchable(program), syntax_errors=program.syntax_errors)


def static_facts(program: Program) -> StaticFacts:
    games, worked_on = program.files_of("game"), _worked_on(program)
    mains = [program.defined_in(file).get("main") for file in games]
    tidied = in_each_order(program)[:AS_IT_STANDS] or [program]
    needed = [
        loop
        for loop in program.loops
        if program.in_a_script(loop.place) or all(_holds(each, loop.place) for each in tidied)
    ]
    return facts_for_tests(program)._replace(
        worked_on=worked_on,
        style=[fault for file in worked_on for fault in min((_style(each, file) for each in tidied), key=len)],
        constant_loops=[(loop.place, loop.way_out) for loop in needed if loop.constant_true],
        trial_loops=[loop.place for loop in program.loops if loop not in needed],
        has_main=any(main and not main.required_arguments for main in mains),
        has_trials=any(_is_trial(statement) for file in games for statement in program.statements[file]),
        cell_orders={item: orders_for(program, item) for item in program.plan.items},
    )


def _worked_on(program: Program) -> list[str]:
    files = program.files_of("function", "script", "game", "notebook")
    return sorted({cell.file for cell in program.cells.values() if not cell.given and cell.file in files})


def _patchable(program: Program) -> list[str]:
    named = re.findall(r"(?:def |`)(\w+)\(", "\n".join([*program.plan.given, *program.texts.values()]))
    return sorted({*named, *program.plan.functions})


def _own_functions(program: Program) -> list[str]:
    given = program.plan.given_functions()
    return list(
        dict.fromkeys(each.name for each in program.definitions if not each.is_class and each.name not in given)
    )


def _holds(program: Program, line: Place) -> bool:
    return any(
        each.place.cell == line.cell and each.place.line <= line.line <= (each.node.end_lineno or 0)
        for each in program.statements[line.file]
    )


def _is_trial(statement: Statement) -> bool:
    """To set a constant is none."""
    if not statement.acts or statement.calls_main or statement.given:
        return False
    return not isinstance(statement.node, ast.Assign) or any(isinstance(n, ast.Call) for n in ast.walk(statement.node))


def _style(program: Program, file: str) -> list[tuple[str, Place]]:
    """Lines that we released are free, and so is a notebook's cell that the answer does not need."""
    places = {each.place for each in program.statements[file] if not each.given}
    undocumented = [(NO_DOCSTRING, each.place) for each in _required(program, file, places) if not each.documented]
    return undocumented + _lint_faults(program, file, {place.cell for place in places})


def _required(program: Program, file: str, places: set[Place]) -> list[Definition]:
    """The file's required functions that are defined at one of these places."""
    items = [item for item in program.plan.items.values() if program.items.get(item.name) == file]
    names = dict.fromkeys(name for item in items for name in item.functions)
    defined = {each.name: each for each in program.definitions if each.place in places}
    return [defined[name] for name in names if name in defined]


def _lint_faults(program: Program, file: str, cell_numbers: set[int]) -> list[tuple[str, Place]]:
    found = set()
    for cell in program.cells.values():
        if cell.file == file and cell.number in cell_numbers:
            tree = parse_cell(cell.python)[0]  # `cell.tree` has ticks in it
            found |= {(rule, Place(file, cell.number, line)) for rule, line in lint(tree, cell.python.split("\n"))}
    if not found:
        return []
    given = {line.strip()[:200] for text in program.plan.given for line in text.split("\n")}
    own = [(rule, at) for rule, at in found if program.line_at(at) not in given]
    return sorted(own, key=lambda each: (LINT_RULES.index(each[0]), each[1]))
