"""Runs every visible test on the saved files as the grader would, warns of deductions and builds the ZIP."""

import json
import os
import time
import zipfile
from collections.abc import Iterator

from autograder.kit.execute.driver import Driver
from autograder.kit.files.data import named_files
from autograder.kit.files.documents import EMPTY
from autograder.kit.notebook.folder import Folder, Saved, text_of
from autograder.kit.notebook.memory import MemoryLimiter
from autograder.kit.notebook.saved_tests import SavedTests, scratch_folder
from autograder.kit.notebook.unsaved import unsaved_changes
from autograder.kit.testing.deductions import charges, find_prompts


def check_and_pack(folder: Folder) -> bool:
    """Is all well?"""
    plan, saved = folder.plan, folder.read()
    if reason := _reason_to_stop(folder, saved):
        print(f"No ZIP was made or changed. {reason}")
        return False
    tests, failures = SavedTests(folder, saved), {}
    for item in dict.fromkeys(test.item for test in plan.tests):
        failures[item] = outcomes = [*tests.of_item(item, _show_progress).values()]
        print(f"\r{item:<20}{outcomes.count('')} of {len(outcomes)} visible tests pass", flush=True)
    for outcomes in failures.values():
        if any(outcomes):
            print(f"\n{next(filter(None, outcomes))}")
    for warning in (warnings := list(_warnings(folder, saved))):
        print(f"\nWarning: {warning}")
    paths = _pack(folder, saved)
    print(f"\nMade {plan.zip_name} from these saved files:")
    for path in paths:
        print(f"  {path:<28} saved {_age((folder.path / path).stat().st_mtime)}")
    print("If you have typed in one of them since, save it and run this again.")
    print("Hand in that one ZIP." + (" Grading also runs hidden tests of the same rules." if plan.hides_tests else ""))
    return not warnings and not any(any(outcomes) for outcomes in failures.values())


def _show_progress(item: str, number: int, count: int) -> None:
    """The item's result is written over it."""
    print(f"\r{item:<20}trying {number} of {count} ", end="", flush=True)


def _age(saved_at: float) -> str:
    """Not the time of day, since a server's clock may be in another zone."""
    seconds = time.time() - saved_at
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "just now"


def run_visible_test(folder: Folder, title: str) -> str:
    """What went wrong in that test on the saved files, or "" if it passes."""
    return SavedTests(folder, folder.read()).one(next(test for test in folder.plan.tests if test.title == title))


def _reason_to_stop(folder: Folder, saved: Saved) -> str:
    """A ZIP that lacks some of the work must not take the place of an earlier one."""
    read = {document.key for document in saved.documents if document.path in saved.work.files}
    for document in saved.documents:
        if document.fault not in ("", EMPTY) and document.key in folder.index.file_names - read:
            return f"{document.path} {document.fault}."
    if changes := " ".join(unsaved_changes(folder, saved)):
        return f"{changes} Save every notebook named here, even if it looks saved, then run this again."
    return ""


def _warnings(folder: Folder, saved: Saved) -> Iterator[str]:
    yield from (f"no file holds {item}." for item in folder.plan.items if item not in saved.work.items)
    yield from saved.work.problems
    yield from (f"Python cannot read {place}. {why}" for place, why in saved.student.facts.syntax_errors)
    with scratch_folder(folder, saved.work.data.values()):
        prompts = find_prompts(folder.plan, Driver(MemoryLimiter(saved.program), folder.helper), saved.student)
    for charge in charges(folder.plan, saved.work.files.values(), saved.student, prompts):
        points = f"{charge.points.normalize():f}"
        yield f"{charge.where}: {charge.reason} That costs {points} point{'' if points == '1' else 's'}."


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
