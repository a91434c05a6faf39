"""Gradescope's export: a folder for each submission, and one file that says whose they are."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.errors import UsageError
from autograder.intake.hand_in import Attempt, HandIn
from autograder.intake.nodes import Node, Unreadable
from autograder.intake.times import stamped_time
from autograder.selection.text import printable

METADATA = "submission_metadata.yml"
METADATA_MB = 500  # it holds the results of every earlier attempt too


def submission_folders(nodes: Sequence[Node]) -> list[Node]:
    """Without the metadata, only a long number tells Gradescope's folders from a student's own `submission_2`."""
    digits = 1 if any(node.name == METADATA for node in nodes) else 5
    return [node for node in nodes if node.is_folder and re.fullmatch(rf"submission_\d{{{digits},}}", node.name)]


def hand_ins(nodes: Sequence[Node], hint: str) -> Iterator[HandIn]:
    """One for each submitter, so every member of a group has the group's work."""
    if not (folders := submission_folders(nodes)):
        return
    entries = next((_read(node) for node in nodes if node.name == METADATA), {})
    owners = defaultdict(set)
    for _, people in entries.values():
        for name, sid, email in people:
            owners[sid].add(email or name)
    for folder in folders:
        created, people = entries.get(folder.name, ("", []))
        problems = () if people else (f"{folder.name} is not in {METADATA}, so nothing tells whose work it is.",)
        attempt = Attempt(f"{folder.name}/", (folder,), "upload", stamped_time(created, None)[0], False, hint, problems)
        for name, sid, email in people or [("", "", "")]:
            sid = sid if len(owners[sid]) == 1 else ""  # students can type their own, so two may give the same
            yield HandIn(sid or email or name or folder.name, name, sid, (attempt,), "Gradescope")


def _read(node: Node) -> dict[str, tuple[str, list[tuple[str, str, str]]]]:
    """By folder: the time, and each submitter's name, student id and email address."""
    import yaml  # slow, and rarely needed

    def person(record: Any) -> tuple[str, str, str]:
        name, sid, email = (printable(record.get(key, "").strip()) for key in (":name", ":sid", ":email"))
        return name, "" if sid in ("~", "null") else sid, email

    try:
        # This loader makes only text, lists and dicts, so an id keeps its leading zeros.
        entries = yaml.load(node.read(METADATA_MB), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: (entry.get(":created_at", "").strip(), list(map(person, entry.get(":submitters") or ())))
            for folder, entry in entries.items()
        }
    except (Unreadable, yaml.YAMLError, AttributeError, TypeError):
        raise UsageError(f"{METADATA} is damaged. Export the submissions from Gradescope again.") from None
