"""What a course's nbgrader config comes to: the settings that we follow, and the names of those that we pass over."""

import glob
import json
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.course.config_files import CONFIG, Configured, run_config_files
from autograder.errors import UsageError
from autograder.model import NbgraderSettings
from autograder.storage import from_plain

FROZEN = "highcard_nbgrader.json"  # stands in for every config file, in a course that was packed to run elsewhere
NO_TIMEOUT = 3600  # seconds for a cell, where the course sets no limit

# The classes that make a release or a mark under nbgrader, each with its settings that cannot change a mark here.
# Any other setting of theirs is either followed below, or named to the instructor.
HARMLESS = {
    "CourseDirectory": "assignment_id autograded_directory db_assignments db_students db_url feedback_directory "
    "groupshared include max_dir_size max_file_size notebook_id release_directory solution_directory "
    "source_with_tests_directory student_id",
    "Autograde": "create_student exporter_class force permissions",
    "GenerateAssignment": "create_assignment exporter_class force no_database permissions",
    "Execute": "allow_error_names allow_errors execute_retries interrupt_on_timeout iopub_timeout ipython_hist_file "
    "raise_on_iopub_timeout record_timing shell_timeout_interval shutdown_kernel startup_timeout store_widget_state",
    "AssignLatePenalties": "",
    "CheckCellMetadata": "enabled",
    "ClearHiddenTests": "enforce_metadata",
    "ClearMarkScheme": "check_attachment_leakage enforce_metadata",
    "ClearMetadataPreprocessor": "enabled preserve_cell_metadata_mask preserve_nb_metadata_mask",
    "ClearOutput": "remove_metadata_fields",
    "ClearSolutions": "comment_mark enforce_metadata",
    "ComputeChecksums": "",
    "DeduplicateIds": "",
    "IgnorePattern": "",
    "IncludeHeaderFooter": "",
    "InstantiateTests": "comment_strs enforce_metadata use_salt",
    "LateSubmissionPlugin": "",
    "LimitOutput": "enabled max_lines max_traceback",
    "LockCells": "",
    "OverwriteCells": "add_missing_cells missing_cell_notification",
    "OverwriteKernelspec": "enabled",
    "SaveAutoGrades": "",
    "SaveCells": "",
}
# A class also takes its settings from its base classes' sections and its older names. A later one overrides.
SECTIONS = {
    "Autograde": ("BaseConverter", "Autograde", "AutogradeApp"),
    "GenerateAssignment": ("BaseConverter", "GenerateAssignment", "Assign", "AssignApp"),
    "Execute": ("NotebookClient", "ExecutePreprocessor", "Execute"),
}
# To set one of these to nbgrader's own default changes nothing.
DEFAULTS = {
    "enabled": True,
    "kernel_name": "python3",
    "lock_all_cells": False,
    "lock_grade_cells": True,
    "lock_readonly_cells": True,
    "lock_solution_cells": True,
    "penalty_method": "none",
    "plugin_class": "nbgrader.plugins.latesubmission.LateSubmissionPlugin",
}


def read_config(course: Path) -> NbgraderSettings:
    if not course.is_dir() or _is_ours(course / CONFIG):
        return NbgraderSettings()
    try:
        if (course / FROZEN).is_file():
            return from_plain(NbgraderSettings, json.loads((course / FROZEN).read_bytes()))
        return _from_config_files(course)
    except ValueError as error:
        raise UsageError(f"{course / CONFIG}: {error}") from None


def _is_ours(config: Path) -> bool:
    """The one that `highcard init` writes tells nbgrader what we do anyway, and takes seconds to run."""
    return config.is_file() and b"autograder.release.stock" in config.read_bytes()


def _from_config_files(course: Path) -> NbgraderSettings:
    """The folder that was named is the course if it holds assignments. A root may be another machine's or course's."""
    settings = _followed(run_config_files(course), course)
    root, here = (course / settings.root).resolve(), replace(settings, root="")
    if root == course.resolve() or not root.is_dir():
        return here
    if source_folders(course, here):
        return replace(here, passed_over=(*here.passed_over, "CourseDirectory.root"))
    return replace(_followed(run_config_files(course, root), course), root=str(root))


def source_folders(course: Path, settings: NbgraderSettings) -> dict[str, Path]:
    """By assignment, each folder that holds source notebooks."""
    found = matching_folders(course / settings.root, settings.structure, settings.source_directory, student=".")
    return {names["assignment_id"]: folder for folder, names in found if any(folder.glob("[!.]*.ipynb"))}


def matching_folders(root: Path, structure: str, step: str, student: str = "") -> Iterator[tuple[Path, dict[str, str]]]:
    """What `directory_structure` describes for one step, each with the `student_id` and `assignment_id` in its path."""
    filled = structure.replace("{nbgrader_step}", step).replace("{student_id}", student or "{student_id}")
    pieces = re.split(r"\{(student_id|assignment_id)\}", os.path.normpath(root.absolute() / filled))
    literals, fields = pieces[::2], pieces[1::2]
    pattern = re.compile(r"([^/\\]+)".join(map(re.escape, literals)))
    for path in sorted(glob.glob("*".join(map(glob.escape, literals)))):
        if match := pattern.fullmatch(path):
            yield Path(path), dict(zip(fields, match.groups(), strict=True))


class _Unread:
    """The settings of the classes in HARMLESS. Each that we follow is taken out, so the rest are passed over."""

    def __init__(self, sections: dict[str, dict[str, Any]]) -> None:
        self.left = {
            name: {key: value for each in SECTIONS.get(name, (name,)) for key, value in sections.get(each, {}).items()}
            for name in HARMLESS
        }
        self.left["CourseDirectory"] |= _older_directory_settings(sections)

    def take(self, name: str, default: Any) -> Any:
        section, key = name.split(".")
        value = self.left[section].pop(key, default)
        # A config may change a default in place, as in `c.CourseDirectory.ignore.append(...)`.
        return value.get_value(default) if hasattr(value, "get_value") else value

    def markers(self, section: str, word: str, usual: tuple[str, str]) -> tuple[str, str]:
        begin, end = (f"{section}.{side}_{word}_delimeter" for side in ("begin", "end"))  # nbgrader's spelling
        return self.take(begin, usual[0]), self.take(end, usual[1])

    def names(self) -> Iterator[str]:
        for section, keys in self.left.items():
            for key, value in keys.items():
                if key not in HARMLESS[section].split() and value != DEFAULTS.get(key, ""):
                    yield f"{section}.{key}"


def _older_directory_settings(sections: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """nbgrader still takes these from where its first versions had them."""
    keys = {key: key for key in ("course_id", "directory_structure", "ignore", "source_directory")}
    keys |= {"submitted_directory": "submitted_directory", "course_directory": "root"}
    old = sections.get("NbGrader", {}) | sections.get("Exchange", {})
    return {new: old[key] for key, new in keys.items() if key in old}


def _followed(configured: Configured, course: Path) -> NbgraderSettings:
    """Raises ValueError for a setting of the wrong type."""
    config, usual = _Unread(configured.sections), NbgraderSettings()
    take = config.take
    stubs, theirs = take("ClearSolutions.code_stub", {}), take("Autograde.exclude_overwriting", {})
    pattern, is_ignoring = take("IgnorePattern.pattern", ""), take("IgnorePattern.enabled", False)
    timeout = take("Execute.timeout", usual.timeout)
    values = {
        "course_id": take("CourseDirectory.course_id", ""),
        "root": str(take("CourseDirectory.root", "")),
        "structure": take("CourseDirectory.directory_structure", usual.structure),
        "source_directory": take("CourseDirectory.source_directory", usual.source_directory),
        "submitted_directory": take("CourseDirectory.submitted_directory", usual.submitted_directory),
        "ignore": take("CourseDirectory.ignore", list(usual.ignore)),
        "exclude_overwriting": list(theirs.items()) if isinstance(theirs, dict) else theirs,
        "timeout": NO_TIMEOUT if timeout in (None, 0, -1) else timeout,
        "skip_tag": take("Execute.skip_cells_with_tag", usual.skip_tag),
        "ignored_stderr": pattern if is_ignoring else "",
        "solution": config.markers("ClearSolutions", "solution", usual.solution),
        "hidden_tests": config.markers("ClearHiddenTests", "test", usual.hidden_tests),
        "mark_scheme": config.markers("ClearMarkScheme", "mark_scheme", usual.mark_scheme),
        "code_stub": stubs.get("python", usual.code_stub) if isinstance(stubs, dict) else stubs,
        "text_stub": take("ClearSolutions.text_stub", usual.text_stub),
        "autotest_file": take("InstantiateTests.autotest_filename", usual.autotest_file),
        "autotest_word": take("InstantiateTests.autotest_delimiter", usual.autotest_word),
        "hashed_word": take("InstantiateTests.hashed_delimiter", usual.hashed_word),
    }
    passed_over = [f"the environment variable {name}" for name in configured.variables]
    for end in ("header", "footer"):
        path = take(f"IncludeHeaderFooter.{end}", "")
        if path and not (course / str(path)).is_file():
            passed_over.append(f"IncludeHeaderFooter.{end} (there is no {path})")
        else:
            values[end] = str(path)
    settings = from_plain(NbgraderSettings, values | {"passed_over": [*config.names(), *passed_over]})
    if not all(f"{{{field}}}" in settings.structure for field in ("nbgrader_step", "student_id", "assignment_id")):
        raise ValueError("directory_structure: must hold {nbgrader_step}, {student_id} and {assignment_id}")
    return settings
