"""Follows a student whose name changes in the LMS. Their key holds that name, beside the id that lasts."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from autograder.model import Author


def may_have_been(author: Author, key: str) -> bool:
    """Moodle gives a number to others too, so there, part of the name must stay."""
    *name, number = key.split("-")
    if not (name and number == author.lms_id and author.student.endswith(f"-{number}")):
        return False
    return author.lms != "Moodle" or not set(name).isdisjoint(author.student.split("-")[:-1])


def under_newest_names(
    authors: Sequence[tuple[Author, str]], is_group: Callable[[Author], bool]
) -> dict[str, dict[Author, tuple[str, ...]]]:
    """By assignment: each author, with the keys under which their attempts are stored. The most telling come last.

    A Canvas group's name comes with a member's id, but it is not that member's new name.
    """
    accounts: dict[tuple[str, str, str], list[Author]] = defaultdict(list)
    for author, assignment in authors:
        if author.lms_id and not is_group(author):
            accounts[_account(author, assignment)].append(author)
    lasting = {author.student: key for key, own in accounts.items() for author in own if not key[2]}
    found: dict[str, dict[str, list[Author]]] = defaultdict(dict)
    newest_names: dict[tuple[str, str], Author] = {}
    for author, assignment in authors:
        # Work that came by email may bear the key of someone in the LMS.
        account = _account(author, assignment) if author.lms_id else lasting.get(author.student)
        same = accounts.get(account, []) if account and not is_group(author) else []
        newest = next((each for each in reversed(same) if may_have_been(each, author.student)), author)
        found[assignment][newest.student] = [*found[assignment].pop(newest.student, []), author]
        newest_names[newest.student, assignment] = newest
    return {
        assignment: {_merged(newest_names[key, assignment], own): _keys(own) for key, own in by_key.items()}
        for assignment, by_key in found.items()
    }


def _account(author: Author, assignment: str) -> tuple[str, str, str]:
    return author.lms, author.lms_id, f"in {assignment}" if author.lms == "Moodle" else ""


def _merged(newest: Author, own: list[Author]) -> Author:
    if own == [newest] and not newest.former_keys:  # as for nearly everyone
        return newest
    return replace(newest, lms_file=own[-1].lms_file).also_known_as(reversed(own))


def _keys(own: list[Author]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(author.student for author in own))
