"""The sample programs, and a way to mark a changed copy of one."""

from pathlib import Path

from tests.built_in import HEADER
from tests.files import edited
from tests.grader import mark


def program(name, *changes):
    text = (Path(__file__).parent / "programs" / f"{name}.py").read_text(encoding="utf-8")
    return edited(HEADER + text, *changes)


def marked(text, only=""):
    return mark("showdown", {"showdown.py": text}, only=only)
