"""The pictures and text that a student's notebook was saved with, for a marker to see. Never its HTML or scripts."""

import base64
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from autograder.kit.files.data import OtherFile
from autograder.kit.files.documents import Unreadable
from autograder.kit.records.source import SourceFile
from autograder.text import decode

SVG = "image/svg+xml"
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", SVG)
LONGEST_TEXT = 10_000  # characters of one output
MOST_OUTPUTS, MOST_MB = 300, 12  # of one submission


class SavedOutput(NamedTuple):
    file: str
    cell: int
    picture_type: str  # empty for text
    content: str  # a picture's is in base64


def saved_outputs(files: Mapping[str, SourceFile], contents: Mapping[str, OtherFile]) -> tuple[SavedOutput, ...]:
    """Both are by path."""
    kept: list[SavedOutput] = []
    room = MOST_MB * 2**20
    for path, file in files.items():
        for output in _outputs_in(file, contents[path]) if path in contents else ():
            if len(kept) == MOST_OUTPUTS:
                return (*kept, output._replace(picture_type="", content="[Later outputs are left out.]"))
            if len(output.content) > room:
                output = output._replace(picture_type="", content="[An output is too large to show.]")
            room -= len(output.content)
            kept.append(output)
    return tuple(kept)


def _outputs_in(file: SourceFile, content: OtherFile) -> Iterator[SavedOutput]:
    numbers = {cell.number for cell in file.cells} - {0}
    for number, cell in enumerate(_cells(content) if numbers else (), 1):
        if number in numbers:
            yield from (SavedOutput(file.name, number, *shown) for shown in _shown_under(cell))


def _cells(content: OtherFile) -> list[Any]:
    with suppress(Unreadable, ValueError, RecursionError):
        text = decode(content.read()).text.lstrip("\ufeff").rstrip("\0\x1a")
        match json.loads(text, strict=False):
            case {"cells": list(cells)}:
                return cells
    return []


def _shown_under(cell: Any) -> Iterator[tuple[str, str]]:
    match cell:
        case {"outputs": list(outputs)}:
            yield from filter(None, map(_shown, outputs))
        case {"attachments": dict(pasted)}:
            yield from (_from_bundle(bundle) for bundle in pasted.values() if isinstance(bundle, dict))


def _shown(output: Any) -> tuple[str, str] | None:
    match output:
        case {"data": dict(bundle)}:
            return _from_bundle(bundle)
        case {"ename": str(kind), "evalue": str(message)}:
            return "", _clipped(f"{kind}: {message}")
        case {"text": text}:
            return "", _clipped(_joined(text))
    return None


def _from_bundle(bundle: dict[str, Any]) -> tuple[str, str]:
    """Jupyter saves an output in several forms. A picture is best, and then plain text."""
    for kind in PICTURES:
        text = _joined(bundle.get(kind))
        data = base64.b64encode(text.encode("utf-8", "replace")).decode() if kind == SVG else "".join(text.split())
        if re.fullmatch(r"[A-Za-z0-9+/]+=*", data):
            return kind, data
    text = _joined(bundle.get("text/markdown")) or _joined(bundle.get("text/plain"))
    return "", _clipped(text or "[An output that is neither a picture nor text.]")


def _joined(text: Any) -> str:
    lines = text if isinstance(text, list) else [text]
    return "".join(line for line in lines if isinstance(line, str))


def _clipped(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}\n[...]\n{text[-half:]}"
