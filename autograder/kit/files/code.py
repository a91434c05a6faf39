"""What code defines, calls and imports, told without parsing it: it may be broken, or built to crash a parser."""

import re
from collections.abc import Collection

from autograder.kit.files import names
from autograder.kit.files.text import bare
from autograder.kit.records.source import writes_function

DEFINED = re.compile(r"^[ \t]*+(?:(?:def|class)[ \t]++(\w++)|(\w++)[ \t]*+=[ \t]*+lambda\b)", re.MULTILINE)
CALLED = re.compile(r"(?<!def )\b(\w++)[ \t]*+\(")
IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*+(?:from[ \t]++\.*+([\w.]*+)[ \t]*+)?import\b[ \t]*+(\([^()]*+\)|[^\n;]*+)", re.MULTILINE
)
RUN = re.compile(r"""^[ \t]*+%run[ \t]++(?:-\w++[ \t]++)*+(?:"([^"\n]++)"|'([^'\n]++)'|(\S++))""", re.MULTILINE)
BY_NAME = re.compile(r"""\b(?:import_module|__import__)\([ \t]*+["']([\w.]++)""")
STATEMENT = re.compile(
    r"(?:def|class|if|elif|else|for|while|try|except|finally|with)\b.*[:,(]$|import \w|from [\w.]+ import "
    r"""|[\w.]++[(\[]|\w[\w., ]*+[-+*/]?=|[)\]}@%!]|""$|raise |pass$"""
)


def defined(code: str) -> set[str]:
    """Every function or class that has a definition, even a stub or an indented one."""
    return {plain or short for plain, short in DEFINED.findall(code)}


def written(code: str, functions: Collection[str]) -> set[str]:
    return {name for name in functions if name in code and writes_function(code, name)}


def called(code: str) -> set[str]:
    return set(CALLED.findall(code))


def imported(code: str) -> list[str]:
    """The dotted names of what may be a module that this code loads."""
    found = BY_NAME.findall(code) if "import_" in code else []
    if "%run" in code:
        found += [names.module(re.split(r"[/\\]", "".join(path))[-1]) for path in RUN.findall(code)]
    for package, items in IMPORT.findall(bare(code).replace("\\\n", " ")) if "import" in code else ():
        members = [words[0] for item in items.strip("()").split(",") if (words := item.split())]
        found += [package, *(f"{package}.{member}" for member in members)] if package else members
    return list(dict.fromkeys(found))


def blocks(code: str) -> list[str]:
    """The top-level statements, without comments or the insides of strings."""
    return re.split(r"\n(?=[^\s)\]}])", bare(code))


def looks_like_code(text: str) -> bool:
    """Is this Python rather than prose?"""
    lines = [line.rstrip() for line in bare(text).split("\n") if line[:1].strip()]
    statements = [bool(STATEMENT.match(line)) for line in lines]
    return bool(lines) and statements[0] and sum(statements) >= 0.8 * len(lines)


def unfenced(text: str) -> str:
    """The code in a Markdown cell, on the lines where it stood."""
    lines, inside = [], False
    for line in text.split("\n"):
        fence = line.lstrip().startswith(("```", "~~~"))
        inside ^= fence
        lines.append(line if inside and not fence else "")
    code = "\n".join(lines).rstrip()
    return code or text
