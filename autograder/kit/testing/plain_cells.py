"""Tells a plain nbgrader test cell from one that uses our verbs, and runs one on a loaded program."""

import ast
import re
from collections.abc import Iterable
from types import CodeType, FunctionType, ModuleType

from autograder.kit.analysis.magics import parse_cell
from autograder.kit.analysis.names import codes_in, names_read, needed
from autograder.kit.records.messages import Request
from autograder.kit.testing.runs import Run
from autograder.kit.testing.script import Script
from autograder.kit.testing.session import Session

CHECKS = __name__.rpartition(".")[0]
TRUSTED_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) +(?:assignments|solutions|autograder)\b")


def is_plain(source: str, helper: ModuleType) -> bool:
    if TRUSTED_IMPORT.search(source) or re.search(r"(?m)^with check\(", source):
        return False
    tree = parse_cell(source)[0]
    own = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    through_helper = re.search(rf"\b(?:robot|{re.escape(helper.__name__.rpartition('.')[2])})\b", source)
    names = [*(names_read(tree) - own - (set() if through_helper else attributes))]
    for name in names:  # which grows as it is walked
        value = vars(helper).get(name)
        if str(getattr(value, "__module__", "")).startswith(CHECKS) and "pictures" not in value.__module__:
            return False
        code: CodeType | None = value.__code__ if isinstance(value, FunctionType) else None
        names += {used for each in (codes_in(code) if code else ()) for used in each.co_names}.difference(names)
    return True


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
