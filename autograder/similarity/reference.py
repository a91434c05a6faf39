"""How much of the course's own solution a program holds.

The rest of the class has no say in this, so it finds the same when one student hands the solution in as when all do.
What keeps independent work off the list is size: the right answers to a small task are often the same.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from typing import NamedTuple

from autograder.course.load import source_cells
from autograder.course.reference import solution_files
from autograder.kit.files.text import unix_lines
from autograder.model import Assignment
from autograder.similarity.programs import Code, Program, given_code
from autograder.similarity.runs import given_runs, runs_of
from autograder.similarity.shapes import scopes
from autograder.text import decode

NAME = "(reference solution)"
LARGE = 100  # runs. Independent answers of 70 have been seen to match in full
TINY = 20  # runs. Such answers say nothing, however many there are
LEAST_SHARE = 0.6  # of one large answer
LEAST_SHARE_OF_WHOLE = 0.8  # higher, since small answers make up part of it


class Answer(NamedTuple):
    """The solution to one task, or to all of them."""

    title: str
    runs: frozenset[int]
    least_share: float = LEAST_SHARE

    def share_in(self, runs: Set[int]) -> float:
        return round(len(self.runs & runs) / len(self.runs), 2)


class Solution(NamedTuple):
    program: Program
    answers: list[Answer]
    telling: list[Answer]  # those that are large enough to list a student

    def shared(self, runs: Iterable[int]) -> frozenset[int]:
        """Those runs which are in an answer that they hold much of."""
        own = set(runs)
        alike = [answer for answer in self.answers if answer.share_in(own) >= LEAST_SHARE]
        return frozenset(run for answer in alike for run in answer.runs & own)


class Match(NamedTuple):
    solution: int  # its place in `solutions_of`
    share: float
    scored: str  # the title of the answer that it is a share of


def match_with_reference(runs: Set[int], assignment: Assignment) -> Match | None:
    matches, solutions = [], solutions_of(assignment)
    for number, solution in enumerate(solutions):
        taken = [answer for answer in solution.telling if answer.share_in(runs) >= answer.least_share]
        if taken:
            best = max(taken, key=lambda answer: (answer.share_in(runs), len(answer.runs)))
            matches.append(Match(number, best.share_in(runs), best.title))
    return max(matches, key=lambda match: (match.share, len(solutions[match.solution].shared(runs))), default=None)


@lru_cache(maxsize=16)
def solutions_of(assignment: Assignment) -> list[Solution]:
    """As `solutions/` has it, and as the source notebooks do. They need not agree."""
    paths = solution_files(assignment)
    files = [Code(path.name, 0, unix_lines(decode(path.read_bytes()).text)) for path in paths]
    cells = [
        Code(f"{name}.ipynb", number, cell.source)
        for name, notebook in source_cells(assignment).items()
        for number, cell in enumerate(notebook, 1)
        if cell.answer and cell.kind == "code"
    ]
    return [_solution(assignment, code) for code in (files, cells) if code]


def _solution(assignment: Assignment, code: list[Code]) -> Solution:
    tasks = set(re.findall(r"\bdef[ \t]+(\w+)", "\n".join(given_code(assignment))))
    answers = [answer for each in code for answer in _answers(each, tasks, given_runs(assignment))]
    together = frozenset(run for answer in answers if len(answer.runs) > TINY for run in answer.runs)
    whole = Answer("the whole solution", together, LEAST_SHARE_OF_WHOLE)
    telling = [answer for answer in (*answers, whole) if len(answer.runs) >= LARGE]
    program = Program(assignment.name, NAME, "the reference solution", tuple(code), (), reference=True)
    return Solution(program, answers, telling)


def _answers(code: Code, tasks: Set[str], given: Set[int]) -> Iterator[Answer]:
    """A file or a cell is one answer, helpers and all. But each task is apart where it has several."""
    found = [(scope[0][1].defines, scope) for scope in scopes([code.text]) if scope]
    several = sum(function in tasks for function, _ in found) > 1
    runs: dict[str, set[int]] = defaultdict(set)
    for function, scope in found:
        title = code.place
        if several:
            title = f"{function if function in tasks else 'the helpers'} of {code.place}"
        runs[title].update(run for run in runs_of(scope) if run not in given)
    return (Answer(title, frozenset(own)) for title, own in runs.items() if own)
