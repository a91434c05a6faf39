"""Puts the edits in the order in which they are worth trying."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.kit.analysis.names import names_set
from autograder.kit.records.source import Place
from autograder.sandbox.edits import slips
from autograder.sandbox.edits.candidates import Candidate, Candidates
from autograder.sandbox.edits.slips import CERTAIN, KINDS

MOST_CANDIDATES = 1500
# The kinds of slip that an error points to.
CAUSES = {
    "NameError": (slips.wrong_name, slips.dropped),
    "UnboundLocalError": (slips.wrong_name, slips.dropped),
    "AttributeError": (slips.wrong_name, slips.dropped, slips.not_called),
    "TypeError": (slips.conversion, slips.not_called, slips.swapped, slips.dropped),
    "KeyError": (slips.string, slips.conversion),
    "IndexError": (slips.number, slips.swapped, slips.operator),
}


class Evidence(NamedTuple):
    suspicion: Sequence[tuple[Place, float]]  # of each line that a failing check ran, from 0 to 1
    stops: Sequence[tuple[Place, str]]  # where one raised or got stuck, and the error's class if it raised
    others: Sequence[str]  # the functions of other parts, which have checks of their own


def ranked(candidates: Candidates, evidence: Evidence) -> list[Candidate]:
    found = sorted(_scored(candidates, evidence), key=lambda candidate: -candidate.score)
    return [*(each._replace(score=CERTAIN**2) for each in candidates.of_syntax()), *found][:MOST_CANDIDATES]


def _scored(candidates: Candidates, evidence: Evidence) -> Iterator[Candidate]:
    suspicion, stops = dict(evidence.suspicion), dict(evidence.stops)
    causes = {cause for error in stops.values() for cause in CAUSES.get(error, ())}
    involved = {name for stop in stops for name in _names_at(candidates, stop)}
    readers = _suspicion_of_names(candidates, suspicion)
    for at, top in candidates.tops.items():
        function = getattr(top, "name", "")
        lines = [at._replace(line=line) for line in range(top.lineno, (top.end_lineno or 0) + 1)]
        if not any(line in suspicion for line in lines[bool(function) and function not in _misnamed(candidates) :]):
            continue
        stopped = [line for line in lines if line in stops]
        stuck = [line.line for line in stopped if not stops[line]]
        loops = [node for node in ast.walk(top) if isinstance(node, ast.While | ast.For) and node.lineno in stuck]
        scores: dict[ast.stmt, float] = {}
        for number, (kind, weight, slot, replacement) in enumerate(candidates.edits(at)):
            statement = slot.statement
            if statement not in scores:
                own = [at._replace(line=line) for line in _own_lines(statement)]
                score = max(suspicion.get(line, 0) for line in own) * (0.1 if function in evidence.others else 1)
                if statement is top and not function:  # every check runs a constant's line, but few may read it
                    score = max([score, *(readers.get(name, 0) for name in names_set(top))])
                if any(line in stops for line in own):
                    score *= 8
                elif statement is not top or not function:
                    around = any(statement.lineno < line.line <= (statement.end_lineno or 0) for line in stopped)
                    score *= 8 if around else 1  # a condition that leads to the line
                if involved & _names(statement) or any(statement in ast.walk(loop) for loop in loops):
                    score *= 4
                scores[statement] = score
            if score := scores[statement] * weight * (3 if KINDS[kind] in causes else 1):
                moved = replacement.body[-1] if KINDS[kind] is slips.indentation else slot.node  # type: ignore[attr-defined]
                place = at._replace(line=getattr(moved, "lineno", getattr(slot.parent, "lineno", statement.lineno)))
                yield Candidate(place, kind, at.line, number, "", function, statement.lineno, score)


def _suspicion_of_names(candidates: Candidates, suspicion: dict[Place, float]) -> dict[str, float]:
    """For each name, that of the most suspect line which reads it."""
    found: dict[str, float] = {}
    for at, top in candidates.tops.items():
        for node in ast.walk(top):
            if isinstance(node, ast.Name):
                found[node.id] = max(found.get(node.id, 0), suspicion.get(at._replace(line=node.lineno), 0))
    return found


def _misnamed(candidates: Candidates) -> set[str]:
    """While a required function is missing, one that nobody calls may be it."""
    required = {name for part in candidates.program.plan.parts.values() for name in part.functions}
    return candidates.parameters.keys() - required if required - candidates.parameters.keys() else set()


def _own_lines(statement: ast.stmt) -> range:
    """Without those of the statements inside it."""
    body = getattr(statement, "body", None)
    last = body[0].lineno - 1 if body else statement.end_lineno or 0
    return range(statement.lineno, max(statement.lineno, last) + 1)


def _names(statement: ast.stmt) -> set[str]:
    heads = [child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)]
    return {node.id for head in heads for node in ast.walk(head) if isinstance(node, ast.Name)} - {"print", "len"}


def _names_at(candidates: Candidates, place: Place) -> Iterator[str]:
    for at, top in candidates.tops.items():
        if at[:2] == place[:2]:
            for node in ast.walk(top):
                if isinstance(node, ast.stmt) and place.line in _own_lines(node):
                    yield from _names(node)
