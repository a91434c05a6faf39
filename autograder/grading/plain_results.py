"""Turns the way that a plain test cell went into its score and its feedback, which never quotes a hidden line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from autograder.grading.blocked import blocker
from autograder.grading.notebook_order import Step
from autograder.kit.records.messages import CellOutcome, Problem
from autograder.kit.records.source import Place, SourceFile
from autograder.kit.records.values import encodable
from autograder.kit.testing.explanations import UNWRITTEN
from autograder.kit.testing.plain_cells import plain_failure
from autograder.kit.testing.runs import CannotRun, FeedbackRow
from autograder.model import Check, CheckResult, CheckState

Earlier = Sequence[tuple[Step, CellOutcome]]


def scored(check: Check, score: float | None) -> CheckResult:
    """For a cell that ran to its end."""
    if score is None or score >= check.points:
        return result(check, "passed", check.points)
    return result(check, "failed", Decimal(str(round(score, 4))), [("Result", "Some of its cases fail.")])


def unwritten(check: Check, problem: str) -> CheckResult:
    return replace(result(check, "failed", Decimal(0), [("Problem", problem)]), symptom=UNWRITTEN)


def result(
    check: Check, state: CheckState, earned: Decimal, lines: Sequence[FeedbackRow] = (), place: Place | None = None
) -> CheckResult:
    """Student code may have chosen the texts."""
    rows = tuple((label, encodable(text, 1500)) for label, text in lines if text)
    place = place and place._replace(file=encodable(place.file, 300))
    return CheckResult(check.id, check.title, check.item, state, earned, check.points, rows, place)


def judged(check: Check, outcome: CellOutcome, file: SourceFile, earlier: Earlier = ()) -> CheckResult:
    """A warning, or a traceback that a test prints, may quote a hidden line. That is taken out."""
    found = _judged(check, outcome, file, earlier)
    tests = [(check.source, check.visible), *((step.text, step.ours.released) for step, _ in earlier if step.ours)]
    hidden = {line.strip() for whole, shown in tests if found.lines for line in whole.split("\n") if line not in shown}

    def public(label: str, text: str) -> str:
        return "\n".join("..." if line.strip() in hidden and label != "At" else line for line in text.split("\n"))

    return replace(found, lines=tuple((label, public(label, text)) for label, text in found.lines))


def _judged(check: Check, outcome: CellOutcome, file: SourceFile, earlier: Earlier) -> CheckResult:
    problem, causes = outcome.problem, [*_causes(outcome, earlier)]
    ended = scored(check, outcome.score) if problem is None and not outcome.stderr else None
    if ended and ended.state == "passed":
        return ended
    need = next((each for each in (problem, *causes) if each and each.kind == "unavailable"), None)
    if need := need or blocker([*((step.text, each) for step, each in earlier), (check.source, outcome)]):
        return result(check, "error", Decimal(0), CannotRun(need).lines, need.place)
    if ended:
        return ended
    if problem is None:
        told = "Something wrote to standard error while this test ran, and that fails it:"
        return result(check, "failed", Decimal(0), [("Problem", f"{told}\n{outcome.stderr.strip()}")])
    line = outcome.line_in(check.source)
    if line not in (each.strip() for each in check.visible.split("\n")):
        line = "A hidden line."
    answer = (None, "") if problem.place else _definition(check.source, outcome.line, file)
    failure = plain_failure(problem, line, outcome.compared, causes[-1] if causes else None, answer)
    return replace(result(check, "failed", Decimal(0), failure.lines, failure.place), symptom=failure.symptom)


def _causes(outcome: CellOutcome, earlier: Earlier) -> Iterator[Problem]:
    """Why a name was missing: what went wrong in the cell that would have made it, and so on upwards."""
    if outcome.problem is None:
        return
    if missing := re.match(r"NameError: name '(\w+)'", outcome.problem.detail):
        makes = re.compile(
            rf"(?m)^[^#\n]*?(?:\b(?:def|class|import|as) .*\b{missing[1]}\b|\b{missing[1]}\b[\w, ]*=)|import \*"
        )
        for index, (step, cause) in reversed([*enumerate(earlier)]):
            if cause.problem and makes.search(step.text):
                yield cause.problem
                yield from _causes(cause, earlier[:index])
                return


def _definition(test: str, line: int, file: SourceFile) -> tuple[Place | None, str]:
    """Where the student made what the failing line uses, or else what the lines above it use."""
    cells = sorted((cell for cell in file.cells if cell.kind == "code"), key=lambda cell: (cell.answer, cell.number))
    made = {
        match[1] or match[2]: (Place(file.name, cell.number, number), text.strip()[:200])
        for cell in (cells if not any(each.answer for each in cells) else [each for each in cells if each.answer])
        for number, text in enumerate(cell.text.split("\n"), 1)
        if (match := re.match(r"\s*(?:def|class) (\w+)|(\w+) *=", text))
    }
    names = (name for text in test.split("\n")[:line][::-1] for name in re.findall(r"\w+", text.partition("#")[0]))
    return next((made[name] for name in names if name in made), (None, ""))
