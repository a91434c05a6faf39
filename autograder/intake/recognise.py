"""Which assignments one attempt holds, and which of its files belong to each."""

from collections.abc import Sequence

from autograder.intake import code, names
from autograder.intake.cells import is_prose
from autograder.intake.documents import Document
from autograder.intake.guide import Course, Guide

NAMED = 2  # the weight of a file's name alone


def recognise(documents: Sequence[Document], course: Course, hint: str) -> dict[Guide, list[Document]]:
    """Empty if no file tells. `hint` is the assignment that the folder or archive is named for."""
    evidence = {each: {guide: _evidence(each, guide, course) for guide in course.guides} for each in documents}
    likeliest = {document: _likeliest(document, evidence[document], course, hint) for document in documents}
    owner = {document: guides[0] for document, guides in likeliest.items() if len(guides) == 1}
    if len(set(owner.values())) > 1:
        owner = _without_strays(owner, evidence)
    if not owner:  # several assignments may ask for the same functions
        owner = {document: guides[0] for document, guides in likeliest.items() if guides and document.code}
    found: dict[Guide, list[Document]] = {guide: [] for guide in course.guides if guide in owner.values()}
    if len(found) == 1:
        return dict.fromkeys(found, list(documents))
    for document in documents:
        for guide in {owner[document]} if document in owner else _nearest(document, owner):
            found[guide].append(document)
    return found


def _likeliest(document: Document, evidence: dict[Guide, int], course: Course, hint: str) -> list[Guide]:
    most = max(evidence.values(), default=0)
    best = [guide for guide, weight in evidence.items() if weight == most > 0]
    if len(best) > 1:
        titles = [course.titled(folder) for folder in reversed(document.folders)] + [hint]
        return [guide for title in titles for guide in best if guide.name == title][:1] or best
    return best


def _evidence(document: Document, guide: Guide, course: Course) -> int:
    """What a file defines outweighs its name, and its name outweighs what it only mentions."""
    text = document.text
    mentioned = [name for name in guide.functions if name in text]
    named = document.key in guide.telling_names
    if any(is_prose(document, each) for each in course.guides) and not named:
        if not any(name in document.key for name in guide.text_names):
            return 0
        marks, written = document.marks & guide.marks, 0
        weight = 1 + (len(mentioned) > 1 or guide.name in document.key)
    else:
        marks, written = document.marks & guide.tests, len(code.written(document.code or text, mentioned))
        weight = (6 if written else NAMED) * named + (len(mentioned) > 1)
    unshared = marks.difference(*(marks & other.marks for other in course.guides if other is not guide))
    released = guide.assignment.helper in text or (bool(unshared) and not guide.is_foreign(document.code))
    return weight + 4 * written + 3 * released


def _without_strays(owner: dict[Document, Guide], evidence: dict[Document, dict[Guide, int]]) -> dict[Document, Guide]:
    """A handout, a passing mention, or a file that another assignment's code imports is not a second submission."""
    guides = set(owner.values())
    loaded = {(name.rpartition(".")[2], guide) for each, guide in owner.items() for name in code.imported(each.code)}

    def is_stray(document: Document) -> bool:
        borrowed = any((names.module(document.name), guide) in loaded for guide in guides - {owner[document]})
        return borrowed or evidence[document][owner[document]] < NAMED + (names.kind(document.name) != "code")

    real = {guide for document, guide in owner.items() if not is_stray(document)} or guides
    return {document: guide for document, guide in owner.items() if guide in real}


def _nearest(document: Document, owner: dict[Document, Guide]) -> set[Guide]:
    nearness = {other: document.nearness(other) for other in owner}
    closest = max(nearness.values(), default=None)
    return {owner[other] for other in owner if nearness[other] == closest}
