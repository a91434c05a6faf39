"""The names that Blackboard, Canvas, Moodle and Brightspace give to the files in a bulk download."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from autograder.intake.hand_in import Attempt, HandIn
from autograder.intake.nodes import Node, Unreadable
from autograder.intake.times import spelled_time
from autograder.selection.text import printable
from autograder.text import decode

BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>2\d{3}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt|)")
MOODLE = re.compile(r"(?P<who>.*?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext|comments)_?(?P<file>.*)")
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<who>.+?) - (?P<time>(?:(?! - ).)*?\d{4}.*?)(?: ?- (?P<file>.+))?")
CANVAS = re.compile(  # "ada_2026_10_05.zip" is someone's date, not two ids
    r"(?P<who>(?!\d)(?:(?!_\d)\S)+?)(?P<late>_(?i:late))?_(?!20\d\d_\d\d?_)(?P<id>\d+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
RECEIPT = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*[(（](?P<username>[^()]+)[)）]\s*")

TYPED = ("onlinetext.html", "text.html", "link.html")  # the LMS's own record of what was typed in its text box


class Upload(NamedTuple):
    """One entry of a download."""

    student: HandIn
    files: list[Node]
    when: str = ""
    time: datetime | None = None
    late: bool = False
    problem: str = ""


def match(node: Node) -> re.Match[str] | None:
    patterns = (MOODLE, BRIGHTSPACE, BLACKBOARD, CANVAS)
    return next((found for pattern in patterns if (found := pattern.fullmatch(node.name[:400]))), None)


def hand_ins(nodes: Sequence[Node], hint: str) -> Iterator[HandIn]:
    """One for each attempt among the nodes that have an LMS's names."""
    matches = [(found, node) for node in nodes if (found := match(node))]
    people = _blackboard_people([(found, node) for found, node in matches if found.re is BLACKBOARD])
    attempts: dict[tuple[HandIn, str], list[Upload]] = defaultdict(list)
    for found, node in matches:
        upload = _blackboard(found, node, people) if found.re is BLACKBOARD else _numbered(found, node)
        attempts[upload.student, upload.when].append(upload)
    for (student, when), uploads in attempts.items():
        files = [file for upload in uploads for file in upload.files]
        attempt = Attempt(
            f"the attempt of {when}" if when else "the upload",
            tuple([file for file in files if file.name not in TYPED] or files),
            "upload",
            uploads[0].time,
            any(upload.late for upload in uploads),
            hint,
            (uploads[0].problem,) if uploads[0].problem else (),
        )
        yield replace(student, attempts=(attempt,))


def _files(found: re.Match[str], node: Node) -> list[Node]:
    if found["file"]:
        return [replace(node, name=found["file"])]
    return node.contents() if node.is_folder else [node]


def _numbered(found: re.Match[str], node: Node) -> Upload:
    """The id is always part of the student's key, so a namesake who hands in later changes nobody's."""
    who, id = found["who"].strip(), found["id"]
    student = HandIn("-".join([*re.findall(r"[^\W_]+", who.lower()), id]), "" if found.re is CANVAS else who, id)
    when = found.groupdict().get("time", "")
    time = spelled_time(when)
    problem = f'The time "{when}" in the download could not be read.' if when and not time else ""
    return Upload(student, _files(found, node), when, time, bool(found.groupdict().get("late")), problem)


def _is_receipt(found: re.Match[str], node: Node) -> bool:
    return not found["file"] and node.name.endswith(".txt")


def _blackboard(found: re.Match[str], node: Node, people: dict[str, tuple[HandIn, str]]) -> Upload:
    student, problem = people[found["who"]]
    try:
        time = datetime.fromisoformat("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
    except ValueError:
        time, problem = None, f'The time "{found["time"]}" in the download could not be read.'
    files = [] if _is_receipt(found, node) else _files(found, node)
    return Upload(student, files, str(time or found["time"]), time, problem=problem)


def _blackboard_people(matches: list[tuple[re.Match[str], Node]]) -> dict[str, tuple[HandIn, str]]:
    """Each "title_username" -> its student, and any doubt about where the title ends."""
    people: dict[str, tuple[HandIn, str]] = {}
    for found, node in matches:
        if found["who"] not in people and _is_receipt(found, node) and (student := _receipt(node, found["who"])):
            people[found["who"]] = student, ""
    titles = sorted({who[: -len(student.student)] for who, (student, _) in people.items()}, key=len, reverse=True)
    stems = {found["who"] for found, _ in matches}
    shared = os.path.commonprefix(list(stems))
    for who in stems - people.keys():
        known = next((title for title in titles if who.startswith(title) and who != title), "")
        username = who.removeprefix(known or shared[: shared.rfind("_") + 1] or who[: who.rfind("_") + 1]) or who
        sure = known or who.count("_") == 1
        doubt = "" if sure else f'"{who}" has no receipt, so the username was taken to be "{username}".'
        people[who] = HandIn(username, lms_id=username), doubt
    return people


def _receipt(node: Node, who: str) -> HandIn | None:
    with suppress(Unreadable):
        first_line = re.split(r"[\r\n]", decode(node.head(4096)).text.lstrip())[0]
        found = RECEIPT.fullmatch(printable(first_line.replace("\t", " ")[:300]))
        if found and who.lower().endswith("_" + found["username"].lower()):
            return HandIn(found["username"], found["name"], found["username"])
    return None
