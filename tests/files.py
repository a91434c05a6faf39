"""Writes, packs, edits and reads the files of a test."""

import csv
import io
import json
import tarfile
import zipfile
from pathlib import Path

from autograder.kit.records.source import Cell, SourceFile


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode("utf-8")


def write_files(folder, files):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
    return Path(folder)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, (2026, 10, 5, 12, 0, 0))
            archive.writestr(info, content, method)
    return data.getvalue()


def tarred(files, mode="w:gz", links=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
        for name, target in (links or {}).items():
            info = tarfile.TarInfo(name)
            info.type, info.linkname = tarfile.SYMTYPE, target
            archive.addfile(info)
    return data.getvalue()


def edited(text, *changes):
    """The text with each old, new pair replaced. A change that matches nothing is a slip in the test."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))


def read_source(path):
    """A notebook or a Python file, as it is saved."""
    if path.suffix == ".py":
        return SourceFile(path.name, path.stem, (Cell("code", path.read_text(encoding="utf-8")),))
    cells = enumerate(json.loads(path.read_bytes())["cells"], 1)
    return SourceFile(path.name, path.stem, tuple(Cell(c["cell_type"], "".join(c["source"]), n) for n, c in cells))
