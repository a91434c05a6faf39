from pathlib import Path

from tests.marking import HEADER, edited, mark


def program(name, *changes):
    text = (Path(__file__).parent / "programs" / f"{name}.py").read_text(encoding="utf-8")
    return edited(HEADER + text, *changes)


def marked(text, only=""):
    return mark("showdown", {"showdown.py": text}, only=only)
