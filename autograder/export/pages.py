"""The names that the feedback pages get in the two ZIPs. Only a finished result's page goes in."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from autograder.export.report import ExportReport, label
from autograder.lms import canvas, moodle
from autograder.lms.records import Feedback, Row
from autograder.model import Result
from autograder.spreadsheet import fold
from autograder.storage import Content

SAFE_NAME = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)\.)\w[\w.@+ -]{0,99}")  # Windows keeps those for devices


def named_by_id(finished: list[Result], placed: list[tuple[Row, Result]]) -> dict[str, Result]:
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


def named_for_upload(
    filled: list[tuple[Row, Result]], feedback: Mapping[str, Feedback], has_teams: bool, report: ExportReport
) -> dict[str, Content]:
    """`feedback` is by student. Empty for Blackboard, which takes no ZIP."""
    files = {}
    for row, result in filled if report.lms in ("Canvas", "Moodle") else ():
        own = feedback[result.student]
        if report.lms == "Canvas":
            file = canvas.feedback_file(result.lms_file, row.id, own)
        else:
            path = "" if result.is_credited else moodle.feedback_path(result.lms_file)
            path = path or ("" if has_teams else moodle.participant_feedback_path(row))
            file = (path, own.page) if path else None
        if file:
            files[file[0]] = file[1]
        else:
            report.not_uploaded.append(label(row.name, row.id))
    return files
