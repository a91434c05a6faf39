"""The names within an output folder."""

from pathlib import Path

from autograder.errors import UsageError

STATE = ".highcard"
STORE = f"{STATE}/work.db"
CACHE = f"{STATE}/cache"
RESULTS = "results.json"
ADJUSTMENTS, ROSTER = "adjustments", "roster"
MARKS = "marks/"
BACKUPS = "backups"
SHEET_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def is_output(out: Path) -> bool:
    return any((out / name).exists() for name in (STATE, RESULTS, BACKUPS + "/last"))


def require_output(out: Path) -> None:
    if not is_output(out):
        raise UsageError(f"{out} holds no results. Run autograde first, or name the folder that it wrote.")


def sheets_named(out: Path, name: str) -> list[Path]:
    """Every form that the sheet was saved in, even one that we must refuse: none may be passed over in silence."""
    found = (path for path in sorted(out.glob("*")) if path.name.casefold().partition(".")[0] == name)
    return [path for path in found if path.is_file() and all(end.lower() in SHEET_ENDINGS for end in path.suffixes)]
