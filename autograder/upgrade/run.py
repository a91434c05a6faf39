"""Upgrades a course: backs it up, writes the plan's files, and finds what the instructor has left to change."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from autograder import __version__
from autograder.batch.workers import grade, start_workers
from autograder.course.data_files import UNRELEASED
from autograder.course.files import course_files
from autograder.course.load import Course, load_assignment, source_cells
from autograder.course.missing_names import CourseCode, MissingName
from autograder.course.new_assignment import WHY_HELD
from autograder.course.originals import (
    BUILT_IN,
    RECORD,
    RELEASES,
    UNFINISHED,
    Originals,
    read_originals,
    save_originals,
    version_number,
)
from autograder.course.reference import reference_submission
from autograder.course.scaffold import built_in_files, with_course_name
from autograder.course.settings import read_course_settings
from autograder.errors import UsageError
from autograder.storage import write_atomically
from autograder.upgrade.plan import SETTINGS, Plan, assignment_of, own_names, plan_upgrade, unedited_files

BACKUPS = "backups"


@dataclass(frozen=True)
class Upgrade:
    plan: Plan
    backup: Path | None  # None if no file changed
    left_to_change: list[str]
    to_verify: list[str]  # the assignments that load, and in which the instructor's code now meets new code


def upgrade_course(course: Path) -> Upgrade:
    _refuse_other_folders(course)
    name = read_course_settings(course)[0].name or course.name
    old, new = _originals_of(course), built_in_files()
    if version_number(old.version) > version_number(__version__):
        raise UsageError(f"{course} is from highcard {old.version}, and this is {__version__}. Install the newer one.")
    plan = plan_upgrade(course, with_course_name(old.files, name), with_course_name(new.files, name))
    own = own_names(course, old.files, new.files)  # or the next upgrade would take those for edited copies of ours
    new = new._replace(files={path: data for path, data in new.files.items() if assignment_of(path) not in own})
    backup = None
    if plan.written or plan.deleted:
        backup = _back_up(course, [*old.files, *new.files])
        save_originals(course, old)  # so that the next run finishes one that is stopped
        (course / UNFINISHED).touch()
        for assignment in plan.held_back:
            write_atomically(course / "assignments" / assignment / UNRELEASED, WHY_HELD)
        for path, data in plan.written.items():
            write_atomically((course / path).resolve(), data)
        for path in plan.deleted:
            (course / path).unlink()
    save_originals(course, new)
    (course / UNFINISHED).unlink(missing_ok=True)
    faults, sound = _faults(course)
    changed = {assignment_of(path) for path in (*plan.written, *plan.deleted)}
    edited = {assignment_of(path) for path in (*plan.merged, *plan.kept) if not path.endswith(SETTINGS)}
    return Upgrade(plan, backup, [*plan.conflicts, *faults], sorted(sound & changed & edited))


def failing_checks(course: Path, names: list[str], unconfined: bool) -> list[str]:
    """The checks of these assignments that the reference does not pass. Edits can merge cleanly and still not fit."""
    if not names:
        return []
    assignments = [load_assignment(course, name) for name in names]
    failures = []
    with start_workers(assignments, [], 1) as workers:
        workers.protections.insist(unconfined=unconfined)
        for assignment in assignments:
            places = {cell.id: cell.where for cells in source_cells(assignment).values() for cell in cells}
            findings = workers.submit(grade, reference_submission(assignment)).result()
            for check in findings.checks:
                if check.lines or check.broke or check.state == "failed":
                    cause = " ".join(f"{label}: {text}" for label, text in check.lines)
                    failures.append(f"{places[check.id]}: the reference does not pass this test.\n{cause[-400:]}")
    return failures


def _refuse_other_folders(course: Path) -> None:
    if course == BUILT_IN:
        raise UsageError("The built-in course is always up to date. Name a course that `highcard init` made.")
    if not (course / RECORD).exists() and not any(course.glob(f"assignments/*/{SETTINGS}")):
        raise UsageError(f"{course} is not a course that `highcard init` made, so there is nothing to upgrade.")


def _originals_of(course: Path) -> Originals:
    """Its own record. If it has none, the release that most of its files are from."""
    if (course / RECORD).exists():
        return read_originals(course / RECORD)
    releases = [*map(read_originals, sorted(RELEASES.glob("*.zip"))), built_in_files()]
    return max(releases, key=lambda release: len(unedited_files(course, release.files)))


def _back_up(course: Path, given: list[str]) -> Path:
    """A whole course, which the earlier version can still use."""
    folders = (course / BACKUPS / f"before-upgrade-{number}" for number in itertools.count(1))
    backup = next(folder for folder in folders if not folder.exists())
    for path in {*course_files(course), *(course / name for name in (*given, "course.toml", RECORD))}:
        if path.is_file():
            write_atomically(backup / path.relative_to(course), path.read_bytes())
    return backup


def _faults(course: Path) -> tuple[list[str], set[str]]:
    """What keeps the course from working, and the assignments that have no such fault."""
    found, code = Course(course), CourseCode(course)
    faults, sound = [], set()
    for name in found.folders:
        files = [path for path in course_files(course) if assignment_of(path.relative_to(course).as_posix()) == name]
        if missing := code.missing_in(path for path in files if path.suffix in (".py", ".ipynb")):
            faults += [_missing_text(course, each) for each in missing]
            continue
        try:
            found.load(name)
            sound.add(name)
        except UsageError as error:
            faults.append(str(error))
    return list(dict.fromkeys(faults)), sound


def _missing_text(course: Path, missing: MissingName) -> str:
    advice = missing.replacement or f"Copy it from the same file in {BACKUPS}/, or write the test without it."
    return (
        f"{missing.file.relative_to(course).as_posix()}, {missing.place}: there is no `{missing.full_name}`. {advice}"
    )
