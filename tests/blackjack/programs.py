"""Right programs, and a way to mark a changed copy of one."""

from pathlib import Path

from tests.built_in import reference_files
from tests.files import edited
from tests.grader import failed, mark

FOLDER = Path(__file__).with_name("samples")
REFERENCE = reference_files("blackjack")["blackjack.py"]
FLAT, CLASSES = ((FOLDER / f"{name}.py.txt").read_text(encoding="utf-8") for name in ("flat", "classes"))


def marked(program, *changes, at=None):
    return mark("blackjack", {"blackjack.py": edited(program, *changes)}, at)


def lost(result):
    """The code's failed checks. The game's go by their short names."""
    return {check.removeprefix("blackjack-") for check in failed(result) if "manual" not in check}
