"""Tells the cells that export wrote from those that a person did: an excusal, a penalty, an appeal."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

from autograder.gradebook.moves import short_digest
from autograder.gradebook.store import Cell
from autograder.lms.records import Column, Layout, Row
from autograder.model import Result
from autograder.spreadsheet import Sheet, fold, read_number

CENT = Decimal("0.01")
NO_EXPORT = 0  # the number for a total from an earlier format, which is kept by student and not by row


def scaled(total: Decimal | None, out_of: Decimal, maximum: Decimal | None) -> Decimal:
    total = total or Decimal(0)
    if maximum and out_of and maximum != out_of:
        return (total * maximum / out_of).quantize(CENT, ROUND_HALF_UP)
    return total


def is_same_mark(text: str, mark: Decimal) -> bool:
    """An LMS gives a mark back with two decimal places."""
    return (number := read_number(text)) is not None and abs(number - mark) <= CENT / 2


class WrittenCells:
    """One column's history. A cell is ours while it holds the mark that we last wrote there."""

    def __init__(self, table: Sheet, layout: Layout, column: Column, history: Sequence[Cell], overwrite: bool) -> None:
        self._sheet = short_digest(table.rows)
        self._export = 1 + max((cell.export for cell in history), default=NO_EXPORT)
        self._rows, self._overwrite = layout.rows, overwrite
        self._cells = {row: table.cell(row.position, column.position) for row in layout.rows}
        self._unmarked = ("", "-", *layout.unmarked)
        self._old_totals = {cell.row: Decimal(cell.mark) for cell in history if cell.export == NO_EXPORT}
        self._history: dict[str, list[Cell]] = defaultdict(list)
        for cell in history:
            if cell.export != NO_EXPORT:
                self._history[cell.row].append(cell)
        self._uploaded = self._last_uploaded()
        self._claimed: set[Row] = set()
        self.new: list[Cell] = []  # what this export changes

    def held(self, row: Row) -> str:
        """What the cell held. Empty if that was no mark."""
        return "" if fold(self._cells[row]) in self._unmarked else self._cells[row]

    def claim(self, row: Row, mark: Decimal, result: Result, maximum: Decimal | None) -> bool:
        """May the mark stand in that cell? One that a person wrote stays theirs, even while it equals ours."""
        self._claimed.add(row)
        held, ours = self.held(row), self._ours(row)
        if result.student in self._old_totals and not any(c.export <= self._uploaded for c in self._history[row.id]):
            ours.append(scaled(self._old_totals[result.student], result.max, maximum))
        if held and not self._overwrite and not any(is_same_mark(held, each) for each in ours):
            return is_same_mark(held, mark)
        if not self._history[row.id] or Decimal(self._history[row.id][-1].mark) != mark:
            self.new.append(Cell(self._export, self._sheet, row.id, str(mark)))
        return True

    def was_ours(self, row: Row) -> bool:
        """Is it a mark of an earlier export? Then either a person put it back, or a later export was not uploaded."""
        return any(is_same_mark(self.held(row), Decimal(cell.mark)) for cell in self._history[row.id])

    def outdated(self) -> list[Row]:
        """The rows that this export leaves alone, although they hold a mark of ours."""
        left = (row for row in self._rows if row not in self._claimed)
        return [row for row in left if any(is_same_mark(self.held(row), mark) for mark in self._ours(row))]

    def _ours(self, row: Row) -> list[Decimal]:
        """The mark as of the last export that was uploaded, and any since."""
        history = self._history[row.id]
        uploaded = [cell for cell in history if cell.export <= self._uploaded]
        return [Decimal(cell.mark) for cell in history[max(0, len(uploaded) - 1) :]]

    def _last_uploaded(self) -> int:
        """An export was not, if it was given this very sheet, or if none of the several marks that it changed shows."""
        shown = defaultdict(list)
        for row in self._rows:
            for cell in self._history[row.id]:
                if cell.sheet != self._sheet:
                    shown[cell.export].append(is_same_mark(self.held(row), Decimal(cell.mark)))
        return max((export for export, own in shown.items() if any(own) or len(own) == 1), default=NO_EXPORT)
