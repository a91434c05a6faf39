"""Brightspace: `USERID-FOLDERID - NAME - TIME - FILE`. Its grade sheet is not read."""

import re
from collections.abc import Sequence

from autograder.lms.keys import student_key
from autograder.lms.records import Entry
from autograder.lms.times import time_in_name
from autograder.model import Author

DOWNLOAD = re.compile(r".+ Download .*\d{4}.*")  # Homework 7 Download Oct 6, 2026 915 AM
NAME = re.compile(r"(?P<id>\d+)-\d+ - (?P<who>.+?) - (?P<time>(?:(?! - ).)*?\d{4}.*?)(?: ?- (?P<file>.+))?")
CLOCK = re.compile(r"(?<=\s)(\d\d?)[_.]?(\d\d)(?=\D*$)")  # "1141 PM": a file's name can't hold a colon


def read_names(names: Sequence[str]) -> dict[str, Entry]:
    return {name: _entry(found) for name in names if (found := NAME.fullmatch(name))}


def _entry(found: re.Match[str]) -> Entry:
    who, when = found["who"].strip(), found["time"]
    author = Author(student_key(who, found["id"]), who, found["id"], "Brightspace", found[0])
    time = time_in_name(CLOCK.sub(r"\1:\2", when))
    problem = "" if time else f'The time "{when}" in the download could not be read.'
    return Entry(author, found["file"] or "", when, time, problem=problem)
