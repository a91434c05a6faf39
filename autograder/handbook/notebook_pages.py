"""Turns released notebooks into pages, with what their lesson cells print and draw."""

import html
import json
import os
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt

from autograder.course.policy_text import counted
from autograder.errors import UsageError
from autograder.kit.records.plan import HEADER_FIELDS

# Jupyter's lists and tables follow CommonMark and GitHub, which MkDocs's own Markdown does not.
JUPYTER_MARKDOWN = MarkdownIt("commonmark").enable("table")
BLOCKS = re.compile(r"(?ms)^(#+ [^\n]*|```.*?^```|<details.*?</details>)")
SECONDS = 300  # for all of an assignment's lessons


def notebook_pages(folder: Path) -> dict[str, str]:
    """Markdown for each notebook in a release folder, by its name."""
    settings = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "IPYTHONDIR": str(folder.parent / ".ipython")}
    try:
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("lessons.py")],
            cwd=folder,
            env={**os.environ, **settings, "MPLBACKEND": "agg"},  # or a plot would wait in a window
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"The lessons of {folder.name} were still running after {SECONDS} seconds.") from None
    if done.returncode:
        raise UsageError(f"A lesson of {folder.name} does not run: {done.stderr.strip()}")
    pages = {}
    for name, outputs in json.loads(done.stdout.splitlines()[-1]).items():
        cells = json.loads((folder / f"{name}.ipynb").read_bytes())["cells"]
        text = "\n\n".join(_cell(cell, outputs.get(str(index), {})) for index, cell in enumerate(cells))
        note = f"*A copy of `{name}.ipynb` for reading. To work in it, [download the notebooks](../{folder.name}.md).*"
        title, _, rest = text.lstrip().partition("\n") if text.lstrip().startswith("# ") else (f"# {name}", "", text)
        pages[name] = f"{title}\n\n{note}\n\n{rest}"
    return pages


def _cell(cell: dict[str, Any], output: dict[str, str]) -> str:
    source, role = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
    if role.get("solution"):
        return _fenced(
            source, "python" if cell["cell_type"] == "code" else "markdown", ".answer", 'title="Your answer"'
        )
    if cell["cell_type"] != "code" and all(f"{field}:" in source.split() for field in HEADER_FIELDS):
        return _fenced(source.replace("\n\n", "\n"), "text", ".answer", 'title="Your header"')
    if cell["cell_type"] != "code":
        return _prose(source)
    if role.get("grade"):
        points = counted(Decimal(str(role["points"])), "point")
        return _fenced(source, "python", f'title="Test: {points}"')
    text, svg = output.get("text", "").rstrip(), output.get("svg", "")
    shown = (f"<pre>{html.escape(text)}</pre>" if text else "") + svg
    return _fenced(source, "python") + (f'\n\n<div class="output">{shown}</div>' if shown else "")


def _fenced(source: str, language: str, *attributes: str) -> str:
    return f"````{{ .{' '.join([language, *attributes])} }}\n{source}\n````"


def _prose(source: str) -> str:
    """Top-level headings and code stay Markdown, for the table of contents and for colour."""
    pieces = [piece for piece in BLOCKS.split(source) if piece.strip()]
    return "\n\n".join(
        piece if piece.startswith(("#", "```")) else f"<div>{JUPYTER_MARKDOWN.render(piece)}</div>" for piece in pieces
    )
