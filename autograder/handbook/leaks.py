"""Looks for solutions and hidden tests in a folder. It reads the sources itself, and trusts no release."""

import ast
import contextlib
import html
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course.data_files import is_hidden, starter_files
from autograder.course.files import course_files, files_in
from autograder.course.game_rules import SCHEMA, set_constants
from autograder.course.placeholders import fill
from autograder.course.sources import assignment_folders
from autograder.errors import UsageError
from autograder.model import Assignment, NbgraderSettings
from autograder.release.bundle import kit_modules
from autograder.text import decode

IMPORT = re.compile(r"(?m)^[ \t]*(?:import|from) (?!assignments|solutions|\.).*")  # anyone writes the same ones
PUBLIC_FILES = ("__init__.py", "rubric.toml", SCHEMA)
PIECE = 30  # characters, without white space: shorter code is written the same way by anyone
WORD = 8  # bytes
LIBRARIES = re.compile(r"assets/(javascripts|stylesheets)/|lite/(?!files/|api/)")  # the theme's and JupyterLite's own


class Secrets:
    def __init__(self, course: list[Assignment], also_public: Iterable[Path] = ()) -> None:
        shipped = kit_modules()
        texts = [*_texts(course), *(("", path.read_text(encoding="utf-8")) for path in (*shipped, *also_public))]
        public = squeezed("\n".join(text for where, text in texts if not where))
        pieces = {where: _pieces(text) for where, text in texts if where}
        known = _Search(piece for found in pieces.values() for piece in found).found_in(public)
        # For each private text, its pieces that are not also public.
        self.pieces = {where: [piece for piece in found if piece not in known] for where, found in pieces.items()}
        self.search = _Search(piece for found in self.pieces.values() for piece in found)

    def found_in(self, folder: Path) -> dict[str, tuple[str, str]]:
        """For each private text that leaks, a file that shows it and a piece of it."""
        leaks: dict[str, tuple[str, str]] = {}
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            name = path.relative_to(folder).as_posix()
            library = bool(LIBRARIES.match(name))
            seen = self.search.found_in(readable(name, path.read_bytes(), library), short=not library)
            if not seen:
                continue
            for where, pieces in self.pieces.items():
                shown = [piece for piece in pieces if piece in seen]
                # Among a million lines of other people's code, one may match by chance.
                if len(shown) > (len(pieces) // 2 if library else 0):
                    leaks.setdefault(where, (name, shown[0].decode()))
        return leaks


class _Search:
    """Finds thousands of pieces in one pass, by looking up only every eighth place of the text."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self.short: set[bytes] = set()
        self.by_word: dict[int, list[tuple[bytes, set[int]]]] = defaultdict(list)
        for piece in set(pieces):
            if len(piece) < PIECE:
                self.short.add(piece)
                continue
            for shift in range(WORD):
                words = _words(piece[shift:])
                self.by_word[words[1]].append((piece, set(words)))
        self.words = {word for entries in self.by_word.values() for _, words in entries for word in words}

    def found_in(self, text: bytes, short: bool = True) -> set[bytes]:
        seen = self.words.intersection(_words(text))
        likely = {piece for word in seen for piece, words in self.by_word.get(word, ()) if words <= seen}
        return {piece for piece in (likely | self.short if short else likely) if piece in text}


def _words(data: bytes) -> memoryview:
    return memoryview(data)[: len(data) - len(data) % WORD].cast("Q")


def squeezed(text: str | bytes) -> bytes:
    return (text.encode(errors="replace") if isinstance(text, str) else text).translate(None, b" \t\r\n")


def _pieces(text: str) -> list[bytes]:
    """A piece is a line, or a run of short lines."""
    pieces = []
    for run in IMPORT.split(text):
        pieces.append(b"")
        for line in run.splitlines():
            if len(pieces[-1]) >= PIECE:
                pieces.append(b"")
            pieces[-1] += squeezed(line)
    whole = squeezed(text)
    if long_enough := [piece for piece in pieces if len(piece) >= PIECE]:
        return long_enough
    return [whole] if len(whole) > WORD else []


def _texts(course: list[Assignment]) -> Iterator[tuple[str, str]]:
    """Each text of the course, with where it is if it is private, and with "" if students are meant to have it."""
    root, named = course[0].course, {each.name: each for each in course}
    folders = assignment_folders(root, course[0].nbgrader)
    for name, folder in folders.items():
        for path in files_in(folder):
            yield from _own_texts(path, folder, named.get(name), region_pattern(course[0].nbgrader))
    for path in (path for path in course_files(root) if not any(map(path.is_relative_to, folders.values()))):
        owner = named.get(path.relative_to(root).parts[1])
        if (text := _text_of(path)) and path.name not in PUBLIC_FILES:
            yield path.relative_to(root).as_posix(), text
        if owner and any(item.kind == "game" for item in owner.items):
            yield from (("", said) for said in _constants(text))  # the handbook records games, with their messages


def _own_texts(
    path: Path, folder: Path, owner: Assignment | None, region: re.Pattern[str]
) -> Iterator[tuple[str, str]]:
    """Of one file of an assignment. If that is held back, only what it would never release counts as private."""
    text, inner = _text_of(path), path.relative_to(folder).as_posix()
    name = f"{folder.parent.name}/{folder.name}/{inner}"
    if path.suffix == ".ipynb" and path.parent == folder:
        with contextlib.suppress(*([] if owner else [ValueError, LookupError, TypeError])):
            yield from (each for each in _cells(name, text, owner, region) if owner or each[0])
    elif owner and inner in (f"{owner.helper}.py", *owner.files, *starter_files(owner)):
        yield "", text + set_constants(text, dict(owner.rules), name)
    elif is_hidden(inner) or (owner and path.name not in PUBLIC_FILES):
        yield name, text


def _text_of(path: Path) -> str:
    data = path.read_bytes()
    return "" if b"\0\0\0" in data else decode(data).text


def region_pattern(config: NbgraderSettings) -> re.Pattern[str]:
    pairs = (config.solution, config.hidden_tests, config.mark_scheme)
    begin, end = ("|".join(map(re.escape, markers)) for markers in zip(*pairs, strict=True))
    return re.compile(rf"(?s)[#= ]*(?:{begin})[^\n]*\n(.*?)[#= ]*(?:{end})")


def _cells(name: str, notebook: str, owner: Assignment | None, region: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    for number, cell in enumerate(json.loads(notebook)["cells"], 1):
        source = "".join(cell["source"])
        filled = source
        with contextlib.suppress(UsageError):  # braces that are no placeholder
            filled = fill(source, owner, name) if owner else source
        for version, text in {"": filled, **({" as saved": source} if source != filled else {})}.items():
            regions = region.findall(text)
            if cell.get("metadata", {}).get("nbgrader", {}).get("solution") and not regions:
                regions, text = [text], ""
            yield from ((f"{name}, cell {number}{version}, region {n}", each) for n, each in enumerate(regions, 1))
            yield "", region.sub("", text)


def readable(name: str, data: bytes, library: bool = False) -> bytes:
    """All the text that a reader could get from this file, without white space."""
    if data.startswith(b"PK\3\4"):
        with contextlib.suppress(zipfile.BadZipFile, RuntimeError), zipfile.ZipFile(io.BytesIO(data)) as archive:
            return b"\0".join(readable(inner, archive.read(inner), library) for inner in archive.namelist())
    if library and not name.endswith(".ipynb"):
        return squeezed(data)
    text = decode(data).text if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data.decode("utf-8", "replace")
    views = [text]
    if name.endswith((".ipynb", ".json")):
        with contextlib.suppress(ValueError):
            strings = "".join(_strings(json.loads(text)))
            views += [strings, _without_tags(strings)]
    elif name.endswith(".py"):  # the helper carries the visible tests as strings
        views.append("".join(_constants(text)))
    elif name.endswith(".html"):
        views += [html.unescape(text), _without_tags(text)]
    return squeezed("\0".join(views))


def _constants(code: str) -> list[str]:
    with contextlib.suppress(SyntaxError, ValueError):
        return [str(node.value) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    return []


def _strings(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)


def _without_tags(text: str) -> str:
    return html.unescape(re.sub(r"</?[a-z][^<>]*>", "", text))
