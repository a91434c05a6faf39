"""The whole class as the served page sees it. It follows the output folder, which `autograde` may change meanwhile."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from autograder.batch.run import Call, open_run
from autograder.errors import UsageError
from autograder.gradebook.given_marks import INSTRUCTOR, GivenMark
from autograder.gradebook.hand_marks import HandMarks
from autograder.gradebook.store import Store
from autograder.gradebook.term import roster_of
from autograder.marking.page import Page
from autograder.marking.papers import graded_papers, short_id
from autograder.marking.questions import Questions


class Desk:
    def __init__(self, call: Call, hide_names: bool, say: Callable[[str], None]) -> None:
        self.call, self.hide_names, self.say = call, hide_names, say
        self.panes: dict[str, Callable[[], str]] = {}
        self._grade()
        if not self.papers:
            raise UsageError(f"None of the work in {call.out} could be read, so there is nothing to mark.")

    def _grade(self) -> None:
        with open_run(self.call, self.say) as run:
            self.papers = {paper.id: paper for paper in graded_papers(run, self.hide_names)}
            self.course, self.roster = run.course, roster_of(run.store, run.course)
            self._students = {
                (paper.student, paper.assignment.name): paper.work.author.student for paper in self.papers.values()
            }
            self.version = run.store.version()

    def page(self, store: Store, token: str) -> str:
        if store.version() != self.version:
            self._grade()
        questions = self._questions(store).of_class(
            self.papers.values(), lambda standing: standing.check.is_open or any(standing.doubts())
        )
        page, course = Page(store, INSTRUCTOR, shows_marks=True), next(iter(self.course.values())).course_name
        folder = short_id(str(store.out.resolve()))
        html = page.served(course, questions, self.papers.values(), token=token, folder=folder, version=self.version)
        self.panes |= page.panes
        return html

    def paper(self, store: Store, paper_id: str) -> dict[str, Any]:
        page = Page(store, INSTRUCTOR, shows_marks=True)
        described = page.described(self._questions(store).of_paper(self.papers[paper_id]))
        self.panes |= page.panes
        return described

    def save(self, store: Store, marks: Iterable[GivenMark]) -> None:
        with store.transaction():
            for mark in marks:
                student = self._students.get((mark.student, mark.assignment), mark.student)  # it may have been hidden
                store.set_mark(replace(mark, student=student, marker=INSTRUCTOR))

    def _questions(self, store: Store) -> Questions:
        return Questions(store, HandMarks(store, self.roster))
