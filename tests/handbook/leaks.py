"""Looks for solutions and hidden tests in a folder. It reads the sources itself, and trusts no release."""

import ast
import html
import io
import json
import re
import zipfile
from functools import cache

from autograder.course.load import BUILT_IN, course_files

REGION = re.compile(r"(?s)### BEGIN (?:SOLUTION|HIDDEN TESTS)\n(.*?)### END (?:SOLUTION|HIDDEN TESTS)")
IN_HELPER = ("helper", "student", "checks", "selection", "runtime")  # the packages in the students' helper file
PIECE = 30  # characters, without white space: shorter code is written the same way by anyone


def squeezed(text):
    return re.sub(r"\s+", "", text)


def without_printed_text(code):
    """The games show their own messages, and the handbook records games."""
    return re.sub(r'(?ms)^WELCOME = """.*?"""|^ *"[^"\n]*"$', "", code)


@cache
def sources():
    """The private texts by where they are, and all that students are meant to have."""
    shipped = [path for package in IN_HELPER for path in BUILT_IN.glob(f"autograder/{package}/*.py")]
    private, public = {}, [path.read_text(encoding="utf-8") for path in shipped]
    for path in course_files(BUILT_IN):
        name, text = path.relative_to(BUILT_IN).as_posix(), path.read_text(encoding="utf-8")
        if path.suffix == ".ipynb":
            for number, cell in enumerate(json.loads(text)["cells"], 1):
                source = "".join(cell["source"])
                regions = REGION.findall(source)
                if cell["metadata"].get("nbgrader", {}).get("solution") and not regions:
                    regions, source = [source], ""
                private |= {f"{name}, cell {number}, region {n}": region for n, region in enumerate(regions, 1)}
                public.append(REGION.sub("", source))
        elif path.name == f"highcard_{path.parent.name}.py":
            public.append(text)
        elif path.name not in ("__init__.py", "rubric.toml"):
            private[name] = text
    return private, squeezed("\n".join(public))


@cache
def secrets():
    """For each private text, its pieces that are not also public. A piece is a line, or a run of short lines."""
    private, public = sources()
    found = {}
    for where, text in private.items():
        pieces = [""]
        for line in without_printed_text(text).splitlines():
            if len(pieces[-1]) >= PIECE:
                pieces.append("")
            pieces[-1] += squeezed(line)
        pieces = [piece for piece in pieces if len(piece) >= PIECE] or [squeezed(text)]
        found[where] = [piece for piece in pieces if piece not in public]
    return found


def readable(name, data):
    """All the text that a reader could get from this file."""
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return "\n".join(readable(inner, archive.read(inner)) for inner in archive.namelist())
    text = data.decode("utf-8", "replace")
    if name.endswith(".ipynb"):
        return text + "".join(_strings(json.loads(text)))
    if name.endswith(".json"):
        return text + "".join(map(_without_tags, _strings(json.loads(text))))
    if name.endswith(".py"):  # the helper carries the visible tests as strings
        return text + "".join(str(node.value) for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Constant))
    return html.unescape(text) + _without_tags(text) if name.endswith(".html") else text


def _strings(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)


def _without_tags(text):
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", text))


def leaks(folder):
    """Each leaked piece, by the private text that it comes from."""
    paths = [path for path in folder.rglob("*") if path.is_file()]
    text = squeezed("\n".join(readable(path.name, path.read_bytes()) for path in paths))
    # One pass over the site: a search of it for each of some thousand pieces would take many seconds.
    starts = {piece[:PIECE] for pieces in secrets().values() for piece in pieces}
    seen = starts.intersection(text[at : at + PIECE] for at in range(len(text)))
    return {
        where: piece
        for where, pieces in secrets().items()
        for piece in pieces
        if (len(piece) < PIECE or piece[:PIECE] in seen) and piece in text
    }
