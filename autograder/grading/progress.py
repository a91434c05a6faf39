"""What one submission's checks have shown so far."""

import copy
from dataclasses import dataclass, field
from typing import Any

from autograder.grading.retries import Try
from autograder.kit.execute.cell_orders import CellOrder
from autograder.kit.testing.session import Student, Variant
from autograder.model import CheckResult


@dataclass
class Progress:
    student: Student
    cell_orders: dict[str, CellOrder] = field(default_factory=dict)  # the one that counted, by item
    attempts: dict[str, Try] = field(default_factory=dict)  # the one that counted, by check
    failed_items: set[str] = field(default_factory=set)
    unwritten: set[str] = field(default_factory=set)  # the items whose function is missing
    review: list[str] = field(default_factory=list)  # notes for the instructor
    # The plain cells' results, and whether the notebook ran cleanly, by our name for it and theirs.
    notebooks: dict[tuple[str, str], tuple[dict[str, CheckResult], bool]] = field(default_factory=dict)
    # What the player has learnt, for each way of running an item.
    learnt: dict[tuple[str, Variant], dict[object, Any]] = field(default_factory=dict)
    past_searches: dict[object, Any] = field(default_factory=dict)  # which all of those ways share

    def copy(self) -> "Progress":
        """To try another order of the cells on."""
        new = Progress(**{name: copy.copy(value) for name, value in vars(self).items()})
        new.student = self.student._replace(caught={**self.student.caught})
        return new

    def note(self, *notes: str) -> None:
        self.review += [note for note in notes if note not in self.review]
