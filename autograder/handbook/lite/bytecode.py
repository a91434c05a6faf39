"""Runs inside Pyodide, as its archive is made, and adds bytecode for each module that a student's kernel starts with.

A browser keeps none between visits, so without this it compiles IPython and much of the standard library each time.
"""

import importlib
import importlib.util
import py_compile
import sys
import tempfile
import zipfile
from pathlib import Path

STANDARD_LIBRARY = "python_stdlib.zip"


def add_bytecode(folder: Path, modules: list[str]) -> None:
    """To the standard library and the wheels in that folder, for all that those modules import."""
    for name in modules:
        importlib.import_module(name)
    loaded = {str(getattr(module, "__file__", "")) for module in [*sys.modules.values()]}
    library = next(entry for entry in sys.path if entry.endswith(".zip"))
    packages = next(entry for entry in sys.path if entry.endswith("site-packages"))
    with zipfile.ZipFile(folder / STANDARD_LIBRARY, "a", zipfile.ZIP_DEFLATED) as archive:
        for name in _sources(archive, library, loaded):
            # Nothing changes this ZIP, and Python looks for its bytecode beside the source.
            archive.writestr(f"{name}c", _compiled(archive.read(name), f"{library}/{name}", "UNCHECKED_HASH"))
    for wheel in folder.glob("*.whl"):
        with zipfile.ZipFile(wheel, "a", zipfile.ZIP_DEFLATED) as archive:
            for name in _sources(archive, packages, loaded):
                code = _compiled(archive.read(name), f"{packages}/{name}", "CHECKED_HASH")  # a student may upgrade it
                archive.writestr(importlib.util.cache_from_source(name), code)


def _sources(archive: zipfile.ZipFile, place: str, loaded: set[str]) -> list[str]:
    return [name for name in archive.namelist() if name.endswith(".py") and f"{place}/{name}" in loaded]


def _compiled(source: bytes, path: str, check: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch, "module.py")).write_bytes(source)
        mode = py_compile.PycInvalidationMode[check]
        py_compile.compile(str(copy), f"{copy}c", path, doraise=True, invalidation_mode=mode)
        return Path(f"{copy}c").read_bytes()
