"""`highcard mark --split`: a page for each marker, with their share of the open work."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from autograder.batch.run import Call, open_run
from autograder.errors import UsageError
from autograder.gradebook.folder import MARKS
from autograder.gradebook.hand_marks import HandMarks
from autograder.gradebook.store import Store
from autograder.gradebook.term import roster_of
from autograder.marking.page import Page
from autograder.marking.papers import graded_papers
from autograder.marking.questions import Question, Questions
from autograder.marking.sharing import Sharing, deal, read_markers
from autograder.reports.wording import count
from autograder.storage import write_atomically

PAGES = "markers"  # within the output folder
OURS = b'<div id="marking"'


def split_marking(
    call: Call, names: str, say: Callable[[str], None], by: Sharing = Sharing.STUDENT, hide_names: bool = False
) -> None:
    markers, out = read_markers(names), call.out
    with open_run(call, say) as run:
        papers = graded_papers(run, hide_names)
        questions = Questions(run.store, HandMarks(run.store, roster_of(run.store, run.course)))
        waiting = questions.of_class(papers, lambda standing: standing.is_waiting)
        disputed = questions.of_class(papers, lambda standing: standing.is_disputed)
        shares = _shares(waiting, markers, by) if waiting else {}
        _write(run.store, next(iter(run.course.values())).course_name, shares)
    for marker, share in shares.items():
        students = len({each.paper for question in share for each in question.shares})
        say(f"{marker}: {count(len(share), 'mark')} on {count(students, 'submission')}, in {_page(out, marker)}")
    if waiting:
        say(f"Send each marker their page, and put the files that they save in {out / MARKS}.")
    else:
        say("Nothing to deal out.")
    if disputed:
        say(f"Not dealt out: {count(len(disputed), 'answer')} whose marks disagree. Settle those in `highcard mark`.")


def _shares(
    questions: Sequence[Question], markers: Mapping[str, Sequence[str]], by: Sharing
) -> dict[str, list[Question]]:
    piles = {question.id: _pile(question, by) for question in questions}
    if by == Sharing.SECTION and not any(piles.values()):
        raise UsageError("--by section needs a column titled section in roster.csv.")
    loads = Counter[str]()
    for question in questions:
        loads[piles[question.id]] += question.load
    dealt = deal(loads, markers, by)
    if by != Sharing.STUDENT:
        questions = sorted(questions, key=lambda question: (question.paper.assignment.name, piles[question.id]))
    return {marker: [each for each in questions if dealt[piles[each.id]] == marker] for marker in markers}


def _pile(question: Question, by: Sharing) -> str:
    if by == Sharing.SECTION:
        return question.paper.work.section
    return question.subject if by == Sharing.QUESTION else question.paper.id


def _page(out: Path, marker: str) -> Path:
    return out / PAGES / f"{marker}.html"


def _write(store: Store, course: str, shares: Mapping[str, list[Question]]) -> None:
    """An earlier split's pages go, or the same work could be sent out twice."""
    (store.out / MARKS).mkdir(exist_ok=True)
    for page in list((store.out / PAGES).glob("*.html")):
        if OURS in page.read_bytes():
            page.unlink()
    for marker, share in shares.items():
        write_atomically(_page(store.out, marker), Page(store, marker).standalone(course, share))
