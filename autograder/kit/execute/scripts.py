"""What has to run before a script's cell."""

import builtins
from collections.abc import Iterable, Sequence

from autograder.kit.analysis.names import DEFINITIONS, IMPORTS, names_bound, needed, variables
from autograder.kit.execute.program import Statement


def preparation(statements: Sequence[Statement], cell: int, wanted: Iterable[str]) -> list[Statement]:
    """The lessons above the script, and the student's other statements that it needs, or that set a `wanted` name.

    So an earlier script does not ask its questions again, and a trial spoils nothing. What no cell above sets may
    come from below.
    """
    reads, bound = set[str](), set[str]()
    for node in (each.node for each in statements if each.place.cell == cell):
        reads |= variables(node) - bound
        if not hasattr(node, "body") or isinstance(node, DEFINITIONS):  # so it is sure to run
            bound |= names_bound(node)
    others = [each for each in statements if each.place.cell != cell and not _hides_a_built_in(each)]
    above = [each for each in others if each.place.cell < cell]
    known = bound | {name for each in above for name in each.sets}
    known |= {name for each in statements if each.place.cell == cell for name in each.sets}
    below = [each for each in others if each.place.cell > cell and known.isdisjoint(each.sets)]
    setters = needed([each.node for each in (*above, *below)], {*reads, *wanted, "*"} - (bound - reads))
    nodes = {node for group in setters.values() for node in group}
    return [each for each in (*above, *below) if each.node in nodes or (each.given and each.place.cell < cell)]


def _hides_a_built_in(statement: Statement) -> bool:
    """As `sum = 0` does."""
    is_variable = not isinstance(statement.node, DEFINITIONS + IMPORTS)
    return is_variable and not statement.given and any(hasattr(builtins, name) for name in statement.sets)
