"""The decisions that wait for a person. Checks with one cause are one decision, and so are identical answers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from autograder.gradebook.answers import ReleasedCell, Written
from autograder.gradebook.hand_marks import HandMarks
from autograder.gradebook.mark_rule import Standing
from autograder.gradebook.store import Store
from autograder.intake.outputs import SavedOutput
from autograder.marking.papers import Contents, Paper, contents_of, short_id
from autograder.model import CheckResult
from autograder.reports.wording import check_title

# The reading load, in characters.
EACH_DECISION = 300
EACH_PICTURE = 300


class Share(NamedTuple):
    """The checks of one paper that a decision settles."""

    paper: Paper
    standings: tuple[Standing, ...]


@dataclass(frozen=True)
class Question:
    shares: tuple[Share, ...]  # one for each student who gave this answer
    load: int

    @property
    def paper(self) -> Paper:
        """The one that is shown."""
        return self.shares[0].paper

    @property
    def checks(self) -> list[CheckResult]:
        return [standing.check for standing in self.shares[0].standings]

    @cached_property
    def id(self) -> str:
        return short_id(self.paper.id, [check.id for check in self.checks])

    @property
    def is_manual(self) -> bool:
        return _is_manual(self.paper, self.checks[0])

    @property
    def subject(self) -> str:
        """The same for every student."""
        return self.checks[0].id if self.is_manual else self.checks[0].item

    @property
    def title(self) -> str:
        first, *others = self.checks
        return f"{first.item}: {len(others) + 1} checks" if others else check_title(first)


class Answer(NamedTuple):
    """What a student wrote for a check that a person marks."""

    text: str
    is_code: bool
    cells: Sequence[Written]
    outputs: Sequence[SavedOutput]


def slot_of(contents: Contents, check: CheckResult) -> ReleasedCell:
    return next(slot for slot in contents.answers.slots if slot.cell.id == check.id)


def answer_to(check: CheckResult, contents: Contents) -> Answer:
    """Where nothing was found in its place, the other answers from the same file may hold it."""
    answers, slot = contents.answers, slot_of(contents, check)
    text = answers.texts.get(check.id) or "\n\n".join(answers.beside(slot))
    cells = answers.cells.get(check.id, [])
    places = {(file, cell.number) for file, cell in cells}
    outputs = [output for output in contents.outputs if (output.file, output.cell) in places]
    return Answer(text, slot.cell.kind == "code" and not slot.cell.task, cells, outputs)


class Questions:
    def __init__(self, store: Store, marks: HandMarks) -> None:
        self.store, self.marks = store, marks

    def of_class(self, papers: Iterable[Paper], wanted: Callable[[Standing], bool]) -> list[Question]:
        """`wanted` chooses among the checks that the grader left open, and those that have a mark."""
        alike: dict[str, list[Share]] = defaultdict(list)
        loads = {}
        for paper in papers:
            for share in _by_cause(paper, filter(wanted, self._standings(paper, lambda check: check.is_open))):
                likeness, load = self._read(share)
                alike[likeness].append(share)
                loads[likeness] = load
        return [Question(tuple(shares), loads[likeness]) for likeness, shares in alike.items()]

    def of_paper(self, paper: Paper) -> list[Question]:
        """Every check by itself."""
        return [Question((Share(paper, (each,)),), 0) for each in self._standings(paper, lambda check: True)]

    def _standings(self, paper: Paper, even_unmarked: Callable[[CheckResult], bool]) -> Iterator[Standing]:
        def digest(check_id: str) -> str:
            return contents_of(paper, self.store).answers.digest(check_id)

        marked = self.marks.standings(paper.assignment.name, paper.work.author.student, paper.checks, digest)
        by_id = {standing.check.id: standing for standing in marked}
        for check in paper.checks:
            if check.id in by_id or even_unmarked(check):
                yield by_id.get(check.id) or Standing(check, digest(check.id), ())

    def _read(self, share: Share) -> tuple[str, int]:
        """A digest of all that the decision rests on, and how much that is to read."""
        paper, checks = share.paper, [standing.check for standing in share.standings]
        contents, pictures = contents_of(paper, self.store), []
        if _is_manual(paper, checks[0]):
            answer = answer_to(checks[0], contents)
            texts = [answer.text, *(each.content for each in answer.outputs if not each.picture_type)]
            pictures = [each.content for each in answer.outputs if each.picture_type]
            rests_on: object = [line.rstrip() for text in texts for line in text.splitlines() if line.strip()]
        else:
            texts = contents.answers.beside(slot_of(contents, checks[0]))
            rests_on = [(each.answer.split()[0], each.check.state, each.check.lines) for each in share.standings]
        likeness = short_id(paper.assignment.name, [check.id for check in checks], rests_on, pictures)
        return likeness, EACH_DECISION + sum(map(len, texts)) + EACH_PICTURE * len(pictures)


def _is_manual(paper: Paper, check: CheckResult) -> bool:
    return any(each.manual for each in paper.assignment.checks if each.id == check.id)


def _by_cause(paper: Paper, standings: Iterable[Standing]) -> list[Share]:
    """The open tests of an item that stopped at the same line go together."""
    groups: dict[object, list[Standing]] = defaultdict(list)
    for standing in standings:
        check = standing.check
        is_alone = _is_manual(paper, check) or not check.is_open
        groups[check.id if is_alone else (check.item, check.state, check.place)].append(standing)
    return [Share(paper, tuple(group)) for group in groups.values()]
