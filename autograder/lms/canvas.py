"""Canvas: `NAME[_LATE]_USERID_FILEID_FILE`, the gradebook's sheet, and the ZIP for "Re-Upload Submissions".

A name holds no time, but file ids rise with time.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import median

from autograder.kit.files.names import kind, split, squeezed
from autograder.lms.feedback_files import feedback_as
from autograder.lms.keys import student_key
from autograder.lms.records import Column, Entry, Feedback, Layout, Row, positions
from autograder.model import Author
from autograder.spreadsheet import Sheet, fold, read_number
from autograder.storage import Content

DOWNLOAD = re.compile("submissions", re.IGNORECASE)  # Gradescope's has this name too
WHO = r"(?:(?!_\d+_)\S)+?"  # Canvas takes a lone number out of the middle of a name, but not off its ends
IDS = r"(?P<late>_(?i:late))?_(?!20\d\d_\d\d?_)(?P<id>\d+)_"  # "ada_2026_10_05.zip" is someone's date
FILE = r"(?:(?P<file_id>\d+)_|(?=(?:text|link)\.html$))(?P<file>.+)"
PLAIN = re.compile(rf"(?P<who>{WHO}){IDS}{FILE}")
NUMBERED_GROUP = re.compile(rf"(?P<who>{WHO}_\d+){IDS}{FILE}")
ANONYMOUS = re.compile(rf"(?P<late>(?i:late)_)?(?P<who>anon_[A-Za-z0-9]{{5}})_(?P<id>){FILE}")
QUIZ = re.compile(r"(?P<who>[-\w]*?)(?P<id>\d+)_question_\d+_(?P<file_id>\d+)_(?P<file>.+)")
COLUMN = re.compile(r"(.*?) *\((\d+)\)")  # Homework 7 (77120)
Parse = re.Match[str]


def read_names(names: Sequence[str], other_work: int) -> dict[str, Entry]:
    """Anyone may name a file `lab_1_2_ada.zip`, so this is empty unless the download as a whole is Canvas's.

    `other_work` counts what else is there, such as files that came by email.
    """
    found = {name: ways for name in names if (ways := parses(name))}
    best = _best_parses(list(found.values()))
    unlikely = len(_unlike_canvas(best))
    if 2 * unlikely >= len(best) or len(best) - unlikely < other_work:
        return {}
    return {name: _entry(parse) for name, parse in zip(found, best, strict=True)}


def parses(name: str) -> list[Parse]:
    """There are two for `team_1_48213_9917345_a.zip`, which could be user 1's file `9917345_a.zip`."""
    if found := QUIZ.fullmatch(name) or ANONYMOUS.fullmatch(name):
        return [found]
    return [found for pattern in (PLAIN, NUMBERED_GROUP) if (found := pattern.fullmatch(name)) and _is_likely(found)]


def _is_likely(found: Parse) -> bool:
    """Digits in the name, then short ids, are more likely a date or a version number."""
    if not re.search(r"^\d|_\d", found["who"]):
        return True
    return len(found["file_id"] or "000") > 2 and (len(found["id"]) > 2 or bool(re.search(r"[^\W\d_]", found["who"])))


def _file_id(found: Parse) -> int:
    return int(found["file_id"] or 0)


def _best_parses(download: Sequence[list[Parse]]) -> list[Parse]:
    """Of two, the one whose file id is like the rest of the download's."""
    sure = [_file_id(found[0]) for found in download if len(found) == 1 and _file_id(found[0])]
    usual = median(sure) if sure else 0

    def choose(plain: Parse, group: Parse) -> Parse:
        if not group["file_id"]:  # typed text
            return group
        if usual:
            return min(plain, group, key=lambda found: max(_file_id(found) / usual, usual / (_file_id(found) or 1)))
        return group if len(plain["id"]) < 4 and len(group["file_id"]) >= len(group["id"]) else plain

    return [choose(*found) if found[1:] else found[0] for found in download]


def _unlike_canvas(download: Sequence[Parse]) -> list[Parse]:
    """The names whose "user" looks like several people: it has two names, one id for two files, or many hand-ins."""
    by_user = defaultdict(list)
    for found in download:
        by_user[found["id"] or found["who"]].append(found)
    unlike = []
    for own in by_user.values():
        names = {found["who"] for found in own}
        files = {(found["file_id"], found["file"]) for found in own if found["file_id"]}
        alike = Counter("archive" if kind(file) == "archive" else file for _, file in files)
        if len(names) > 1 or len(dict(files)) < len(files) or max(alike.values(), default=0) > 2:
            unlike += own
    return unlike


def _entry(found: Parse) -> Entry:
    who, user = found["who"], found["id"]
    if found.re is QUIZ:  # it has no label for late work
        author = Author(student_key(who.replace("_", ""), user), "", user, "Canvas", found[0])
        return Entry(author, found["file"], file_id=_file_id(found))
    key = student_key(who, user) if user else who.replace("_", "-")  # anonymous ids can differ in case alone
    former_keys = [split(found[0])[0]] if not user or re.search(r"^\d|_\d", who) else []
    if found.re is NUMBERED_GROUP:
        former_keys.append(student_key(who))
    author = Author(key, "", user, "Canvas", found[0], tuple(former_keys))
    return Entry(author, found["file"], file_id=_file_id(found), late=bool(found["late"]))


def name_in(author: Author) -> str:
    """A group's file has the group's name, and the id of whichever member Canvas picked."""
    return squeezed(author.student.removesuffix(author.lms_id))


def is_header(titles: Sequence[str]) -> bool:
    return "id" in titles and bool({"student", "sis login id", "sis user id"} & set(titles))


def read_layout(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    (key,) = positions(titles, "id")
    above = [row for row in rows if not sheet.cell(row, key)]  # Points Possible and Manual Posting have no id
    possible = [row for row in above if "points possible" in map(fold, sheet.rows[row])]
    possible += [row for row in above if any(map(read_number, sheet.rows[row]))]  # translated
    columns = []
    for position, title in enumerate(sheet.rows[sheet.header]):
        if match := COLUMN.fullmatch(title):
            maximum = sheet.cell(possible[0], position) if possible else None
            columns.append(Column(position, title, (match[1], match[2]), maximum))
    names, logins = positions(titles, "student"), positions(titles, "sis login id", "sis user id")
    students = [
        Row(row, number, sheet.cells(row, logins), " ".join(sheet.cells(row, names)))
        for row in rows
        if (number := re.sub(r"[.,]00?$", "", sheet.cell(row, key)))  # a spreadsheet's 48.00 is 48, but not its 48,000
    ]
    return Layout("Canvas", columns, students)


def feedback_file(lms_file: str, user: str, feedback: Feedback) -> tuple[str, Content] | None:
    """A name and its content, or None if Canvas could not show it.

    Canvas takes the first two fields of digits for the user and a file in their latest submission. It shows what we
    send under that file's own name, so ours must be of the same type.
    """
    for found in parses(lms_file):
        if found["id"] == user and found["file_id"] and found.re is not QUIZ:
            name, ending = re.sub(r"[\W_]", "", found["who"]), "".join(f".{each}" for each in split(found["file"])[1])
            if name.isdigit():
                name = f"group{name}"
            if content := feedback_as(ending, feedback):
                return f"{name}_{user}_{found['file_id']}_feedback{ending}", content
    return None
