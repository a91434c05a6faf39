"""The marking page. It is the same whether it is served for the class or written for one marker."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from autograder.gradebook.criteria import Criteria, choices, criteria_of
from autograder.gradebook.given_marks import GivenMark
from autograder.gradebook.mark_rule import Standing
from autograder.gradebook.store import Store
from autograder.marking.panes import answer_pane, code_pane, task_pane
from autograder.marking.papers import Contents, Paper, contents_of, short_id
from autograder.marking.questions import Question, Share
from autograder.reports.markup import markdown_html
from autograder.reports.pages import render
from autograder.reports.wording import one_line, points

SCRIPTS = [f"marking/{name}.js" for name in ("marks", "saving", "view", "keys", "start")]
Json = dict[str, Any]


class Page:
    """Describes questions to the page's script. Their panes are made only when they are asked for."""

    def __init__(self, store: Store, marker: str, shows_marks: bool = False) -> None:
        """A marker's page shows nobody else's marks."""
        self.store, self.marker, self.shows_marks = store, marker, shows_marks
        self.panes: dict[str, Callable[[], str]] = {}

    def served(self, course: str, questions: Iterable[Question], papers: Iterable[Paper], **server: str) -> str:
        listed = [{"id": each.id, "label": one_line(each.label), "group": each.assignment.title} for each in papers]
        data = {**self.described(questions), "papers": listed, "server": server}
        return self._render(course, data, has_server=True)

    def standalone(self, course: str, questions: Sequence[Question]) -> str:
        data = self.described(questions)
        data["panes"] = {name: make() for name, make in self.panes.items()}
        return self._render(course, data, has_server=False)

    def described(self, questions: Iterable[Question]) -> Json:
        scales: Json = {}
        return {"questions": [self._question(question, scales) for question in questions], "scales": scales}

    def _render(self, course: str, data: Json, has_server: bool) -> str:
        # The CSV is named for this share, so that the one from a later split cannot take its place.
        stamp = short_id([(each["id"], each["students"][0]["targets"][0]["answer"]) for each in data["questions"]])
        data = {**data, "marker": self.marker, "course": course, "stamp": stamp[:6]}
        return render("marking/page", SCRIPTS, has_server, data=data)

    def _question(self, question: Question, scales: Json) -> Json:
        paper, first = question.paper, question.checks[0]
        most = sum((check.max for check in question.checks), Decimal(0))
        task = short_id(paper.assignment.name, first.id)
        scale = short_id(task, points(most))
        if scale not in scales:
            scales[scale] = _scale(criteria_of(paper.assignment)[first.id], most)
        panes = {"answer": f"answer-{question.id}", "task": f"task-{task}", "code": f"code-{paper.id}"}
        self.panes[panes["answer"]] = lambda: answer_pane(question, self._contents(paper))
        self.panes[panes["task"]] = partial(task_pane, paper.assignment, first, question.is_manual)
        self.panes[panes["code"]] = lambda: code_pane(paper, self._contents(paper))
        return {
            "id": question.id,
            "paper": paper.id,
            "group": paper.assignment.title,
            "title": question.title,
            "max": points(most),
            "scale": scale,
            "panes": panes,
            "students": [self._student(share) for share in question.shares],
        }

    def _contents(self, paper: Paper) -> Contents:
        return contents_of(paper, self.store)

    def _student(self, share: Share) -> Json:
        targets = [_target(share.paper, each) | (_marks(each) if self.shows_marks else {}) for each in share.standings]
        return {"label": one_line(share.paper.label), "paper": share.paper.id, "targets": targets}


def _scale(criteria: Criteria, most: Decimal) -> Json:
    """The rows of buttons."""
    rows = [
        {"html": markdown_html(row.text), "choices": [points(round(each, 2)) for each in choices(row.points)]}
        for row in criteria.rows
    ]
    whole = {"html": "", "choices": [points(each) for each in choices(most)]}
    return {"lead": markdown_html(criteria.lead) if rows else "", "rows": rows or [whole], "isWhole": not rows}


def _target(paper: Paper, standing: Standing) -> Json:
    """One check of one paper, which is what a mark is given on."""
    check = standing.check
    return {
        "assignment": paper.assignment.name,
        "student": paper.student,
        "check": check.id,
        "answer": standing.answer,
        "max": points(check.max),
        "tested": None if check.is_open else points(check.earned),
    }


def _marks(standing: Standing) -> Json:
    """What the boxes start with, and the marks that were given elsewhere or earlier."""
    own = standing.own
    shown = None if standing.is_disputed else next(iter(standing.counted), own)
    if own and own.score and not standing.is_disputed:
        shown = own
    start = _values(shown) if shown else {}
    if own:
        start |= {"extra": own.extra, "time": own.time, "overrules": own.overrules}
    return {"start": start, "offers": list(_offers(standing)), "isInDoubt": any(standing.doubts())}


def _offers(standing: Standing) -> Iterator[Json]:
    for given in standing.current:
        if given.score:
            yield {**_values(given), "marker": given.marker, "isOutdated": False}
    for given in () if standing.scored else standing.outdated:
        yield {**_values(given), "marker": given.marker, "isOutdated": True}


def _values(given: GivenMark) -> Json:
    return {"score": given.score, "comment": given.comment, "chosen": given.chosen}
