"""The notes for the instructor. Each starts with its kind, so that the reports can group them."""

from enum import StrEnum


class Kind(StrEnum):
    """Most pressing first."""

    FAULT = "Grader fault"
    UNREADABLE = "Unreadable"
    UNUSED = "Unused adjustment"
    KEPT = "Not up to date"
    PASSED_OVER = "Not counted"
    RELEASE = "Another release"
    TO_MARK = "To mark"
    MARK = "Mark to check"
    RENAMED = "Renamed student"
    LOOP = "Loop deduction"
    FIX = "One slip"
    PROBLEM = "File problem"
    LATE = "Late"
    NOTICED = "Noticed while grading"
    TEAMMATE = "Teammate"
    REPAIR = "Repair"

    def note(self, text: str) -> str:
        return f"{self}: {text}"


def split_note(note: str) -> tuple[Kind, str]:
    """A note's kind and its text. What running the code turned up carries no label."""
    label, _, text = note.partition(": ")
    return (Kind(label), text) if label in list(Kind) else (Kind.NOTICED, note)
