"""Reads a student's own folder, as it is saved."""

import json
import re
from pathlib import Path

from autograder.helper.plan import PartPlan, Plan, fingerprint
from autograder.helper.source import Cell, SourceFile, writes_function


def read_saved(path: Path) -> SourceFile:
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    if path.suffix != ".ipynb":
        kind = "code" if path.suffix == ".py" else "markdown"
        return SourceFile(path.name, path.stem, (Cell(kind, text.replace("\r\n", "\n")),))
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path.name} is damaged, so it cannot be read as a notebook.") from None
    numbered = (Cell("code" if kind == "code" else "markdown", text, n) for n, (kind, text) in enumerate(cells, 1))
    return SourceFile(path.name, path.stem, tuple(numbered))


def own_text(file: SourceFile, kind: str, plan: Plan) -> str:
    return "\n\n".join(c.text for c in file.cells if c.kind == kind and fingerprint(c.text) not in plan.given)


def read_folder(folder: Path, plan: Plan, live: SourceFile | None = None) -> tuple[list[SourceFile], dict[str, str]]:
    """The files that make up the work, and which holds each part. `live` takes the place of its saved notebook."""
    ours = (f"highcard_{plan.name}", f"test_{plan.name}")
    notebooks = {part.notebook for part in plan.parts.values()}
    paths = [path for path in folder.iterdir() if path.suffix in (".py", ".ipynb", ".md") and path.stem not in ours]
    files = [live] if live else []
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime):  # of two versions, the newer wins
        try:
            if not (live and path.stem == live.module):
                files.append(read_saved(path))
        except (OSError, ValueError):
            if path.stem in notebooks:
                raise
    parts = {}
    for part in plan.parts.values():
        claim, file = max(((_claim(file, part, plan), file) for file in files), key=lambda c: c[0], default=(0, None))
        if claim and file:
            parts[part.name] = file.name
    used = [file for file in files if file.name in parts.values()]
    for file in used:  # grows as imports are found
        code = "\n".join(cell.text for cell in file.cells if cell.kind == "code")
        imported = set(re.findall(r"\w+", " ".join(re.findall(r"^\s*(?:import|from|%run) .*", code, re.MULTILINE))))
        taken = {other.module for other in used}
        used += {other.module: other for other in reversed(files) if other.module in imported - taken}.values()
    return used, parts


def _claim(file: SourceFile, part: PartPlan, plan: Plan) -> int:
    named = file.module in (part.name, part.notebook)
    if part.kind == "text":
        return named * (1 + min(len(own_text(file, "markdown", plan)), 100_000))
    code = own_text(file, "code", plan)
    writes = any(writes_function(code, name) for name in part.functions)
    if part.kind == "game":
        writes = "input(" in code if named else writes and "input(" in code
    return 2 * writes + named
