"""Every small edit to a student's program, and the program with one of them made."""

import ast
import builtins
import copy
import functools
import re
from typing import Any, NamedTuple

from autograder.kit.analysis.exits import last_name
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import BLOCKS, names_set
from autograder.kit.execute.program import Program
from autograder.kit.records.source import Place
from autograder.sandbox.edits.kinds import KINDS, sequences, statements
from autograder.sandbox.edits.kinds.nodes import Several, changed, replaced
from autograder.sandbox.edits.kinds.scope import Around, Scope
from autograder.sandbox.edits.rewriting import rewritten
from autograder.sandbox.edits.syntax import syntax_fixes
from autograder.sandbox.edits.tree import Slot, slots

SYNTAX = "a syntax error"
MOST_SLOTS = 10_000  # in one top-level statement
# These add lines, so the student is shown the `def`.
ABOUT_A_FUNCTION = (statements.missing_return, sequences.empty_case)


class Edit(NamedTuple):
    kind: str
    weight: float
    slot: Slot
    replacement: ast.AST

    def located(self) -> ast.AST:
        """The replacement, with the line numbers that the compiler wants."""
        if not hasattr(self.replacement, "lineno"):
            ast.copy_location(self.replacement, self.slot.node)
        return ast.fix_missing_locations(self.replacement)


class Candidate(NamedTuple):
    """An edit by its number, by which any child of the same student can make it again. It holds no code."""

    top: Place  # the first line of its top-level statement; for a syntax error, the line that changes
    number: int  # among that statement's edits, or among those for syntax errors
    kind: str
    function: str = ""  # that it is in
    statement: int = 0  # the first line of the innermost statement
    score: float = 0
    certain: bool = False  # the code cannot be right as it stands
    last: int = 0  # the function's last line


class Rewrite(NamedTuple):
    """An edit as text."""

    kind: str
    top: Place
    text: str  # of that whole cell
    definition: int = 0  # the line of the `def`, if the edit is about the function as a whole


class Candidates:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.labels = {(cell.file, cell.number): label for label, cell in program.cells.items()}
        # Parsed again, since the program's own trees have ticks in them.
        trees = {label: parse_cell(cell.python)[0] for label, cell in program.cells.items() if not cell.given}
        running = {each.place for written in program.statements.values() for each in written}
        self.tops = {
            place: node
            for label, tree in trees.items()
            for node in tree.body
            if (place := program.place(label, node.lineno)) and place in running
        }
        nodes = [node for top in self.tops.values() for node in ast.walk(top)]
        texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
        self.strings = sorted({text for text in texts if len(text) < 30})[:500]
        self.parameters = {
            node.name: [each.arg for each in node.args.args[: len(node.args.args) - len(node.args.defaults)]]
            for node in nodes
            if isinstance(node, ast.FunctionDef)
        }
        self.edits = functools.cache(self._edits)
        self.around = functools.cache(self._around)

    @functools.cached_property
    def syntax_edits(self) -> list[tuple[Place, str]]:
        """Lines, each with its new text."""
        cells = [*dict.fromkeys(place[:2] for place, _ in self.program.syntax_errors)][:5]
        texts = self.program.texts
        return [(Place(*cell, line), text) for cell in cells for line, text in syntax_fixes(texts[cell])]

    @functools.cached_property
    def unwritten(self) -> list[str]:
        """The functions that the rubric asks for, or that a released notebook calls, but that have no definition."""
        plan, defined = self.program.plan, {each.name for each in self.program.definitions}
        asked = [name for item in plan.items.values() for name in item.functions]
        if not asked:
            released = "\n".join(text for text, kind in plan.given.items() if kind == "code")
            asked = [name for name in re.findall(r"(?<![\w.])(\w+)\(", released) if not hasattr(builtins, name)]
        return [name for name in dict.fromkeys(asked) if name not in defined and name not in self.parameters]

    def _around(self, file: str) -> Around:
        cells = [cell for cell in self.program.cells.values() if cell.file == file]
        names = {name for cell in cells for node in cell.tree.body for name in names_set(node)}
        if "*" in names:
            names |= self.parameters.keys()
        own = [node for at, node in self.tops.items() if at.file == file and not hasattr(node, "name")]
        variables = [name for node in own for name in names_set(node)]
        forbidden = {name for item in self.program.plan.items.values() for name in item.forbid}
        give_pairs = {top.name for top in self.tops.values() if isinstance(top, ast.FunctionDef) and _gives_a_pair(top)}
        return Around(names, variables, self.strings, self.parameters, self.unwritten, forbidden, give_pairs)

    def _edits(self, place: Place) -> list[Edit]:
        top = self.tops[place]
        if _is_stub(top):
            return []
        scope, module = Scope(top, self.around(place.file)), ast.Module([top], [])
        constant_answer = _constant_answer(top)
        return [
            Edit(kind, weight, slot, replacement)
            for slot in list(slots(module, "body", module.body, top))[:MOST_SLOTS]
            if not isinstance(slot.node, ast.expr_context) and slot.statement is not constant_answer
            for kind, find in KINDS.items()
            for weight, replacement in find(slot, scope)
        ]

    def _edited(self, candidate: Candidate) -> list[ast.stmt]:
        """Copies of what takes the top-level statement's place."""
        top, edit = self.tops[candidate.top], self.edits(candidate.top)[candidate.number]
        with edit.slot.holding(replacement := edit.located()):
            return _copy_of([replacement if edit.slot.node is top else top], edit.slot.statement)

    def rewrite(self, candidate: Candidate) -> Rewrite:
        if candidate.kind == SYNTAX:
            place, new = self.syntax_edits[candidate.number]
            lines = self.program.texts[place[:2]].split("\n")
            return Rewrite(SYNTAX, place, "\n".join([*lines[: place.line - 1], new, *lines[place.line :]]))
        place, edit = candidate.top, self.edits(candidate.top)[candidate.number]
        text = rewritten(self.program.texts[place[:2]], self.tops[place], self._edited(candidate))
        is_about_function = KINDS[edit.kind] in ABOUT_A_FUNCTION and isinstance(edit.slot.node, ast.FunctionDef)
        return Rewrite(edit.kind, place, text, edit.slot.statement.lineno if is_about_function else 0)

    def program_from(self, rewrite: Rewrite) -> Program:
        old, (file, number, _) = self.program, rewrite.top
        cells = tuple(c._replace(text=rewrite.text) if c.number == number else c for c in old.files[file].cells)
        files = {**old.files, file: old.files[file]._replace(cells=cells)}
        return Program(old.plan, files.values(), old.items, old.ticks)

    def program_with(self, candidate: Candidate) -> Program:
        """Its lines keep their numbers. Only the statement that changes is compiled again, if its cell was readable."""
        if candidate.kind == SYNTAX:
            return self.program_from(self.rewrite(candidate))
        old, (file, number, _) = self.program, candidate.top
        new, label = copy.copy(old), self.labels[file, number]
        new.loops, new.definitions, new.syntax_errors = old.loops[:], old.definitions[:], old.syntax_errors[:]
        compiled = new.compile(label, old.cells[label]._replace(tree=ast.Module(self._edited(candidate), [])))
        written = old.statements[file]
        at = [each.place for each in written].index(candidate.top)
        new.statements = {**old.statements, file: [*written[:at], *compiled, *written[at + 1 :]]}
        return new


def _copy_of(block: list[Any], edited: ast.stmt, may_be_empty: bool = False) -> list[Any]:
    """With the statements of a `Several` in its place."""
    copies = []
    for node in block:
        if not isinstance(node, Several):
            copies.append(_copy(node, edited))
        elif len(block) == 1 and not may_be_empty:
            copies += _copy_of(node.body, edited)
        else:
            copies += _copy_of([each for each in node.body if not isinstance(each, ast.Pass)], edited)
    return copies


def _copy(node: Any, edited: ast.stmt) -> Any:
    """Compiling changes only statements, so a copy can share its expressions, but for those that hold the edit."""
    fields = {}
    for name, value in vars(node).items():
        if name in BLOCKS:
            fields[name] = _copy_of(value, edited, may_be_empty=name == "orelse")
        elif node is edited or not isinstance(node, ast.stmt):  # an `except` or a `case` is part of its statement
            fields[name] = replaced(value, {})
        elif type(value) is list:
            fields[name] = value.copy()
    return changed(node, **fields)


def _gives_a_pair(function: ast.FunctionDef) -> bool:
    results = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
    return any(isinstance(result, ast.Tuple) and len(result.elts) == 2 for result in results)


def _is_stub(top: ast.stmt) -> bool:
    """A function that computes nothing. An edit would write it, not mend it."""
    if not isinstance(top, ast.FunctionDef):
        return False
    nodes = (node for statement in top.body for node in ast.walk(statement))
    return not any(isinstance(node, ast.Name) and last_name(node) != "NotImplementedError" for node in nodes)


def _constant_answer(top: ast.stmt) -> ast.Return | None:
    """The `return` of a constant at the top of a function's body, or else as the only `return` that it has."""
    returns = sorted((node for node in ast.walk(top) if isinstance(node, ast.Return)), key=lambda node: node.lineno)
    if not returns or returns[0].value is None or any(isinstance(node, ast.Name) for node in ast.walk(returns[0])):
        return None
    return returns[0] if len(returns) == 1 or returns[0] in getattr(top, "body", ()) else None
