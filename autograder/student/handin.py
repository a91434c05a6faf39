"""Runs every visible test on the saved files as the grader would, warns of deductions and builds the ZIP."""

import json
import os
import zipfile
from collections.abc import Iterator

from autograder.checks.deductions import charges, find_prompts
from autograder.runtime.driver import Driver
from autograder.selection.data import named_files
from autograder.selection.documents import EMPTY
from autograder.selection.text import listed
from autograder.student.folder import Folder, Saved, text_of
from autograder.student.history import History
from autograder.student.limits import MemoryLimiter
from autograder.student.saved_tests import SavedTests, scratch_folder


def check_and_pack(folder: Folder, history: History | None) -> None:
    plan, saved = folder.plan, folder.read()
    if reason := _reason_to_stop(folder, saved, history):
        print(f"No ZIP was made or changed. {reason}")
        return
    tests = SavedTests(folder, saved)
    failures = {part: [*tests.of_part(part).values()] for part in dict.fromkeys(test.part for test in plan.tests)}
    for part, outcomes in failures.items():
        print(f"{part:<20}{outcomes.count('')} of {len(outcomes)} visible tests pass")
    for outcomes in failures.values():
        if any(outcomes):
            print(f"\n{next(filter(None, outcomes))}")
    for warning in _warnings(folder, saved):
        print(f"\nWarning: {warning}")
    print(f"\nMade {plan.zip_name} from these saved files: {', '.join(_pack(folder, saved))}")
    print("Hand in that one file. Grading also runs hidden tests of the same rules.")


def run_visible_test(folder: Folder, title: str) -> str:
    """What went wrong in that test on the saved files, or "" if it passes."""
    return SavedTests(folder, folder.read()).one(next(test for test in folder.plan.tests if test.title == title))


def _reason_to_stop(folder: Folder, saved: Saved, history: History | None) -> str:
    """A ZIP that lacks some of the work must not take the place of an earlier one."""
    read = {document.key for document in saved.documents if document.path in saved.work.files}
    for document in saved.documents:
        if document.fault not in ("", EMPTY) and document.key in folder.index.file_names - read:
            return f"{document.path} {document.fault}."
    if names := history.unsaved(saved) if history else []:
        return f"Your changes to {listed(names)} are not saved. Save every notebook, then run this cell again."
    return ""


def _warnings(folder: Folder, saved: Saved) -> Iterator[str]:
    yield from (f"no file holds {part}." for part in folder.plan.parts if part not in saved.work.parts)
    yield from saved.work.problems
    yield from (f"Python cannot read {place}. {why}" for place, why in saved.student.facts.syntax_errors)
    with scratch_folder(saved):
        prompts = find_prompts(folder.plan, Driver(MemoryLimiter(saved.program), folder.helper), saved.student)
    for charge in charges(folder.plan, saved.work.files.values(), saved.student, prompts):
        points = f"{charge.points.normalize():f}"
        yield f"{charge.where}: {charge.reason} That costs {points} point{'s' * (points != '1')}."


def _pack(folder: Folder, saved: Saved) -> list[str]:
    """Returns the paths in the ZIP. The pictures that a manual shows go in too."""
    writing = "\n".join(saved.student.writing.values())
    shown, _ = named_files({path: file for path, file in saved.files.items() if path in writing}, str, writing)
    paths = sorted({*saved.work.files, *saved.work.data, *shown})
    notebooks = {document.path for document in saved.documents if document.form == "notebook"}
    unfinished = folder.path / f".{folder.plan.zip_name}"
    with zipfile.ZipFile(unfinished, "w") as archive:
        for path in paths:
            content = saved.files[path].read()
            entry = zipfile.ZipInfo.from_file(folder.path / path, path, strict_timestamps=False)
            archive.writestr(entry, _without_outputs(content) if path in notebooks else content, zipfile.ZIP_DEFLATED)
    os.replace(unfinished, folder.path / folder.plan.zip_name)
    return paths


def _without_outputs(content: bytes) -> str:
    notebook = json.loads(text_of(content), strict=False)
    for cell in notebook.get("cells", ()):
        if "outputs" in cell:
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1)
