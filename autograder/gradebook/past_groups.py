"""Groups change during a term. That must not move the marks of an assignment that is over."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.gradebook.roster import Roster
from autograder.gradebook.roster_file import Person
from autograder.gradebook.store import Store
from autograder.kit.files.text import listed
from autograder.spreadsheet import fold

GROUPS, OVER = "groups", "over"  # the store's settings


def with_past_groups(people: Sequence[Person], store: Store) -> list[Person]:
    past = {name: groups for name, groups in store.setting(GROUPS, {}).items() if _is_over(name, store)}
    return [
        replace(person, past_groups=tuple((name, groups.get(person.key, "")) for name, groups in past.items()))
        for person in people
    ]


def keep_groups(roster: Roster, store: Store) -> None:
    """Records who was in which, for each assignment that was handed in by groups."""
    shared = {work.assignment for work in roster.works.values() if work.group or work.people[1:]}
    groups = store.setting(GROUPS, {})
    over = [name for name in groups if _is_over(name, store)]
    for name in shared.difference(over):
        if members := {person.key: group for person in roster.listed if (group := person.group_in(name))}:
            groups[name] = members
    store.set(GROUPS, groups)
    store.set(OVER, over)


def regrouping_notices(roster: Roster) -> Iterator[str]:
    for name in roster.assignments:
        moved = [
            person.id
            for person in roster.listed
            if fold(person.group_in(name)) != fold(replace(person, past_groups=()).group_in(name))
        ]
        if moved:
            yield (
                f"The roster has other groups now for {listed(moved)}, but {name} keeps those that it was graded with. "
                f'To change them there too, give roster.csv a column titled "{name} group".'
            )


def _is_over(assignment: str, store: Store) -> bool:
    """Once its marks have been exported, or the next assignment has come."""
    first = store.first_imports()
    has_successor = assignment in first and any(first[name] > first[assignment] for name in first if name)
    return assignment in store.setting(OVER, []) or has_successor or bool(store.cells(assignment))
