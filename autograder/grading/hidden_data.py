"""Keeps what is in `hidden/` out of the feedback.

Student code may print, return or raise anything that it has read. So the checks are also run without those files, and a
failure is shown in full only if it came out the same there.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from autograder.grading.fixes.cap import SLIP
from autograder.model import CheckResult

SAFE_LABELS = ("Hint", SLIP)  # of the rows that no running code has a say in
WITHHELD = "It fails on a data file that only the grader has, so its values are not shown."
NOT_RUN = "Your code needs something that the grader lacks."


def without_hidden_data(checks: Iterable[CheckResult], without_files: Iterable[CheckResult]) -> Iterator[CheckResult]:
    harmless = {check.id: check.lines for check in without_files}
    for check in checks:
        if all(row in harmless.get(check.id, ()) or row[0] in SAFE_LABELS for row in check.lines):
            yield check
        else:
            problem = NOT_RUN if check.state == "error" else WITHHELD
            kept = (row for row in check.lines if row[0] in SAFE_LABELS)
            yield replace(check, lines=(("Problem", problem), *kept), symptom="")  # which may name an error's class
