"""Blackboard: `TITLE_USERNAME_attempt_TIME_FILE` with a receipt for each attempt, and the Grade Center's sheet."""

import os
import re
from collections.abc import Callable, Sequence

from autograder.kit.files.text import printable
from autograder.lms.records import Column, Entry, Layout, Row, positions
from autograder.lms.times import time_in_name
from autograder.model import Author
from autograder.spreadsheet import Sheet, fold

DOWNLOAD = re.compile(r"gradebook_.+")
NAME = re.compile(r"(?P<who>.+?_.+?)_[^\W\d_]+_(?P<time>2\d{3}(?:-\d\d){5})(?:_(?P<file>.+)|(?P<receipt>\.txt)|)")
RECEIPT = re.compile(r"[^:：]*[:：]\s*(?P<name>.*?)\s*[(（](?P<username>[^()]+)[)）]\s*")
COLUMN = re.compile(r"(.*?) *(?:\[([^][]*)\])? *\| *(\d+)")  # Homework 7 [Total Pts: 100 Score] |482913
UNMARKED = ("needs grading", "needs marking", "in progress")


def read_names(names: Sequence[str], start_of: Callable[[str], str]) -> dict[str, Entry]:
    """`start_of` gives the start of a file's text. A title and a username can both hold `_`, so receipts count."""
    matches = {name: found for name in names if (found := NAME.fullmatch(name))}
    authors: dict[str, Author] = {}
    for name, found in matches.items():
        if found["receipt"] and found["who"] not in authors and (author := _receipt(start_of(name), found["who"])):
            authors[found["who"]] = author
    doubts = _guess_usernames({found["who"] for found in matches.values()}, authors)
    entries = {}
    for name, found in matches.items():
        who, problem = found["who"], doubts.get(found["who"], "")
        time = time_in_name("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))
        if time is None:
            problem = f'The time "{found["time"]}" in the download could not be read.'
        title, when = who[: -len(authors[who].student) - 1], str(time or found["time"])
        entries[name] = Entry(authors[who], found["file"] or "", when, time, title, problem, bool(found["receipt"]))
    return entries


def _receipt(text: str, who: str) -> Author | None:
    first_line = re.split(r"[\r\n]", text.lstrip())[0]
    found = RECEIPT.fullmatch(printable(first_line.replace("\t", " ")[:300]))
    if found and who.lower().endswith("_" + found["username"].lower()):
        return Author(found["username"], found["name"], found["username"], "Blackboard")
    return None


def _guess_usernames(stems: set[str], authors: dict[str, Author]) -> dict[str, str]:
    """Adds an author for each "title_username" that has no receipt. Returns the doubts about where titles end."""
    titles = sorted({who[: -len(author.student)] for who, author in authors.items()}, key=len, reverse=True)
    shared = os.path.commonprefix(list(stems))
    doubts = {}
    for who in stems - authors.keys():
        known = next((title for title in titles if who.startswith(title) and who != title), "")
        username = who.removeprefix(known or shared[: shared.rfind("_") + 1] or who[: who.rfind("_") + 1]) or who
        authors[who] = Author(username, lms_id=username, lms="Blackboard")
        if not known and who.count("_") > 1:
            doubts[who] = f'"{who}" has no receipt, so the username was taken to be "{username}".'
    return doubts


def is_header(titles: Sequence[str]) -> bool:
    return "username" in titles or any(map(COLUMN.fullmatch, titles[3:]))


def read_layout(sheet: Sheet, titles: list[str], rows: list[int]) -> Layout:
    columns = []
    for position, title in enumerate(sheet.rows[sheet.header]):
        match = COLUMN.fullmatch(title)
        if match and "up to" not in (scale := fold(match[2] or "")):  # "up to" marks a calculated total
            columns.append(Column(position, title, (match[1], match[3]), _maximum(scale)))
    (username,) = positions(titles, "username") or [2]  # translated titles keep their order
    names, logins = positions(titles, "first name", "last name"), positions(titles, "student id")
    students = [
        Row(row, sheet.cell(row, username), sheet.cells(row, logins), " ".join(sheet.cells(row, names))) for row in rows
    ]
    # Blackboard gives a feedback column only in the download of a single grade column.
    comments = positions(titles, "feedback to learner", "feedback to user") if len(columns) == 1 else []
    return Layout("Blackboard", columns, students, next(iter(comments), None), UNMARKED)


def _maximum(scale: str) -> str | None:
    if re.search("letter|text|complete", scale) or ("percent" in scale and ": 100 " not in scale):
        return ""  # a number there would not be read as points
    return match[0] if (match := re.search(r"\d+(?:[.,]\d+)*", scale)) else None
