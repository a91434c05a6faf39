"""The one rule for which of the marks on a check counts, wherever they were given.

- A mark holds only for the answer that it was given on.
- A marker's newer mark replaces their older one, comment and all.
- A mark that the instructor gave in place of others replaces those.
- If the rest disagree, none counts.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from autograder.gradebook.answers import is_same_answer
from autograder.gradebook.criteria import Criteria
from autograder.gradebook.given_marks import INSTRUCTOR, GivenMark
from autograder.model import CheckResult, Mark
from autograder.spreadsheet import fold, read_number


class Standing:
    """The marks on one check of one submission. `check` is as the grader left it."""

    def __init__(self, check: CheckResult, answer: str, given: Sequence[GivenMark]) -> None:
        self.check, self.answer = check, answer
        on_this_answer = [each for each in given if not each.answer or is_same_answer(each.answer, answer)]
        self.current = _newest(on_this_answer)
        self.outdated = [each for each in _newest([each for each in given if each not in on_this_answer]) if each.score]
        self.own = next((each for each in self.current if fold(each.marker) == INSTRUCTOR), None)
        overruled = self.own.overrules if self.own else ()
        self.in_force = [each for each in self.current if (each.marker, each.score) not in overruled]
        self.scored = [each for each in self.in_force if self.score_of(each) is not None]

    def score_of(self, given: GivenMark) -> Decimal | None:
        score = read_number(given.score)
        return score if score is not None and 0 <= score <= self.check.max else None

    @property
    def is_disputed(self) -> bool:
        return len({self.score_of(each) for each in self.scored}) > 1

    @property
    def is_waiting(self) -> bool:
        """Does it lack a score from anyone?"""
        return self.check.is_open and not self.scored

    @property
    def counted(self) -> list[GivenMark]:
        """Those whose comments the student reads. A comment without a score is a draft."""
        if self.is_disputed:
            return []
        if not self.scored and self.own and self.own.is_on_result and not self.check.is_open:
            return [self.own]
        return self.scored

    def mark(self, criteria: Criteria) -> Mark:
        counted = self.counted
        score = self.score_of(counted[0]) if counted else None
        comments = (each.comment.replace("\r\n", "\n").strip() for each in counted)
        breakdowns = (criteria.scored(each.chosen, score) for each in counted)
        return Mark(
            score,
            "\n\n".join(dict.fromkeys(filter(None, comments))),
            (read_number(self.own.extra) if self.own else None) or Decimal(0),
            next(filter(None, breakdowns), ()),
            tuple(self.doubts()),
        )

    def doubts(self) -> Iterator[str]:
        """Why a mark does not count, each worded to follow the check's title."""
        for each in self.in_force:
            if each.score and each not in self.scored:
                wanted = f"a number from 0 to {self.check.max.normalize():f}"
                yield f'has the score "{each.score}" in {each.where}. That is not {wanted}, so it does not count.'
            if each.extra and read_number(each.extra) is None:
                yield f'has the extra credit "{each.extra}" in {each.where}. That is no number, so it does not count.'
        if self.is_disputed:
            marks = " and ".join(f"{each.score} in {each.where}" for each in self.scored)
            yield f"has marks that disagree: {marks}. None counts until you choose one in `highcard mark`."
        for each in self.outdated:
            if self.is_waiting or self._misses_override(each):
                yield f"was marked in {each.where} before the answer changed, so that mark does not count."

    def _misses_override(self, outdated: GivenMark) -> bool:
        """Did the test get overridden on the earlier answer, and fail on this one too?"""
        return outdated.is_on_result and self.check.state == "failed" and not (self.own or self.scored)


def _newest(given: Sequence[GivenMark]) -> list[GivenMark]:
    """Each marker's. Where nothing tells which of two is the newer, both stay."""
    latest = {fold(each.marker): each.age for each in sorted(given, key=lambda each: each.age)}
    return [each for each in given if each.age == latest[fold(each.marker)]]
