"""What `highcard upgrade` says."""

from collections.abc import Iterator

from autograder import __version__
from autograder.course.choice import shown
from autograder.upgrade.run import Upgrade


def what_was_done(upgrade: Upgrade) -> Iterator[str]:
    plan = upgrade.plan
    if upgrade.backup is None:
        yield f"The course's built-in files are up to date with highcard {__version__}. None was changed."
        return
    yield f"Upgraded the course to highcard {__version__}. It is kept as it was in {shown(upgrade.backup)}."
    yield f"Replaced {len(plan.replaced)} of the built-in files, which you had not edited."
    lists = {
        "Added": [*plan.added],
        "Deleted, as they are no longer used": plan.deleted,
        "Upgraded, with your edits kept": [*plan.merged],
        "Kept as you have them": plan.kept,
    }
    for title, paths in lists.items():
        if paths:
            yield f"{title}:"
            yield from (f"  {path}" for path in paths)
    if plan.held_back:
        names = ", ".join(plan.held_back)
        yield f"The handbook leaves out {names} until you release them. Delete any that you do not want."
    for path, settings in plan.new_settings.items():
        if settings:
            fate = "Add any that you want to yours" if path in plan.kept else "Yours has them now"
            yield f"The built-in {path} has new settings. {fate}:"
            yield from (f"  {setting}" for setting in settings)
    yield "The next `autograde` grades all work again with the new tests, and lists any total that moves."


def what_is_left(changes: list[str]) -> Iterator[str]:
    if not changes:
        return
    yield "Left for you to change:"
    for change in changes:
        first, *more = change.split("\n")
        yield f"  {first}"
        yield from (f"    {line}" for line in more)
    yield "To take a file's new version whole, copy it from a fresh `highcard init`."
    yield "When you are done, run `highcard verify --quick`."
