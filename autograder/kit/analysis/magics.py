"""Parses a cell as Python, seeing past IPython's own syntax."""

import ast
import re
import warnings

from autograder.kit.analysis import newer_syntax as newer
from autograder.kit.analysis.missing_requirements import REFUSED

PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "writefile", "file", "python", "python3")
MAGIC_LINES = (
    (r"%time\s+(.+)", r"\1"),
    (r"%run\s+(?:-\w\s+)*[\"']?(?:\./)?(\w+)(?:\.py|\.ipynb)?[\"']?\s*(?:#.*)?", r"from \1 import *"),
    (r"(\w+\s*=\s*)%time\s+(.+)", r"\1\2"),
    (r"(\w+\s*=\s*)!.*", rf'\1__needs__("the output of a shell command{REFUSED}")'),
    (r"(?:\w+\s*=\s*)?[%!].*|\?+[\w.]+|[\w.]+\?+|(?:pip|conda|cd) .*", "pass"),
)


def parse_cell(text: str) -> tuple[ast.Module, str]:
    """The cell's tree and the Python that it stands for, line for line. Raises SyntaxError.

    Only a line that Python rejects is rewritten, so a `%` or `!=` that continues an expression is safe.
    """
    lines = text.split("\n")
    if cell_magic := re.match(r"\s*%%(\w+)", text):
        lines = lines if cell_magic[1] in PYTHON_CELL_MAGICS else [""] * len(lines)
    elif text[:1] in (" ", "\t"):  # IPython lets a whole cell be indented
        margin = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        if lines[0].strip() and all(line.startswith(margin) or not line.strip() for line in lines):
            lines = [line.removeprefix(margin) for line in lines]
    while True:
        python = "\n".join(lines)
        try:
            with warnings.catch_warnings(action="ignore"):
                return newer.parse(python), python
        except SyntaxError as error:
            index = (error.lineno or 0) - 1
            if not 0 <= index < len(lines) or (plain := _without_magic(lines[index])) == lines[index]:
                raise
            lines[index] = plain


def shell_commands(text: str) -> list[str]:
    """Those in the cell that `parse_cell` leaves out, apart from installations."""
    if script := re.match(r"\s*%%(?:bash|sh|script|cmd)\b.*\n", text):
        return [text[script.end() :]]
    return re.findall(r"(?m)^[ \t]*!(?!=|pip|conda|mamba)(.+)", text)


def _without_magic(line: str) -> str:
    code = line.lstrip()
    for pattern, replacement in MAGIC_LINES + newer.NEWER_LINES:
        if match := re.fullmatch(pattern, code):
            return line.removesuffix(code) + match.expand(replacement)
    return line
