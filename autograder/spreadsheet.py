"""Sheets as spreadsheets save them, read so that text can be written back with only chosen cells changed."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

from autograder.errors import UsageError
from autograder.storage import write_atomically
from autograder.text import Decoded, decode
from autograder.workbook import is_workbook, workbook_as_csv

Rows = list[list[str]]
CELL_START, FORMULA = r"(^|[;\t\r\n])", r'(?=[\s"]*[=+\-@＝＋－＠])'


@dataclass
class Sheet:
    rows: Rows  # each cell's text, trimmed
    header: int  # the index of the row of titles
    separator: str
    raw: Rows  # each cell as it was written, with its quotes
    ends: list[str]  # what ended each row
    original: Decoded

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def cells(self, row: int, columns: Sequence[int]) -> tuple[str, ...]:
        """Those that are not empty."""
        return tuple(text for column in columns if (text := self.cell(row, column)))

    def put(self, row: int, column: int, text: str) -> None:
        cells = self.raw[row]
        cells += [""] * (column + 1 - len(cells))
        if cells[column].startswith('"') or re.search(f'["\r\n{self.separator}]', text):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text

    def to_bytes(self) -> bytes:
        lines = (self.separator.join(cells) + end for cells, end in zip(self.raw, self.ends, strict=True))
        return self.original.encode("".join(lines))


def read_sheet(path: Path, find_header: Callable[[Rows], int | None], expected: str) -> Sheet:
    """Read with whichever separator lets `find_header` find the titles. `expected` describes them, for the error."""
    found = [sheet for text in _read_texts(path) if (sheet := _parse(path, text, find_header))]
    if not found:
        raise UsageError(f"{path}: found no row of column titles. {expected}")
    filled = [sheet for sheet in found if any(map(any, sheet.rows[sheet.header + 1 :]))]
    if len(filled) > 1:
        raise UsageError(f"{path}: several of its tabs have such rows. Put them all in one tab.")
    return (filled or found)[0]


def _parse(path: Path, original: Decoded, find_header: Callable[[Rows], int | None]) -> Sheet | None:
    for separator in ",;\t|":
        raw, ends = map(list, zip(*_split(original.text, separator), strict=True))
        rows = [[_unquote(cell) for cell in cells] for cells in raw]
        if (header := find_header(rows)) is not None:
            for number, cells in enumerate(raw, 1):
                if any(cell.startswith('"') and cell.count('"') == 1 for cell in cells):
                    raise UsageError(f"{path}, row {number}: a quotation mark is opened and never closed.")
            return Sheet(rows, header, separator, raw, ends, original)
    return None


def read_table(path: Path, needed: Sequence[str], optional: Sequence[str] = ()) -> list[tuple[int, dict[str, str]]]:
    """A sheet of ours that people edit: each row's number, and its cells by title. An empty file has no rows."""
    if is_empty(path):
        return []

    wanted = set(map(_title, needed))

    def find_header(rows: Rows) -> int | None:
        return next((index for index, cells in enumerate(rows) if wanted <= set(map(_title, cells))), None)

    sheet = read_sheet(path, find_header, f"They should include {', '.join(needed)}.")
    titles, columns = list(map(_title, sheet.rows[sheet.header])), [*needed, *optional]
    places = {column: titles.index(_title(column)) for column in columns if _title(column) in titles}
    if twice := [column for column in columns if titles.count(_title(column)) > 1]:
        raise UsageError(f'{path}: two columns are titled "{twice[0]}".')
    width = max(index for index, title in enumerate(titles, 1) if title)
    table = []
    for index, cells in enumerate(sheet.rows[sheet.header + 1 :], sheet.header + 1):
        values = {column: sheet.cell(index, places[column]) if column in places else "" for column in columns}
        if not any(values.values()) or list(map(_title, cells)) == titles:
            continue
        if any(cells[width:]):
            advice = "put quotation marks round text that holds a comma"
            raise UsageError(f"{path}, row {index + 1}: it has more cells than there are titles; {advice}.")
        table.append((index + 1, values))
    return table


def _title(text: str) -> str:
    """`lms_id` may be typed as "LMS ID"."""
    return fold(re.sub("[_-]", " ", text))


def is_empty(path: Path) -> bool:
    """Has it not even titles?"""
    if path.is_file() and not path.read_bytes().strip(b"\xef\xbb\xbf\xff\xfe\0\r\n\t "):
        return True
    return not any(each.text.strip('\r\n\t ,;"') for each in _read_texts(path))


def write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    table = io.StringIO()
    csv.writer(table).writerows(rows)
    text = table.getvalue()
    write_atomically(path, text if text.isascii() else "\ufeff" + text)  # Excel needs the mark to read UTF-8


@lru_cache(maxsize=2**14)  # a term asks about the same few names again and again
def fold(text: str) -> str:
    """What is compared when case, spacing and the way an accent was typed should not matter."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=2**14)
def fold_id(text: str) -> str:
    """Like `fold`, and the same for an id that a spreadsheet took for a number: 007, 7.0 and 7E+00 are all 7."""
    text = fold(text)
    if re.fullmatch(r"\d+(\.\d+)?e\+\d\d?|\d+[.,]00?", text, re.ASCII):
        text = f"{Decimal(text.replace(',', '.')).normalize():f}"
    return text.lstrip("0") or "0" if text.isdigit() else text


def read_number(text: str) -> Decimal | None:
    """`2`, `+2`, `-1.5`, `1,5`, `5E+01` or `(2)`. None for anything else, including the ambiguous `1,500`."""
    text = re.sub(r"^\((.*)\)$", r"-\1", fold(text)).lstrip("'").replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[+-]? ?(\d{1,9}([.,]\d{0,15})?|[.,]\d{1,15})(e[+-]?0?\d)?", text, re.ASCII):
        return None
    if re.fullmatch(r"[+-]? ?[1-9]\d{0,2},\d{3}", text):
        return None
    return Decimal(text.replace(",", ".").replace(" ", ""))


def as_text(text: str) -> str:
    """Keep a cell from becoming a formula, also in a spreadsheet that splits at another separator."""
    return re.sub(rf"{CELL_START}{FORMULA}", r"\1'", text)


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return re.sub(rf"{CELL_START}'{FORMULA}", r"\1", cell)


def _read_texts(path: Path) -> list[Decoded]:
    """A workbook gives one for each tab."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    if is_workbook(data):
        return [Decoded(text, "utf_8", False, "") for text in workbook_as_csv(path, data)]
    decoded = decode(data)
    if "\0" in decoded.text[:4]:  # else its titles would be found, and the filled copy garbled
        raise UsageError(f"{path} is damaged, or is not plain text. Save it again as CSV in UTF-8.")
    return [decoded]


def _split(text: str, separator: str) -> Iterator[tuple[list[str], str]]:
    # The csv module drops quotes and line ends, which the copy of a sheet has to keep.
    pattern = rf'((?: *"(?:[^"]++|"")*+")?[^{separator}\r\n]*)([{separator}]|\r*\n|\r|\Z)'
    cells = []
    for match in re.finditer(pattern, text):
        cells.append(match[1])
        if match[2] != separator:
            yield cells, match[2]
            cells = []
        if not match[2]:
            return


def _unquote(cell: str) -> str:
    cell = re.sub("[\ufeff\u200b\x1a\0]", "", cell).strip().removeprefix("=" if cell.startswith('="') else "")
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        cell = cell[1:-1].replace('""', '"')
    return cell.strip()
