"""Numbers, names and untrusted text, as every report shows them."""

import re
from decimal import Decimal
from functools import lru_cache

from autograder.model import Change, CheckResult, Deduction, Result
from autograder.spreadsheet import as_text

COLOUR_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# Controls, and characters that hide themselves or reorder their neighbours. Tabs and newlines stay.
UNSEEN = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff]")
ACTIONS = {
    "waive": "Deduction waived",
    "extend": "Deadline extended",
    "late": "Lateness recorded",
    "attempt": "Attempt chosen",
    "teammate": "Team's work credited",
}


def points(number: Decimal | float | None) -> str:
    """84, 83.5 or 0.125, with no trailing zeros. Empty for None."""
    return "" if number is None else f"{number + 0:.6f}".rstrip("0").rstrip(".")


def signed(number: Decimal) -> str:
    return "+" * (number > 0) + points(number)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def visible(text: str) -> str:
    """Text that cannot steer a terminal or hide in a page: control characters are spelled out."""
    if text.isprintable():
        return text
    text = COLOUR_CODES.sub("", text).replace("\r\n", "\n")
    return UNSEEN.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


@lru_cache(maxsize=2**14)  # each name stands in many rows
def cell_text(text: str) -> str:
    return as_text(one_line(text))


def display_name(result: Result) -> str:
    return result.name or result.student


def short_title(check: CheckResult) -> str:
    """For use under the item's name, which a title may start with."""
    return check.title.removeprefix(f"{check.item}: ")


def check_title(check: CheckResult) -> str:
    return f"{check.item}: {short_title(check)}"


def deduction_title(deduction: Deduction) -> str:
    return f"{'ZIP' if deduction.kind == 'zip' else deduction.kind.capitalize()} deduction"


def change_title(change: Change) -> str:
    return ACTIONS.get(change.action) or ("Points taken" if change.points < 0 else "Points added")


def deducted(result: Result) -> Decimal:
    return sum((deduction.points for deduction in result.deductions), Decimal(0))


def adjusted(result: Result) -> Decimal:
    return sum((change.points for change in result.adjustments), Decimal(0))
