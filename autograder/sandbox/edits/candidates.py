"""Every small edit to a student's program, and the program with one of them made."""

import ast
import copy
import difflib
import functools
import pickle
from collections.abc import Iterator
from typing import NamedTuple

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import names_set
from autograder.kit.execute.program import Program
from autograder.kit.records.source import Place
from autograder.sandbox.edits.kinds import KINDS, Scope, Several
from autograder.sandbox.edits.syntax import syntax_fixes
from autograder.sandbox.edits.tree import Slot, slots

SYNTAX = "a syntax error"
MOST_SLOTS = 10_000  # in one top-level statement


class Edit(NamedTuple):
    kind: str
    weight: float
    slot: Slot
    replacement: ast.AST


class Candidate(NamedTuple):
    """An edit as plain data, by which any child of the same student can make it again."""

    place: Place  # the line that changes
    kind: str
    top: int = 0  # the first line of its top-level statement
    number: int = 0  # among that statement's edits
    text: str = ""  # for a syntax error, the new line
    function: str = ""  # that it is in
    statement: int = 0  # the first line of the innermost statement
    score: float = 0


class Candidates:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.labels = {(cell.file, cell.number): label for label, cell in program.cells.items()}
        # Parsed again, since the program's own trees have ticks in them.
        trees = {label: parse_cell(cell.python)[0] for label, cell in program.cells.items() if not cell.given}
        running = {each.place for statements in program.statements.values() for each in statements}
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
        self.names = functools.cache(self._names)

    def of_syntax(self) -> Iterator[Candidate]:
        for file, cell in [*dict.fromkeys(place[:2] for place, _ in self.program.syntax_errors)][:5]:
            for line, text in syntax_fixes(self.program.texts[file, cell]):
                yield Candidate(Place(file, cell, line), SYNTAX, text=text, statement=line)

    def _names(self, file: str) -> set[str]:
        cells = [cell for cell in self.program.cells.values() if cell.file == file]
        names = {name for cell in cells for node in cell.tree.body for name in names_set(node)}
        return names | self.parameters.keys() if "*" in names else names

    def _edits(self, place: Place) -> list[Edit]:
        top = self.tops[place]
        nodes = list(ast.walk(top))
        variables = [node.arg for node in nodes if isinstance(node, ast.arg)]
        variables += [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
        variables += [node.name for node in nodes if isinstance(node, ast.ExceptHandler) and node.name]
        if not isinstance(top, ast.FunctionDef | ast.ClassDef):
            own = [node for at, node in self.tops.items() if at.file == place.file]
            variables += [name for node in own if not hasattr(node, "name") for name in names_set(node)]
        unwritten = [name for part in self.program.plan.parts.values() for name in part.functions]
        unwritten = [name for name in unwritten if name not in self.parameters]
        scope = Scope([*dict.fromkeys(variables)], self.names(place.file), self.strings, self.parameters, unwritten)
        module = ast.Module([top], [])
        return [
            Edit(kind, weight, slot, replacement)
            for slot in list(slots(module, "body", module.body, top))[:MOST_SLOTS]
            if not isinstance(slot.node, ast.expr_context) and not _is_constant_answer(slot.statement, top)
            for kind, find in KINDS.items()
            for weight, replacement in find(slot, scope)
        ]

    def _edited(self, candidate: Candidate) -> tuple[ast.stmt, list[ast.stmt]]:
        """The top-level statement, and copies of what takes its place."""
        top = self.tops[place := candidate.place._replace(line=candidate.top)]
        _, _, slot, replacement = self.edits(place)[candidate.number]
        with slot.holding(ast.copy_location(replacement, slot.node)):
            # Much quicker than deepcopy.
            new = pickle.loads(pickle.dumps(replacement if slot.node is top else top))
        for node in (node for node in ast.walk(new) if isinstance(node, Several) and node is not new):
            node.__class__ = ast.If  # type: ignore[assignment]
        ast.fix_missing_locations(new)
        return top, new.body if isinstance(new, Several) else [new]

    def program_with(self, candidate: Candidate) -> Program:
        """Only the statement that changes is compiled again, unless its cell could not be read before."""
        old, (file, number, line) = self.program, candidate.place
        if candidate.kind == SYNTAX:
            lines = old.texts[file, number].split("\n")
            text = "\n".join([*lines[: line - 1], candidate.text, *lines[line:]])
            cells = tuple(c._replace(text=text) if c.number == number else c for c in old.files[file].cells)
            files = {**old.files, file: old.files[file]._replace(cells=cells)}
            return Program(old.plan, files.values(), old.parts, old.ticks)
        new, label = copy.copy(old), self.labels[file, number]
        new.loops, new.definitions, new.syntax_errors = old.loops[:], old.definitions[:], old.syntax_errors[:]
        compiled = new.compile(label, old.cells[label]._replace(tree=ast.Module(self._edited(candidate)[1], [])))
        statements = old.statements[file]
        at = [each.place for each in statements].index(Place(file, number, candidate.top))
        new.statements = {**old.statements, file: [*statements[:at], *compiled, *statements[at + 1 :]]}
        return new

    def describe(self, candidate: Candidate) -> tuple[str, str, str]:
        """The student's line; and the code that changes, before and after."""
        line = self.program.line_at(candidate.place)
        if candidate.kind == SYNTAX:
            before = self.program.texts[candidate.place[:2]].split("\n")[candidate.place.line - 1]
            return line, *_without_margin([before], [candidate.text])
        top, edited = self._edited(candidate)
        old, new = (ast.unparse(ast.Module(body, [])).split("\n") for body in ([top], edited))
        old, new = [*filter(None, old)], [*filter(None, new)]
        changes = [each for each in difflib.SequenceMatcher(None, old, new, False).get_opcodes() if each[0] != "equal"]
        (_, a, _, c, _), (_, _, b, _, d) = changes[0], changes[-1]
        return line, *_without_margin(old[a:b], new[c:d])


def _without_margin(old: list[str], new: list[str]) -> tuple[str, str]:
    margin = min(len(line) - len(line.lstrip()) for line in old + new)
    return "\n".join(line[margin:] for line in old), "\n".join(line[margin:] for line in new)


def _is_constant_answer(statement: ast.stmt, top: ast.stmt) -> bool:
    """The `return` of a constant, in a function that can reach no other."""
    if not isinstance(statement, ast.Return) or any(isinstance(node, ast.Name) for node in ast.walk(statement)):
        return False
    returns = [node for node in ast.walk(top) if isinstance(node, ast.Return)]
    first = min(returns, key=lambda node: node.lineno)
    return statement is first and (len(returns) == 1 or statement in getattr(top, "body", ()))
