"""Refuses a released notebook that Jupyter or nbgrader would not accept. It reads their own schemas."""

import importlib.util
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import fastjsonschema

from autograder.course.notebooks import SourceCell
from autograder.errors import UsageError
from autograder.model import NbgraderSettings

Json = dict[str, Any]
Validator = Callable[[object], object]
ROLE_VERSION = 3
ATTACHMENT = re.compile(r"!\[.*\]\(attachment:.+?\)")


def refuse_invalid(path: Path, notebook: Json, cells: list[SourceCell], settings: NbgraderSettings) -> None:
    if fault := _schema_fault(_notebook_schema(""), notebook, "the notebook"):
        raise UsageError(f"{path}: {fault}")
    for saved, cell in zip(notebook["cells"], cells, strict=True):
        for fault in filter(None, _cell_faults(saved, cell, settings)):
            raise UsageError(f"{cell.where}: {fault}")


def _cell_faults(saved: Json, cell: SourceCell, settings: NbgraderSettings) -> Iterator[str]:
    """Each step relies on those before it. An empty text is no fault."""
    if saved["cell_type"] not in ("code", "markdown", "raw"):
        yield "cell_type: must be code, markdown or raw"
    yield _schema_fault(_notebook_schema(f"{saved['cell_type']}_cell"), saved, "the cell")
    role = saved["metadata"].get("nbgrader")
    if role is not None:
        yield from _role_faults(role, saved["cell_type"])
    if cell.has_autotests(settings):  # those of tests have been expanded
        yield f"{settings.autotest_word} is allowed only in a test cell"
    begin, end = map(re.escape, settings.mark_scheme)
    if any(ATTACHMENT.search(scheme) for scheme in re.findall(f"(?s){begin}.*?{end}", cell.source)):
        yield "its mark scheme shows an attachment, which students would get. Put the picture into the text itself"


def _role_faults(role: Json, kind: str) -> Iterator[str]:
    if role.get("schema_version", 0) in range(ROLE_VERSION):
        yield "it was made by an older nbgrader. Run `nbgrader update .` in the course's folder"
    yield _schema_fault(_role_schema(), role, "metadata.nbgrader")
    if role["locked"] and not role.get("grade_id"):
        yield "grade_id: a locked cell needs one"
    if role.get("task") and kind != "markdown":
        yield "cell_type: a task must be a Markdown cell"
    if kind == "markdown" and role["solution"] and not role["grade"] and not role.get("task"):
        yield "a written answer must be graded"


def _schema_fault(validate: Validator, data: Json, name: str) -> str:
    try:
        validate(data)
    except fastjsonschema.JsonSchemaValueException as error:
        return f"{name}{error.message.removeprefix('data')}".replace(f"{name}.", f"{name}'s ", 1)
    return ""


@cache
def _role_schema() -> Validator:
    return _compiled(json.loads(_file_of("nbgrader", f"nbgraderformat/v{ROLE_VERSION}.json")))


@cache
def _notebook_schema(cell_type: str) -> Validator:
    """For that type of cell, or else for a notebook apart from its cells. As in nbgrader, extra keys are allowed."""
    schema = json.loads(_file_of("nbformat", "v4/nbformat.v4.4.schema.json"), object_hook=_with_extra_keys)
    definitions = schema["definitions"] | {"output": {}}  # a release has none, and they are slow to compile
    if not cell_type:
        return _compiled(schema | {"definitions": definitions | {"cell": {}}})
    return _compiled({"$schema": schema["$schema"], "definitions": definitions} | definitions[cell_type])


def _with_extra_keys(part: Json) -> Json:
    return part | {"additionalProperties": True} if part.get("additionalProperties") is False else part


def _compiled(schema: Json) -> Validator:
    return fastjsonschema.compile(schema, use_default=False)


def _file_of(package: str, name: str) -> bytes:
    """Without importing the package, which takes seconds."""
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return (Path(spec.origin).parent / name).read_bytes()
