"""Results that `--add` keeps although it cannot bring them up to date. Each is listed for review."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.batch.work import Work
from autograder.marks.review import Kind, split_note
from autograder.model import Result

NO_WORK = (
    "the result is kept as it was, since this folder lacks its files or the course lacks its assignment. "
    "New marks and adjustments count once you grade its download again with --add."
)
OTHER_RUBRIC = "the rubric's items have changed since the files were read. Grade their download again with --add."


def with_kept_results(results: Sequence[Result], earlier: Sequence[Result], work: Work) -> list[Result]:
    """A credited result is kept only along with its author's: any other has just been made again, or withdrawn."""
    read = {(key, name) for author, name in work.entries for key in (author.student, *author.former_keys)}
    read |= {(each.student, each.assignment) for each in results}
    lacking = [each for each in earlier if each.assignment and (each.student, each.assignment) not in read]
    authors = {(each.assignment, each.checks) for each in lacking if not each.is_credited}
    kept = [_renoted(each) for each in lacking if (each.assignment, each.checks) in authors]
    outdated = {(key, each.name) for each in work.course.values() for key in work.store.read_under_other_rubric(each)}
    return kept + [
        each.noted(Kind.KEPT.note(OTHER_RUBRIC)) if (each.student, each.assignment) in outdated else each
        for each in results
    ]


def _renoted(result: Result) -> Result:
    review = [note for note in result.review if split_note(note)[0] not in (Kind.KEPT, Kind.UNUSED)]
    return replace(result, review=(*review, Kind.KEPT.note(NO_WORK)))
