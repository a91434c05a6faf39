"""The names that the feedback pages get in the two ZIPs. Only a finished result's page goes in."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from autograder.export.report import ExportReport, label
from autograder.intake import canvas
from autograder.intake.sheets import Student
from autograder.model import Result
from autograder.spreadsheet import fold

SAFE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w.@+ -]{0,99}")  # Windows keeps those for devices


def named_by_id(finished: list[Result], placed: list[tuple[Student, Result]]) -> dict[str, Result]:
    """For handing out. A page with no row keeps its own name, since its number could be someone else's."""
    ids = defaultdict(list)
    for student, result in placed:
        ids[result.student].append(student.id)
    pages: dict[str, tuple[str, Result]] = {}
    for result in finished:
        for name in (f"{key}.html" for key in ids.get(result.student, [""])):
            if not SAFE_NAME.fullmatch(name) or fold(name) in pages:
                name = Path(result.feedback).name
            pages[fold(name)] = name, result
    return dict(pages.values())


def named_for_upload(placed: list[tuple[Student, Result]], report: ExportReport) -> dict[str, Result]:
    """Empty for Blackboard, which takes no ZIP."""
    pages = {}
    for student, result in placed:
        if result.status == "graded" and report.lms in ("Canvas", "Moodle"):
            if name := (_canvas_name if report.lms == "Canvas" else _moodle_name)(student, result):
                pages[name] = result
            else:
                report.not_uploaded.append(label(student.label, student.id))
    return pages


def _canvas_name(student: Student, result: Result) -> str:
    """Canvas takes the first two fields of digits for the user, and a file in their latest submission."""
    for found in canvas.readings(result.lms_file):
        if found["id"] == student.id and found["file_id"]:
            name = re.sub(r"[\W_]", "", found["who"])
            return f"{'group' * name.isdigit()}{name}_{student.id}_{found['file_id']}_feedback.html"
    return ""


def _moodle_name(student: Student, result: Result) -> str:
    """Moodle takes the second field for the participant, so each member of a team needs a folder."""
    name = re.sub(r"[^\w -]|_", "", student.label).strip() or "Participant"
    end = "_" if "_assignsubmission_file_" in result.lms_file else ""  # before 4.1, Moodle wrote it and required it
    return f"{name}_{student.id}_assignsubmission_file{end}/feedback.html"


def zipped(files: Mapping[str, bytes], comment: str = "") -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = comment.encode()
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
