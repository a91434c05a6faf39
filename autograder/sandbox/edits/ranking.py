"""Puts the edits in the order in which they are worth trying."""

import ast
import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from autograder.kit.analysis.names import names_set
from autograder.kit.records.source import Place
from autograder.sandbox.edits.candidates import SYNTAX, Candidate, Candidates
from autograder.sandbox.edits.kinds import KINDS, names, operators, sequences, values
from autograder.sandbox.edits.kinds.nodes import CERTAIN, alike

MOST_CANDIDATES = 1500
# The kinds of edit that an error points to.
CAUSES = {
    "NameError": (names.wrong_name, names.throughout, names.dropped),
    "UnboundLocalError": (names.wrong_name, names.dropped, sequences.empty_case),
    "AttributeError": (names.wrong_name, names.dropped, names.not_called, sequences.item_or_list, sequences.in_place),
    "TypeError": (
        *(values.conversion, names.not_called, operators.swapped, names.dropped),
        *(sequences.item_or_list, sequences.index, sequences.in_place),
    ),
    "KeyError": (names.throughout, values.string, values.conversion),
    "IndexError": (operators.number, operators.swapped, operators.operator, sequences.empty_case),
}
# How many times likelier each sign makes an edit.
AT_A_STOP = 8  # the statement stopped, or is a condition that leads to one that did
FEEDS_A_STOP = 4  # it shares a name with a statement that stopped, or is in a loop that got stuck
FITS_THE_ERROR = 3
IN_ANOTHER_ITEM = 0.1


class Evidence(NamedTuple):
    suspicion: Sequence[tuple[Place, float]]  # of each line that a failing check ran, from 0 to 1
    stops: Sequence[tuple[Place, str]]  # where one raised or got stuck, and the error's class if it raised
    others: Sequence[str]  # the functions of other items, which have checks of their own
    other_files: Sequence[str] = ()  # and their files


def suspicion(failed: Sequence[Collection[Place]], passed: Sequence[Collection[Place]]) -> list[tuple[Place, float]]:
    """From the lines that each check ran. Highest for a line that every failing check ran, and no passing one."""
    bad, good = Counter(itertools.chain(*failed)), Counter(itertools.chain(*passed))
    return [(line, (bad[line] / len(failed)) ** 2 / (1 + good[line])) for line in sorted(bad)]


def ranked(candidates: Candidates, evidence: Evidence) -> list[Candidate]:
    ranking = Ranking(candidates, evidence)
    of_syntax = [
        Candidate(place, number, SYNTAX, statement=place.line, score=CERTAIN**2, certain=True)
        for number, (place, _) in enumerate(candidates.syntax_edits)
    ]
    others = [each for at in candidates.tops if ranking.is_suspect(at) for each in ranking.scored(at)]
    others.sort(key=lambda candidate: -candidate.score)
    return [*of_syntax, *others][:MOST_CANDIDATES]


class Ranking:
    """Its methods know a top-level statement by `at`, the place of its first line."""

    def __init__(self, candidates: Candidates, evidence: Evidence) -> None:
        self.candidates, self.tops, self.others = candidates, candidates.tops, evidence.others
        self.other_files = evidence.other_files
        self.suspicion, self.stops = dict(evidence.suspicion), dict(evidence.stops)
        self.causes = {cause for error in self.stops.values() for cause in CAUSES.get(error, ())}
        self.names_at_stops = {name for stop in self.stops for name in self._names_at(stop)}
        self.suspicion_of_names = self._suspicion_of_names()

    def is_suspect(self, at: Place) -> bool:
        """Did a failing check run it? Every check runs a `def` line, so that says nothing of the function."""
        top = self.tops[at]
        lines = _all_lines(top)
        if _name_of(top) and not alike(_name_of(top), self.candidates.unwritten, 0.8):  # unless its name is the mistake
            lines = lines[1:]
        return any(at._replace(line=line) in self.suspicion for line in lines)

    def scored(self, at: Place) -> Iterator[Candidate]:
        function, edits = _name_of(self.tops[at]), self.candidates.edits(at)
        scores = {statement: self._score(at, statement) for statement in {edit.slot.statement for edit in edits}}
        last = _all_lines(self.tops[at])[-1]
        highest = max(scores.values(), default=0)
        for number, edit in enumerate(edits):
            statement = edit.slot.statement
            score = edit.weight * (highest if KINDS[edit.kind] is names.throughout else scores[statement])
            if KINDS[edit.kind] in self.causes:
                score *= FITS_THE_ERROR
            if score:
                certain = edit.weight >= CERTAIN
                yield Candidate(at, number, edit.kind, function, statement.lineno, score, certain, last)

    def _score(self, at: Place, statement: ast.stmt) -> float:
        top = self.tops[at]
        score = max(self.suspicion.get(at._replace(line=line), 0) for line in _own_lines(statement))
        if _name_of(top) in self.others or at.file in self.other_files:
            score *= IN_ANOTHER_ITEM
        if statement is top and not _name_of(top):  # every check runs a constant's line, but few may read it
            score = max([score, *(self.suspicion_of_names.get(name, 0) for name in names_set(top))])
        if self._is_at_a_stop(at, statement):
            score *= AT_A_STOP
        if self.names_at_stops & _names(statement) or self._is_in_a_stuck_loop(at, statement):
            score *= FEEDS_A_STOP
        return score

    def _is_at_a_stop(self, at: Place, statement: ast.stmt) -> bool:
        is_definition = statement is self.tops[at] and _name_of(statement)
        lines = _own_lines(statement) if is_definition else _all_lines(statement)
        return any(at._replace(line=line) in self.stops for line in lines)

    def _is_in_a_stuck_loop(self, at: Place, statement: ast.stmt) -> bool:
        stuck = [stop.line for stop, error in self.stops.items() if stop[:2] == at[:2] and not error]
        if not stuck:
            return False
        loops = (node for node in ast.walk(self.tops[at]) if isinstance(node, ast.While | ast.For))
        return any(loop.lineno in stuck and statement in ast.walk(loop) for loop in loops)

    def _suspicion_of_names(self) -> dict[str, float]:
        """For each name, that of the most suspect line which reads it."""
        found: dict[str, float] = {}
        for at, top in self.tops.items():
            for node in ast.walk(top):
                if isinstance(node, ast.Name):
                    found[node.id] = max(found.get(node.id, 0), self.suspicion.get(at._replace(line=node.lineno), 0))
        return found

    def _names_at(self, place: Place) -> Iterator[str]:
        in_its_cell = (top for at, top in self.tops.items() if at[:2] == place[:2])
        for node in (node for top in in_its_cell for node in ast.walk(top)):
            if isinstance(node, ast.stmt) and place.line in _own_lines(node):
                yield from _names(node)


def _name_of(top: ast.stmt) -> str:
    """Of a function or class. Any other statement has none."""
    return getattr(top, "name", "")


def _all_lines(statement: ast.stmt) -> range:
    return range(statement.lineno, (statement.end_lineno or 0) + 1)


def _own_lines(statement: ast.stmt) -> range:
    """Without those of the statements inside it."""
    body = getattr(statement, "body", None)
    last = body[0].lineno - 1 if body else statement.end_lineno or 0
    return range(statement.lineno, max(statement.lineno, last) + 1)


def _names(statement: ast.stmt) -> set[str]:
    heads = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]
    return {node.id for head in heads for node in ast.walk(head) if isinstance(node, ast.Name)} - {"print", "len"}
