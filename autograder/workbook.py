"""Excel workbooks, read as the CSV that each tab would be saved as."""

import csv
import io
import warnings
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from autograder.errors import UsageError


def is_workbook(data: bytes) -> bool:
    """Of any kind, by its first bytes."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def workbook_as_csv(path: Path, data: bytes) -> list[str]:
    import openpyxl  # slow, and rarely needed

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and such
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data))
    except Exception:  # it has no error of its own for a file that it cannot read
        raise UsageError(f"{path} is damaged, or is not an .xlsx workbook. Save the sheet as CSV or .xlsx.") from None
    tabs = []
    for tab, written in zip(values.worksheets, formulas.worksheets, strict=True):
        text = io.StringIO()
        for row in tab.iter_rows():
            csv.writer(text).writerow(_text(cell, written[cell.coordinate].value) for cell in row)
        tabs.append(text.getvalue())
    return tabs


def _text(cell: Any, written: object) -> str:
    value, form = cell.value, cell.number_format.lower()
    if value is None:  # a formula that was never worked out must not pass for an empty cell
        return str(written) if written and cell.data_type == "n" else ""
    if isinstance(value, datetime):
        moment = (value + timedelta(microseconds=500_000)).replace(microsecond=0)  # it is stored as a float
        return str(moment) if "h" in form or moment.time() != datetime.min.time() else str(moment.date())
    if isinstance(value, int | float) and "%" in form:
        return f"{value * 100:.15g}%"
    return f"{value:.15g}" if isinstance(value, float) else str(value)
