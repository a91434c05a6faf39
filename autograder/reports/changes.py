"""The totals that moved in a run, as lines for the terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence

from autograder.gradebook.moves import Move, Settled
from autograder.reports.wording import count, points

FEW = 5  # more new results than this in one assignment are only counted


def change_lines(moves: Sequence[Move]) -> Iterator[str]:
    """Every total that a student may already have seen is named."""
    new = Counter(move.key[1] for move in moves if move.before is None)
    if moves:
        yield "Changed since the last run:"
    for assignment in (name for name in new if new[name] > FEW):
        yield f"  {assignment or 'Assignment not recognised'}: {count(new[assignment], 'new result')}"
    for (student, assignment), before, after, why in moves:
        record = after or before
        who = f"{record.name} ({student})" if record and record.name != student else student
        where = f"  {who}, {assignment or 'assignment not recognised'}"
        if before:
            yield f"{where}: was {_outcome(before)}, now {_outcome(after)} ({why})"
        elif new[assignment] <= FEW:
            yield f"{where}: new, {_outcome(after)}"


def _outcome(record: Settled | None) -> str:
    if record is None:
        return "no result"
    if record.status == "pending":
        return f"pending with {points(record.total)}"
    return points(record.total) if record.status == "graded" else record.status
