"""The course's own solution is graded as a control. A check that it fails is our fault or the test's."""

import ast
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal

from autograder.course.load import source_cells
from autograder.course.notebooks import SourceCell
from autograder.course.reference import reference_submission
from autograder.errors import UsageError
from autograder.kit.analysis.magics import parse_cell
from autograder.model import Assignment, CheckResult, Findings, Submission

NOTE = "The course's own solution fails this check too, so it is not counted against you."


def control_submission(assignment: Assignment) -> Submission | None:
    """None where the course has no solution to try."""
    if not any(_checks_with_solution(assignment, passed={check.id for check in assignment.checks})):
        return None
    try:
        return reference_submission(assignment)
    except UsageError:
        return None


def failed_by_control(assignment: Assignment, control: Findings) -> list[CheckResult]:
    passed = {check.id for check in control.checks if check.state == "passed"}
    failed = [check for check in control.checks if check.id not in passed]
    solved = set(_checks_with_solution(assignment, passed)) if failed else set()
    return [check for check in failed if check.id in solved]


def with_checks_open(findings: Findings, ids: Collection[str]) -> Findings:
    """Whoever passes such a check keeps its points."""

    def opened(check: CheckResult) -> CheckResult:
        lines = tuple((label, text) for label, text in check.lines if label != "Hint")
        return replace(check, state="open", earned=Decimal(0), given_back=Decimal(0), lines=lines, note=NOTE)

    checks = (opened(each) if each.id in ids and each.state == "failed" else each for each in findings.checks)
    return replace(findings, checks=tuple(checks)) if ids else findings


def _checks_with_solution(assignment: Assignment, passed: Collection[str]) -> Iterator[str]:
    """Some courses keep the students' skeleton as their source. It hides nothing, and fails most of its tests."""
    others = {check.id: check for item in assignment.items if item.kind != "notebook" for check in item.checks}
    yield from (check.id for check in others.values() if not check.manual)
    config = assignment.nbgrader
    for cells in source_cells(assignment).values() if assignment.has_notebook_items else ():
        code = [cell for cell in cells if cell.kind == "code" and not (cell.is_test and cell.id in others)]
        tests = [cell.id for cell in code if cell.is_test]
        if any(config.solution[0] in cell.source or config.hidden_tests[0] in cell.source for cell in code):
            yield from _above_first_stub(code)
        elif 2 * sum(each in passed for each in tests) > len(tests) and any(cell.answer for cell in code):
            yield from tests


def _above_first_stub(cells: list[SourceCell]) -> Iterator[str]:
    """The tests below an answer, down to the first answer that has yet to be written."""
    has_solution = False
    for cell in cells:
        if cell.answer and not _is_stub(cell.source, cell.released):
            has_solution = True
        elif cell.answer and cell.points is None:
            return
        elif cell.is_test and has_solution:
            yield cell.id


def _is_stub(source: str, released: str) -> bool:
    """Has it no working statement but those that students are given?"""
    try:
        statements = [node for node in ast.walk(parse_cell(source)[0]) if isinstance(node, ast.stmt)]
    except (SyntaxError, ValueError):
        return False
    lines, given = source.splitlines(), set(released.splitlines())
    return all(_is_placeholder(node) or lines[node.lineno - 1] in given for node in statements)


def _is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Raise():
            return True
        case ast.Expr(value=ast.Constant()) | ast.Return(value=None):
            return True
        case ast.Return(value=ast.Constant(value=value)) | ast.Assign(value=ast.Constant(value=value)):
            return value is None or value is Ellipsis
    return False
