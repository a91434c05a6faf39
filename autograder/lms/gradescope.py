"""Gradescope's export: a folder for each submission, and one file that says whose they are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from autograder.errors import UsageError
from autograder.kit.files.text import printable
from autograder.lms.records import Entry
from autograder.lms.times import stamped_time
from autograder.model import Author

METADATA = "submission_metadata.yml"
METADATA_MB = 500  # it holds the results of every earlier attempt too


def submission_folders(names: Sequence[str]) -> list[str]:
    """Without the metadata, only a long number tells Gradescope's folders from a student's own `submission_2`."""
    digits = 1 if METADATA in names else 5
    return [name for name in names if re.fullmatch(rf"submission_\d{{{digits},}}", name)]


def read_folders(folders: Sequence[str], metadata: bytes | None) -> list[tuple[str, Entry]]:
    """An entry for each submitter, so every member of a group has the group's work."""
    submissions = {} if metadata is None else _read(metadata)
    owners = defaultdict(set)
    for _, people in submissions.values():
        for name, sid, email in people:
            owners[sid].add(email or name)
    entries = []
    for folder in folders:
        created, people = submissions.get(folder, ("", []))
        time = stamped_time(created, None)[0]
        problem = "" if people else f"{folder} is not in {METADATA}, so nothing tells whose work it is."
        for name, sid, email in people or [("", "", "")]:
            sid = sid if len(owners[sid]) == 1 else ""  # students can type their own, so two may give the same
            author = Author(sid or email or name or folder, name, sid, "Gradescope")
            entries.append((folder, Entry(author, time=time, problem=problem)))
    return entries


def _read(metadata: bytes) -> dict[str, tuple[str, list[tuple[str, str, str]]]]:
    """By folder: the time, and each submitter's name, student id and email address."""
    import yaml  # slow, and rarely needed

    def person(record: Any) -> tuple[str, str, str]:
        name, sid, email = (printable(record.get(key, "").strip()) for key in (":name", ":sid", ":email"))
        return name, "" if sid in ("~", "null") else sid, email

    try:
        # This loader makes only text, lists and dicts, so an id keeps its leading zeros.
        entries = yaml.load(metadata, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: (entry.get(":created_at", "").strip(), list(map(person, entry.get(":submitters") or ())))
            for folder, entry in entries.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise UsageError(f"{METADATA} is damaged. Export the submissions from Gradescope again.") from None
