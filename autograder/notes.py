"""Notes for the instructor, each of a kind by which the reports group them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer


class NoteKind(StrEnum):
    """Most pressing first."""

    FAULT = "Grader fault"
    UNREADABLE = "Unreadable"
    UNUSED = "Unused adjustment"
    KEPT = "Not up to date"
    PASSED_OVER = "Not counted"
    RELEASE = "Another release"
    TO_MARK = "To mark"
    MARK = "Mark to check"
    ATTEMPT = "Attempt to check"
    RENAMED = "Renamed student"
    LOOP = "Loop deduction"
    FIX = "One slip"
    PROBLEM = "File problem"
    LATE = "Late"
    NOTICED = "Noticed while grading"
    TEAMMATE = "Teammate"
    REPAIR = "Repair"


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str

    def __str__(self) -> str:
        return self.text if self.kind == NoteKind.NOTICED else f"{self.kind}: {self.text}"


def _from_stored(stored: object) -> object:
    if not isinstance(stored, str):
        return stored
    label, _, text = stored.partition(": ")
    return Note(NoteKind(label), text) if label in list(NoteKind) else Note(NoteKind.NOTICED, stored)


StoredNote = Annotated[Note, BeforeValidator(_from_stored), PlainSerializer(Note.__str__)]  # one text in results.json
