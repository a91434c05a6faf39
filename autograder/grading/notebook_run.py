"""Runs a student's notebook with its plain tests, top to bottom, in one child.

A cell that has to be stopped may leave the child in any state. So the notebook is run again in a new one, without the
statement that was stopped, and the tests that were not reached get their turn.
"""

import ast
import contextlib
import json
import re
from collections.abc import Sequence

from autograder.grading.notebook_order import Step
from autograder.grading.shared_folder import SharedFolder
from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.syntax_errors import UNREADABLE
from autograder.kit.records.messages import INTERFERED, CellOutcome, Garbled, ProblemKind, Request
from autograder.kit.records.source import Place
from autograder.sandbox.box import Host
from autograder.sandbox.connections import Connection
from autograder.sandbox.monitor import Timeouts
from autograder.storage import from_plain

STOPS = ("spin", "slow", "memory", "died")
SPARE_SECONDS = 5  # of CPU after its limit, before a cell is stopped from outside


class NotebookRun:
    def __init__(
        self,
        host: Host,
        file: str,
        steps: Sequence[Step],
        seconds: float,
        caught: dict[Place, ProblemKind],
        folder: SharedFolder,
    ) -> None:
        """`seconds` is for one call of a student's function. Loops that are found stuck are added to `caught`."""
        self.host, self.file, self.steps, self.seconds, self.caught = host, file, steps, seconds, caught
        self.texts = [step.text for step in steps]
        self.outcomes: list[CellOutcome] = []  # how each step went the first time
        self.last = max((n for n, step in enumerate(steps) if step.ours and step.ours.is_test), default=-1)
        self.folder = folder
        if folder.is_needed_later:
            self.last = len(steps) - 1
        while len(self.outcomes) <= self.last:
            self._run_until_a_stop()

    def _run_until_a_stop(self) -> None:
        with contextlib.closing(self.host.child()) as child:
            self.folder.fill(child)
            for index in range(self.last + 1):
                outcome = self._run(child, index)
                if index == len(self.outcomes):
                    self.outcomes.append(outcome)
                if index == self.last:
                    self.folder.keep(child)
                if (problem := outcome.problem) and (problem.kind in STOPS or child.gone):
                    if problem.kind == "spin" and problem.place:
                        self.caught.setdefault(problem.place, "spin")
                    self.texts[index] = _cut_short(self.texts[index], outcome.statement)
                    return

    def _run(self, child: Connection, index: int) -> CellOutcome:
        step, limit = self.steps[index], self.host.plan.check_seconds
        if not self.texts[index]:
            return CellOutcome()
        whose = ["test" if step.ours else self.file, step.number, bool(step.ours and step.ours.is_test)]
        caught = [(*place, kind) for place, kind in self.caught.items()]
        request = Request("cell", self.texts[index], arguments=json.dumps(whose), seconds=self.seconds, caught=caught)
        child.monitor.restart(Timeouts(limit + SPARE_SECONDS, limit, lambda seconds: 0))
        try:
            (reply,) = child([request], lambda question: None)
            return CellOutcome(reply.problem) if reply.problem else from_plain(CellOutcome, json.loads(reply.value))
        except (Garbled, ValueError, RecursionError):
            return CellOutcome(INTERFERED)


def _cut_short(text: str, statement: int) -> str:
    """What comes before the statement that was stopped; if that is unknown, what only defines. It always shrinks."""
    lines = text.split("\n")
    if 0 < statement <= len(lines):
        return "\n".join(lines[: statement - 1])
    try:
        body = parse_cell(text)[0].body
    except UNREADABLE:
        return ""
    working = [node for node in body if not _only_defines(node)]
    for node in working:
        lines[node.lineno - 1 : node.end_lineno] = [""] * ((node.end_lineno or 0) - node.lineno + 1)
    return "\n".join(lines) if working and not re.match(r"\s*%%", text) else ""


def _only_defines(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign):
        return not any(isinstance(inner, ast.Call | ast.comprehension | ast.BinOp) for inner in ast.walk(node))
    return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)
