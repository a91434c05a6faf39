"""What can be said of a program without running it: its functions, loops and faults of style."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.runtime.lint import LINT_RULES, lint
from autograder.runtime.magics import parse_cell
from autograder.runtime.names import names_read, needed
from autograder.runtime.program import ParsedCell, Program
from autograder.runtime.source import Place

NO_DOCSTRING = "a required function has no docstring"


class StaticFacts(NamedTuple):
    functions: Sequence[str] = ()  # the student's own, at the top level
    worked_on: Sequence[str] = ()  # the parts' files that hold code of the student's
    style: Sequence[tuple[str, Place]] = ()  # each fault, in words
    constant_loops: Sequence[tuple[Place, bool]] = ()  # each `while True` or the like, and whether it has a way out
    syntax_errors: Sequence[tuple[Place, str]] = ()
    has_main: bool = False  # the game has a main() that takes no arguments
    has_trials: bool = False  # the game's file does more at the top level than call main()
    patchable: Sequence[str] = ()  # the functions that the student defines, or that the notebooks name


def static_facts(program: Program) -> StaticFacts:
    undocumented: list[Place] = []
    has_main = False
    for part in program.plan.parts.values():
        defined = program.defined_in(program.parts.get(part.name, ""))
        undocumented += [
            defined[name].place for name in part.functions if name in defined and not defined[name].documented
        ]
        if part.kind == "game" and "main" in defined:
            has_main = not defined["main"].required_arguments
    not_theirs = {"_main", *program.plan.given_functions()}
    games, files = program.files_of("game"), program.files_of("function", "game")
    own_cells = [cell for cell in program.cells.values() if not cell.given and cell.file in files]
    named = re.findall(r"(?:def |`)(\w+)\(", "\n".join([*program.plan.given, *program.texts.values()]))
    return StaticFacts(
        patchable=sorted({*named, *program.plan.functions}),
        functions=list(dict.fromkeys(each.name for each in program.definitions if each.name not in not_theirs)),
        worked_on=sorted({cell.file for cell in own_cells}),
        style=[(NO_DOCSTRING, place) for place in dict.fromkeys(undocumented)] + _lint(program, own_cells),
        constant_loops=[(loop.place, loop.way_out) for loop in program.loops if loop.constant_true],
        syntax_errors=program.syntax_errors,
        has_main=has_main,
        has_trials=any(s.acts and not (s.calls_main or s.given) for file in games for s in program.statements[file]),
    )


def _lint(program: Program, cells: list[ParsedCell]) -> list[tuple[str, Place]]:
    """Lines that we released are free, and so is a notebook's cell that the answer does not need."""
    found = {
        (rule, Place(cell.file, cell.number, line))
        for cell in cells
        for rule, line in lint(parse_cell(cell.python)[0], cell.python.split("\n"))  # `cell.tree` has ticks in it
    }
    if found:
        given = {line.strip()[:200] for text in program.plan.given for line in text.split("\n")}
        answers = set(_answer_cells(program))
        found = {(rule, at) for rule, at in found if at[:2] in answers and program.line_at(at) not in given}
    return sorted(found, key=lambda each: (LINT_RULES.index(each[0]), each[1]))


def _answer_cells(program: Program) -> Iterator[tuple[str, int]]:
    names = {name for part in program.plan.parts.values() for name in part.functions}
    cells, scripts = list(program.cells.values()), program.scripts()
    whole = [cell for cell in cells if not cell.number or (cell.file in scripts and cell.asks)]
    names.update(*(names_read(statement) for cell in whole for statement in cell.tree.body))
    names.update(alias.name for cell in cells for alias in ast.walk(cell.tree) if isinstance(alias, ast.alias))
    for file in program.files:
        own = [cell for cell in cells if cell.file == file]
        setters = needed([statement for cell in own for statement in cell.tree.body], names)
        statements = {statement for found in setters.values() for statement in found}
        yield from ((file, cell.number) for cell in own if cell in whole or statements.intersection(cell.tree.body))
