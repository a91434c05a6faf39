"""Reads the files that markers send back."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from autograder.errors import UsageError
from autograder.gradebook.backups import LAST, offer
from autograder.gradebook.folder import MARKS
from autograder.gradebook.given_marks import GivenMark, Saved
from autograder.spreadsheet import from_text, read_table

NEEDED = ("assignment", "student", "check", "score")
OPTIONAL = ("comment", "answer", "marker", "criteria", "time")


def sheets_in(out: Path) -> list[Path]:
    """Not what a spreadsheet or a desktop leaves beside them, nor a marker's page that came back with its sheet."""
    found = (path for path in sorted((out / MARKS).rglob("*")) if path.is_file())
    return [
        path
        for path in found
        if not any(step.startswith((".", "~$", "__MACOSX")) for step in path.relative_to(out).parts)
        and path.suffix.lower() not in (".html", ".ini", ".db")
    ]


class MarkSheets:
    def __init__(self, out: Path, saved_times: dict[str, int]) -> None:
        """`saved_times` is each file's time as it was first seen, by its digest, since copying a folder resets them."""
        if not (out / MARKS).is_dir() and sheets_in(out / LAST):
            raise UsageError(
                f"{out / MARKS} is missing, but it held markers' files. {offer(out, MARKS)} "
                "To do without their marks, make an empty folder of that name."
            )
        self.saved_times = dict(saved_times)
        self.marks = [mark for path in sheets_in(out) for mark in self._read(path, path.relative_to(out).as_posix())]

    def _read(self, path: Path, name: str) -> Iterator[GivenMark]:
        table = read_table(path, NEEDED, OPTIONAL)
        second = self.saved_times.setdefault(hashlib.sha256(path.read_bytes()).hexdigest(), int(path.stat().st_mtime))
        copy = re.search(r"\((\d+)\)$", path.stem)
        for number, cells in table:
            row = {title: from_text(text) for title, text in cells.items()}
            if row["score"] or row["comment"] or row["time"]:  # an empty row with a time takes a mark back
                yield GivenMark(
                    row["assignment"],
                    row["student"],
                    row["check"],
                    row["answer"],
                    row["marker"] or name,
                    row["score"],
                    row["comment"],
                    tuple(points.strip() for points in row["criteria"].split("+")),
                    time=_seconds(row["time"]) or second,
                    where=f"{name}, row {number}",
                    saved=Saved(second, int(copy[1]) if copy else 0),
                )


def _seconds(time: str) -> float | None:
    """As the page wrote it. One that a spreadsheet has rewritten is passed over."""
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(time)).tzinfo:
            return moment.timestamp()
    return None
