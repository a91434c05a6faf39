"""What a file's name says about it."""

import re
from functools import lru_cache

ARCHIVES = frozenset({"zip", "tar", "gz", "tgz", "bz2", "xz", "rar", "7z"})
CODE = frozenset({"ipynb", "py", "pyw"})
TEXT = frozenset({"md", "markdown", "txt", "json"})
FOREIGN = {
    "m": "a MATLAB file",
    "mlx": "a MATLAB file",
    "pdf": "a PDF",
    "doc": "a Word document",
    "docx": "a Word document",
    "odt": "a word processor's document",
    "pages": "a word processor's document",
    "rtf": "a word processor's document",
    "html": "a web page",
    "htm": "a web page",
    "pyc": "compiled Python",
    "lnk": "a Windows shortcut",
    "url": "a Windows shortcut",
}
EXTENSIONS = ARCHIVES | CODE | TEXT | FOREIGN.keys()
CLUTTER = frozenset({"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv", "Thumbs.db", "desktop.ini"})
# What browsers, file managers, Jupyter and Canvas add to tell a copy from the original.
COPY_MARKS = re.compile(
    r"^copy of |(?: ?\(\d+\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+|(?: - |-| )copy ?\d*| \d)$",
    re.IGNORECASE,
)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in CLUTTER


def split(name: str) -> tuple[str, list[str]]:
    """A name without the extensions that we know, and those, in lower case."""
    extensions: list[str] = []
    while True:
        rest, _, last = name.rpartition(".")
        extension = re.sub(r" ?\(\d+\)$|-\d+$", "", last.strip().lower())  # "a.py (1).txt"
        if not rest or extension not in EXTENSIONS or (extensions and extension in FOREIGN):
            return name, extensions
        name = rest
        extensions.insert(0, extension)


@lru_cache(maxsize=1024)
def kind(name: str) -> str:
    """One of "archive", "code", "text", "foreign" and ""."""
    extensions = split(name)[1]
    if not extensions:
        return ""
    if extensions[-1] in FOREIGN:
        return "foreign"
    if ARCHIVES.intersection(extensions):
        return "archive"
    return "code" if CODE.intersection(extensions) else "text"


@lru_cache(maxsize=1024)
def module(name: str) -> str:
    """What a file was called before it was copied, which is what `import` calls it."""
    stem = split(name)[0].strip()
    for _ in range(4):
        stem = COPY_MARKS.sub("", stem) or stem
    return stem


def key(name: str) -> str:
    """For comparing names, whatever their case, spacing, copy marks and extensions."""
    return squeezed(module(name))


@lru_cache(maxsize=1024)
def squeezed(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())
