"""Tells a plain nbgrader test cell from one that uses our verbs, runs one on a loaded program, and words a failure."""

import ast
import re
from collections.abc import Iterable
from types import FunctionType, ModuleType

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import codes_in, names_read, needed, reachable
from autograder.kit.records.messages import Problem, Request
from autograder.kit.records.source import Place
from autograder.kit.testing.explanations import diagnosed, explained, located
from autograder.kit.testing.runs import CheckFailed, Run
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import Session

CHECKS = __name__.rpartition(".")[0]
TRUSTED_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +(?:assignments|solutions|autograder)\b")


def is_plain(source: str, helper: ModuleType, kind: str) -> bool:
    """`kind` is that of the test's item."""
    if kind == "notebook":
        return True
    if TRUSTED_IMPORT.search(source) or re.search(r"(?m)^with check\(", source):
        return False
    tree = parse_cell(source)[0]
    own = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    through_helper = re.search(rf"\b(?:robot|{re.escape(helper.__name__.rpartition('.')[2])})\b", source)

    def used_by(name: str) -> list[str]:
        value = vars(helper).get(name)
        if not isinstance(value, FunctionType) or _is_verb(value):
            return []
        return [used for code in codes_in(value.__code__) for used in code.co_names]

    names = reachable(names_read(tree) - own - (set() if through_helper else attributes), used_by)
    return not any(_is_verb(vars(helper).get(name)) for name in names)


def _is_verb(value: object) -> bool:
    module = str(getattr(value, "__module__", ""))
    return module.startswith(CHECKS) and "pictures" not in module


def empty_call(session: Session) -> Run:
    """Its only possible problem is a forbidden name, for which any request is refused."""
    return session.run(Script(Request("call", "0")))


def run_plain(session: Session, source: str, earlier: Iterable[str]) -> Run:
    """The Run's value is a CellOutcome's fields. Of the `earlier` tests, only what this one needs is run first."""
    tree, python = parse_cell(source)
    statements = [node for text in earlier for node in parse_cell(text)[0].body]
    wanted = {node for nodes in needed(statements, names_read(tree)).values() for node in nodes}
    setup = "\n".join(ast.unparse(node) for node in statements if node in wanted)
    return session.run(Script(Request("test", python, arguments=setup)))


def plain_failure(
    problem: Problem,
    test_line: str,
    compared: str,
    cause: Problem | None = None,
    answer: tuple[Place | None, str] = (None, ""),
) -> CheckFailed:
    """If no line of the student's was running, it points to the `cause` in a cell above, or else to their `answer`."""
    rows = [("Test", test_line), ("It compared", compared)]
    if "AssertionError" not in problem.errors or problem.place:
        rows.append(explained(problem)[0])
    elif (said := problem.detail.partition(": ")[2]) or not compared:
        rows.append(("Problem", said or "That is not what is asked."))
    if cause and not problem.place:
        problem = cause
        rows.append(("Before that", f"A cell above did not finish. {explained(cause)[0][1]}"))
    symptom, hint = diagnosed(problem)
    if not problem.place:
        problem = problem._replace(place=answer[0], line=answer[1])
    return CheckFailed([*rows, *located(problem), ("Hint", hint)], problem.place, symptom)
