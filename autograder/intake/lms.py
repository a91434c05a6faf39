"""The names that Blackboard, Canvas, Moodle and Brightspace give to the files in a bulk download."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from autograder.intake import canvas
from autograder.intake.hand_in import Attempt, HandIn
from autograder.intake.nodes import Node, Unreadable
from autograder.intake.times import spelled_time
from autograder.selection import names
from autograder.selection.text import printable
from autograder.text import decode

BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>2\d{3}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt|)")
MOODLE = re.compile(  # the default group has no id
    r"(?P<who>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext|comments)_?(?P<file>.*)"
)
BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<who>.+?) - (?P<time>(?:(?! - ).)*?\d{4}.*?)(?: ?- (?P<file>.+))?")
RECEIPT = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*[(（](?P<username>[^()]+)[)）]\s*")

TYPED = ("onlinetext.html", "text.html", "link.html")  # the LMS's own record of what was typed in its text box


class Upload(NamedTuple):
    """One entry of a download."""

    student: HandIn
    files: list[Node]
    when: str = ""
    time: datetime | None = None
    problem: str = ""


def match(node: Node) -> list[re.Match[str]]:
    """The ways to read its name as an LMS's."""
    name = node.name[:400]
    found = next((found for pattern in (MOODLE, BRIGHTSPACE, BLACKBOARD) if (found := pattern.fullmatch(name))), None)
    return [found] if found else canvas.readings(name)


def hand_ins(nodes: Sequence[Node], hint: str, unpacked: bool = False) -> Iterator[HandIn]:
    """One for each attempt among the nodes that have an LMS's names."""
    readings = {node: ways for node in nodes if (ways := match(node))}
    matches = list(zip(canvas.best_readings(list(readings.values())), readings, strict=True))
    people = _blackboard_people([(found, node) for found, node in matches if found.re is BLACKBOARD])
    attempts: dict[tuple[str, str], list[Upload]] = defaultdict(list)
    canvas_files: dict[str, dict[canvas.File, HandIn]] = defaultdict(dict)
    for found, node in matches:
        if found.re in (MOODLE, BRIGHTSPACE, BLACKBOARD):
            upload = _blackboard(found, node, people) if found.re is BLACKBOARD else _numbered(found, node)
            attempts[upload.student.student, upload.when].append(upload)
        else:
            file = canvas.File(canvas.file_id(found), bool(found["late"]), replace(node, name=found["file"]))
            canvas_files[found["id"] or found["who"]][file] = _canvas_student(found, node)
    for (_, when), uploads in attempts.items():
        student, _, _, time, problem = uploads[0]
        label = f"the attempt of {when}" if when else "the upload"
        work = _work([file for upload in uploads for file in upload.files])
        attempt = Attempt(label, work, "upload", time, hint=hint, problems=(problem,) if problem else ())
        yield replace(student, attempts=(attempt,))
    for owners in canvas_files.values():
        for files in canvas.attempts(list(owners), unpacked):
            newest, work = files[-1], _work([file.node for file in files])
            label = f"upload {newest.id}" if newest.id else "the upload"
            attempt = Attempt(label, work, "upload", late=newest.late, hint=hint, file_id=newest.id)
            yield replace(owners[newest], attempts=(attempt,))


def _work(files: list[Node]) -> tuple[Node, ...]:
    return tuple([file for file in files if file.name not in TYPED] or files)


def _files(found: re.Match[str], node: Node) -> list[Node]:
    if found["file"]:
        return [replace(node, name=found["file"])]
    return node.contents() if node.is_folder else [node]


def _key(who: str, id: str = "") -> str:
    """The id is always part of the student's key, so a namesake who hands in later changes nobody's."""
    return "-".join(re.findall(r"[^\W_]+", f"{who.lower()} {id}"))


def _stem(node: Node) -> str:
    return node.name if node.is_folder else names.split(node.name)[0]


def _numbered(found: re.Match[str], node: Node) -> Upload:
    who, id = found["who"].strip(), found["id"] or ""
    lms = "Moodle" if found.re is MOODLE else "Brightspace"
    student = HandIn(_key(who, id) or "unnamed", who, id, (), lms, node.name, () if id else (_stem(node),))
    when = found.groupdict().get("time", "")
    time = spelled_time(when)
    problem = f'The time "{when}" in the download could not be read.' if when and not time else ""
    return Upload(student, _files(found, node), when, time, problem)


def _canvas_student(found: re.Match[str], node: Node) -> HandIn:
    who, id = found["who"], found["id"]
    key = _key(who, id) if id else who.replace("_", "-")  # anonymous ids can differ in case alone
    former = [_stem(node)] if not id or re.search(r"^\d|_\d", who) else []
    former += [_key(who)] if found.re is canvas.NUMBERED_GROUP else []
    return HandIn(key, "", id, (), "Canvas", node.name, tuple(former))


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
        people[who] = HandIn(username, lms_id=username, lms="Blackboard"), doubt
    return people


def _receipt(node: Node, who: str) -> HandIn | None:
    with suppress(Unreadable):
        first_line = re.split(r"[\r\n]", decode(node.head(4096)).text.lstrip())[0]
        found = RECEIPT.fullmatch(printable(first_line.replace("\t", " ")[:300]))
        if found and who.lower().endswith("_" + found["username"].lower()):
            return HandIn(found["username"], found["name"], found["username"], lms="Blackboard")
    return None
